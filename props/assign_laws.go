package props

import (
	"fmt"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var assignLaws = []subject.Law[spec.AssignInput, spec.AssignOutput]{
	{
		Name: "one-share-per-worker", AnyPolicy: true,
		Says: "The answer has one entry for each worker.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			if len(out.Workers) != len(in.Workers) {
				return fmt.Errorf("%d entries for %d workers", len(out.Workers), len(in.Workers))
			}
			return nil
		},
	},
	{
		Name: "within-free-cores", AnyPolicy: true, Reads: []string{"workers.cores"},
		Says: "No worker gives more cores than it has free, or fewer than none.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			for i, w := range in.Workers {
				if cores := out.Workers[i].Cores; cores < 0 || cores > w.CoresFree {
					return fmt.Errorf("worker %d gives %d cores and has %d free", i, cores, w.CoresFree)
				}
			}
			return nil
		},
	},
	{
		Name: "within-free-memory", AnyPolicy: true, Reads: []string{"workers.memory_mb"},
		Says: "No worker gives more memory than it has free, or less than none.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			for i, w := range in.Workers {
				if memory := out.Workers[i].MemoryMB; memory < 0 || memory > w.MemoryFreeMB {
					return fmt.Errorf("worker %d gives %d MiB and has %d free", i, memory, w.MemoryFreeMB)
				}
			}
			return nil
		},
	},
	{
		Name: "executors-fit-in-memory", AnyPolicy: true, Reads: []string{"workers.executors"},
		Says: "The executors launched on a worker fit in its free memory.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			for i, w := range in.Workers {
				n := int64(out.Workers[i].Executors)
				if n < 0 || n*int64(in.App.MemoryPerExecutorMB) > int64(w.MemoryFreeMB) {
					return fmt.Errorf("worker %d launches %d executors of %d MiB and has %d free",
						i, n, in.App.MemoryPerExecutorMB, w.MemoryFreeMB)
				}
			}
			return nil
		},
	},
	{
		Name: "within-cores-left", AnyPolicy: true, Reads: []string{"workers.cores"},
		Says: "The app gets no more cores than it has left.",
		When: "cores_left is set", Applies: func(in spec.AssignInput, _ spec.AssignOutput) bool { return in.App.CoresLeft != nil },
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			if _, cores := assignTotals(out); cores > int64(*in.App.CoresLeft) {
				return fmt.Errorf("%d cores given, %d left", cores, *in.App.CoresLeft)
			}
			return nil
		},
	},
	{
		Name: "within-executor-limit", AnyPolicy: true, Reads: []string{"workers.executors"},
		Says: "No launch takes the app over its executor limit.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			if executors, _ := assignTotals(out); executors > executorRoom(in.App) {
				return fmt.Errorf("%d executors launched, room for %d", executors, executorRoom(in.App))
			}
			return nil
		},
	},
	{
		Name: "cores-match-executors", AnyPolicy: true, Reads: []string{"workers.executors", "workers.cores"},
		Says: "A worker gives exactly the cores of its executors: the set size each or, with no set size, at least one each.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			for i, s := range out.Workers {
				least := int64(s.Executors) * int64(given(in.App.CoresPerExecutor, 1))
				mayExceed := in.App.CoresPerExecutor == nil && s.Executors > 0
				if cores := int64(s.Cores); cores < least || cores > least && !mayExceed {
					return fmt.Errorf("worker %d gives %d cores to %d executors", i, s.Cores, s.Executors)
				}
			}
			return nil
		},
	},
	{
		Name: "memory-matches-executors", AnyPolicy: true, Reads: []string{"workers.executors", "workers.memory_mb"},
		Says: "Every executor takes the app's memory per executor, whatever its cores.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			for i, s := range out.Workers {
				if int64(s.MemoryMB) != int64(s.Executors)*int64(in.App.MemoryPerExecutorMB) {
					return fmt.Errorf("worker %d gives %d MiB to %d executors of %d", i, s.MemoryMB, s.Executors, in.App.MemoryPerExecutorMB)
				}
			}
			return nil
		},
	},
	{
		Name: "one-elastic-executor-per-worker", Reads: []string{"workers.executors"},
		Says: "A pass launches at most one executor on a worker.",
		When: "cores_per_executor is not set", Applies: isElastic,
		Check: func(_ spec.AssignInput, out spec.AssignOutput) error {
			for i, s := range out.Workers {
				if s.Executors > 1 {
					return fmt.Errorf("worker %d launches %d executors", i, s.Executors)
				}
			}
			return nil
		},
	},
	{
		Name: "nothing-left-to-launch", Reads: []string{"workers.executors", "workers.cores"},
		Says: "A second pass on what is left could launch nothing.",
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			executors, cores := assignTotals(out)
			step := given(in.App.CoresPerExecutor, 1)
			if executors >= executorRoom(in.App) || cores+int64(step) > int64(given(in.App.CoresLeft, top)) {
				return nil
			}
			for i, w := range in.Workers {
				s := out.Workers[i]
				if w.CoresFree-s.Cores >= step && (int64(s.Executors)+1)*int64(in.App.MemoryPerExecutorMB) <= int64(w.MemoryFreeMB) {
					return fmt.Errorf("the app wants another executor and worker %d could hold it", i)
				}
			}
			return nil
		},
	},
	{
		Name: "spread-within-one-step", Reads: []string{"workers.cores"},
		Says: "A worker that could take more is at most one step behind any other. A step is an executor's cores, or one core.",
		When: "the app is spread", Applies: isSpread,
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			var most int32
			for _, s := range out.Workers {
				most = max(most, s.Cores)
			}
			step := given(in.App.CoresPerExecutor, 1)
			for i, s := range out.Workers {
				// The executor limit can shut a worker out of an elastic app's pass.
				shutOut := s.Cores == 0 && isElastic(in, out) && executorRoom(in.App) < int64(len(in.Workers))
				if most-s.Cores > step && !shutOut && belowCapacity(in, out, i) {
					return fmt.Errorf("worker %d gives %d cores and could give more, while another gives %d", i, s.Cores, most)
				}
			}
			return nil
		},
	},
	{
		Name: "packed-leaves-one-partly-filled", Reads: []string{"workers.cores"},
		Says: "At most one worker is used without being filled.",
		When: "the app is packed", Applies: isPacked,
		Check: func(in spec.AssignInput, out spec.AssignOutput) error {
			first := -1
			for i, s := range out.Workers {
				if s.Cores == 0 || !belowCapacity(in, out, i) {
					continue
				}
				if first >= 0 {
					return fmt.Errorf("workers %d and %d are both partly filled", first, i)
				}
				first = i
			}
			return nil
		},
	},
}

func isElastic(in spec.AssignInput, _ spec.AssignOutput) bool { return in.App.CoresPerExecutor == nil }
func isSpread(in spec.AssignInput, _ spec.AssignOutput) bool  { return given(in.SpreadOut, true) }
func isPacked(in spec.AssignInput, _ spec.AssignOutput) bool  { return !given(in.SpreadOut, true) }

func executorRoom(app spec.App) int64 {
	return int64(max(given(app.ExecutorLimit, top)-app.Executors, 0))
}

func assignTotals(out spec.AssignOutput) (executors, cores int64) {
	for _, s := range out.Workers {
		executors += int64(s.Executors)
		cores += int64(s.Cores)
	}
	return executors, cores
}

func belowCapacity(in spec.AssignInput, out spec.AssignOutput, worker int) bool {
	return int64(out.Workers[worker].Cores) < workerCapacity(in.App, in.Workers[worker])*int64(given(in.App.CoresPerExecutor, 1))
}
