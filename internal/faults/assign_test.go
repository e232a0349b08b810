package faults

import (
	"cmp"
	"math"
	"slices"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// dealer is a step-by-step assign with a switch for each slip that cannot be made from outside.
type dealer struct {
	packsPastFree, chargesEachCore, stopsGrowing               bool
	needsSpareMemory, multipliesIn32Bits, lastRoundInListOrder bool
}

func orElse[T any](field *T, absent T) T { return *cmp.Or(field, &absent) }

func (d dealer) assign(in spec.AssignInput) (spec.AssignOutput, error) {
	app, spread := in.App, orElse(in.SpreadOut, true)
	size, memory, elastic := orElse(app.CoresPerExecutor, 1), int64(app.MemoryPerExecutorMB), app.CoresPerExecutor == nil
	left, room := orElse(app.CoresLeft, math.MaxInt32), orElse(app.ExecutorLimit, math.MaxInt32)-app.Executors
	shares := make([]spec.Share, len(in.Workers))
	full := func(i int) bool {
		w, s := in.Workers[i], shares[i]
		starts, charged := !elastic || s.Executors == 0, int64(s.Executors)
		if d.chargesEachCore && elastic {
			charged = int64(s.Cores)
		}
		need := (charged + 1) * memory
		if d.multipliesIn32Bits {
			need = int64(int32(need))
		}
		if d.needsSpareMemory {
			need++
		}
		outOfMemory := need > int64(w.MemoryFreeMB) && (starts || d.chargesEachCore || d.stopsGrowing)
		outOfCores := w.CoresFree-s.Cores < size && (!d.packsPastFree || spread || s.Cores == 0 || s.Cores > w.CoresFree)
		return left < size || outOfCores || outOfMemory || starts && room <= 0
	}

	var round []int
	for i := range slices.Backward(in.Workers) {
		round = append(round, i)
	}
	slices.SortStableFunc(round, func(a, b int) int { return cmp.Compare(in.Workers[b].CoresFree, in.Workers[a].CoresFree) })
	// A slip can make the deal run on, so it is bounded well above what the generator asks for.
	for steps := 0; len(round) > 0 && steps < 100_000; {
		round = slices.DeleteFunc(round, full)
		if d.lastRoundInListOrder && spread && steps > 0 && int(left/size) < len(round) {
			slices.Sort(round)
		}
		for _, i := range round {
			for more := true; more && !full(i) && steps < 100_000; more = !spread {
				if !elastic || shares[i].Executors == 0 {
					shares[i].Executors, shares[i].MemoryMB, room = shares[i].Executors+1, shares[i].MemoryMB+int32(memory), room-1
				}
				shares[i].Cores, left, steps = shares[i].Cores+size, left-size, steps+1
			}
		}
	}
	return spec.AssignOutput{Workers: shares}, nil
}

// dealsSingleCores spreads the cores that the app should get one at a time, and launches the whole executors that gather.
func dealsSingleCores(in spec.AssignInput) (spec.AssignOutput, error) {
	right, err := impl.Assign(in)
	size := orElse(in.App.CoresPerExecutor, 1)
	single := spec.AssignInput{SpreadOut: in.SpreadOut, App: spec.App{CoresLeft: new(min(orElse(in.App.CoresLeft, math.MaxInt32), spec.MaxExpansion))}}
	var cores int64
	for _, w := range in.Workers {
		if w.CoresFree < size || w.MemoryFreeMB < in.App.MemoryPerExecutorMB {
			w.CoresFree = 0
		}
		single.Workers, cores = append(single.Workers, w), cores+int64(w.CoresFree)
	}
	if size == 1 || cores > spec.MaxExpansion {
		return right, err
	}
	dealt, err := impl.Assign(single)
	for i, s := range dealt.Workers {
		n := min(s.Cores/size, right.Workers[i].Executors)
		right.Workers[i] = spec.Share{Executors: n, Cores: n * size, MemoryMB: n * in.App.MemoryPerExecutorMB}
	}
	return right, err
}

// eachWorker is a fault that misreads every worker.
func eachWorker(change func(i int, app spec.App, w *spec.Worker)) func(spec.AssignInput) (spec.AssignOutput, error) {
	return misread(impl.Assign, func(in *spec.AssignInput) {
		in.Workers = slices.Clone(in.Workers)
		for i := range in.Workers {
			change(i, in.App, &in.Workers[i])
		}
	})
}

// eachShare is a fault that changes every share.
func eachShare(change func(app spec.App, s *spec.Share)) func(spec.AssignInput) (spec.AssignOutput, error) {
	return tampered(impl.Assign, func(in spec.AssignInput, out *spec.AssignOutput) {
		for i := range out.Workers {
			change(in.App, &out.Workers[i])
		}
	})
}

// assignWithin accepts so many workers, and no amount above a bound.
func assignWithin(workers int, amount int32) func(spec.AssignInput) bool {
	return func(in spec.AssignInput) bool {
		app := in.App
		largest := max(orElse(app.CoresLeft, 0), orElse(app.CoresPerExecutor, 0), app.MemoryPerExecutorMB, orElse(app.ExecutorLimit, 0), app.Executors)
		for _, w := range in.Workers {
			largest = max(largest, w.CoresFree, w.MemoryFreeMB)
		}
		return len(in.Workers) <= workers && largest <= amount
	}
}

var _ = plant(props.Assign(), assignWithin(4, 8), []fault[spec.AssignInput, spec.AssignOutput]{
	{name: "SPARK-8881 cores are dealt singly", origin: listed, answer: dealsSingleCores, breaks: []string{"nothing-left-to-launch"}},
	{name: "SPARK-9260 packing passes a worker's cores", origin: listed, answer: dealer{packsPastFree: true}.assign, breaks: []string{"within-free-cores"}},
	{name: "SPARK-9353 memory is charged for each core", origin: listed, answer: dealer{chargesEachCore: true}.assign, breaks: []string{"spread-within-one-step"}},
	{name: "SPARK-9731 an executor stops growing", origin: listed, answer: dealer{stopsGrowing: true}.assign, breaks: []string{"packed-leaves-one-partly-filled"}},
	{name: "an exact memory fit is turned down", origin: listed, answer: dealer{needsSpareMemory: true}.assign},
	{name: "the last round goes to the wrong workers", origin: listed, answer: dealer{lastRoundInListOrder: true}.assign},
	{
		name: "memory is multiplied in 32 bits", origin: listed, answer: dealer{multipliesIn32Bits: true}.assign,
		small: assignWithin(1, math.MaxInt32), breaks: []string{"within-free-memory", "executors-fit-in-memory"},
	},
	{
		name: "ties go the other way", origin: listed,
		answer: func(in spec.AssignInput) (spec.AssignOutput, error) {
			in.Workers = slices.Clone(in.Workers)
			slices.Reverse(in.Workers)
			out, err := impl.Assign(in)
			slices.Reverse(out.Workers)
			return out, err
		},
	},
	{
		name: "the limit slips with three workers or more", origin: listed, breaks: []string{"within-executor-limit"},
		answer: misread(impl.Assign, func(in *spec.AssignInput) {
			if limit := orElse(in.App.ExecutorLimit, math.MaxInt32); len(in.Workers) >= 3 && limit < math.MaxInt32 {
				in.App.ExecutorLimit = new(limit + 1)
			}
		}),
	},
	{
		name: "workers past the 64th are ignored", origin: listed, small: assignWithin(65, 2),
		answer: eachWorker(func(i int, _ spec.App, w *spec.Worker) {
			if i >= 64 {
				w.CoresFree = 0
			}
		}),
	},

	{
		name: "idle workers are left out of the answer", origin: lawBreaking, breaks: []string{"one-share-per-worker"},
		answer: tampered(impl.Assign, func(_ spec.AssignInput, out *spec.AssignOutput) {
			out.Workers = slices.DeleteFunc(out.Workers, func(s spec.Share) bool { return s.Cores == 0 })
		}),
	},
	{
		name: "the core cap is rounded up", origin: lawBreaking, breaks: []string{"within-cores-left"},
		answer: misread(impl.Assign, func(in *spec.AssignInput) {
			left, size := int64(orElse(in.App.CoresLeft, math.MaxInt32)), int64(orElse(in.App.CoresPerExecutor, 1))
			in.App.CoresLeft = new(int32(min(left+size-1, math.MaxInt32)))
		}),
	},
	{
		name: "steps are reported as cores", origin: lawBreaking, breaks: []string{"cores-match-executors"},
		answer: eachShare(func(app spec.App, s *spec.Share) { s.Cores /= orElse(app.CoresPerExecutor, 1) }),
	},
	{
		name: "memory is reported for one executor", origin: lawBreaking, breaks: []string{"memory-matches-executors"},
		answer: eachShare(func(app spec.App, s *spec.Share) { s.MemoryMB = min(s.MemoryMB, app.MemoryPerExecutorMB) }),
	},
	{
		name: "no executor size means one core", origin: lawBreaking, breaks: []string{"one-elastic-executor-per-worker"},
		answer: misread(impl.Assign, func(in *spec.AssignInput) { in.App.CoresPerExecutor = new(orElse(in.App.CoresPerExecutor, 1)) }),
	},

	{
		name: "a worker's executors are counted in 8 bits", origin: optimizing, small: assignWithin(1, 256),
		answer: eachShare(func(_ spec.App, s *spec.Share) { s.Executors = int32(uint8(s.Executors)) }),
	},
	{
		name: "a worker's cores are counted in 16 bits", origin: optimizing, small: assignWithin(1, 1<<16),
		answer: eachShare(func(_ spec.App, s *spec.Share) { s.Cores = int32(uint16(s.Cores)) }),
	},
	{
		name: "free memory passes through a float32", origin: optimizing, small: assignWithin(2, 1<<26),
		answer: eachWorker(func(_ int, _ spec.App, w *spec.Worker) {
			w.MemoryFreeMB = int32(min(int64(float32(w.MemoryFreeMB)), math.MaxInt32))
		}),
	},
	{
		name: "the buffer holds 1,024 workers", origin: optimizing, slow: true, small: assignWithin(1025, math.MaxInt32),
		answer: eachWorker(func(i int, _ spec.App, w *spec.Worker) {
			if i >= 1024 {
				w.CoresFree = 0
			}
		}),
	},
	{
		name: "a worker's capacity is cached by its neighbour's cores", origin: optimizing,
		answer: misread(impl.Assign, func(in *spec.AssignInput) {
			in.Workers = slices.Clone(in.Workers)
			for i := 1; i < len(in.Workers); i++ {
				if in.Workers[i].CoresFree == in.Workers[i-1].CoresFree {
					in.Workers[i] = in.Workers[i-1]
				}
			}
		}),
	},
	{
		name: "a fast path for many identical workers forgets packing", origin: optimizing, small: assignWithin(16, 8),
		answer: misread(impl.Assign, func(in *spec.AssignInput) {
			if len(in.Workers) >= 16 && !slices.ContainsFunc(in.Workers, func(w spec.Worker) bool { return w != in.Workers[0] }) {
				in.SpreadOut = nil
			}
		}),
	},
	{
		name: "a fast path for a list in rank order takes ties as they come", origin: optimizing, small: assignWithin(13, 8),
		answer: tampered(impl.Assign, func(in spec.AssignInput, out *spec.AssignOutput) {
			sorted := slices.IsSortedFunc(in.Workers, func(a, b spec.Worker) int { return cmp.Compare(b.CoresFree, a.CoresFree) })
			if len(in.Workers) > 12 && sorted && in.Workers[0] == in.Workers[1] && in.Workers[0] != in.Workers[12] {
				out.Workers[0], out.Workers[1] = out.Workers[1], out.Workers[0]
			}
		}),
	},
})
