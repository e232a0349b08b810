// Package verdict judges a candidate's answer to one input.
package verdict

import (
	"fmt"
	"runtime/debug"
	"strings"
	"time"
)

// The checks that every subject has. Any other failed check is one of its laws.
const (
	Crash          = "crash"
	Hang           = "hang"
	BadReply       = "bad-reply"
	ChangedInput   = "changed-input"
	RefusesValid   = "refuses-valid-input"
	AcceptsRefused = "accepts-refused-input"
	WrongAnswer    = "wrong-answer"
	// ModelWrong is not the candidate's fault: the model contradicts a law or a recorded case.
	ModelWrong = "model-wrong"
)

// Says puts each of the common checks in words.
var Says = map[string]string{
	Crash:          "The candidate answers without crashing.",
	Hang:           "The candidate answers within the timeout.",
	BadReply:       "A reply is one line of JSON in the protocol's form.",
	ChangedInput:   "The candidate leaves its input as it was.",
	RefusesValid:   "An input that Spark accepts gets an answer.",
	AcceptsRefused: "An input that Spark refuses gets an error.",
	WrongAnswer:    "The answer is the one that the model or the recorded case gives.",
	ModelWrong:     "The model obeys the laws and agrees with every recorded case.",
}

// Breakdown is the error of a candidate that gave neither an answer nor a refusal.
type Breakdown struct {
	// Check is Crash, Hang or BadReply.
	Check, Cause string
	// Trace is the end of a program's standard error, or a panic's stack.
	Trace string
	// Costly marks one that takes long to provoke, such as a hang or a flood.
	Costly bool
}

func (b *Breakdown) Error() string { return b.Cause }

// Abort is the error that ends a subject's run without a verdict on the case.
type Abort struct {
	Reason, Trace string
}

func (a *Abort) Error() string { return a.Reason }

// Answer is what a function returned. An error stands for a refusal, unless it
// is a [Breakdown], an [Abort] or errors.ErrUnsupported.
type Answer[Out any] struct {
	Out Out
	Err error
}

// Call runs f, and turns a panic into a [Breakdown].
func Call[In, Out any](f func(In) (Out, error), in In) (answer Answer[Out]) {
	defer func() {
		if cause := recover(); cause != nil {
			answer.Err = &Breakdown{Check: Crash, Cause: fmt.Sprint("panic: ", cause), Trace: panicSite()}
		}
	}()
	answer.Out, answer.Err = f(in)
	return answer
}

// CallWithin is [Call] with a timeout. Go cannot stop a function that hangs, so it is left running.
func CallWithin[In, Out any](timeout time.Duration, f func(In) (Out, error), in In) Answer[Out] {
	done := make(chan Answer[Out], 1)
	go func() { done <- Call(f, in) }()
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	select {
	case answer := <-done:
		return answer
	case <-timer.C:
		return Answer[Out]{Err: Hung(timeout)}
	}
}

// Hung is the breakdown of a candidate that ran past its timeout.
func Hung(timeout time.Duration) *Breakdown {
	return &Breakdown{Check: Hang, Cause: fmt.Sprintf("no answer within %v", timeout), Costly: true}
}

// panicSite is the top of the stack that is panicking, without the frames of the recovery or of the harness.
func panicSite() string {
	const frames = 4
	_, stack, _ := strings.Cut(string(debug.Stack()), "\npanic(")
	stack, _, _ = strings.Cut(stack, "\ngithub.com/allot/allot/internal/verdict.Call")
	lines := strings.Split(stack, "\n")
	return strings.Join(lines[min(2, len(lines)):min(2+2*frames, len(lines))], "\n")
}

// Failure is a failed check.
type Failure[Out any] struct {
	Check string
	// Field is the path of the first field that differs from the right answer, if both are outputs.
	Field     string
	Detail    string
	Want, Got Answer[Out]
}

// Set is a set of a subject's laws or classes, by index.
type Set uint64

// Has says whether the law or class is in the set.
func (s Set) Has(index int) bool { return s&(1<<index) != 0 }

// Result is what one case showed.
type Result[Out any] struct {
	// Classes are the input's. Laws are those whose condition held.
	Classes, Laws Set
	// KnownClasses and KnownLaws are the accepted differences that excused a failure.
	KnownClasses, KnownLaws Set
	Unsupported             bool
	// Breakdown is set even if it was excused.
	Breakdown *Breakdown
	Abort     *Abort
	Failure   *Failure[Out]
}

// Excused says whether the case failed in an accepted way.
func (r *Result[Out]) Excused() bool { return r.KnownClasses|r.KnownLaws != 0 && r.Failure == nil }
