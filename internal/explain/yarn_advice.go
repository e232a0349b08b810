package explain

import (
	"fmt"
	"strconv"

	"github.com/allot/allot/model/spec"
)

// largestHeap searches the heaps that Spark starts with for the last whose container is accepted and passes a test.
func (c container) largestHeap(passes func(container) bool) (container, bool) {
	resized := func(mb int32) (container, bool) {
		next, ok := c, false
		next.in.MemoryMB = &mb
		next.out, ok = next.with(func(*spec.ContainerInput) {})
		return next, ok && passes(next)
	}
	least := int32(leastHeapMB)
	if c.role == spec.RoleAM {
		least = 1
	}
	mb, found := largest(least, c.in.Maximum.MemoryMB, func(mb int32) bool { _, ok := resized(mb); return ok })
	if !found {
		return c, false
	}
	return resized(mb)
}

func anyContainer(container) bool { return true }

func (j *job) explainRefusal(c container, limits cluster) {
	name, most := roleNames[c.role], limits.maximum
	limit, maximum := "maximum_memory", most.memory
	switch c.out.Refused {
	case "":
		return
	case spec.ContainerMemoryAboveMaximum:
		j.problem(noteTooLarge, general, "The %s asks for %d MiB, above YARN's maximum of %d MiB.", name, c.out.Request.MemoryMB, most.memory.n)
	default:
		limit, maximum = "maximum_vcores", most.vcores
		j.problem(noteTooLarge, general, "The %s asks for %d vcores, above YARN's maximum of %d.", name, c.out.Request.VCores, most.vcores.n)
	}
	if j.Limit == nil {
		j.limit(limit, "The maximum of %d is set by %s.", maximum.n, maximum.cite())
		if maximum.Key == keyNodeMemory || maximum.Key == keyNodeVCores {
			j.Limit.Message += " YARN cuts a larger maximum allocation down to the node."
		}
	}

	// A container can be too large in both quantities, so each search sets the other aside.
	slim := c
	slim.in.Cores = new(int32(1))
	if best, ok := slim.largestHeap(anyContainer); ok && c.out.Refused == spec.ContainerMemoryAboveMaximum {
		j.suggest(goalAccepted, c.heap.Key, megabytes(*best.in.MemoryMB), "the largest heap that YARN accepts; it is granted %d MiB", best.out.Granted.MemoryMB)
		slim = best
	} else if !ok {
		j.suggestSmallerPart(c)
		return
	}
	cores, ok := largest(1, c.cores.n, func(n int32) bool {
		_, ok := slim.with(func(in *spec.ContainerInput) { in.Cores = &n })
		return ok
	})
	if ok && cores < c.cores.n {
		j.suggest(goalAccepted, c.cores.Key, strconv.Itoa(int(cores)), "the most cores that YARN accepts")
	}
}

// suggestSmallerPart is for a container that no heap is small enough for.
func (j *job) suggestSmallerPart(c container) {
	mb, ok := largest(0, c.overhead.n, func(mb int32) bool {
		_, ok := c.with(func(in *spec.ContainerInput) { in.OverheadMB = &mb })
		return ok
	})
	if ok && c.overhead.set {
		j.suggest(goalAccepted, c.overhead.Key, megabytes(mb), "the largest overhead that YARN accepts with this heap")
	}
}

func (j *job) suggestForExecutor(executor, master container, limits cluster) {
	now := executor.out
	same, ok := executor.largestHeap(func(c container) bool { return c.out.Granted.MemoryMB <= now.Granted.MemoryMB })
	if ok && *same.in.MemoryMB > executor.heap.n && len(j.Problems) == 0 {
		j.suggest(goalSameGrant, keyExecutorMemory, megabytes(*same.in.MemoryMB), "the largest heap with the same grant of %d MiB", now.Granted.MemoryMB)
	}

	// On a single node, only the room beside the master counts.
	fit := func(c container) int32 { return c.out.PerNode }
	if j.req.Nodes == 1 {
		fit = func(c container) int32 { return c.beside(master.out) }
	}
	better := func(c container) bool { return fit(c) > fit(executor) }
	holds := func(c container, master spec.ContainerOutput) string {
		return fmt.Sprintf("a node holds %d, or %d beside the master", c.out.PerNode, c.beside(master))
	}
	if more, ok := executor.largestHeap(better); ok {
		j.suggest(goalMoreExecutors, keyExecutorMemory, megabytes(*more.in.MemoryMB), "a grant of %d MiB: %s", more.out.Granted.MemoryMB, holds(more, master.out))
	}
	withCores := func(n int32) container {
		c := executor
		c.in.Cores = &n
		c.out, _ = c.with(func(*spec.ContainerInput) {})
		return c
	}
	if cores, ok := largest(j.values[keyTaskCPUs].n, executor.cores.n, func(n int32) bool { return better(withCores(n)) }); ok {
		j.suggest(goalMoreExecutors, keyExecutorCores, strconv.Itoa(int(cores)), "%s", holds(withCores(cores), master.out))
	}

	// Finer rounding changes the master's grant too.
	for step := limits.increment.memory.n / 2; step >= 128; step /= 2 {
		finer := func(c container) container {
			if limits.fair {
				c.in.Increment = &spec.Resource{MemoryMB: step, VCores: c.in.Increment.VCores}
			} else {
				c.in.Minimum = &spec.Resource{MemoryMB: step, VCores: c.in.Minimum.VCores}
			}
			c.out, _ = c.with(func(*spec.ContainerInput) {})
			return c
		}
		c, m := finer(executor), finer(master)
		if j.req.Nodes != 1 && better(c) || j.req.Nodes == 1 && c.beside(m.out) > fit(executor) {
			j.suggest(goalMoreExecutors, limits.increment.memory.Key, strconv.Itoa(int(step)), "a grant of %d MiB: %s", c.out.Granted.MemoryMB, holds(c, m.out))
			break
		}
	}

	if top, ok := executor.largestHeap(anyContainer); ok && top.out.Granted != now.Granted && len(j.Problems) == 0 {
		j.suggest(goalAccepted, keyExecutorMemory, megabytes(*top.in.MemoryMB), "the largest heap that YARN accepts: a node holds %d", top.out.PerNode)
	}
}
