package shrink

import (
	"slices"

	"github.com/allot/allot/internal/draw"
)

// dropElements deletes runs of elements, the longest runs first.
func (s *shrinker) dropElements() {
	for list := 0; list < len(s.best.lists); list++ { //nolint:intrange // the bound falls as the case shrinks
		for run := len(s.list(list)); run > 0; run /= 2 {
			for end := len(s.list(list)); end >= run; end = min(end-run, len(s.list(list))) {
				s.tryList(list, without(s.list(list), end-run, end))
			}
		}
	}
}

func without(elements []*draw.Tape, from, to int) []*draw.Tape {
	return slices.Concat(elements[:from], elements[to:])
}

// blankElements makes runs of elements the plainest that they can be. It is
// what makes short work of a list that has to stay long.
func (s *shrinker) blankElements() {
	for list := 0; list < len(s.best.lists); list++ { //nolint:intrange // as above
		for run := len(s.list(list)); run > 1; run /= 2 {
			for start := 0; start+run <= len(s.list(list)); start += run {
				blanked := slices.Clone(s.list(list))
				for i := range run {
					blanked[start+i] = &draw.Tape{}
				}
				s.tryList(list, blanked)
			}
		}
	}
}

func (s *shrinker) lowerEach() {
	for i := 0; i < len(s.best.choices); i++ { //nolint:intrange // as above
		s.lower(i)
	}
}

// lower takes the same amount off each of the choices, as much as it can.
func (s *shrinker) lower(indexes ...int) {
	if slices.Max(indexes) >= len(s.best.choices) {
		return
	}
	room := s.best.offsets[indexes[0]]
	values := make([]int64, len(indexes))
	for k, i := range indexes {
		room, values[k] = min(room, s.best.offsets[i]), s.best.choices[i].Value
	}
	leave := func(rest int64) bool {
		var edits []edit
		for k, i := range indexes {
			if i < len(s.best.choices) {
				edits = append(edits, edit{s.best.choices[i], values[k] - room + rest})
			}
		}
		return s.try(edits...)
	}

	// Small numbers are tried one by one, since they often pick an alternative. Beyond them it gallops, then bisects.
	const oneByOne = 8
	passes, fails := int64(-1), room
	for rest := int64(0); rest < room && rest >= 0; rest += max(1, rest/oneByOne*oneByOne) {
		if leave(rest) {
			fails = rest
			break
		}
		passes = rest
	}
	for fails-passes > 1 {
		if middle := passes + (fails-passes)/2; leave(middle) {
			fails = middle
		} else {
			passes = middle
		}
	}
}

// untie frees the numbers that were derived from others, so that each can shrink by itself.
func (s *shrinker) untie() {
	for i := 0; i+1 < len(s.best.choices); i++ {
		if way := s.best.choices[i]; way.Tied {
			s.try(edit{way, 0}, edit{s.best.choices[i+1], way.Untied})
		}
	}
}

// raised lists the indexes of the choices that are not at their plainest.
func (s *shrinker) raised() (indexes []int) {
	for i, offset := range s.best.offsets {
		if offset > 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// lowerTogether shrinks numbers whose ratio, difference or equality the failure depends on.
func (s *shrinker) lowerTogether() {
	const reach = 12 // how many later choices each is paired with
	raised, before := s.raised(), s.steps
	for k, i := range raised {
		own := s.best.choices[i].Value
		groups := [][]int{
			slices.DeleteFunc(slices.Clone(raised), func(j int) bool { return s.best.choices[j].Value < own }),
			slices.DeleteFunc(slices.Clone(raised), func(j int) bool { return s.best.choices[j].Value != own }),
		}
		for _, j := range raised[k+1 : min(k+1+reach, len(raised))] {
			groups = append(groups, []int{i, j})
		}
		for _, group := range groups {
			if len(group) > 1 && !s.divide(group, own) && !s.divide(group, 2) && !s.halveKeepingGaps(group, own) {
				s.lower(group...)
			}
			if s.steps > before || s.budget.Left <= 0 {
				return
			}
		}
	}
}

func (s *shrinker) divide(indexes []int, divisor int64) bool {
	if divisor < 2 {
		return false
	}
	edits := make([]edit, len(indexes))
	for k, i := range indexes {
		edits[k] = edit{s.best.choices[i], s.best.choices[i].Value / divisor}
	}
	return s.try(edits...)
}

// halveKeepingGaps moves neighbouring numbers to the next magnitude down, where a rounding may fail in the same way.
func (s *shrinker) halveKeepingGaps(indexes []int, own int64) bool {
	edits := make([]edit, len(indexes))
	for k, i := range indexes {
		edits[k] = edit{s.best.choices[i], s.best.choices[i].Value - own/2}
	}
	return own > 1 && s.try(edits...)
}

// lowerTotal shrinks the largest number, which is often a sum or a cap, along with each that may be a part of it.
func (s *shrinker) lowerTotal() {
	for part := 0; part < len(s.best.offsets) && s.budget.Left > 0; part++ {
		total := slices.Index(s.best.offsets, slices.Max(s.best.offsets))
		if part != total && s.best.offsets[part] > 0 {
			s.lower(part, total)
		}
	}
}

// dropAndAdjust deletes an element that something else counts on, and mends that.
func (s *shrinker) dropAndAdjust() {
	for list := 0; list < len(s.best.lists); list++ { //nolint:intrange // as above
		for i := len(s.list(list)) - 1; i >= 0; i-- {
			if s.budget.Left <= 0 || s.dropOneAndAdjust(list, i) {
				return
			}
		}
	}
}

func (s *shrinker) dropOneAndAdjust(list, index int) bool {
	const shortList, fewChoices = 16, 40
	elements := s.list(list)
	rest := without(elements, index, index+1)
	for slot, dropped := range elements[index].Choices {
		// Later elements may refer to earlier ones by position.
		var shifted []edit
		for _, later := range rest[index:] {
			if slot < len(later.Choices) {
				shifted = append(shifted, edit{&later.Choices[slot], later.Choices[slot].Value - 1})
			}
		}
		if len(shifted) == 0 {
			continue
		}
		// The next element may have to take over the dropped one's delay or amount.
		next := shifted[0].choice
		if s.tryList(list, rest, shifted...) || s.tryList(list, rest, edit{next, next.Value + dropped.Value}) {
			return true
		}
	}
	if raised := s.raised(); len(raised) <= fewChoices {
		for _, i := range raised {
			if choice := s.best.choices[i]; s.tryList(list, rest, edit{choice, choice.Value - 1}) {
				return true
			}
		}
	}
	for partner := 0; partner < index && len(elements) <= shortList; partner++ {
		if s.tryList(list, without(rest, partner, partner+1)) {
			return true
		}
	}
	return false
}
