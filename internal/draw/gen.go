// Package draw is the source of choices that every generator is written
// against: an integer in a range, and repeat. A driver (seeded, bytes, odometer
// or rapid) makes the choices, and a [Tape] records them for the shrinker.
//
// Most operations take lo, small and hi. The choice lies in lo..hi, the small
// scope enumerates lo..small, and shrinking moves toward lo. So the first
// alternative of any choice should be its plainest.
package draw

// Range describes one choice to a driver.
type Range struct {
	Lo, Small, Hi int64
	// Wide asks for every magnitude alike, where the default is every value alike.
	Wide bool
	// Weights, if any, give the odds of Lo, Lo+1 and so on. A value of weight 0 is never chosen.
	Weights []int
}

// Source is a driver: it makes one choice within a range.
type Source interface {
	Int(r *Range) int64
}

// Gen is what a generator draws from.
type Gen struct {
	source Source
	asked  Range // reused, so that a choice allocates nothing
	tape   *Tape // where choices are recorded, if anywhere
	script script
}

// New returns a Gen that draws from source and records nothing.
func New(source Source) *Gen { return &Gen{source: source} }

func (g *Gen) ask(lo, small, hi int64, wide bool) *Range {
	r := &g.asked
	r.Lo, r.Hi, r.Wide, r.Weights = lo, max(hi, lo), wide, r.Weights[:0]
	r.Small = min(max(small, lo), r.Hi)
	return r
}

func (g *Gen) askWeighted(small int, weights []int) *Range {
	r := g.ask(0, int64(small), int64(len(weights)-1), false)
	r.Weights = append(r.Weights, weights...)
	return r
}

func (g *Gen) choose(r *Range) int64 {
	var value int64
	if g.source != nil {
		value = g.source.Int(r)
	} else {
		value = g.script.nextInt(r)
	}
	if g.tape != nil {
		g.tape.Choices = append(g.tape.Choices, Choice{Value: value, Lo: r.Lo})
	}
	return value
}

// repeat runs element a number of times that lies in r. Each run gets a tape of
// its own, so that the shrinker can drop one without disturbing the others.
func (g *Gen) repeat(r *Range, element func()) {
	if g.tape == nil {
		for range g.source.Int(r) {
			element()
		}
		return
	}
	var count int64
	var scripted []*Tape
	if g.source != nil {
		count = g.source.Int(r)
	} else {
		scripted = g.script.nextList()
		count = r.nearest(int64(len(scripted)))
	}
	outer, outerScript := g.tape, g.script
	list := make([]*Tape, count)
	for i := range list {
		list[i] = &Tape{}
		g.tape, g.script = list[i], script{}
		if i < len(scripted) {
			g.script = script(*scripted[i])
		}
		element()
	}
	g.tape, g.script = outer, outerScript
	outer.Lists = append(outer.Lists, list)
}

// Int draws from lo..hi, every value alike. If hi is below lo, it gives lo.
func (g *Gen) Int(lo, small, hi int32) int32 {
	return int32(g.choose(g.ask(int64(lo), int64(small), int64(hi), false)))
}

// Index draws a place in a list of n items.
func (g *Gen) Index(small, n int) int {
	return int(g.choose(g.ask(0, int64(small), int64(n-1), false)))
}

// Wide draws from lo..hi, every magnitude alike, often next to a power of two or to hi.
func (g *Gen) Wide(lo, small, hi int32) int32 {
	return int32(g.Wide64(int64(lo), int64(small), int64(hi)))
}

// Wide64 is [Gen.Wide] for 64-bit numbers. The range must span less than 2^63.
func (g *Gen) Wide64(lo, small, hi int64) int64 {
	return g.choose(g.ask(lo, small, hi, true))
}

// Pick draws the index of one of the weights, of which at least one is above 0.
// Give an alternative that is not on offer a weight of 0, rather than leaving it
// out: the others then keep their index while a case shrinks.
func (g *Gen) Pick(small int, weights ...int) int {
	return int(g.choose(g.askWeighted(small, weights)))
}

// Chance is true in percent cases of 100, and never in the small scope.
func (g *Gen) Chance(percent int) bool { return g.Pick(0, 100-percent, percent) == 1 }

// Flip is true in percent cases of 100. The small scope has both outcomes.
func (g *Gen) Flip(percent int) bool { return g.Pick(1, 100-percent, percent) == 1 }

// Repeat runs element lo to hi times.
func (g *Gen) Repeat(lo, small, hi int, element func()) {
	g.repeat(g.ask(int64(lo), int64(small), int64(hi), false), element)
}

// Group runs body once, with its choices kept apart from those around it. Wrap
// it around a branch whose arms draw different numbers of choices.
func (g *Gen) Group(body func()) { g.Repeat(1, 1, 1, body) }

// Maybe runs body in percent cases of 100. The small scope has both outcomes.
func (g *Gen) Maybe(percent int, body func()) {
	g.repeat(g.askWeighted(1, []int{100 - percent, percent}), body)
}

// Sometimes runs body in percent cases of 100, and never in the small scope.
func (g *Gen) Sometimes(percent int, body func()) {
	g.repeat(g.askWeighted(0, []int{100 - percent, percent}), body)
}

// OneOf draws one of the values. The small scope has those up to index small.
func OneOf[T any](g *Gen, small int, values ...T) T {
	return values[g.Index(small, len(values))]
}

// Amount draws a number from lo..hi in one of three ways: at any magnitude, in
// the everyday range lo..usual, or on or next to one of the anchors, which is
// how a generator ties one field to another. Anchors are clamped to lo..hi.
func (g *Gen) Amount(lo, small, usual, hi int32, anchors ...int64) int32 {
	const anyMagnitude, everyday = 0, 1
	var value int32
	switch g.Pick(0, 2, 4, min(len(anchors), 1)*4) {
	case anyMagnitude:
		return g.Wide(lo, small, hi)
	case everyday:
		value = g.Int(lo, small, min(usual, hi))
	default:
		offsets := [...]int64{0, -1, 1, 0}
		place := g.Index(0, len(anchors)*len(offsets))
		near := anchors[place/len(offsets)] + offsets[place%len(offsets)]
		value = int32(max(min(near, int64(hi)), int64(lo)))
	}
	if g.tape != nil {
		way := &g.tape.Choices[len(g.tape.Choices)-2]
		way.Tied, way.Untied = true, int64(value)
	}
	return value
}
