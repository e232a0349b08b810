package impl

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/allot/allot/model/spec"
)

// Assign is one scheduling pass of the standalone Master for one app. Its cost
// is linear in the workers, whatever the number of cores or executors.
func Assign(in spec.AssignInput) (spec.AssignOutput, error) {
	shares, err := AppendAssign([]spec.Share{}, in)
	if err != nil {
		return spec.AssignOutput{}, err
	}
	return spec.AssignOutput{Workers: shares}, nil
}

// AppendAssign is [Assign] with the caller's buffer: it appends one share a
// worker to dst, and allocates nothing if dst has the room. On an error it
// returns dst at its old length.
func AppendAssign(dst []spec.Share, in spec.AssignInput) ([]spec.Share, error) {
	// The workers are validated below, by a quicker pass than spec's.
	if len(in.Workers) > spec.MaxWorkers || (spec.AssignInput{App: in.App}).Validate() != nil {
		return dst, in.Validate()
	}
	all := slices.Grow(dst, len(in.Workers))[:len(dst)+len(in.Workers)]
	p := assignPass{workers: in.Workers, shares: all[len(dst):]}
	size := executorSize{step: orDefault(in.App.CoresPerExecutor, 1), memory: in.App.MemoryPerExecutorMB, most: math.MaxInt32}
	wanted := orDefault(in.App.CoresLeft, math.MaxInt32) / size.step
	room := max(orDefault(in.App.ExecutorLimit, math.MaxInt32)-in.App.Executors, 0)

	spread := orDefault(in.SpreadOut, true)
	if in.App.CoresPerExecutor != nil {
		wanted = min(wanted, room)
	} else {
		size.most = 1
	}

	// Only on a giant cluster can the cores add up past the limit.
	if p.mostCores = mostCores(p.workers); p.mostCores < 0 || int64(p.mostCores)*int64(len(p.workers)) > math.MaxInt32 {
		if err := in.Validate(); err != nil {
			return dst, err
		}
	}
	someLeftOut := size.most == 1 && int(room) < len(p.workers)
	if !someLeftOut && p.byCensus(size, wanted, spread) {
		return all, nil
	}

	var capacity int32
	if size.most == 1 {
		capacity = elasticCapacities(p.shares, p.workers, size.memory)
	} else {
		capacity = fixedCapacities(p.shares, p.workers, size)
	}
	if someLeftOut {
		capacity = p.keepFirst(room, capacity)
	}
	if min(wanted, capacity) > spec.MaxExpansion {
		return dst, fmt.Errorf("%w: app.cores_left: the pass deals more than %d steps", spec.ErrInvalid, spec.MaxExpansion)
	}

	switch {
	case wanted >= capacity:
		for i := range p.shares {
			p.shares[i] = size.share(p.shares[i].Executors)
		}
	case spread:
		// Whole rounds fill the workers to one level, and the last round goes by rank.
		level, rest := p.fillLevel(wanted)
		p.serveByRank(size, level, level+1, rest)
	default:
		p.serveByRank(size, 0, math.MaxInt32, wanted)
	}
	return all, nil
}

// assignPass is a pass in progress. Until a share is final, its Executors holds
// the worker's capacity in steps: whole executors, or single cores of an elastic app.
type assignPass struct {
	workers []spec.Worker
	shares  []spec.Share
	// mostCores bounds any worker's cores, and so its capacity.
	mostCores int32
}

// executorSize turns steps into a share. most bounds the executors on a worker.
type executorSize struct {
	step, memory, most int32
}

func (s executorSize) share(steps int32) spec.Share {
	executors := min(steps, s.most)
	return spec.Share{Executors: executors, Cores: steps * s.step, MemoryMB: executors * s.memory}
}

// mostCores is negative if any amount is. It takes two workers at a time, since the loop's own steps are most of its cost.
func mostCores(workers []spec.Worker) int32 {
	var cores uint32
	var memory int32
	for ; len(workers) >= 2; workers = workers[2:] {
		cores = max(cores, max(uint32(workers[0].CoresFree), uint32(workers[1].CoresFree)))
		memory |= workers[0].MemoryFreeMB | workers[1].MemoryFreeMB
	}
	for _, w := range workers {
		cores, memory = max(cores, uint32(w.CoresFree)), memory|w.MemoryFreeMB
	}
	return int32(cores) | memory>>31
}

func fixedCapacities(shares []spec.Share, workers []spec.Worker, size executorSize) (capacity int32) {
	byStep, byMemory := reciprocalOf(size.step), reciprocalOf(size.memory)
	shares = shares[:len(workers)]
	for i, w := range workers {
		fit := min(byStep.divide(w.CoresFree), byMemory.divide(w.MemoryFreeMB))
		shares[i].Executors = fit
		capacity += fit
	}
	return capacity
}

func elasticCapacities(shares []spec.Share, workers []spec.Worker, memory int32) (capacity int32) {
	shares = shares[:len(workers)]
	for i, w := range workers {
		fit := w.CoresFree &^ ((w.MemoryFreeMB - memory) >> 31) // none if short of memory, with no branch to mispredict
		shares[i].Executors = fit
		capacity += fit
	}
	return capacity
}

// keepFirst leaves only the first so many of an elastic app's usable workers a capacity, and returns their total.
func (p *assignPass) keepFirst(count, capacity int32) int32 {
	usable := int32(0)
	for i := range p.shares {
		usable += min(p.shares[i].Executors, 1)
	}
	if usable <= count {
		return capacity
	}
	p.serveByRank(executorSize{most: 1}, 0, 1, count)
	capacity = 0
	for i, w := range p.workers {
		p.shares[i].Executors *= w.CoresFree
		capacity += p.shares[i].Executors
	}
	return capacity
}

// reciprocal is 2^63 over a divisor, rounded up. A multiplication by it replaces
// a division, and is exact because both numbers are below 2^31.
type reciprocal struct {
	factor uint64
	// boundless makes any amount enough, where the divisor is 0.
	boundless int32
}

func reciprocalOf(divisor int32) reciprocal {
	if divisor == 0 {
		return reciprocal{factor: 1 << 63, boundless: math.MaxInt32}
	}
	return reciprocal{factor: math.MaxInt64/uint64(divisor) + 1}
}

func (r reciprocal) divide(amount int32) int32 {
	quotient, _ := bits.Mul64(r.factor, uint64(uint32(amount|r.boundless)<<1))
	return int32(quotient)
}
