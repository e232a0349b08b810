package impl

import (
	"fmt"
	"math"

	"github.com/allot/allot/model/spec"
)

// Container is what Spark asks YARN for on behalf of an executor, a driver or an
// application master, what YARN grants, and how many such containers fit a node.
//
// A request above the cluster's maximum is an answer, not an error: see
// [spec.ContainerOutput]. It allocates nothing.
func Container(in spec.ContainerInput) (spec.ContainerOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.ContainerOutput{}, err
	}
	minimum := orDefault(in.Minimum, spec.Resource{MemoryMB: 1024, VCores: 1})
	step := orDefault(in.Increment, minimum)
	maximum := spec.Resource{MemoryMB: 8192, VCores: 4}
	if in.Maximum != nil {
		maximum = *in.Maximum
	} else if in.Spark == spec.Spark24 {
		maximum.VCores = 32
	}

	overhead, total := containerMemory(&in)
	if total > math.MaxInt32-int64(step.MemoryMB) {
		return spec.ContainerOutput{}, fmt.Errorf("%w: memory_mb: the request and the increment add up to 2^31 MiB or more",
			spec.ErrInvalid)
	}
	memory, cores := int32(total), orDefault(in.Cores, 1)
	out := spec.ContainerOutput{OverheadMB: int32(overhead), Request: spec.Resource{MemoryMB: memory, VCores: cores}}
	switch {
	case memory > maximum.MemoryMB:
		out.Refused = spec.ContainerMemoryAboveMaximum
	case cores > maximum.VCores:
		out.Refused = spec.ContainerVCoresAboveMaximum
	default:
		// A valid input has no step of 0 and nothing that wraps, so every Hadoop rounds it alike.
		node := orDefault(in.Node, spec.Resource{MemoryMB: 8192, VCores: 8})
		out.Granted = spec.Resource{MemoryMB: grant(memory, minimum.MemoryMB, step.MemoryMB, maximum.MemoryMB), VCores: 1}
		out.WasteMB = out.Granted.MemoryMB - memory
		out.PerNode = node.MemoryMB / out.Granted.MemoryMB
		if in.Calculator == spec.CalculatorDominant {
			out.Granted.VCores = grant(cores, minimum.VCores, step.VCores, maximum.VCores)
			out.PerNode = min(out.PerNode, node.VCores/out.Granted.VCores)
		}
	}
	return out, nil
}

// grant adds what the next multiple lacks, as far as the maximum leaves room. It
// needs a request and a minimum that are at most the maximum, and cannot overflow.
func grant(request, minimum, step, maximum int32) int32 {
	raised := max(request, minimum)
	return raised + min(step-1-(raised-1)%step, maximum-raised)
}

// containerMemory starts from the settings, and takes away those that the role or the release lacks.
func containerMemory(in *spec.ContainerInput) (overhead, total int64) {
	usualHeap, factor, floor := int32(1024), in.OverheadFactor, in.MinOverheadMB
	extras := int64(in.PySparkMB)
	switch in.Spark {
	case spec.Spark24:
		factor, floor = nil, nil
	case spec.Spark35:
		floor = nil
		fallthrough
	default:
		extras += int64(in.OffHeapMB)
	}
	switch in.Role {
	case spec.RoleAM:
		usualHeap, factor, floor, extras = 512, nil, nil, 0
	case spec.RoleDriver:
		extras = 0
	}

	heap := int64(orDefault(in.MemoryMB, usualHeap))
	switch {
	case in.OverheadMB != nil:
		overhead = int64(*in.OverheadMB)
	case factor == nil:
		// Spark's float product with 0.1 equals this quotient for every 32-bit heap.
		overhead = max(heap/10, int64(orDefault(floor, 384)))
	default:
		overhead = max(heapShare(heap, *factor), int64(orDefault(floor, 384)))
	}
	return overhead, heap + overhead + extras
}

// heapShare is heap times factor as Spark has it: a float product, cut to a 32-bit int that saturates.
func heapShare(heap int64, factor float64) int64 {
	return int64(max(min(float64(heap)*factor, math.MaxInt32), math.MinInt32))
}
