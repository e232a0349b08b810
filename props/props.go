// Package props holds what is checked for each subject: its laws, its classes
// of input and its generator. Hand a subject and your own function to
// proptest.Check in a test, or to fuzz.Run in a fuzz target.
package props

import (
	"github.com/allot/allot/internal/subject"
)

// Subject is one decision of Spark or YARN, with all that is needed to check an
// implementation of it. Get one from a function of this package, such as [Assign].
type Subject[In, Out any] subject.Handle[In, Out]

func publish[In, Out any](def *subject.Def[In, Out]) Subject[In, Out] {
	return Subject[In, Out](def.Handle())
}
