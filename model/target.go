package model

import (
	"fmt"

	"github.com/allot/allot/model/spec"
)

// Target is one round of dynamic allocation: Spark proposes a new total of
// executors, asks the cluster manager for it, and picks its next step up.
//
// The int32 arithmetic wraps on purpose, as the JVM's does.
func Target(in spec.TargetInput) (spec.TargetOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.TargetOutput{}, err
	}
	most := valueOr(in.Max, unlimited)
	if err := checkExecutorBounds(in.Min, most); err != nil {
		return spec.TargetOutput{}, err
	}

	switch {
	case in.Needed < in.Target:
		return lowerTarget(in), nil
	case in.Target >= most:
		return settleTarget(in, in.Target), nil
	default:
		ramped := max(in.Target, in.Executors) + in.ToAdd
		return settleTarget(in, max(min(ramped, in.Needed, most), in.Min)), nil
	}
}

func checkExecutorBounds(least, most int32) error {
	switch {
	case least < 0:
		return fmt.Errorf("%w: min is %d, below 0", spec.ErrRefused, least)
	case most < 1:
		return fmt.Errorf("%w: max is %d, below 1", spec.ErrRefused, most)
	case least > most:
		return fmt.Errorf("%w: min is %d, above the max of %d", spec.ErrRefused, least, most)
	}
	return nil
}

// lowerTarget gives back executors that no task needs, and restarts the ramp.
func lowerTarget(in spec.TargetInput) spec.TargetOutput {
	in.ToAdd = 1
	proposal := max(in.Needed, in.Min)
	if in.Spark == spec.Spark24 {
		// 2.4 tells the cluster manager only of a fall, and ignores the answer.
		return spec.TargetOutput{Target: proposal, ToAdd: 1, Delta: proposal - in.Target, Requested: proposal < in.Target}
	}
	return settleTarget(in, proposal)
}

// settleTarget sends a proposal that differs from the target, and adopts it if
// the cluster manager acknowledges it.
func settleTarget(in spec.TargetInput, proposal int32) spec.TargetOutput {
	if proposal == in.Target {
		return spec.TargetOutput{Target: in.Target, ToAdd: 1}
	}
	if !valueOr(in.Acknowledged, true) {
		return spec.TargetOutput{Target: in.Target, ToAdd: in.ToAdd, Requested: true}
	}

	out := spec.TargetOutput{Target: proposal, Delta: proposal - in.Target, Requested: true}
	switch {
	case proposal < in.Target && in.Spark != spec.Spark24:
		out.ToAdd = in.ToAdd
	case out.Delta == in.ToAdd:
		out.ToAdd = in.ToAdd * 2
	default:
		out.ToAdd = 1
	}
	return out
}
