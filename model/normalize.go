package model

import "github.com/allot/allot/model/spec"

// Normalize is YARN's rounding of a request: raise it to the minimum, round it
// up to a multiple of the increment, and cap it at the maximum. Nothing is
// rounded after the cap, so the grant need not be a multiple of anything.
func Normalize(in spec.NormalizeInput) (spec.NormalizeOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.Resource{}, err
	}
	increment := valueOr(in.Increment, in.Minimum)
	normalize := func(request, minimum, maximum, increment int32) int32 {
		raised := max(request, minimum)
		rounded := roundToIncrement(in, raised, increment, minimum)
		return int32(min(rounded, int64(maximum)))
	}

	granted := spec.Resource{
		MemoryMB: normalize(in.Request.MemoryMB, in.Minimum.MemoryMB, in.Maximum.MemoryMB, increment.MemoryMB),
	}
	switch {
	case in.Calculator == spec.CalculatorDominant:
		granted.VCores = normalize(in.Request.VCores, in.Minimum.VCores, in.Maximum.VCores, increment.VCores)
	case granted.MemoryMB > 0:
		// The default calculator books every container as one vcore, whatever it asked for.
		granted.VCores = 1
	}
	return granted, nil
}

func roundToIncrement(in spec.NormalizeInput, value, increment, minimum int32) int64 {
	switch {
	case in.Hadoop == spec.Hadoop27:
		return int64(roundUp(value, increment)) // in 32 bits, which can wrap
	case increment != 0:
		return roundUp(int64(value), int64(increment))
	case in.Calculator == spec.CalculatorDominant:
		return int64(value)
	default:
		return roundUp(int64(value), int64(minimum))
	}
}

// roundUp rounds to a multiple of step, counted from zero. A step of 0 gives 0.
func roundUp[T int32 | int64](value, step T) T {
	if step == 0 {
		return 0
	}
	return (value + step - 1) / step * step
}
