package faults

import (
	"math"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// memoryRule replaces the rule for memory where the limits are valid and nothing wraps, and leaves the rest right.
func memoryRule(rule func(request, minimum, maximum, step int64) int64) func(spec.NormalizeInput) (spec.Resource, error) {
	return tampered(impl.Normalize, func(in spec.NormalizeInput, out *spec.Resource) {
		step := in.Minimum.MemoryMB
		if in.Increment != nil {
			step = in.Increment.MemoryMB
		}
		if step > 0 && in.Minimum.MemoryMB <= in.Maximum.MemoryMB && max(in.Request.MemoryMB, in.Minimum.MemoryMB) <= math.MaxInt32-step {
			out.MemoryMB = int32(rule(int64(in.Request.MemoryMB), int64(in.Minimum.MemoryMB), int64(in.Maximum.MemoryMB), int64(step)))
		}
	})
}

func ceilTo(value, step int64) int64 { return (value + step - 1) / step * step }

func smallLimits(in spec.NormalizeInput) bool {
	return max(in.Request.MemoryMB, in.Minimum.MemoryMB, in.Maximum.MemoryMB, in.Request.VCores, in.Minimum.VCores, in.Maximum.VCores) <= 8
}

var _ = plant(props.Normalize(), smallLimits, []fault[spec.NormalizeInput, spec.Resource]{
	{
		name: "FLINK-19151 the minimum serves as the increment", origin: listed, breaks: []string{"multiple-of-increment-or-maximum"},
		answer: misread(impl.Normalize, func(in *spec.NormalizeInput) { in.Increment = nil }),
	},
	{
		name: "rounding comes after the cap", origin: listed, breaks: []string{"within-limits", "maximum-only-past-last-multiple"},
		answer: memoryRule(func(request, minimum, maximum, step int64) int64 {
			return ceilTo(min(max(request, minimum), maximum), step)
		}),
	},
	{
		name: "an exact multiple is rounded up again", origin: listed, breaks: []string{"less-than-one-increment-over"},
		answer: memoryRule(func(request, minimum, maximum, step int64) int64 {
			return min(ceilTo(max(request, minimum)+1, step), maximum)
		}),
	},
	{
		name: "multiples count from the minimum", origin: listed,
		answer: memoryRule(func(request, minimum, maximum, step int64) int64 {
			return min(minimum+ceilTo(max(request-minimum, 0), step), maximum)
		}),
	},
	{
		name: "nothing is rounded", origin: lawBreaking, breaks: []string{"multiple-of-minimum"},
		answer: memoryRule(func(request, minimum, maximum, _ int64) int64 { return min(max(request, minimum), maximum) }),
	},
	{
		name: "rounding goes down", origin: lawBreaking, breaks: []string{"covers-request"},
		answer: memoryRule(func(request, minimum, maximum, step int64) int64 {
			return min(max(request/step*step, minimum), maximum)
		}),
	},

	{
		name: "the division is a float32's", origin: optimizing, small: func(in spec.NormalizeInput) bool { return in.Request.VCores == 0 },
		answer: memoryRule(func(request, minimum, maximum, step int64) int64 {
			return min(int64(math.Ceil(float64(float32(max(request, minimum))/float32(step))))*step, maximum)
		}),
	},
	{
		name: "a mask rounds to every multiple of 512", origin: optimizing, small: func(in spec.NormalizeInput) bool { return in.Maximum.MemoryMB <= 4096 },
		answer: memoryRule(func(request, minimum, maximum, step int64) int64 {
			if step%512 == 0 {
				return min((max(request, minimum)+step-1)&^(step-1), maximum)
			}
			return min(ceilTo(max(request, minimum), step), maximum)
		}),
	},
	{
		name: "a fast path for the stock limits forgets the increment", origin: optimizing,
		small: func(in spec.NormalizeInput) bool { return in.Request.MemoryMB <= 8192 },
		answer: misread(impl.Normalize, func(in *spec.NormalizeInput) {
			if in.Minimum.MemoryMB == 1024 && in.Maximum.MemoryMB == 8192 {
				in.Increment = nil
			}
		}),
	},
})
