// Package value copies, compares and describes the inputs and outputs of any
// subject, in the terms of their JSON form. A field's path is its JSON keys
// without indexes, such as "workers.cores".
package value

import (
	"reflect"
	"strings"
	"sync"
)

// Key is the JSON key of a struct field, or "" if it has none.
func Key(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}

// Join appends a key to a path.
func Join(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}

// Covers says whether path is outer or lies below it.
func Covers(outer, path string) bool {
	return path == outer || strings.HasPrefix(path, outer+".")
}

// Paths lists the path of every field of T, each before those below it.
func Paths[T any]() []string { return paths(reflect.TypeFor[T](), "") }

func paths(t reflect.Type, path string) (all []string) {
	for t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	for field := range t.Fields() {
		if key := Key(field); key != "" {
			all = append(append(all, Join(path, key)), paths(field.Type, Join(path, key))...)
		}
	}
	return all
}

// Clone returns a copy that shares no memory with v.
func Clone[T any](v T) T {
	detach(reflect.ValueOf(&v).Elem())
	return v
}

// detach replaces whatever v points to with a copy.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			detach(v.Field(i))
		}
	case reflect.Pointer:
		if !v.IsNil() {
			fresh := reflect.New(v.Type().Elem())
			fresh.Elem().Set(v.Elem())
			detach(fresh.Elem())
			v.Set(fresh)
		}
	case reflect.Slice:
		if v.Len() == 0 {
			return
		}
		fresh := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(fresh, v)
		v.Set(fresh)
		if !isFlat(v.Type().Elem()) {
			for i := range v.Len() {
				detach(v.Index(i))
			}
		}
	case reflect.Map:
		if !v.IsNil() {
			fresh := reflect.MakeMapWithSize(v.Type(), v.Len())
			for key, item := range v.Seq2() {
				fresh.SetMapIndex(key, item) // the only maps hold strings
			}
			v.Set(fresh)
		}
	default:
	}
}

var flatTypes sync.Map

// isFlat says whether assignment alone copies a value of type t.
func isFlat(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return t.Kind() != reflect.Pointer && t.Kind() != reflect.Slice && t.Kind() != reflect.Map
	}
	if flat, seen := flatTypes.Load(t); seen {
		return flat == true
	}
	flat := true
	for field := range t.Fields() {
		flat = flat && isFlat(field.Type)
	}
	flatTypes.Store(t, flat)
	return flat
}

// Equal says whether a and b have the same JSON form, in which nil and empty lists are alike.
func Equal[T any](a, b T) bool {
	_, differs := FirstDifference(a, b)
	return !differs
}

// FirstDifference gives the path of the first field in which a and b differ.
func FirstDifference[T any](a, b T) (path string, differs bool) {
	return difference(reflect.ValueOf(a), reflect.ValueOf(b))
}

func difference(a, b reflect.Value) (path string, differs bool) {
	switch a.Kind() {
	case reflect.Int32, reflect.Int64:
		return "", a.Int() != b.Int()
	case reflect.String:
		return "", a.String() != b.String()
	case reflect.Struct:
		for i := range a.NumField() {
			if below, differs := difference(a.Field(i), b.Field(i)); differs {
				return Join(Key(a.Type().Field(i)), below), true
			}
		}
		return "", false
	case reflect.Pointer:
		if a.IsNil() || b.IsNil() {
			return "", a.IsNil() != b.IsNil()
		}
		return difference(a.Elem(), b.Elem())
	case reflect.Slice:
		for i := range min(a.Len(), b.Len()) {
			if below, differs := difference(a.Index(i), b.Index(i)); differs {
				return below, true
			}
		}
		return "", a.Len() != b.Len()
	case reflect.Map:
		return "", a.Len()+b.Len() > 0 && !reflect.DeepEqual(a.Interface(), b.Interface())
	default:
		return "", !a.Equal(b)
	}
}

// Without returns a copy of v in which the fields at the paths are zero.
func Without[T any](v T, paths []string) T {
	v = Clone(v)
	for _, path := range paths {
		erase(reflect.ValueOf(&v).Elem(), path)
	}
	return v
}

func erase(v reflect.Value, path string) {
	switch {
	case path == "":
		v.SetZero()
	case v.Kind() == reflect.Pointer:
		erase(v.Elem(), path)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			erase(v.Index(i), path)
		}
	case v.Kind() == reflect.Struct:
		key, below, _ := strings.Cut(path, ".")
		for field, item := range v.Fields() {
			if Key(field) == key {
				erase(item, below)
			}
		}
	}
}
