package draw

import (
	"hash/fnv"
	"math/bits"
)

// Entropy is a supply of numbers that [Shaped] turns into choices.
type Entropy interface {
	// Below returns a number in 0..n-1.
	Below(n uint64) uint64
}

// Shaped makes a choice with the odds that r asks for. If every number that it
// is given is 0, it makes the plainest choice.
func Shaped(r *Range, e Entropy) int64 {
	span := uint64(r.Hi - r.Lo)
	switch {
	case span == 0:
		return r.Lo
	case len(r.Weights) > 0:
		total := 0
		for _, weight := range r.Weights {
			total += weight
		}
		return r.weighted(int(e.Below(uint64(total))))
	case !r.Wide:
		return r.Lo + int64(e.Below(span+1))
	}

	// Of eight draws, five fall anywhere in a magnitude, two next to a power of two and one next to Hi.
	way := e.Below(8 * uint64(bits.Len64(span)))
	power := uint64(1) << (way / 8)
	switch way % 8 {
	case 5, 6:
		return r.nearest(int64(power) - 1 + int64(e.Below(3)))
	case 7:
		return r.nearest(r.Hi - int64(e.Below(3)))
	default:
		least := power &^ 1
		return r.Lo + int64(least+e.Below(min(2*power-1, span)-least+1))
	}
}

// weighted is the value that owns the given ticket, when each owns as many as its weight.
func (r *Range) weighted(ticket int) int64 {
	for i, weight := range r.Weights {
		if ticket -= weight; ticket < 0 {
			return r.Lo + int64(i)
		}
	}
	return r.Lo
}

// Random is the seeded driver. It gives each case a stream of its own, so a
// case is the same whichever core or shard draws it.
//
// It is SplitMix64, whose state is one word: starting a case costs one mix.
type Random struct {
	base, state uint64
}

// NewRandom returns the driver for one subject of a run.
func NewRandom(seed uint64, subject string) *Random {
	name := fnv.New64a()
	_, _ = name.Write([]byte(subject)) // a hash never fails to write
	return &Random{base: mix(mix(seed) ^ name.Sum64())}
}

// Start moves to the beginning of a case. Hashing keeps nearby seeds and numbers from sharing streams.
func (s *Random) Start(number int64) { s.state = mix(s.base ^ mix(uint64(number))) }

// Uint64 returns the next 64 bits of the stream.
func (s *Random) Uint64() uint64 {
	s.state += 0x9e3779b97f4a7c15
	return mix(s.state)
}

// Below implements [Entropy].
func (s *Random) Below(n uint64) uint64 {
	high, _ := bits.Mul64(s.Uint64(), n)
	return high
}

// Int implements [Source].
func (s *Random) Int(r *Range) int64 { return Shaped(r, s) }

func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
