package props

import (
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Normalize is the subject "normalize": YARN's rounding of a request.
func Normalize() Subject[spec.NormalizeInput, spec.NormalizeOutput] {
	return publish(&subject.Def[spec.NormalizeInput, spec.NormalizeOutput]{
		Name:       "normalize",
		Summary:    "YARN's rounding of a request",
		Releases:   subject.AllReleases,
		ReleaseOf:  sparkShippingHadoop,
		Model:      model.Normalize,
		Generate:   generateNormalize,
		Scope:      "memory with a request and a maximum up to 6 and a minimum and an increment up to 3; vcores up to 1",
		Cases:      300_000,
		Laws:       normalizeLaws,
		Classes:    normalizeClasses,
		SameOutput: equal[spec.NormalizeOutput],
	})
}

var hadoopOf = map[spec.Release]spec.HadoopRelease{
	spec.Spark24: spec.Hadoop27, spec.Spark35: spec.Hadoop33, spec.Spark41: spec.Hadoop34,
}

func sparkShippingHadoop(in spec.NormalizeInput) spec.Release {
	for spark, hadoop := range hadoopOf {
		if hadoop == in.Hadoop {
			return spark
		}
	}
	return ""
}

// quantity is memory or vcores, as normalize sees it.
type quantity struct {
	name                                          string
	request, minimum, maximum, increment, granted int64
}

func generateNormalize(g *draw.Gen, release spec.Release) spec.NormalizeInput {
	in := spec.NormalizeInput{
		Hadoop:     spelled(g, hadoopOf[release], spec.Hadoop34),
		Calculator: spelled(g, draw.OneOf(g, 1, spec.CalculatorDefault, spec.CalculatorDominant), spec.CalculatorDefault),
	}
	size := everydayMemory(g)
	in.Minimum = spec.Resource{MemoryMB: g.Amount(0, 3, 12, top, size), VCores: g.Amount(0, 1, 4, top, 2)}
	g.Maybe(45, func() {
		memory, vcores, times := int64(in.Minimum.MemoryMB), int64(in.Minimum.VCores), int64(g.Int(1, 1, 4))
		in.Increment = &spec.Resource{
			MemoryMB: g.Amount(0, 3, 8, top, everydayMemory(g), memory*times, memory/times),
			VCores:   g.Amount(0, 1, 4, top, vcores*times),
		}
	})
	increment := given(in.Increment, in.Minimum)
	in.Request.MemoryMB, in.Maximum.MemoryMB = requestAndMaximum(g, 6, in.Minimum.MemoryMB, increment.MemoryMB)
	in.Request.VCores, in.Maximum.VCores = requestAndMaximum(g, 1, in.Minimum.VCores, increment.VCores)
	return in
}

func requestAndMaximum(g *draw.Gen, small, minimum, increment int32) (request, maximum int32) {
	least, step := int64(minimum), max(int64(increment), 1)
	// A scheduler does not start with a maximum below its minimum, so most cases have none.
	var lowest int32
	if g.Chance(85) {
		lowest = minimum
	}
	maximum = g.Amount(lowest, small, saturated(least+12*step), top, least*int64(g.Int(1, 1, 64)), step*int64(g.Int(1, 1, 64)), top)
	most := int64(maximum)
	multiple := step * int64(g.Wide(0, 0, saturated(most/step)))
	return g.Amount(0, small, maximum, top, multiple, least, most, most/step*step, top-step+1), maximum
}

// quantities returns those that the calculator normalizes: memory, and vcores under the dominant one.
func quantities(in spec.NormalizeInput, out spec.NormalizeOutput) (both [2]quantity, count int) {
	step := given(in.Increment, in.Minimum)
	both = [2]quantity{
		{"memory", int64(in.Request.MemoryMB), int64(in.Minimum.MemoryMB), int64(in.Maximum.MemoryMB), int64(step.MemoryMB), int64(out.MemoryMB)},
		{"vcores", int64(in.Request.VCores), int64(in.Minimum.VCores), int64(in.Maximum.VCores), int64(step.VCores), int64(out.VCores)},
	}
	if in.Calculator == spec.CalculatorDominant {
		return both, 2
	}
	return both, 1
}

func (q quantity) raised() int64   { return max(q.request, q.minimum) }
func (q quantity) overflows() bool { return q.raised()+q.increment-1 > top }

// anyQuantity says whether test is true of a quantity that the calculator normalizes.
func anyQuantity(test func(quantity) bool) func(spec.NormalizeInput, spec.NormalizeOutput) bool {
	return func(in spec.NormalizeInput, out spec.NormalizeOutput) bool {
		both, count := quantities(in, out)
		return test(both[0]) || count == 2 && test(both[1])
	}
}

var normalizeClasses = []subject.Class[spec.NormalizeInput, spec.NormalizeOutput]{
	{
		Name: "default-calculator", Says: "The calculator looks at memory alone.",
		Is: func(in spec.NormalizeInput, _ spec.NormalizeOutput) bool {
			return in.Calculator != spec.CalculatorDominant
		},
	},
	{
		Name: "dominant-calculator", Says: "The calculator looks at memory and at vcores.",
		Is: func(in spec.NormalizeInput, _ spec.NormalizeOutput) bool {
			return in.Calculator == spec.CalculatorDominant
		},
	},
	{
		Name: "own-increment", Says: "The increment differs from the minimum, as it can in the Fair Scheduler.",
		Is: anyQuantity(func(q quantity) bool { return q.increment != q.minimum }),
	},
	{
		Name: "below-minimum", Says: "The request is below the minimum.",
		Is: anyQuantity(func(q quantity) bool { return q.request < q.minimum }),
	},
	{
		Name: "above-maximum", Says: "The request is above the maximum, which a live cluster refuses before it normalizes.",
		Is: anyQuantity(func(q quantity) bool { return q.request > q.maximum }),
	},
	{
		Name: "exact-multiple", Says: "The request is a multiple of an increment above 1.",
		Is: anyQuantity(func(q quantity) bool { return q.increment > 1 && q.request > 0 && q.request%q.increment == 0 }),
	},
	{
		Name: "rounded-up", Says: "The grant is above both the request and the minimum.",
		Is: anyQuantity(func(q quantity) bool { return q.granted > q.raised() }),
	},
	{
		Name: "capped-off-multiple", Says: "The maximum cuts the rounding short, at no multiple of the increment.",
		Is: anyQuantity(func(q quantity) bool { return q.increment > 0 && q.raised() <= q.granted && q.granted%q.increment != 0 }),
	},
	{
		Name: "zero-increment", Says: "The increment is 0, or is absent beside a minimum of 0.",
		Is: anyQuantity(func(q quantity) bool { return q.increment == 0 }),
	},
	{
		Name: "zero-maximum", Says: "The maximum is 0.",
		Is: anyQuantity(func(q quantity) bool { return q.maximum == 0 }),
	},
	{
		Name: "minimum-above-maximum", Says: "The minimum is above the maximum, and no scheduler would start.",
		Is: anyQuantity(func(q quantity) bool { return q.minimum > q.maximum }),
	},
	{
		Name: "overflow", Says: "Rounding passes 32 bits, where Hadoop 2.7 wraps.",
		Is: anyQuantity(quantity.overflows),
	},
}
