// Package strictjson reads and writes the JSON of inputs, outputs and cases.
// Unknown, repeated and missing keys and nulls are errors, never silent zeros.
package strictjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/model/spec"
)

// MaxBytes bounds one case, request or reply.
const MaxBytes = 128 << 20

// ErrTooLarge is the error for a text past [MaxBytes].
var ErrTooLarge = fmt.Errorf("longer than the limit of %d MiB", MaxBytes>>20)

// Raw is JSON that is yet to be decoded.
type Raw = jsontext.Value

// Marshal writes one of this module's own types on one line, with sorted map
// keys and [] for a nil list. Those types hold nothing that JSON cannot.
func Marshal(v any) Raw {
	text, err := json.Marshal(v, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(fmt.Sprintf("strictjson: %T has no JSON form: %v", v, err))
	}
	return text
}

// WriteIndented is [Marshal] for a document that people may read too.
func WriteIndented(w io.Writer, v any) error {
	text := Marshal(v)
	if err := text.Indent(jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := w.Write(append(text, '\n'))
	return err
}

// Error says what is wrong, and where in the value.
type Error struct {
	Path, Cause string
}

func (e *Error) Error() string {
	if e.Path == "" {
		return e.Cause
	}
	return strings.TrimPrefix(e.Path, ".") + ": " + e.Cause
}

// Within puts the place of a decoded value, such as ".input", in front of an error's path.
func Within(step string, err error) error {
	if inner, ok := errors.AsType[*Error](err); ok {
		return &Error{Path: step + inner.Path, Cause: inner.Cause}
	}
	return err
}

// Syntax puts an error of the JSON grammar in plain words.
func Syntax(err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return &Error{Cause: "the JSON ends too early"}
	case ok && errors.Is(err, jsontext.ErrDuplicateName):
		return &Error{Cause: fmt.Sprintf("the key %.60q is given twice", syntax.JSONPointer.LastToken())}
	case ok:
		return &Error{Cause: "not JSON: " + syntax.Err.Error()}
	}
	return err
}

// Unmarshal decodes one value into target. A key is required unless its tag
// says omitzero. Fields at the ignored paths may be absent or hold anything.
func Unmarshal(text []byte, target any, ignored ...string) error {
	d := decoder{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text)), ignored: ignored}
	if err := d.value(reflect.ValueOf(target).Elem(), ""); err != nil {
		return err
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return &Error{Cause: "there is more text after the JSON value"}
	}
	return nil
}

// decoder recurses on the target's type, not on the text, so deep nesting is refused at once.
type decoder struct {
	*jsontext.Decoder
	ignored []string
}

func (d decoder) value(v reflect.Value, path string) error {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if v.Type() == reflect.TypeFor[Raw]() {
		raw, err := d.ReadValue()
		v.SetBytes(raw.Clone())
		return Syntax(err)
	}
	token, err := d.ReadToken()
	if err != nil {
		return Syntax(err)
	}
	switch kind := token.Kind(); {
	case v.Kind() == reflect.Struct && kind == '{':
		return d.object(v, path)
	case v.Kind() == reflect.Map && kind == '{':
		return d.entries(v)
	case v.Kind() == reflect.Slice && kind == '[':
		return d.list(v, path)
	case v.Kind() == reflect.String && kind == '"':
		v.SetString(token.String())
	case v.Kind() == reflect.Bool && (kind == 't' || kind == 'f'):
		v.SetBool(token.Bool())
	case (v.CanInt() || v.CanFloat()) && kind == '0':
		return setNumber(v, token.String())
	default:
		return &Error{Cause: fmt.Sprintf("expected %s, found %s", expected(v), found(token))}
	}
	return nil
}

func setNumber(v reflect.Value, text string) error {
	var err error
	if v.CanFloat() {
		var number float64
		number, err = strconv.ParseFloat(text, 64)
		v.SetFloat(number)
	} else {
		var number int64
		number, err = strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(number)
	}
	switch {
	case errors.Is(err, strconv.ErrRange):
		return &Error{Cause: fmt.Sprintf("%.40s does not fit in %d bits", text, v.Type().Bits())}
	case err != nil:
		return &Error{Cause: fmt.Sprintf("expected an integer with no fraction or exponent, found %.40s", text)}
	}
	return nil
}

func (d decoder) list(v reflect.Value, path string) error {
	v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	for i := 0; d.PeekKind() != ']'; i++ {
		if i == spec.MaxExpansion {
			return &Error{Cause: fmt.Sprintf("more than %d items", spec.MaxExpansion)}
		}
		v.Grow(1)
		v.SetLen(i + 1)
		if err := d.value(v.Index(i), path); err != nil {
			return Within(fmt.Sprintf("[%d]", i), err)
		}
	}
	_, err := d.ReadToken()
	return Syntax(err)
}

// members calls read with each key of an object, which must then read its value.
func (d decoder) members(read func(key string) error) error {
	for {
		token, err := d.ReadToken()
		if err != nil || token.Kind() == '}' {
			return Syntax(err)
		}
		if err := read(token.String()); err != nil {
			return err
		}
	}
}

func (d decoder) entries(v reflect.Value) error {
	v.Set(reflect.MakeMap(v.Type()))
	return d.members(func(key string) error {
		if v.Len() == spec.MaxEvents {
			return &Error{Cause: fmt.Sprintf("more than %d keys", spec.MaxEvents)}
		}
		item := reflect.New(v.Type().Elem()).Elem()
		if err := d.value(item, ""); err != nil {
			return Within(fmt.Sprintf("[%.80q]", key), err)
		}
		v.SetMapIndex(reflect.ValueOf(key), item)
		return nil
	})
}

func (d decoder) object(v reflect.Value, path string) error {
	layout := layoutOf(v.Type())
	var present, ignored uint64
	if len(d.ignored) > 0 {
		for i, f := range layout.fields {
			if slices.Contains(d.ignored, value.Join(path, f.key)) {
				ignored |= 1 << i
			}
		}
	}
	err := d.members(func(key string) error {
		i := slices.IndexFunc(layout.fields, func(f field) bool { return f.key == key })
		if i < 0 {
			return &Error{Cause: fmt.Sprintf("unknown key %.60q (the keys are %s)", key, layout.keys())}
		}
		present |= 1 << i
		if ignored&(1<<i) != 0 {
			return Syntax(d.SkipValue())
		}
		below := ""
		if len(d.ignored) > 0 {
			below = value.Join(path, key)
		}
		if err := d.value(v.Field(layout.fields[i].index), below); err != nil {
			return Within("."+key, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return layout.check(v, present, ignored)
}

func expected(v reflect.Value) string {
	switch {
	case v.CanInt():
		return "an integer"
	case v.CanFloat():
		return "a number"
	case v.Kind() == reflect.String:
		return "a string"
	case v.Kind() == reflect.Bool:
		return "true or false"
	case v.Kind() == reflect.Slice:
		return "a list"
	}
	return "an object"
}

func found(token jsontext.Token) string {
	switch token.Kind() {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		return fmt.Sprintf("the string %.40q", token.String())
	default:
		return fmt.Sprintf("%.40s", token.String())
	}
}
