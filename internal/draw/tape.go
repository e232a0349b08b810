package draw

// Tape is the recorded choices of one case, or of one element within it.
type Tape struct {
	Choices []Choice
	// Lists has an entry for each repeat, and in it a tape for each element.
	Lists [][]*Tape
}

// Choice is one recorded integer.
type Choice struct {
	Value, Lo int64
	// Tied marks the first of two choices that derive a number from another.
	// Setting them to 0 and Untied gives the same number with no tie.
	Tied   bool
	Untied int64
}

// Record runs generate on source and returns the choices that it made.
func Record[T any](source Source, generate func(*Gen) T) (T, *Tape) {
	g := &Gen{source: source, tape: &Tape{}}
	return generate(g), g.tape
}

// Replay runs generate on a tape that may have been edited, and returns the
// choices that it really made. A choice that is out of range becomes the nearest
// in range and a missing one the plainest, so the result is always a value that
// the generator can make.
func Replay[T any](tape *Tape, generate func(*Gen) T) (T, *Tape) {
	g := &Gen{script: script(*tape), tape: &Tape{}}
	return generate(g), g.tape
}

// script is the part of a tape that is yet to be replayed.
type script Tape

func (s *script) nextInt(r *Range) int64 {
	value := r.Lo
	if len(s.Choices) > 0 {
		value, s.Choices = s.Choices[0].Value, s.Choices[1:]
	}
	return r.nearest(value)
}

func (s *script) nextList() (list []*Tape) {
	if len(s.Lists) > 0 {
		list, s.Lists = s.Lists[0], s.Lists[1:]
	}
	return list
}

// nearest clamps value to the range. If that has weight 0, it gives the first value that has not.
func (r *Range) nearest(value int64) int64 {
	value = min(max(value, r.Lo), r.Hi)
	if r.excludes(value) {
		return r.weighted(0)
	}
	return value
}

func (r *Range) excludes(value int64) bool {
	return len(r.Weights) > 0 && r.Weights[value-r.Lo] == 0
}
