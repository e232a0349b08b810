package faults

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// The baseline is what a first rapid test would be: each field drawn alone from a
// plausible range, lists of rapid's usual length, and rapid's own shrinker.

var (
	plainAmount  = rapid.Int32Range(0, 1<<16)
	plainCount   = rapid.Int32Range(1, 64)
	plainID      = rapid.Int32Range(0, 3)
	plainName    = rapid.SampledFrom([]string{"1", "2", "3", "4"})
	plainRelease = rapid.SampledFrom(subject.AllReleases)
	plainLimits  = rapid.Custom(func(t *rapid.T) spec.Resource {
		return spec.Resource{MemoryMB: one(t, plainAmount), VCores: one(t, plainCount)}
	})
	plainCounter = rapid.SampledFrom([]spec.Calculator{spec.CalculatorDefault, spec.CalculatorDominant})
)

func one[T any](t *rapid.T, gen *rapid.Generator[T]) T    { return gen.Draw(t, "") }
func maybe[T any](t *rapid.T, gen *rapid.Generator[T]) *T { return one(t, rapid.Ptr(gen, true)) }
func anyOf[T any](t *rapid.T, values ...T) T              { return one(t, rapid.SampledFrom(values)) }
func several[T any](t *rapid.T, item func(*rapid.T) T) []T {
	return one(t, rapid.SliceOf(rapid.Custom(item)))
}
func distinct[T comparable](t *rapid.T, gen *rapid.Generator[T]) []T {
	return one(t, rapid.SliceOfDistinct(gen, rapid.ID))
}

// keepValid adds each item to the input's list, unless that makes the input invalid.
func keepValid[In, Out, T any](answer func(In) (Out, error), in *In, list *[]T, items []T) {
	for _, item := range items {
		*list = append(*list, item)
		if _, err := answer(*in); errors.Is(err, spec.ErrInvalid) {
			*list = (*list)[:len(*list)-1]
		}
	}
}

// plainGenerators holds a func(*rapid.T) In for each subject.
var plainGenerators = map[string]any{
	"assign": func(t *rapid.T) spec.AssignInput {
		return spec.AssignInput{
			SpreadOut: maybe(t, rapid.Bool()),
			App: spec.App{
				CoresLeft: maybe(t, plainAmount), CoresPerExecutor: maybe(t, plainCount), MemoryPerExecutorMB: one(t, plainAmount),
				ExecutorLimit: maybe(t, plainCount), Executors: one(t, plainID),
			},
			Workers: several(t, func(t *rapid.T) spec.Worker {
				return spec.Worker{CoresFree: one(t, plainCount), MemoryFreeMB: one(t, plainAmount)}
			}),
		}
	},
	"target": func(t *rapid.T) spec.TargetInput {
		return spec.TargetInput{
			Spark: one(t, plainRelease), Min: one(t, plainAmount), Max: maybe(t, plainAmount), Target: one(t, plainAmount), ToAdd: one(t, plainCount),
			Executors: one(t, plainAmount), Needed: one(t, plainAmount), Acknowledged: maybe(t, rapid.Bool()),
		}
	},
	"normalize": func(t *rapid.T) spec.NormalizeInput {
		return spec.NormalizeInput{
			Hadoop: anyOf(t, spec.Hadoop34, spec.Hadoop33, spec.Hadoop27), Calculator: one(t, plainCounter),
			Request: one(t, plainLimits), Minimum: one(t, plainLimits), Maximum: one(t, plainLimits), Increment: maybe(t, plainLimits),
		}
	},
	"master": func(t *rapid.T) spec.MasterInput {
		return spec.MasterInput{Spark: one(t, plainRelease), SpreadOut: maybe(t, rapid.Bool()), Events: several(t, plainMasterEvent)}
	},
	"dynamic": plainTimeline,
	"backend": func(t *rapid.T) spec.BackendInput {
		existing := one(t, plainAmount)
		return spec.BackendInput{Spark: spec.Spark24, Total: one(t, plainAmount), Existing: existing, PendingRemoval: one(t, rapid.Int32Range(0, existing))}
	},
	"container": func(t *rapid.T) spec.ContainerInput {
		return spec.ContainerInput{
			Spark: one(t, plainRelease), Role: anyOf(t, spec.RoleExecutor, spec.RoleDriver, spec.RoleAM), MemoryMB: maybe(t, plainAmount),
			OverheadMB: maybe(t, plainAmount), OffHeapMB: one(t, plainAmount), PySparkMB: one(t, plainAmount), Cores: maybe(t, plainCount),
			Calculator: one(t, plainCounter), Minimum: maybe(t, plainLimits), Maximum: maybe(t, plainLimits), Node: maybe(t, plainLimits),
		}
	},
	"pod": func(t *rapid.T) spec.PodInput {
		conf := one(t, rapid.MapOf(rapid.SampledFrom([]string{
			"spark.executor.memory", "spark.executor.memoryOverhead", "spark.executor.pyspark.memory",
			"spark.driver.memory", "spark.driver.memoryOverhead", "spark.memory.offHeap.size",
		}), rapid.StringMatching(`[1-9][0-9]{0,3}[kmg]`)))
		conf["spark.memory.offHeap.enabled"] = anyOf(t, "false", "true")
		return spec.PodInput{
			Role: anyOf(t, spec.RoleExecutor, spec.RoleDriver), Language: anyOf(t, spec.LanguageJVM, spec.LanguagePython, spec.LanguageR), Conf: conf,
		}
	},
	"stages": func(t *rapid.T) spec.StagesInput {
		in := spec.StagesInput{RDDs: []spec.RDD{{Partitions: 1 + one(t, plainID)}}, MaxStageAttempts: maybe(t, plainCount), Executors: maybe(t, plainCount)}
		keepValid(model.Stages, &in, &in.RDDs, several(t, func(t *rapid.T) spec.RDD {
			return spec.RDD{Partitions: 1 + one(t, plainID), Narrow: distinct(t, plainID), Wide: distinct(t, plainID)}
		}))
		keepValid(model.Stages, &in, &in.Failures, several(t, func(t *rapid.T) spec.FetchFailure {
			return spec.FetchFailure{Stage: one(t, plainID), Attempt: one(t, plainID), Partition: one(t, plainID), Parent: one(t, plainID), Lost: one(t, plainID)}
		}))
		return in
	},
	"taskset": plainTaskSet,
}

