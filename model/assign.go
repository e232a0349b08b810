package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/allot/allot/model/spec"
)

// Assign is one scheduling pass of the standalone Master for one app: which
// workers launch how many executors.
//
// The Master deals cores one step at a time. A step is one executor's cores or,
// for an elastic app, a single core.
func Assign(in spec.AssignInput) (spec.AssignOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.AssignOutput{}, err
	}
	spread := valueOr(in.SpreadOut, true)
	d := newDeal(in)

	// Spread, a worker takes one step a round. Packed, it takes all that it can.
	for round := rankWorkers(in); len(round) > 0; round = slices.DeleteFunc(round, d.isFull) {
		for _, worker := range round {
			for d.canTakeStep(worker) {
				if d.steps == spec.MaxExpansion {
					return spec.AssignOutput{}, fmt.Errorf("%w: app.cores_left: the pass deals more than %d steps",
						spec.ErrInvalid, spec.MaxExpansion)
				}
				d.takeStep(worker)
				if spread {
					break
				}
			}
		}
	}
	return spec.AssignOutput{Workers: d.shares}, nil
}

// rankWorkers lists the workers' indexes in the order that they are served: most
// free cores first, and among equals the later one, because Spark sorts in
// ascending order and reverses. Memory plays no part.
func rankWorkers(in spec.AssignInput) []int {
	ranked := make([]int, len(in.Workers))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortStableFunc(ranked, func(a, b int) int {
		return cmp.Compare(in.Workers[a].CoresFree, in.Workers[b].CoresFree)
	})
	slices.Reverse(ranked)
	return ranked
}

// deal is a pass in progress.
type deal struct {
	app       spec.App
	workers   []spec.Worker
	shares    []spec.Share
	stepCores int32
	coresLeft int32
	room      int32 // executors that the app's limit still allows
	steps     int
}

func newDeal(in spec.AssignInput) *deal {
	return &deal{
		app:       in.App,
		workers:   in.Workers,
		shares:    make([]spec.Share, len(in.Workers)),
		stepCores: valueOr(in.App.CoresPerExecutor, 1),
		coresLeft: valueOr(in.App.CoresLeft, unlimited),
		room:      valueOr(in.App.ExecutorLimit, unlimited) - in.App.Executors,
	}
}

// startsExecutor says whether the worker's next step is a new executor. For an
// elastic app only the first is; later steps make that executor larger.
func (d *deal) startsExecutor(worker int) bool {
	return d.app.CoresPerExecutor != nil || d.shares[worker].Executors == 0
}

func (d *deal) canTakeStep(worker int) bool {
	free, given := d.workers[worker], d.shares[worker]
	wanted := d.coresLeft >= d.stepCores
	enoughCores := free.CoresFree-given.Cores >= d.stepCores
	if !d.startsExecutor(worker) {
		return wanted && enoughCores
	}
	enoughMemory := free.MemoryFreeMB-given.MemoryMB >= d.app.MemoryPerExecutorMB
	return wanted && enoughCores && enoughMemory && d.room > 0
}

func (d *deal) isFull(worker int) bool { return !d.canTakeStep(worker) }

func (d *deal) takeStep(worker int) {
	share := &d.shares[worker]
	if d.startsExecutor(worker) {
		share.Executors++
		share.MemoryMB += d.app.MemoryPerExecutorMB
		d.room--
	}
	share.Cores += d.stepCores
	d.coresLeft -= d.stepCores
	d.steps++
}
