package impl

import "github.com/allot/allot/model/spec"

// Normalize is YARN's rounding of a request. It is a few lines of arithmetic,
// so it claims no speed-up: it drops a remainder, where the model divides and
// multiplies.
func Normalize(in spec.NormalizeInput) (spec.NormalizeOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.Resource{}, err
	}
	return normalized(&in), nil
}

// normalized is [Normalize] on an input that is known to be valid.
func normalized(in *spec.NormalizeInput) spec.Resource {
	narrow, dominant := in.Hadoop == spec.Hadoop27, in.Calculator == spec.CalculatorDominant
	step := orDefault(in.Increment, in.Minimum)
	if !narrow && dominant {
		// Not rounding is rounding to a multiple of 1.
		step.MemoryMB, step.VCores = max(step.MemoryMB, 1), max(step.VCores, 1)
	} else if !narrow && step.MemoryMB == 0 {
		step.MemoryMB = in.Minimum.MemoryMB
	}

	memory := nextMultiple(max(in.Request.MemoryMB, in.Minimum.MemoryMB), step.MemoryMB, in.Maximum.MemoryMB, narrow)
	vcores := min(max(memory, 0), 1)
	if dominant {
		vcores = nextMultiple(max(in.Request.VCores, in.Minimum.VCores), step.VCores, in.Maximum.VCores, narrow)
	}
	return spec.Resource{MemoryMB: memory, VCores: vcores}
}

// nextMultiple is the first multiple of step from value up, or ceiling if that
// is lower. With narrow, the search wraps at 32 bits as Hadoop 2.7's does.
func nextMultiple(value, step, ceiling int32, narrow bool) int32 {
	if step == 0 {
		return 0
	}
	// Both terms are below 2^31, so their sum fits in 32 unsigned bits.
	reach := uint32(value) + uint32(step) - 1
	if narrow {
		return min(int32(reach)-int32(reach)%step, ceiling)
	}
	return int32(min(reach-reach%uint32(step), uint32(ceiling)))
}
