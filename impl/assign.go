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
	// The workers are validated while they are first read, which saves a pass over them.
	if len(in.Workers) > spec.MaxWorkers || (spec.AssignInput{App: in.App}).Validate() != nil {
		return dst, in.Validate()
	}
	all := slices.Grow(dst, len(in.Workers))[:len(dst)+len(in.Workers)]
	p := assignPass{workers: in.Workers, shares: all[len(dst):]}
	size := executorSize{step: orDefault(in.App.CoresPerExecutor, 1), memory: in.App.MemoryPerExecutorMB, most: math.MaxInt32}
	wanted := orDefault(in.App.CoresLeft, math.MaxInt32) / size.step
	room := max(orDefault(in.App.ExecutorLimit, math.MaxInt32)-in.App.Executors, 0)

	var cores int64
	var capacity int32
	if in.App.CoresPerExecutor != nil {
		cores, capacity, p.coreBits = fixedCapacities(p.shares, p.workers, size)
		wanted = min(wanted, room)
	} else {
		cores, capacity, p.coreBits = elasticCapacities(p.shares, p.workers, size.memory)
		size.most = 1
	}
	if p.coreBits < 0 || cores > math.MaxInt32 {
		return dst, in.Validate()
	}
	if size.most == 1 && int(room) < len(p.workers) {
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
	case orDefault(in.SpreadOut, true):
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
	// coreBits is the OR of all free cores, which bounds any worker's cores and so
	// its capacity. It is negative if any amount is.
	coreBits int32
}

// executorSize turns steps into a share. most bounds the executors on a worker.
type executorSize struct {
	step, memory, most int32
}

func (s executorSize) share(steps int32) spec.Share {
	executors := min(steps, s.most)
	return spec.Share{Executors: executors, Cores: steps * s.step, MemoryMB: executors * s.memory}
}

func fixedCapacities(shares []spec.Share, workers []spec.Worker, size executorSize) (cores int64, capacity, coreBits int32) {
	byStep, byMemory := reciprocalOf(size.step), reciprocalOf(max(size.memory, 1))
	var boundless int32 // makes any free memory enough for executors that need none
	if size.memory == 0 {
		boundless = math.MaxInt32
	}
	shares = shares[:len(workers)]
	for i, w := range workers {
		cores, coreBits = cores+int64(w.CoresFree), coreBits|w.CoresFree|w.MemoryFreeMB>>31
		fit := min(byStep.divide(w.CoresFree), byMemory.divide(w.MemoryFreeMB|boundless))
		shares[i].Executors = fit
		capacity += fit
	}
	return cores, capacity, coreBits
}

func elasticCapacities(shares []spec.Share, workers []spec.Worker, memory int32) (cores int64, capacity, coreBits int32) {
	shares = shares[:len(workers)]
	for i, w := range workers {
		cores, coreBits = cores+int64(w.CoresFree), coreBits|w.CoresFree|w.MemoryFreeMB>>31
		fit := w.CoresFree &^ ((w.MemoryFreeMB - memory) >> 31) // none if short of memory, with no branch to mispredict
		shares[i].Executors = fit
		capacity += fit
	}
	return cores, capacity, coreBits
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
type reciprocal uint64

func reciprocalOf(divisor int32) reciprocal { return math.MaxInt64/reciprocal(divisor) + 1 }

func (r reciprocal) divide(amount int32) int32 {
	quotient, _ := bits.Mul64(uint64(r), uint64(uint32(amount)<<1))
	return int32(quotient)
}
