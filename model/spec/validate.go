package spec

import (
	"fmt"
	"slices"
)

// first is the first error that is not nil. cmp.Or would compare interfaces, which costs more than the cheapest subjects do.
func first(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// invalid reports what is wrong with a field, named by its JSON path.
func invalid(field, format string, args ...any) error {
	return fmt.Errorf("%w: %s: %s", ErrInvalid, field, fmt.Sprintf(format, args...))
}

// item is the path of a field in one item of a list. It allocates, so call it
// only once a check has failed.
func item(list string, index int, field string) string {
	return fmt.Sprintf("%s[%d].%s", list, index, field)
}

func atLeast(field string, value, least int32) error {
	if value < least {
		return invalid(field, "%d is below %d", value, least)
	}
	return nil
}

func optionalAtLeast(field string, value *int32, least int32) error {
	if value == nil {
		return nil
	}
	return atLeast(field, *value, least)
}

func noLongerThan(field string, length, limit int) error {
	if length > limit {
		return invalid(field, "%d items are past the limit of %d", length, limit)
	}
	return nil
}

// oneOf checks an optional enumeration: the empty value stands for its default.
func oneOf[T ~string](field string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	// The clone keeps the caller's list on its stack.
	return invalid(field, "%.40q is not one of %q", value, slices.Clone(allowed))
}
