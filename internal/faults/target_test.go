package faults

import (
	"math"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func targetWithin(amount int32) func(spec.TargetInput) bool {
	return func(in spec.TargetInput) bool {
		return max(in.Min, orElse(in.Max, 0), in.Target, in.ToAdd, in.Executors, in.Needed) <= amount && in.ToAdd >= -amount
	}
}

func wrongRound(change func(in spec.TargetInput, out *spec.TargetOutput)) func(spec.TargetInput) (spec.TargetOutput, error) {
	return tampered(impl.Target, change)
}

var _ = plant(props.Target(), targetWithin(8), []fault[spec.TargetInput, spec.TargetOutput]{
	{
		name: "SPARK-6954 the target falls below the minimum", origin: listed, breaks: []string{"within-bounds", "never-rises-above-max"},
		answer: wrongRound(func(in spec.TargetInput, out *spec.TargetOutput) {
			if in.Needed < in.Target {
				in.Min = 0
				*out, _ = impl.Target(in)
			}
		}),
	},
	{
		name: "the step doubles after a capped rise", origin: listed, breaks: []string{"doubles-only-on-full-step", "resets-without-full-step"},
		answer: wrongRound(func(in spec.TargetInput, out *spec.TargetOutput) {
			if out.Delta > 0 && out.Delta < in.ToAdd {
				out.ToAdd = 2 * in.ToAdd
			}
		}),
	},
	{
		name: "an unacknowledged rise is not rolled back", origin: listed, breaks: []string{"delta-is-the-change"},
		answer: wrongRound(func(in spec.TargetInput, out *spec.TargetOutput) {
			in.Acknowledged = nil
			acknowledged, _ := impl.Target(in)
			out.Target = max(out.Target, acknowledged.Target)
		}),
	},
	{
		name: "the maximum is applied before the step", origin: listed,
		answer: wrongRound(func(in spec.TargetInput, out *spec.TargetOutput) {
			if most := orElse(in.Max, math.MaxInt32); in.Target < most {
				in.Executors, in.Max = min(in.Executors, most), nil
				*out, _ = impl.Target(in)
			}
		}),
	},

	{
		name: "a fall is not requested", origin: lawBreaking, breaks: []string{"change-is-requested"},
		answer: wrongRound(func(_ spec.TargetInput, out *spec.TargetOutput) { out.Requested = out.Requested && out.Delta >= 0 }),
	},
	{
		name: "the step never grows", origin: lawBreaking, breaks: []string{"doubles-on-every-full-step"},
		answer: wrongRound(func(_ spec.TargetInput, out *spec.TargetOutput) { out.ToAdd = min(out.ToAdd, 1) }),
	},
	{
		name: "a rise is not capped at needed", origin: lawBreaking, breaks: []string{"never-rises-above-needed"},
		answer: misread(impl.Target, func(in *spec.TargetInput) {
			if in.Needed >= in.Target {
				in.Needed = math.MaxInt32
			}
		}),
	},
	{
		name: "running executors are taken off needed", origin: lawBreaking, breaks: []string{"falls-only-above-needed"},
		answer: misread(impl.Target, func(in *spec.TargetInput) { in.Needed = max(in.Needed-in.Executors, 0) }),
	},

	{
		name: "the step is kept in 16 bits", origin: optimizing, small: targetWithin(1 << 16),
		answer: wrongRound(func(_ spec.TargetInput, out *spec.TargetOutput) { out.ToAdd = int32(int16(out.ToAdd)) }),
	},
	{
		name: "the doubled step saturates", origin: optimizing, small: targetWithin(1 << 30),
		answer: wrongRound(func(in spec.TargetInput, out *spec.TargetOutput) {
			if in.ToAdd > 0 && out.ToAdd < 0 {
				out.ToAdd = math.MaxInt32
			}
		}),
	},
	{
		name: "a fast path for min equal to max keeps the step", origin: optimizing,
		answer: wrongRound(func(in spec.TargetInput, out *spec.TargetOutput) {
			if in.Max != nil && in.Min == *in.Max && in.Target == in.Min {
				out.ToAdd = in.ToAdd
			}
		}),
	},
})
