package spec

import (
	"cmp"
	"math"
)

// Role says which of an application's processes is being sized. The zero value means [RoleExecutor].
type Role string

const (
	// RoleExecutor is an executor.
	RoleExecutor Role = "executor"
	// RoleDriver is the driver in cluster mode.
	RoleDriver Role = "driver"
	// RoleAM is YARN's application master in client mode. Kubernetes has none.
	RoleAM Role = "am"
)

// ContainerInput is the settings of one Spark process on YARN, and the cluster's
// limits. A field that the role or the release does not know is ignored.
type ContainerInput struct {
	_ struct{}
	// Spark implies the Hadoop release that ships with it.
	Spark Release `json:"spark,omitzero"`
	Role  Role    `json:"role,omitzero"`
	// MemoryMB is the heap. Nil means 1024, or 512 for [RoleAM].
	MemoryMB *int32 `json:"memory_mb,omitzero"`
	// OverheadMB replaces the computed overhead, even when it is 0.
	OverheadMB *int32 `json:"overhead_mb,omitzero"`
	// OverheadFactor is the computed overhead's share of the heap. Nil means
	// 0.1, and so it stays for [RoleAM] and in Spark 2.4.
	OverheadFactor *float64 `json:"overhead_factor,omitzero"`
	// MinOverheadMB is the computed overhead's floor. Nil means 384, and so it
	// stays for [RoleAM] and before Spark 4.1.
	MinOverheadMB *int32 `json:"min_overhead_mb,omitzero"`
	// OffHeapMB is an executor's off-heap memory, or 0 if that is not enabled. Spark 2.4 does not request it.
	OffHeapMB int32 `json:"offheap_mb,omitzero"`
	// PySparkMB is an executor's memory for Python workers, in a Python application.
	PySparkMB int32 `json:"pyspark_mb,omitzero"`
	// Cores is the vcores to request. Nil means 1.
	Cores      *int32     `json:"cores,omitzero"`
	Calculator Calculator `json:"calculator,omitzero"`
	// Minimum is the scheduler's smallest grant. Nil means 1024 MiB and 1 vcore.
	Minimum *Resource `json:"minimum,omitzero"`
	// Maximum is the largest grant in force; it is not cut down to Node. Nil
	// means 8192 MiB and 4 vcores, or 32 vcores with Spark 2.4.
	Maximum *Resource `json:"maximum,omitzero"`
	// Increment is the Fair Scheduler's own step. Nil means Minimum.
	Increment *Resource `json:"increment,omitzero"`
	// Node is the free space on one node. Nil means 8192 MiB and 8 vcores.
	Node *Resource `json:"node,omitzero"`
}

// ContainerRefusal says why a request gets no container. It is empty if the request gets one.
type ContainerRefusal string

const (
	// ContainerMemoryAboveMaximum is Spark's own check, before it submits.
	ContainerMemoryAboveMaximum ContainerRefusal = "memory_above_maximum"
	// ContainerVCoresAboveMaximum is the ResourceManager's check, under either calculator.
	ContainerVCoresAboveMaximum ContainerRefusal = "vcores_above_maximum"
)

// ContainerOutput is what Spark asks for and what YARN makes of it. A refusal
// is an answer, not an error: it keeps OverheadMB and Request, and the rest is 0.
type ContainerOutput struct {
	_          struct{}
	OverheadMB int32            `json:"overhead_mb"`
	Request    Resource         `json:"request"`
	Refused    ContainerRefusal `json:"refused"`
	Granted    Resource         `json:"granted"`
	// WasteMB is the memory granted and not asked for.
	WasteMB int32 `json:"waste_mb"`
	// PerNode is how many such containers the node holds.
	PerNode int32 `json:"per_node"`
}

// Validate returns an [ErrInvalid] if the input is outside the format. An input
// whose requested memory and increment add up to 2^31 or more is invalid too,
// but it takes the sizing to tell.
func (in ContainerInput) Validate() error {
	if f := in.OverheadFactor; f != nil && (math.IsNaN(*f) || *f <= 0 || *f > math.MaxFloat64) {
		return invalid("overhead_factor", "%v is not a finite number above 0", *f)
	}
	if err := cmp.Or(
		in.Spark.validate(),
		oneOf("role", in.Role, RoleExecutor, RoleDriver, RoleAM),
		optionalAtLeast("memory_mb", in.MemoryMB, 1),
		optionalAtLeast("overhead_mb", in.OverheadMB, 0),
		optionalAtLeast("min_overhead_mb", in.MinOverheadMB, 0),
		atLeast("offheap_mb", in.OffHeapMB, 0),
		atLeast("pyspark_mb", in.PySparkMB, 0),
		optionalAtLeast("cores", in.Cores, 1),
		in.Calculator.validate(),
		in.Minimum.validate("minimum", 0),
		in.Increment.validate("increment", 1),
		in.Node.validate("node", 0),
	); err != nil {
		return err
	}
	return in.validateLimits()
}

// validateLimits checks that a scheduler would start with the limits, and that Hadoop 2.7 can round within them.
func (in ContainerInput) validateLimits() error {
	stockMaximum := Resource{MemoryMB: 8192, VCores: 4}
	if in.Spark == Spark24 {
		stockMaximum.VCores = 32
	}
	minimum := cmp.Or(in.Minimum, &Resource{MemoryMB: 1024, VCores: 1})
	maximum := cmp.Or(in.Maximum, &stockMaximum)
	increment := cmp.Or(in.Increment, minimum)
	cores := minimum.VCores
	if in.Cores != nil {
		cores = max(cores, *in.Cores)
	}

	const wraps = "rounding %d up to a multiple of %d overflows in Hadoop 2.7"
	switch {
	case maximum.MemoryMB < minimum.MemoryMB:
		return invalid("maximum.memory_mb", "%d is below the minimum of %d", maximum.MemoryMB, minimum.MemoryMB)
	case maximum.VCores < minimum.VCores:
		return invalid("maximum.vcores", "%d is below the minimum of %d", maximum.VCores, minimum.VCores)
	case increment.MemoryMB == 0:
		return invalid("minimum.memory_mb", "0 needs an increment beside it")
	case increment.VCores == 0:
		return invalid("minimum.vcores", "0 needs an increment beside it")
	case in.Spark != Spark24:
		return nil
	case minimum.MemoryMB-1 > math.MaxInt32-increment.MemoryMB:
		return invalid("minimum.memory_mb", wraps, minimum.MemoryMB, increment.MemoryMB)
	case in.Calculator == CalculatorDominant && cores-1 > math.MaxInt32-increment.VCores:
		return invalid("cores", wraps, cores, increment.VCores)
	}
	return nil
}
