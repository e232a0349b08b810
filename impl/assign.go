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
	p := assignPass{
		workers: in.Workers, shares: all[len(dst):],
		step: orDefault(in.App.CoresPerExecutor, 1), memory: in.App.MemoryPerExecutorMB, elastic: in.App.CoresPerExecutor == nil,
	}

	// Start from every worker full. That is the answer unless a cap is lower.
	cores, signs := p.fill()
	if signs < 0 || cores > math.MaxInt32 {
		return dst, in.Validate()
	}
	wanted := orDefault(in.App.CoresLeft, math.MaxInt32) / p.step
	room := max(orDefault(in.App.ExecutorLimit, math.MaxInt32)-in.App.Executors, 0)
	if !p.elastic {
		wanted = min(wanted, room)
	} else if room < p.executors {
		p.keepFirst(room)
	}
	if min(wanted, p.steps) > spec.MaxExpansion {
		return dst, fmt.Errorf("%w: app.cores_left: the pass deals more than %d steps", spec.ErrInvalid, spec.MaxExpansion)
	}

	switch {
	case wanted >= p.steps:
	case orDefault(in.SpreadOut, true):
		// Whole rounds fill the workers to one level, and the last round goes by rank.
		level, rest := p.fillLevel(wanted)
		p.serveByRank(level, 1, rest)
	default:
		p.serveByRank(0, math.MaxInt32, wanted)
	}
	return all, nil
}

// assignPass is a pass in progress. A step is one executor's cores, or one core of an elastic app.
type assignPass struct {
	workers      []spec.Worker
	shares       []spec.Share
	step, memory int32
	elastic      bool

	// steps is what the full workers hold in all. executors is their number, for an elastic app.
	steps, executors int32
	// coreBits is the OR of all free cores. It bounds any worker's cores, and so its steps.
	coreBits int32
}

// stepsOf reads a share's steps: with one core a step they are its cores, and otherwise its executors.
func (p *assignPass) stepsOf(share *spec.Share) int32 {
	if p.elastic {
		return share.Cores
	}
	return share.Executors
}

// fill gives each worker all that it can hold. For validation it returns the sum
// of the free cores, and a number that is negative if any amount is.
func (p *assignPass) fill() (cores int64, signs int32) {
	shares, memory := p.shares[:len(p.workers)], p.memory
	var steps, executors, coreBits int32
	if p.elastic {
		for i, w := range p.workers {
			// Arithmetic stands in for a branch that mixed workers would mispredict.
			launches := min(w.CoresFree, 1) &^ ((w.MemoryFreeMB - memory) >> 31)
			shares[i] = spec.Share{Executors: launches, Cores: launches * w.CoresFree, MemoryMB: launches * memory}
			steps, executors = steps+launches*w.CoresFree, executors+launches
			cores, coreBits, signs = cores+int64(w.CoresFree), coreBits|w.CoresFree, signs|w.MemoryFreeMB
		}
	} else {
		step, byStep, byMemory := p.step, reciprocalOf(p.step), reciprocalOf(max(memory, 1))
		var boundless int32 // makes any free memory enough for executors that need none
		if memory == 0 {
			boundless = math.MaxInt32
		}
		for i, w := range p.workers {
			fit := min(byStep.divide(w.CoresFree), byMemory.divide(w.MemoryFreeMB|boundless))
			shares[i] = spec.Share{Executors: fit, Cores: fit * step, MemoryMB: fit * memory}
			steps += fit
			cores, coreBits, signs = cores+int64(w.CoresFree), coreBits|w.CoresFree, signs|w.MemoryFreeMB
		}
	}
	p.steps, p.executors, p.coreBits = steps, executors, coreBits
	return cores, signs | coreBits
}

// keepFirst empties all but the first so many of an elastic app's usable workers.
func (p *assignPass) keepFirst(count int32) {
	p.serveByRank(0, 1, count)
	p.steps = 0
	for i, w := range p.workers {
		p.shares[i].Cores *= w.CoresFree
		p.steps += p.shares[i].Cores
	}
}

// reciprocal is 2^63 over a divisor, rounded up. A multiplication by it replaces
// a division, and is exact because both numbers are below 2^31.
type reciprocal uint64

func reciprocalOf(divisor int32) reciprocal { return math.MaxInt64/reciprocal(divisor) + 1 }

func (r reciprocal) divide(amount int32) int32 {
	quotient, _ := bits.Mul64(uint64(r), uint64(uint32(amount)<<1))
	return int32(quotient)
}
