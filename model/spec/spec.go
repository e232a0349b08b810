// Package spec holds the inputs and outputs of every subject, with their JSON
// form and their limits. It holds no allocation arithmetic.
//
// An input is valid (it has an answer), refused (it is in the format, and the
// real system rejects it) or invalid (it is outside the format or past a limit).
//
// A field's zero value means what its absence means in JSON. Where 0 or false
// differs from absent, the field is a pointer. Memory is in MiB.
package spec

import "errors"

var (
	// ErrInvalid marks an input that is outside the format or past a limit.
	// The error that wraps it names the field and the reason.
	ErrInvalid = errors.New("invalid input")

	// ErrRefused marks an input that is in the format and that real Spark rejects.
	ErrRefused = errors.New("refused")
)

// Limits on an input. A later release may raise them.
const (
	// MaxWorkers bounds a list of workers or hosts.
	MaxWorkers = 100_000
	// MaxEvents bounds a list of events or tasks.
	MaxEvents = 1_000_000
	// MaxExpansion bounds whatever a short input can blow up, such as steps
	// dealt, executors launched or requests listed.
	MaxExpansion = 10_000_000
)

// Release is a Spark release line. The zero value means [Spark41], for good.
type Release string

// The releases that the model was checked against.
const (
	Spark24 Release = "2.4"
	Spark35 Release = "3.5"
	Spark41 Release = "4.1"
)

func (r Release) validate() error {
	return oneOf("spark", r, Spark24, Spark35, Spark41)
}
