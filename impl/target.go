package impl

import (
	"fmt"
	"math"

	"github.com/allot/allot/model/spec"
)

// Target is one round of dynamic allocation. It is a few lines of arithmetic,
// so it claims no speed-up: it derives each output from the proposed change,
// where the model walks through Spark's cases.
func Target(in spec.TargetInput) (spec.TargetOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.TargetOutput{}, err
	}
	ceiling := orDefault(in.Max, math.MaxInt32)
	if in.Min < 0 || ceiling < max(in.Min, 1) {
		return spec.TargetOutput{}, fmt.Errorf("%w: min %d and max %d do not obey 0 <= min <= max and 1 <= max",
			spec.ErrRefused, in.Min, ceiling)
	}
	return targetRound(&in, ceiling, orDefault(in.Acknowledged, true)), nil
}

// targetRound is [Target] on an input that is known to be accepted. It does not
// read in.Max or in.Acknowledged.
func targetRound(in *spec.TargetInput, ceiling int32, acknowledged bool) spec.TargetOutput {
	surplus, legacy := in.Needed < in.Target, in.Spark == spec.Spark24
	step, wish := in.ToAdd, in.Target
	if surplus {
		step, wish = 1, in.Needed
	} else if in.Target < ceiling {
		wish = min(max(in.Target, in.Executors)+step, in.Needed, ceiling) // the sum wraps, as in the JVM
	}
	change := max(wish, in.Min) - in.Target

	// Spark 2.4 sheds a surplus without waiting for the cluster manager.
	unilateral := surplus && legacy
	out := spec.TargetOutput{ToAdd: 1, Requested: change != 0 && (!unilateral || in.Min < in.Target)}
	if acknowledged || unilateral {
		out.Delta = change
	}
	out.Target = in.Target + out.Delta

	switch {
	case change == 0 || unilateral:
	case !acknowledged || !legacy && out.Target < in.Target:
		out.ToAdd = step
	case change == step:
		out.ToAdd = step << 1
	}
	return out
}
