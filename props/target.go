package props

import (
	"math"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Target is the subject "target": one round of dynamic allocation.
func Target() Subject[spec.TargetInput, spec.TargetOutput] {
	return publish(&subject.Def[spec.TargetInput, spec.TargetOutput]{
		Name:       "target",
		Summary:    "One round of dynamic allocation",
		Releases:   subject.AllReleases,
		ReleaseOf:  func(in spec.TargetInput) spec.Release { return in.Spark },
		Model:      model.Target,
		Refuses:    true,
		Generate:   generateTarget,
		Scope:      "min up to 2, max absent or up to 4, target up to 4, executors up to 3, to_add from -2 to 3, needed up to 6",
		Cases:      300_000,
		Laws:       targetLaws,
		Classes:    targetClasses,
		SameOutput: equal[spec.TargetOutput],
	})
}

func generateTarget(g *draw.Gen, release spec.Release) spec.TargetInput {
	in := spec.TargetInput{Spark: sparkKey(g, release), Acknowledged: onByDefault(g, 25)}
	in.Min = g.Amount(0, 2, 3, top, 0)
	g.Maybe(65, func() {
		in.Max = new(g.Amount(max(in.Min, 1), 4, saturated(int64(in.Min)+30), top, int64(in.Min)))
	})
	least, most := int64(in.Min), int64(given(in.Max, top))

	// Timelines keep the target within its bounds, so most cases do.
	lowest, highest := int32(0), int32(top)
	if g.Chance(70) {
		lowest, highest = int32(least), int32(most)
	}
	in.Target = g.Amount(lowest, 4, saturated(least+12), highest, least, most, 1<<g.Int(0, 0, 30)-1)
	target := int64(in.Target)
	in.Executors = g.Amount(0, 3, in.Target, top, target, 0)
	base := max(target, int64(in.Executors))
	switch g.Pick(1, 92, 4, 4) {
	case 0:
		in.ToAdd = g.Amount(0, 3, 8, top, target+1, most-base, top-base, least-base)
	case 1:
		in.ToAdd = -g.Amount(1, 2, 8, top, target, target-least)
	case 2:
		in.ToAdd = math.MinInt32 + g.Amount(0, 0, 0, top)
	}
	in.Needed = g.Amount(0, 6, saturated(2*base+20), top, target, base+int64(in.ToAdd), most, least, top)

	g.Sometimes(3, func() {
		beyond := g.Amount(0, 0, 2, top)
		switch g.Index(0, 3) {
		case 0:
			in.Min = -1 - beyond
		case 1:
			in.Max = new(-beyond)
		default:
			in.Max = new(int32(min(most, top-1)))
			in.Min = saturated(int64(*in.Max) + 1 + int64(beyond))
		}
	})
	return in
}

var targetClasses = []subject.Class[spec.TargetInput, spec.TargetOutput]{
	{Name: "lower", Says: "Fewer executors are needed than the target.", Is: lowers},
	{
		Name: "full", Says: "More are needed, but the target is at max or above it.",
		Is: func(in spec.TargetInput, out spec.TargetOutput) bool { return !lowers(in, out) && !ramps(in, out) },
	},
	{Name: "ramp", Says: "The target is below max, and at least as many executors are needed.", Is: ramps},
	{
		Name: "doubled", Says: "The target rises by a full step.",
		Is: func(in spec.TargetInput, want spec.TargetOutput) bool {
			return want.Delta > 0 && want.Delta == in.ToAdd
		},
	},
	{
		Name: "capped-rise", Says: "The target rises by less than a step.",
		Is: func(in spec.TargetInput, want spec.TargetOutput) bool { return want.Delta > 0 && want.Delta < in.ToAdd },
	},
	{
		Name: "executors-above-target", Says: "More executors are registered than the target.",
		Is: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.Executors > in.Target },
	},
	{
		Name: "unacknowledged", Says: "The cluster manager does not acknowledge.",
		Is: func(in spec.TargetInput, _ spec.TargetOutput) bool { return !given(in.Acknowledged, true) },
	},
	{
		Name: "below-min", Says: "The target starts below min, which no timeline does.",
		Is: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.Target < in.Min },
	},
	{
		Name: "above-max", Says: "The target starts above max.",
		Is: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.Target > given(in.Max, top) },
	},
	{
		Name: "step-below-one", Says: "to_add is 0 or negative.",
		Is: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.ToAdd < 1 },
	},
	{
		Name: "overflow", Says: "The ramp's sum, or the doubled step, wraps at 32 bits.",
		Is: func(in spec.TargetInput, want spec.TargetOutput) bool {
			doubled := 2 * int64(in.ToAdd)
			return ramps(in, want) && (rampOverflows(in) || want.Delta == in.ToAdd && doubled != int64(int32(doubled)))
		},
	},
}

func lowers(in spec.TargetInput, _ spec.TargetOutput) bool { return in.Needed < in.Target }

func ramps(in spec.TargetInput, _ spec.TargetOutput) bool {
	return in.Needed >= in.Target && in.Target < given(in.Max, top)
}

func rampOverflows(in spec.TargetInput) bool {
	return int64(max(in.Target, in.Executors))+int64(in.ToAdd) > top
}