func plainMasterEvent(t *rapid.T) spec.MasterEvent {
	return anyOf(t,
		spec.MasterEvent{Kind: spec.MasterWorkerRegistered, Worker: one(t, plainName), Address: one(t, plainCount), Cores: one(t, plainCount), MemoryMB: one(t, plainAmount)},
		spec.MasterEvent{Kind: spec.MasterDriverSubmitted, Cores: one(t, plainCount), MemoryMB: one(t, plainAmount), Supervise: one(t, rapid.Bool())},
		spec.MasterEvent{Kind: spec.MasterAppRegistered, MaxCores: maybe(t, plainCount), CoresPerExecutor: maybe(t, plainCount), MemoryPerExecutorMB: one(t, plainAmount)},
		spec.MasterEvent{Kind: spec.MasterWorkerLost, Worker: one(t, plainName)},
		spec.MasterEvent{Kind: spec.MasterDriverFinished, Driver: one(t, plainID)},
		spec.MasterEvent{Kind: spec.MasterAppFinished, App: one(t, plainID)},
		spec.MasterEvent{Kind: spec.MasterExecutorExited, App: one(t, plainID), Executor: one(t, plainID), ExitStatus: one(t, plainID)},
	)
}

func plainTimeline(t *rapid.T) spec.DynamicInput {
	timeout := rapid.Int32Range(1000, 10_000)
	in := spec.DynamicInput{
		Spark: one(t, plainRelease), Min: one(t, plainID), Initial: one(t, plainID), UntilMS: 1 << 16,
		BacklogTimeoutMS: maybe(t, timeout), IdleTimeoutMS: maybe(t, timeout),
	}
	events := several(t, func(t *rapid.T) spec.DynamicEvent {
		return spec.DynamicEvent{
			AtMS: one(t, plainAmount), Stage: one(t, plainID), Tasks: one(t, plainCount), Task: one(t, plainID), Executor: one(t, plainName),
			Kind: anyOf(t, spec.DynamicStageSubmitted, spec.DynamicExecutorAdded, spec.DynamicTaskStarted, spec.DynamicTaskSucceeded,
				spec.DynamicTaskFailed, spec.DynamicStageCompleted, spec.DynamicExecutorRemoved, spec.DynamicUnreachable, spec.DynamicReachable),
		}
	})
	slices.SortStableFunc(events, func(a, b spec.DynamicEvent) int { return int(a.AtMS - b.AtMS) })
	keepValid(model.Dynamic, &in, &in.Events, events)
	return in
}

func plainTaskSet(t *rapid.T) spec.TaskSetInput {
	in := spec.TaskSetInput{Spark: one(t, plainRelease), Hosts: []string{"1", "2", "3", "4"}, MaxTaskFailures: maybe(t, plainCount)}
	in.Tasks = append(several(t, func(t *rapid.T) []string { return distinct(t, plainName) }), nil)
	events := several(t, func(t *rapid.T) spec.TaskSetEvent {
		return spec.TaskSetEvent{
			AtMS: one(t, plainAmount), Host: one(t, plainName), Task: one(t, plainID), Attempt: one(t, plainID),
			Kind: anyOf(t, spec.TaskSetOffer, spec.TaskSetTaskSucceeded, spec.TaskSetTaskFailed, spec.TaskSetCheck),
		}
	})
	slices.SortStableFunc(events, func(a, b spec.TaskSetEvent) int { return int(a.AtMS - b.AtMS) })
	keepValid(model.TaskSet, &in, &in.Events, events)
	return in
}

// rapidFlags guards rapid's seed and budget, which are process-wide.
var rapidFlags sync.Mutex

// quietTest lets rapid fail without failing the test.
type quietTest struct{ rapid.TB }

func (quietTest) Logf(string, ...any)   {}
func (quietTest) Errorf(string, ...any) {}
func (quietTest) Failed() bool          { return false }

func huntPlainly[In, Out any](t *testing.T, s props.Subject[In, Out], candidate func(In) (Out, error), seed int64) (found catch) {
	rapidFlags.Lock()
	defer rapidFlags.Unlock()
	// rapid steps its seed from case to case, so nearby seeds would share their cases.
	for name, value := range map[string]any{"seed": seed << 40, "checks": catalog.Def(s).Cases, "nofailfile": true, "shrinktime": "2s"} {
		if err := flag.Set("rapid."+name, fmt.Sprint(value)); err != nil {
			t.Fatal(err)
		}
	}
	generate := plainGenerators[s.Name()].(func(*rapid.T) In)
	var valid int64
	rapid.Check(quietTest{t}, func(t *rapid.T) {
		in := generate(t)
		if err := s.Check(candidate, in); errors.Is(err, spec.ErrInvalid) {
			return
		} else if valid++; err != nil {
			if found.cases == 0 {
				found.cases = valid
			}
			found.bytes = len(strictjson.Marshal(in))
			t.Fatal("found")
		}
	})
	return found
}
