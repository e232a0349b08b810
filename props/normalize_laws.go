package props

import (
	"fmt"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var normalizeLaws = []subject.Law[spec.NormalizeInput, spec.NormalizeOutput]{
	quantityLaw{
		name: "within-limits", anyPolicy: true,
		says:  "The grant is between the minimum and the maximum.",
		holds: func(q quantity) bool { return q.minimum <= q.granted && q.granted <= q.maximum },
	}.law(),
	quantityLaw{
		name: "covers-request", anyPolicy: true,
		says:    "The grant is at least the request.",
		when:    "the request is at most the maximum",
		applies: func(q quantity) bool { return q.request <= q.maximum },
		holds:   func(q quantity) bool { return q.granted >= q.request },
	}.law(),
	quantityLaw{
		name:    "multiple-of-minimum",
		says:    "The grant is a multiple of the minimum.",
		when:    "the increment and the maximum are multiples of the minimum",
		applies: func(q quantity) bool { return q.minimum > 0 && q.increment%q.minimum == 0 && q.maximum%q.minimum == 0 },
		holds:   func(q quantity) bool { return q.granted%q.minimum == 0 },
	}.law(),
	quantityLaw{
		name:  "multiple-of-increment-or-maximum",
		says:  "The grant is a multiple of the increment, or is the maximum.",
		holds: func(q quantity) bool { return q.granted%q.increment == 0 || q.granted == q.maximum },
	}.law(),
	quantityLaw{
		name:    "maximum-only-past-last-multiple",
		says:    "The grant is a multiple of the minimum for a request up to the last one under the maximum, and is the maximum beyond.",
		when:    "the increment is the minimum and the maximum is no multiple of it",
		applies: func(q quantity) bool { return q.increment == q.minimum && q.maximum%q.minimum != 0 },
		holds: func(q quantity) bool {
			if q.request <= q.maximum-q.maximum%q.minimum {
				return q.granted%q.minimum == 0
			}
			return q.granted == q.maximum
		},
	}.law(),
	quantityLaw{
		name:  "less-than-one-increment-over",
		says:  "The grant exceeds the larger of the request and the minimum by less than one increment.",
		holds: func(q quantity) bool { return q.granted-q.raised() < q.increment },
	}.law(),
}

// quantityLaw is a law about each normalized quantity whose limits are valid.
type quantityLaw struct {
	name, says, when string
	anyPolicy        bool
	applies, holds   func(quantity) bool
}

const validLimits = "the limits are valid (minimum <= maximum, increment >= 1, no wrap in Hadoop 2.7)"

func (l quantityLaw) covers(in spec.NormalizeInput, q quantity) bool {
	wraps := in.Hadoop == spec.Hadoop27 && q.overflows()
	return q.minimum <= q.maximum && q.increment >= 1 && !wraps && (l.applies == nil || l.applies(q))
}

func (l quantityLaw) law() subject.Law[spec.NormalizeInput, spec.NormalizeOutput] {
	when := validLimits
	if l.when != "" {
		when += " and " + l.when
	}
	return subject.Law[spec.NormalizeInput, spec.NormalizeOutput]{
		Name: l.name, Says: l.says, When: when, AnyPolicy: l.anyPolicy, Reads: []string{"memory_mb", "vcores"},
		Applies: func(in spec.NormalizeInput, out spec.NormalizeOutput) bool {
			both, count := quantities(in, out)
			return l.covers(in, both[0]) || count == 2 && l.covers(in, both[1])
		},
		Check: func(in spec.NormalizeInput, out spec.NormalizeOutput) error {
			both, count := quantities(in, out)
			for _, q := range both[:count] {
				if l.covers(in, q) && !l.holds(q) {
					return fmt.Errorf("%s: a request of %d is granted %d, with minimum %d, maximum %d and increment %d",
						q.name, q.request, q.granted, q.minimum, q.maximum, q.increment)
				}
			}
			return nil
		},
	}
}
