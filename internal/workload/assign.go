// Package workload builds the large inputs that benchmarks and tests share.
package workload

import (
	"math"
	"math/rand/v2"

	"github.com/allot/allot/model/spec"
)

// AssignMixed is workers with 0 to 64 free cores and up to 256 GiB, and a spread
// app with 4-core 8 GiB executors that is capped at half the free cores.
func AssignMixed(workers int) spec.AssignInput {
	random := rand.New(rand.NewPCG(1, 1))
	in := spec.AssignInput{App: spec.App{CoresPerExecutor: new(int32(4)), MemoryPerExecutorMB: 8 << 10}}
	var cores int32
	for range workers {
		w := spec.Worker{CoresFree: random.Int32N(65), MemoryFreeMB: random.Int32N(256<<10 + 1)}
		in.Workers, cores = append(in.Workers, w), cores+w.CoresFree
	}
	in.App.CoresLeft = new(cores / 2)
	return in
}

// AssignPacked is [AssignMixed], packed.
func AssignPacked(workers int) spec.AssignInput {
	in := AssignMixed(workers)
	in.SpreadOut = new(false)
	return in
}

// AssignElastic is [AssignMixed] with no executor size.
func AssignElastic(workers int) spec.AssignInput {
	in := AssignMixed(workers)
	in.App.CoresPerExecutor = nil
	return in
}

// AssignUncapped is idle workers of 64 cores and 256 GiB, and the app of [AssignMixed] with no cap.
func AssignUncapped(workers int) spec.AssignInput {
	in := AssignMixed(workers)
	in.App.CoresLeft = nil
	for i := range in.Workers {
		in.Workers[i] = spec.Worker{CoresFree: 64, MemoryFreeMB: 256 << 10}
	}
	return in
}

// AssignDistinct gives the workers core counts that all differ and are as large as the format allows.
func AssignDistinct(workers int) spec.AssignInput {
	in := spec.AssignInput{App: spec.App{CoresPerExecutor: new(int32(4)), MemoryPerExecutorMB: 1, CoresLeft: new(int32(workers * 250))}}
	gap := math.MaxInt32 / (workers * (workers + 1) / 2)
	for _, place := range rand.New(rand.NewPCG(1, 1)).Perm(workers) {
		in.Workers = append(in.Workers, spec.Worker{CoresFree: int32((place + 1) * gap), MemoryFreeMB: math.MaxInt32})
	}
	return in
}

// TargetRamp is a round that doubles its step.
func TargetRamp() spec.TargetInput {
	return spec.TargetInput{Max: new(int32(1000)), Target: 3, ToAdd: 4, Executors: 2, Needed: 100}
}

// NormalizeStock is the default executor's request under YARN's stock limits.
func NormalizeStock() spec.NormalizeInput {
	return spec.NormalizeInput{
		Request: spec.Resource{MemoryMB: 1408, VCores: 1},
		Minimum: spec.Resource{MemoryMB: 1024, VCores: 1},
		Maximum: spec.Resource{MemoryMB: 8192, VCores: 4},
	}
}
