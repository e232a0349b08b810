package props

import (
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

func generateAssign(g *draw.Gen, _ spec.Release) spec.AssignInput {
	in := spec.AssignInput{SpreadOut: onByDefault(g, 40)}
	app := &in.App
	g.Maybe(65, func() { app.CoresPerExecutor = new(g.Amount(1, 2, 4, top, 1, 4, 8, 16)) })
	app.MemoryPerExecutorMB = g.Amount(0, 1, 4, top, everydayMemory(g))
	in.Workers = generateWorkers(g, *app)

	// Caps are tied to what the workers can hold, where the answer changes its nature.
	step := int64(given(app.CoresPerExecutor, 1))
	var capacity, usable int64
	for _, w := range in.Workers {
		steps := workerCapacity(*app, w)
		capacity += steps
		usable += min(steps, 1)
	}
	// The model and Spark pay for each step, so only a rare case deals many thousands.
	mostSteps := []int64{70_000, 5_000, 600}[g.Pick(0, 2, 48, 950)]
	if len(in.Workers) > 100 {
		mostSteps = max(mostSteps, 5_000)
	}
	capped, mostCores := 70, int32(top)
	if capacity > mostSteps {
		capped, mostCores = 100, saturated(mostSteps*step)
	}
	g.Maybe(capped, func() {
		part := capacity * int64(g.Int(0, 0, 63)) / 64
		rounds := usable * int64(g.Int(1, 1, 4))
		app.CoresLeft = new(g.Amount(0, 3, saturated(capacity*step+2), mostCores, capacity*step, part*step, rounds*step))
	})
	g.Sometimes(25, func() { app.Executors = g.Amount(0, 0, 4, top) })
	g.Maybe(35, func() {
		running := int64(app.Executors)
		some := running + usable*int64(g.Int(0, 0, 15))/16
		app.ExecutorLimit = new(g.Amount(0, 1, saturated(running+6), top, running, some, running+usable, running+capacity))
	})
	return in
}

func generateWorkers(g *draw.Gen, app spec.App) []spec.Worker {
	step, memory := int64(given(app.CoresPerExecutor, 1)), int64(app.MemoryPerExecutorMB)
	longest := []int{4, 12, 80, 400, 2_500}[g.Pick(0, 1200, 680, 100, 19, 1)]
	// Without these, every long list would hold one giant and no two equals, where real clusters have few kinds of machine.
	modest, twins, identical := g.Chance(60), []int{0, 20, 90, 100}[g.Pick(0, 4, 3, 2, 1)], draw.OneOf(g, 0, 50, 100)

	workers := make([]spec.Worker, 0, min(longest, 12))
	coresLeft := int64(top)
	g.Repeat(0, 3, longest, func() {
		mostCores := coresLeft
		if modest {
			mostCores = min(mostCores, 64*step)
		}
		fit := int64(g.Int(1, 1, 8))
		w := spec.Worker{CoresFree: g.Amount(0, 3, saturated(4*step+4), int32(mostCores), fit*step)}
		w.MemoryFreeMB = g.Amount(0, 2, saturated(8*memory+4), top,
			memory, fit*memory, int64(w.CoresFree)/step*memory, top)
		if len(workers) > 0 {
			g.Sometimes(twins, func() {
				twin := workers[len(workers)-1-g.Index(0, len(workers))]
				w.CoresFree = int32(min(int64(twin.CoresFree), coresLeft))
				if g.Chance(identical) {
					w.MemoryFreeMB = twin.MemoryFreeMB
				}
			})
		}
		coresLeft -= int64(w.CoresFree)
		workers = append(workers, w)
	})
	return workers
}

// workerCapacity is how many steps the worker could take if the app had no caps.
func workerCapacity(app spec.App, w spec.Worker) int64 {
	switch {
	case w.MemoryFreeMB < app.MemoryPerExecutorMB:
		return 0
	case app.CoresPerExecutor == nil:
		return int64(w.CoresFree)
	case app.MemoryPerExecutorMB == 0:
		return int64(w.CoresFree / *app.CoresPerExecutor)
	default:
		return int64(min(w.CoresFree / *app.CoresPerExecutor, w.MemoryFreeMB/app.MemoryPerExecutorMB))
	}
}
