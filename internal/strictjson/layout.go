package strictjson

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/allot/allot/internal/value"
)

// layout is what a struct's tags say of its keys.
type layout struct {
	fields []field
	kind   int // the index of an event's Kind, or -1
}

type field struct {
	key      string
	index    int
	optional bool
	// enumerated marks a typed string, whose empty value stands for an absent key.
	enumerated bool
	// kinds are the kinds of event that have this key; nil means all.
	kinds []string
}

var layouts sync.Map

func layoutOf(t reflect.Type) *layout {
	cached, _ := layouts.Load(t)
	if l, ok := cached.(*layout); ok {
		return l
	}
	l := &layout{kind: -1}
	for declared := range t.Fields() {
		f := field{
			key:        value.Key(declared),
			index:      declared.Index[0],
			optional:   strings.HasSuffix(declared.Tag.Get("json"), ",omitzero"),
			enumerated: declared.Type.Kind() == reflect.String && declared.Type != reflect.TypeFor[string](),
		}
		if kinds, limited := declared.Tag.Lookup("kinds"); limited {
			f.kinds = strings.Split(kinds, ",")
		}
		if f.key == "kind" {
			l.kind = f.index
		}
		if f.key != "" {
			l.fields = append(l.fields, f)
		}
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) keys() string {
	keys := make([]string, len(l.fields))
	for i, f := range l.fields {
		keys[i] = f.key
	}
	return strings.Join(keys, ", ")
}

// check finds the keys that a decoded object lacks or should not have. The masks have a bit a field.
func (l *layout) check(v reflect.Value, present, ignored uint64) error {
	kind := ""
	if l.kind >= 0 {
		kind = v.Field(l.kind).String()
	}
	for i, f := range l.fields {
		has, belongs := present&(1<<i) != 0, f.kinds == nil || slices.Contains(f.kinds, kind)
		switch {
		case ignored&(1<<i) != 0:
		case !has && belongs && !f.optional:
			return &Error{Cause: fmt.Sprintf("the key %q is missing", f.key)}
		case has && !belongs && kind != "":
			return &Error{Cause: fmt.Sprintf("an event of kind %.60q has no key %q; only %s do", kind, f.key, strings.Join(f.kinds, ", "))}
		case has && f.optional && f.enumerated && v.Field(f.index).Len() == 0:
			return &Error{Path: "." + f.key, Cause: "is empty; leave the key out for its default"}
		}
	}
	return nil
}
