package engine

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/verdict"
)

// counters has a count for each law or class of a subject.
type counters [64]int64

func (c *counters) count(set verdict.Set) {
	for ; set != 0; set &= set - 1 {
		c[bits.TrailingZeros64(uint64(set))]++
	}
}

func (c *counters) add(other *counters) {
	for i, n := range other {
		c[i] += n
	}
}

// tally is what some cases showed. Its size does not grow with their number.
type tally[In, Out any] struct {
	cases, failed, excused, unsupported, unexcused int64
	classes, laws, knownClasses, knownLaws         counters

	suspects []suspect[In, Out]
	sieve    verdict.Sieve
}

func (t *tally[In, Out]) count(result *verdict.Result[Out]) {
	t.cases++
	t.knownClasses.count(result.KnownClasses)
	t.knownLaws.count(result.KnownLaws)
	switch {
	case result.Unsupported:
		if t.unsupported++; !result.Excused() {
			t.unexcused++
		}
		return
	case result.Failure != nil:
		t.failed++
	case result.Excused():
		t.excused++
	}
	t.classes.count(result.Classes)
	t.laws.count(result.Laws)
}

// add takes in a worker's counts, and credits them to its engine too.
func (t *tally[In, Out]) add(other *tally[In, Out], engine *report.Engine) {
	t.unexcused += other.unexcused
	t.classes.add(&other.classes)
	t.laws.add(&other.laws)
	t.knownClasses.add(&other.knownClasses)
	t.knownLaws.add(&other.knownLaws)
	engine.Cases += other.cases
	engine.Failed += other.failed
	engine.Excused += other.excused
	engine.Unsupported += other.unsupported
}

// suspect is a failure that is kept, to be shrunk into a finding.
type suspect[In, Out any] struct {
	testCase[In, Out]
	engine string
	number int64
	tape   *draw.Tape
	result verdict.Result[Out]
}

// symptom is what can be told of a failure before it is shrunk.
type symptom struct {
	check, field string
}

func symptomOf[Out any](result *verdict.Result[Out]) symptom {
	return symptom{check: result.Failure.Check, field: result.Failure.Field}
}

// isNovel says whether a failure is worth keeping. One that is exempt always is.
func (t *tally[In, Out]) isNovel(result *verdict.Result[Out], exempt bool) bool {
	novel, _ := t.sieve.Keep(result.Failure.Check, result.Failure.Field, result.Classes)
	return novel || exempt
}

// earliest reduces the suspects of several workers to those that one worker
// would have kept, so that findings do not depend on the number of cores.
func earliest[In, Out any](suspects []suspect[In, Out]) []suspect[In, Out] {
	slices.SortFunc(suspects, func(a, b suspect[In, Out]) int { return cmp.Compare(a.number, b.number) })
	var alone tally[In, Out]
	for _, s := range suspects {
		if alone.isNovel(&s.result, s.stored != nil) {
			alone.suspects = append(alone.suspects, s)
		}
	}
	return alone.suspects
}
