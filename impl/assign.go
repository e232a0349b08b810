package impl

import (
	"fmt"
	"math"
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
	if err := in.Validate(); err != nil {
		return dst, err
	}
	all := slices.Grow(dst, len(in.Workers))[:len(dst)+len(in.Workers)]
	// Until the last step, a share's Cores holds a number of steps.
	shares := all[len(dst):]

	app := in.App
	step := orDefault(app.CoresPerExecutor, 1)
	room := max(orDefault(app.ExecutorLimit, math.MaxInt32)-app.Executors, 0)
	wanted := orDefault(app.CoresLeft, math.MaxInt32) / step
	var capacity int32
	if app.CoresPerExecutor != nil {
		capacity = fixedCapacities(shares, in.Workers, step, app.MemoryPerExecutorMB)
		wanted = min(wanted, room)
	} else {
		capacity = elasticCapacities(shares, in.Workers, room, app.MemoryPerExecutorMB)
	}
	if min(wanted, capacity) > spec.MaxExpansion {
		return dst, fmt.Errorf("%w: app.cores_left: the pass deals more than %d steps", spec.ErrInvalid, spec.MaxExpansion)
	}

	if wanted < capacity {
		level, rest, most := int32(0), wanted, int32(math.MaxInt32)
		if orDefault(in.SpreadOut, true) {
			level, rest = fillLevel(shares, wanted)
			most = 1
		}
		serveByRank(shares, in.Workers, level, most, rest)
	}
	for i := range shares {
		steps := shares[i].Cores
		executors := steps
		if app.CoresPerExecutor == nil {
			executors = min(steps, 1)
		}
		shares[i] = spec.Share{Executors: executors, Cores: steps * step, MemoryMB: executors * app.MemoryPerExecutorMB}
	}
	return all, nil
}

func fixedCapacities(shares []spec.Share, workers []spec.Worker, cores, memory int32) (total int32) {
	for i, w := range workers {
		fit := w.CoresFree / cores
		if memory != 0 {
			fit = min(fit, w.MemoryFreeMB/memory)
		}
		shares[i].Cores = fit
		total += fit
	}
	return total
}

func elasticCapacities(shares []spec.Share, workers []spec.Worker, room, memory int32) (total int32) {
	for i, w := range workers {
		shares[i].Cores = 0
		if w.MemoryFreeMB >= memory {
			shares[i].Cores = w.CoresFree
		}
	}
	serveByRank(shares, workers, 0, 1, room)
	for i, w := range workers {
		shares[i].Cores *= w.CoresFree
		total += shares[i].Cores
	}
	return total
}

func fillLevel(shares []spec.Share, steps int32) (level, rest int32) {
	rest = steps
	for bit := int32(1 << 30); bit != 0; bit >>= 1 {
		var used int32
		for i := range shares {
			used += min(shares[i].Cores, level|bit)
		}
		if used <= steps {
			level, rest = level|bit, steps-used
		}
	}
	return level, rest
}

func serveByRank(shares []spec.Share, workers []spec.Worker, level, most, budget int32) {
	var cut, spent int32
	for bit := int32(1 << 30); bit != 0; bit >>= 1 {
		var used int32
		for i, w := range workers {
			if w.CoresFree >= cut|bit {
				used += min(max(shares[i].Cores-level, 0), most)
			}
		}
		if used > budget {
			cut |= bit
		} else {
			spent = used
		}
	}
	budget -= spent
	for i, w := range slices.Backward(workers) {
		extra := min(max(shares[i].Cores-level, 0), most)
		switch {
		case w.CoresFree < cut:
			extra = 0
		case w.CoresFree == cut:
			extra = min(extra, budget)
			budget -= extra
		}
		shares[i].Cores = min(shares[i].Cores, level) + extra
	}
}
