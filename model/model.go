// Package model is the reference: each subject written to be read, one naive
// step at a time. It is checked against real Spark and Hadoop, and everything
// else is checked against it. For speed, use package impl.
//
// Each function returns an error that wraps [spec.ErrInvalid] for an input
// outside the format, and [spec.ErrRefused] for one that Spark rejects.
package model

import "math"

// unlimited is what Spark uses for a cap that is not set.
const unlimited = math.MaxInt32

// valueOr reads an optional field.
func valueOr[T any](field *T, absent T) T {
	if field == nil {
		return absent
	}
	return *field
}
