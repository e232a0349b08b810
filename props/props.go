// Package props holds what is checked for each subject: its laws, its classes
// of input and its generator. Hand a subject and your own function to
// proptest.Check in a test, or to fuzz.Run in a fuzz target.
package props

import (
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/subject"
)

// Subject is one decision of Spark or YARN, with all that is needed to check an
// implementation of it. Get one from a function of this package, such as [Assign].
type Subject[In, Out any] subject.Handle[In, Out]

func publish[In, Out any](def *subject.Def[In, Out]) Subject[In, Out] {
	return Subject[In, Out](def.Handle())
}

// Name is the subject's name in case files, flags and reports.
func (s Subject[In, Out]) Name() string { return subject.Handle[In, Out](s).Def().Name }

// Check judges candidate on one input. It returns nil if the answer is right,
// and otherwise an error that shows the failed law and both answers.
//
// For an input outside the format the error wraps spec.ErrInvalid, and candidate
// is not called. If candidate returns errors.ErrUnsupported, so does Check.
func (s Subject[In, Out]) Check(candidate func(In) (Out, error), in In) error {
	return engine.CheckOne(subject.Handle[In, Out](s).Def(), candidate, in)
}
