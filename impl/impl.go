// Package impl answers the same subjects as package model, by other algorithms
// and for production use. It compiles in only the standard library.
//
// Each function returns an error that wraps [spec.ErrInvalid] for an input
// outside the format, and [spec.ErrRefused] for one that Spark rejects. None
// changes or keeps its input, and all are safe for concurrent use.
package impl

// orDefault reads an optional field.
func orDefault[T any](field *T, fallback T) T {
	if field != nil {
		return *field
	}
	return fallback
}
