// Package shrink makes a failing case as small as it can by editing the choices
// that generated it, so the result is still a case that the generator can make.
package shrink

import (
	"cmp"
	"slices"

	"github.com/allot/allot/internal/draw"
)

// Budget is the work that shrinking may still do. An attempt costs the number of
// its choices and a little more, so the outcome never depends on the clock.
type Budget struct {
	Left int64
}

const attemptOverhead = 30

// Minimize shrinks the case on tape, for which fails is true. Each value for
// which fails returns true is simpler than the last, and the last is returned.
// It reports whether it ran out of ideas before it ran out of budget.
func Minimize[T any](tape *draw.Tape, generate func(*draw.Gen) T, fails func(T) bool, budget *Budget) (smallest T, finished bool) {
	s := &shrinker{budget: budget}
	smallest, tape = draw.Replay(tape, generate)
	s.best = survey(tape)
	s.attempt = func() bool {
		if budget.Left <= 0 {
			return false
		}
		input, made := draw.Replay(s.best.tape, generate)
		next := survey(made)
		budget.Left -= attemptOverhead + int64(len(next.choices))
		if !next.simplerThan(s.best) || !fails(input) {
			return false
		}
		smallest, s.best = input, next
		s.steps++
		return true
	}

	// Cheap passes go first, and a pass runs only once those before it are stuck. Numbers that
	// hold each other up can keep the cheap ones creeping, so on a long tape they get only so many turns in a row.
	const turns, longTape = 3, 200
	tiers := []func(){
		func() { s.dropElements(); s.blankElements(); s.lowerEach() },
		s.untie, s.lowerTotal, s.lowerTogether, s.dropAndAdjust,
	}
	for tier, turn := 0, 1; tier < len(tiers) && budget.Left > 0; {
		before := s.steps
		tiers[tier]()
		if tier++; s.steps == before {
			continue
		}
		if turn++; turn%turns == 0 && len(s.best.choices) > longTape {
			s.untie()
			s.lowerTotal()
		}
		tier = 0
	}
	return smallest, budget.Left > 0
}

type shrinker struct {
	best   outline
	budget *Budget
	steps  int
	// attempt replays best.tape as it has just been edited, and adopts the result if it is simpler and still fails.
	attempt func() bool
}

// outline is a tape with its choices and lists laid out in order, for passes to index.
type outline struct {
	tape     *draw.Tape
	choices  []*draw.Choice
	lists    []*[]*draw.Tape
	elements int
	offsets  []int64 // how far each choice was from its plainest, before any edit
}

func survey(tape *draw.Tape) outline {
	o := outline{tape: tape}
	o.add(tape)
	return o
}

func (o *outline) add(tape *draw.Tape) {
	for i := range tape.Choices {
		choice := &tape.Choices[i]
		o.choices, o.offsets = append(o.choices, choice), append(o.offsets, choice.Value-choice.Lo)
	}
	for i, list := range tape.Lists {
		o.lists, o.elements = append(o.lists, &tape.Lists[i]), o.elements+len(list)
		for _, element := range list {
			o.add(element)
		}
	}
}

func (o outline) simplerThan(other outline) bool {
	return cmp.Or(cmp.Compare(o.elements, other.elements), slices.Compare(o.offsets, other.offsets)) < 0
}

// edit sets one choice to a value.
type edit struct {
	choice *draw.Choice
	value  int64
}

// try attempts the edits, and takes them back if that is no improvement.
func (s *shrinker) try(edits ...edit) bool {
	swap := func() {
		for i, e := range edits {
			e.choice.Value, edits[i].value = e.value, e.choice.Value
		}
	}
	swap()
	improved := s.attempt()
	swap()
	return improved
}

// tryList is try with other elements in one of the lists.
func (s *shrinker) tryList(list int, elements []*draw.Tape, edits ...edit) bool {
	place := s.best.lists[list]
	old := *place
	*place = elements
	improved := s.try(edits...)
	*place = old
	return improved
}

// list returns the elements of a list, or nil if shrinking has removed it or is out of budget.
func (s *shrinker) list(index int) []*draw.Tape {
	if index >= len(s.best.lists) || s.budget.Left <= 0 {
		return nil
	}
	return *s.best.lists[index]
}
