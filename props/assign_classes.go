package props

import (
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var assignClasses = []subject.Class[spec.AssignInput, spec.AssignOutput]{
	{Name: "spread", Says: "Executors are spread over the workers.", Is: isSpread},
	{Name: "packed", Says: "Workers are filled one at a time.", Is: isPacked},
	{Name: "elastic", Says: "The app sets no cores per executor.", Is: isElastic},
	{
		Name: "fixed-size", Says: "The app sets its cores per executor.",
		Is: func(in spec.AssignInput, want spec.AssignOutput) bool { return !isElastic(in, want) },
	},
	{
		Name: "nothing-launched", Says: "No executor is launched.",
		Is: func(_ spec.AssignInput, want spec.AssignOutput) bool {
			return !slices.ContainsFunc(want.Workers, func(s spec.Share) bool { return s.Executors > 0 })
		},
	},
	{
		Name: "exact-memory-fit", Says: "Executors take all of a worker's free memory.",
		Is: anyShare(func(_ spec.App, w spec.Worker, s spec.Share) bool {
			return s.MemoryMB > 0 && s.MemoryMB == w.MemoryFreeMB
		}),
	},
	{
		Name: "memory-bound", Says: "A worker has the cores for one more executor, but not the memory.",
		Is: anyShare(func(app spec.App, w spec.Worker, s spec.Share) bool {
			return w.CoresFree-s.Cores >= given(app.CoresPerExecutor, 1) && w.MemoryFreeMB-s.MemoryMB < app.MemoryPerExecutorMB
		}),
	},
	{
		Name: "zero-memory", Says: "Executors need no memory.",
		Is: func(in spec.AssignInput, _ spec.AssignOutput) bool { return in.App.MemoryPerExecutorMB == 0 },
	},
	{
		Name: "core-cap-reached", Says: "The app gets cores until cores_left has no room for another step.",
		Is: func(in spec.AssignInput, want spec.AssignOutput) bool {
			_, cores := assignTotals(want)
			return cores > 0 && cores+int64(given(in.App.CoresPerExecutor, 1)) > int64(given(in.App.CoresLeft, top))
		},
	},
	{
		Name: "limit-reached", Says: "The app gets executors until it is at its limit.",
		Is: func(in spec.AssignInput, want spec.AssignOutput) bool {
			executors, _ := assignTotals(want)
			return executors > 0 && executors == executorRoom(in.App)
		},
	},
	{
		Name: "over-limit", Says: "The app already runs more executors than its limit.",
		Is: func(in spec.AssignInput, _ spec.AssignOutput) bool {
			return in.App.Executors > given(in.App.ExecutorLimit, top)
		},
	},
	{
		Name: "adjacent-tie", Says: "Of two neighbours with as many free cores, the later gives more although the earlier could.",
		Is: func(in spec.AssignInput, want spec.AssignOutput) bool {
			for i := 1; i < len(in.Workers); i++ {
				tied := in.Workers[i].CoresFree == in.Workers[i-1].CoresFree
				if tied && want.Workers[i].Cores > want.Workers[i-1].Cores && belowCapacity(in, want, i-1) {
					return true
				}
			}
			return false
		},
	},
	{
		Name: "many-workers", Says: "There are more than 64 workers.",
		Is: func(in spec.AssignInput, _ spec.AssignOutput) bool { return len(in.Workers) > 64 },
	},
	{
		Name: "dense-workers", Says: "There are 16 workers or more, and none has as many free cores as there are workers.",
		Is: func(in spec.AssignInput, _ spec.AssignOutput) bool {
			count := len(in.Workers)
			return count >= 16 && !slices.ContainsFunc(in.Workers, func(w spec.Worker) bool { return int(w.CoresFree) >= count })
		},
	},
	{
		Name: "large-worker", Says: "A worker has 256 free cores or more.",
		Is: anyShare(func(_ spec.App, w spec.Worker, _ spec.Share) bool { return w.CoresFree >= 256 }),
	},
	{
		Name: "large-share", Says: "A worker takes 256 steps or more.",
		Is: anyShare(func(app spec.App, _ spec.Worker, s spec.Share) bool {
			return int64(s.Cores) >= 256*int64(given(app.CoresPerExecutor, 1))
		}),
	},
	{
		Name: "overflow", Says: "One more executor on a worker would take its memory past 32 bits.",
		Is: anyShare(func(app spec.App, _ spec.Worker, s spec.Share) bool {
			return int64(s.MemoryMB)+int64(app.MemoryPerExecutorMB) > top
		}),
	},
}

func anyShare(test func(spec.App, spec.Worker, spec.Share) bool) func(spec.AssignInput, spec.AssignOutput) bool {
	return func(in spec.AssignInput, want spec.AssignOutput) bool {
		for i, s := range want.Workers {
			if test(in.App, in.Workers[i], s) {
				return true
			}
		}
		return false
	}
}
