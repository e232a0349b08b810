package draw

import "slices"

// Odometer is the driver that enumerates the small scope: every sequence of
// choices in which each is at most its Small. Run the generator, call Advance,
// and repeat until it returns false.
type Odometer struct {
	wheels []wheel
	at     int
}

// wheel is one choice of the current sequence.
type wheel struct {
	value int64
	spent bool // there is no later value in the small scope
}

// Int implements [Source].
func (o *Odometer) Int(r *Range) int64 {
	if o.at == len(o.wheels) {
		o.wheels = append(o.wheels, wheel{value: r.Lo})
	}
	w := &o.wheels[o.at]
	o.at++
	w.value = r.allowedFrom(w.value)
	w.spent = r.allowedFrom(w.value+1) > r.Small
	return w.value
}

// Clone returns an odometer at the start of the same sequence.
func (o *Odometer) Clone() Odometer { return Odometer{wheels: slices.Clone(o.wheels)} }

// Rewind starts the current sequence again.
func (o *Odometer) Rewind() { o.at = 0 }

// Advance moves to the next sequence, and reports whether there was one.
func (o *Odometer) Advance() bool {
	last := len(o.wheels) - 1
	for last >= 0 && o.wheels[last].spent {
		last--
	}
	o.wheels, o.at = o.wheels[:last+1], 0
	if last < 0 {
		return false
	}
	o.wheels[last].value++
	return true
}

// allowedFrom skips the values of weight 0. Its result can be past Hi.
func (r *Range) allowedFrom(value int64) int64 {
	for value <= r.Hi && r.excludes(value) {
		value++
	}
	return value
}
