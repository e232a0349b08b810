package props

import (
	"fmt"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var targetLaws = []subject.Law[spec.TargetInput, spec.TargetOutput]{
	{
		Name: "within-bounds", AnyPolicy: true, Reads: []string{"target"},
		Says: "The target stays in [min, max].",
		When: "it starts there", Applies: startsWithinBounds,
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if most := given(in.Max, top); out.Target < in.Min || out.Target > most {
				return fmt.Errorf("the target goes from %d to %d, outside [%d, %d]", in.Target, out.Target, in.Min, most)
			}
			return nil
		},
	},
	{
		Name: "never-rises-above-max", AnyPolicy: true, Reads: []string{"target"},
		Says: "The target does not rise, and does not fall below min.",
		When: "it starts above max", Applies: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.Target > given(in.Max, top) },
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if out.Target > in.Target || out.Target < in.Min {
				return fmt.Errorf("the target goes from %d to %d, with min %d and max %d", in.Target, out.Target, in.Min, *in.Max)
			}
			return nil
		},
	},
	{
		Name: "delta-is-the-change", AnyPolicy: true, Reads: []string{"target", "delta"},
		Says: "delta is the new target minus the old.",
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if int64(out.Delta) != int64(out.Target)-int64(in.Target) {
				return fmt.Errorf("the target goes from %d to %d, and delta is %d", in.Target, out.Target, out.Delta)
			}
			return nil
		},
	},
	{
		Name: "change-is-requested", AnyPolicy: true, Reads: []string{"target", "requested"},
		Says: "The target changes only with a request to the cluster manager.",
		When: "it starts at min or above", Applies: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.Target >= in.Min },
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if out.Target != in.Target && !out.Requested {
				return fmt.Errorf("the target goes from %d to %d with no request", in.Target, out.Target)
			}
			return nil
		},
	},
	{
		Name: "doubles-only-on-full-step", Reads: []string{"to_add", "delta"},
		Says: "to_add doubles only when delta equals it.",
		When: "to_add is at least 1", Applies: func(in spec.TargetInput, _ spec.TargetOutput) bool { return in.ToAdd >= 1 },
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if out.ToAdd == 2*in.ToAdd && out.Delta != in.ToAdd {
				return fmt.Errorf("to_add doubles from %d to %d, and delta is %d", in.ToAdd, out.ToAdd, out.Delta)
			}
			return nil
		},
	},
	{
		Name: "doubles-on-every-full-step", Reads: []string{"to_add", "delta"},
		Says: "to_add doubles, wrapping at 32 bits.",
		When: "the target starts at min or above, and delta equals a to_add of at least 1",
		Applies: func(in spec.TargetInput, out spec.TargetOutput) bool {
			return in.Target >= in.Min && in.ToAdd >= 1 && out.Delta == in.ToAdd
		},
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if out.ToAdd != 2*in.ToAdd {
				return fmt.Errorf("after a full step of %d, to_add is %d", in.ToAdd, out.ToAdd)
			}
			return nil
		},
	},
	{
		Name: "resets-without-full-step", Reads: []string{"to_add", "delta", "requested"},
		Says: "to_add becomes 1, except that it stays after a ramp whose request fails or (from 3.5) lowers the target.",
		When: "the target starts at min or above, and delta differs from a to_add of at least 1",
		Applies: func(in spec.TargetInput, out spec.TargetOutput) bool {
			return in.Target >= in.Min && in.ToAdd >= 1 && out.Delta != in.ToAdd
		},
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			failed := out.Requested && !given(in.Acknowledged, true)
			next := int32(1)
			if ramps(in, out) && (failed || out.Delta < 0 && in.Spark != spec.Spark24) {
				next = in.ToAdd
			}
			if out.ToAdd != next {
				return fmt.Errorf("to_add goes from %d to %d, not to %d", in.ToAdd, out.ToAdd, next)
			}
			return nil
		},
	},
	{
		Name: "never-rises-above-needed", Reads: []string{"target"},
		Says: "A rise stops at needed.",
		When: "the target starts in [min, max] and to_add is at least 1", Applies: isSaneRound,
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if out.Target > max(in.Target, in.Needed) {
				return fmt.Errorf("the target rises from %d to %d, and %d are needed", in.Target, out.Target, in.Needed)
			}
			return nil
		},
	},
	{
		Name: "falls-only-above-needed", Reads: []string{"target"},
		Says: "The target falls only if fewer executors are needed.",
		When: "the target starts in [min, max], to_add is at least 1 and the ramp's sum fits in 32 bits",
		Applies: func(in spec.TargetInput, out spec.TargetOutput) bool {
			return isSaneRound(in, out) && !rampOverflows(in)
		},
		Check: func(in spec.TargetInput, out spec.TargetOutput) error {
			if out.Target < in.Target && in.Needed >= in.Target {
				return fmt.Errorf("the target falls from %d to %d, and %d are needed", in.Target, out.Target, in.Needed)
			}
			return nil
		},
	},
}

func startsWithinBounds(in spec.TargetInput, _ spec.TargetOutput) bool {
	return in.Min <= in.Target && in.Target <= given(in.Max, top)
}

func isSaneRound(in spec.TargetInput, out spec.TargetOutput) bool {
	return startsWithinBounds(in, out) && in.ToAdd >= 1
}
