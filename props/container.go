package props

import (
	"cmp"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Container is the subject "container": what Spark asks YARN for, and what it gets.
func Container() Subject[spec.ContainerInput, spec.ContainerOutput] {
	return publish(&subject.Def[spec.ContainerInput, spec.ContainerOutput]{
		Name:       "container",
		Summary:    "What Spark asks YARN for, and what it gets",
		Releases:   subject.AllReleases,
		ReleaseOf:  func(in spec.ContainerInput) spec.Release { return in.Spark },
		Model:      model.Container,
		Generate:   generateContainer,
		Scope:      "each role and calculator, with every combination of the memory fields at 0 to 2 MiB, and with limits of a few MiB and vcores",
		Cases:      300_000,
		Laws:       containerLaws,
		Classes:    containerClasses,
		CloneInput: cloneContainerInput,
		SameInput:  sameContainerInput,
		SameOutput: equal[spec.ContainerOutput],
	})
}

func cloneContainerInput(in spec.ContainerInput) spec.ContainerInput {
	in.MemoryMB, in.OverheadMB, in.Cores = clonePointer(in.MemoryMB), clonePointer(in.OverheadMB), clonePointer(in.Cores)
	in.OverheadFactor, in.MinOverheadMB = clonePointer(in.OverheadFactor), clonePointer(in.MinOverheadMB)
	in.Minimum, in.Maximum = clonePointer(in.Minimum), clonePointer(in.Maximum)
	in.Increment, in.Node = clonePointer(in.Increment), clonePointer(in.Node)
	return in
}

// sameContainerInput compares what a candidate can reach through its copy of the input.
func sameContainerInput(a, b spec.ContainerInput) bool {
	return samePointee(a.MemoryMB, b.MemoryMB) && samePointee(a.OverheadMB, b.OverheadMB) && samePointee(a.Cores, b.Cores) &&
		samePointee(a.OverheadFactor, b.OverheadFactor) && samePointee(a.MinOverheadMB, b.MinOverheadMB) &&
		samePointee(a.Minimum, b.Minimum) && samePointee(a.Maximum, b.Maximum) &&
		samePointee(a.Increment, b.Increment) && samePointee(a.Node, b.Node)
}

// containerView gives the value in force of each field, after defaults and whatever the role or the release ignores.
type containerView spec.ContainerInput

func (c *containerView) isExecutor() bool {
	return cmp.Or(c.Role, spec.RoleExecutor) == spec.RoleExecutor
}
func (c *containerView) isDominant() bool { return c.Calculator == spec.CalculatorDominant }
func (c *containerView) computes() bool   { return c.OverheadMB == nil }
func (c *containerView) cores() int32     { return given(c.Cores, 1) }
func (c *containerView) hasFactor() bool  { return c.Role != spec.RoleAM && c.Spark != spec.Spark24 }
func (c *containerView) hasFloor() bool   { return c.hasFactor() && c.Spark != spec.Spark35 }

func (c *containerView) heap() int64 {
	if c.MemoryMB == nil && c.Role == spec.RoleAM {
		return 512
	}
	return int64(given(c.MemoryMB, 1024))
}

func (c *containerView) factor() float64 {
	if !c.hasFactor() {
		return 0.1
	}
	return given(c.OverheadFactor, 0.1)
}

func (c *containerView) floor() int64 {
	if !c.hasFloor() {
		return 384
	}
	return int64(given(c.MinOverheadMB, 384))
}

func (c *containerView) share() int64 { return shareOfHeap(c.heap(), c.factor()) }

func (c *containerView) offHeap() int64 {
	if !c.isExecutor() || c.Spark == spec.Spark24 {
		return 0
	}
	return int64(c.OffHeapMB)
}

func (c *containerView) pySpark() int64 {
	if !c.isExecutor() {
		return 0
	}
	return int64(c.PySparkMB)
}

func (c *containerView) minimum() spec.Resource {
	return given(c.Minimum, spec.Resource{MemoryMB: 1024, VCores: 1})
}

func (c *containerView) increment() spec.Resource { return given(c.Increment, c.minimum()) }

func (c *containerView) maximum() spec.Resource {
	if c.Maximum == nil && c.Spark == spec.Spark24 {
		return spec.Resource{MemoryMB: 8192, VCores: 32}
	}
	return given(c.Maximum, spec.Resource{MemoryMB: 8192, VCores: 4})
}

func (c *containerView) node() spec.Resource {
	return given(c.Node, spec.Resource{MemoryMB: 8192, VCores: 8})
}
