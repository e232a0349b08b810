package props

import (
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var containerClasses = []subject.Class[containerIn, containerOut]{
	containerClass("executor", "The container is an executor's.", func(c containerView, _ containerOut) bool { return c.isExecutor() }),
	containerClass("driver", "The container is a cluster-mode driver's.", func(c containerView, _ containerOut) bool { return c.Role == spec.RoleDriver }),
	containerClass("am", "The container is a client-mode application master's.", func(c containerView, _ containerOut) bool { return c.Role == spec.RoleAM }),
	containerClass("explicit-overhead", "The overhead is set.", func(c containerView, _ containerOut) bool { return !c.computes() }),
	containerClass("default-factor", "The overhead is computed with no factor of its own.", func(c containerView, _ containerOut) bool {
		return c.computes() && (c.OverheadFactor == nil || !c.hasFactor())
	}),
	containerClass("own-factor", "The overhead is computed with a factor that is set.", func(c containerView, _ containerOut) bool {
		return c.computes() && c.OverheadFactor != nil && c.hasFactor()
	}),
	containerClass("own-floor", "The overhead is computed with a floor that is set.", func(c containerView, _ containerOut) bool {
		return c.computes() && c.MinOverheadMB != nil && c.hasFloor()
	}),
	containerClass("on-the-floor", "The floor decides the overhead.", func(c containerView, _ containerOut) bool {
		return c.computes() && c.share() < c.floor()
	}),
	containerClass("product-falls-short", "The heap times the factor falls just short of a whole number in floating point.",
		func(c containerView, _ containerOut) bool { return c.computes() && fallsShort(c.heap(), c.factor()) }),
	containerClass("off-heap", "Off-heap memory is part of the request.", func(c containerView, _ containerOut) bool { return c.offHeap() > 0 }),
	containerClass("pyspark-memory", "PySpark memory is part of the request.", func(c containerView, _ containerOut) bool { return c.pySpark() > 0 }),
	containerClass("ignored-field", "A field is set that the role or the release does not know.", func(c containerView, _ containerOut) bool {
		return c.OverheadFactor != nil && !c.hasFactor() || c.MinOverheadMB != nil && !c.hasFloor() ||
			int64(c.OffHeapMB) != c.offHeap() || int64(c.PySparkMB) != c.pySpark()
	}),
	containerClass("memory-above-maximum", "The request is refused for its memory.", func(_ containerView, want containerOut) bool {
		return want.Refused == spec.ContainerMemoryAboveMaximum
	}),
	containerClass("vcores-above-maximum", "The request is refused for its vcores.", func(_ containerView, want containerOut) bool {
		return want.Refused == spec.ContainerVCoresAboveMaximum
	}),
	containerClass("at-maximum", "The request's memory is exactly the maximum.", func(c containerView, want containerOut) bool {
		return want.Request.MemoryMB == c.maximum().MemoryMB
	}),
	containerClass("dominant-calculator", "The calculator looks at memory and at vcores.", func(c containerView, _ containerOut) bool { return c.isDominant() }),
	containerClass("own-increment", "The increment differs from the minimum, as it can in the Fair Scheduler.",
		func(c containerView, _ containerOut) bool { return c.increment() != c.minimum() }),
	containerClass("no-waste", "The memory granted is exactly what was requested.", func(_ containerView, want containerOut) bool {
		return want.Refused == "" && want.WasteMB == 0
	}),
	containerClass("capped-off-multiple", "The maximum cuts the rounding of memory short.", func(c containerView, want containerOut) bool {
		return want.Granted.MemoryMB%c.increment().MemoryMB != 0
	}),
	containerClass("larger-than-node", "The container is granted and does not fit the node.", func(_ containerView, want containerOut) bool {
		return want.Refused == "" && want.PerNode == 0
	}),
	containerClass("exact-node-fit", "The containers take all of the node's memory.", func(c containerView, want containerOut) bool {
		return want.PerNode > 0 && want.PerNode*want.Granted.MemoryMB == c.node().MemoryMB
	}),
	containerClass("vcore-bound", "The node has the memory for another container, but not the vcores.", func(c containerView, want containerOut) bool {
		return want.Refused == "" && want.PerNode < c.node().MemoryMB/want.Granted.MemoryMB
	}),
	containerClass("huge-request", "The request is above 1 TiB or 1,000 vcores.", func(_ containerView, want containerOut) bool {
		return want.Request.MemoryMB > 1<<20 || want.Request.VCores > 1000
	}),
}

func containerClass(name, says string, is func(containerView, containerOut) bool) subject.Class[containerIn, containerOut] {
	return subject.Class[containerIn, containerOut]{
		Name: name, Says: says, Is: func(in containerIn, want containerOut) bool { return is(containerView(in), want) },
	}
}
