package model

import (
	"cmp"
	"fmt"
	"math"

	"github.com/allot/allot/model/spec"
)

// What a process gets on top of its heap, on YARN and on Kubernetes, unless it is told otherwise.
const (
	defaultOverheadFactor = 0.1
	defaultMinOverheadMB  = 384
)

// Container is what Spark asks YARN for on behalf of one process, and what YARN
// grants. A real submission checks the executor and then the driver or the
// application master, and fails if either is too large.
func Container(in spec.ContainerInput) (spec.ContainerOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.ContainerOutput{}, err
	}
	cluster := containerCluster(in)

	overhead := containerOverhead(in)
	memory := containerHeap(in) + overhead + containerExtras(in)
	if memory+int64(cluster.Increment.MemoryMB) > math.MaxInt32 {
		// Past this, Spark cuts the request to 32 bits and may ask for a negative amount.
		return spec.ContainerOutput{}, fmt.Errorf("%w: memory_mb: the request and the increment add up to 2^31 MiB or more",
			spec.ErrInvalid)
	}
	out := spec.ContainerOutput{
		OverheadMB: int32(overhead),
		Request:    spec.Resource{MemoryMB: int32(memory), VCores: valueOr(in.Cores, 1)},
	}

	// Spark checks only the memory. The ResourceManager checks the vcores, even
	// under the default calculator, which then takes no notice of them.
	if out.Request.MemoryMB > cluster.Maximum.MemoryMB {
		out.Refused = spec.ContainerMemoryAboveMaximum
		return out, nil
	}
	if out.Request.VCores > cluster.Maximum.VCores {
		out.Refused = spec.ContainerVCoresAboveMaximum
		return out, nil
	}

	cluster.Request = out.Request
	granted, err := Normalize(cluster)
	out.Granted = granted
	out.WasteMB = granted.MemoryMB - out.Request.MemoryMB
	out.PerNode = containersPerNode(in, granted)
	return out, err
}

// containerCluster is the scheduler, with the defaults of the Hadoop that ships with the release.
func containerCluster(in spec.ContainerInput) spec.NormalizeInput {
	hadoop, mostVCores := spec.Hadoop34, int32(4)
	switch in.Spark {
	case spec.Spark24:
		hadoop, mostVCores = spec.Hadoop27, 32
	case spec.Spark35:
		hadoop = spec.Hadoop33
	}
	minimum := valueOr(in.Minimum, spec.Resource{MemoryMB: 1024, VCores: 1})
	return spec.NormalizeInput{
		Hadoop:     hadoop,
		Calculator: in.Calculator,
		Minimum:    minimum,
		Maximum:    valueOr(in.Maximum, spec.Resource{MemoryMB: 8192, VCores: mostVCores}),
		Increment:  new(valueOr(in.Increment, minimum)),
	}
}

func containerHeap(in spec.ContainerInput) int64 {
	if in.Role == spec.RoleAM {
		return int64(valueOr(in.MemoryMB, 512))
	}
	return int64(valueOr(in.MemoryMB, 1024))
}

// containerOverhead obeys an explicit overhead, however small. The factor
// became a setting after Spark 2.4 and the floor after 3.5, and neither is one
// for the application master.
func containerOverhead(in spec.ContainerInput) int64 {
	if in.OverheadMB != nil {
		return int64(*in.OverheadMB)
	}
	release := cmp.Or(in.Spark, spec.Spark41)
	factor, floor := defaultOverheadFactor, int32(defaultMinOverheadMB)
	if in.Role != spec.RoleAM && release != spec.Spark24 {
		factor = valueOr(in.OverheadFactor, factor)
	}
	if in.Role != spec.RoleAM && release == spec.Spark41 {
		floor = valueOr(in.MinOverheadMB, floor)
	}
	return computedOverhead(containerHeap(in), factor, int64(floor))
}

// computedOverhead multiplies in floating point, as Spark does, so the product
// can fall just short of a whole number: 0.35 of 1300 is 454. Scala's toInt
// drops the fraction and stops at the largest int.
func computedOverhead(heap int64, factor float64, floor int64) int64 {
	share := min(float64(heap)*factor, math.MaxInt32)
	return int64(max(share, float64(floor)))
}

// containerExtras is the memory that only an executor adds. It earns no overhead.
func containerExtras(in spec.ContainerInput) int64 {
	switch {
	case cmp.Or(in.Role, spec.RoleExecutor) != spec.RoleExecutor:
		return 0
	case in.Spark == spec.Spark24:
		return int64(in.PySparkMB) // off-heap memory is requested since SPARK-28577
	default:
		return int64(in.PySparkMB) + int64(in.OffHeapMB)
	}
}

// containersPerNode sets no room aside for an application master.
func containersPerNode(in spec.ContainerInput, granted spec.Resource) int32 {
	node := valueOr(in.Node, spec.Resource{MemoryMB: 8192, VCores: 8})
	byMemory := node.MemoryMB / granted.MemoryMB
	if in.Calculator == spec.CalculatorDominant {
		return min(byMemory, node.VCores/granted.VCores)
	}
	return byMemory
}
