package impl_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// bothName checks that model and impl call the input invalid, and name the field.
func bothName[In, Out any](t *testing.T, field string, in In, sides ...func(In) (Out, error)) {
	t.Helper()
	for i, side := range sides {
		if _, err := side(in); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), field+":") {
			t.Errorf("side %d: want an ErrInvalid that names %s, got %v", i, field, err)
		}
	}
}

func TestInvalidAssign(t *testing.T) {
	minus := new(int32(-1))
	for _, size := range []*int32{nil, new(int32(1))} {
		app := spec.App{CoresPerExecutor: size}
		for field, in := range map[string]spec.AssignInput{
			"app.cores_left":             {App: spec.App{CoresLeft: minus}},
			"app.cores_per_executor":     {App: spec.App{CoresPerExecutor: new(int32(0))}},
			"app.memory_per_executor_mb": {App: spec.App{MemoryPerExecutorMB: -1}},
			"app.executor_limit":         {App: spec.App{ExecutorLimit: minus}},
			"app.executors":              {App: spec.App{Executors: -1}},
			"workers":                    {App: app, Workers: make([]spec.Worker, spec.MaxWorkers+1)},
			"workers[0].cores_free":      {App: app, Workers: []spec.Worker{{CoresFree: -1}, {CoresFree: 5}}},
			"workers[1].memory_free_mb":  {App: app, Workers: []spec.Worker{{}, {MemoryFreeMB: -1}, {}}},
			"workers[1].cores_free":      {App: app, Workers: []spec.Worker{{CoresFree: math.MaxInt32}, {CoresFree: 1}}},
		} {
			bothName(t, field, in, model.Assign, impl.Assign)
		}
		tooManySteps := spec.AssignInput{App: app, Workers: []spec.Worker{{CoresFree: spec.MaxExpansion + 1}}}
		bothName(t, "app.cores_left", tooManySteps, model.Assign, impl.Assign)
	}
}

func TestInvalidTargetAndNormalize(t *testing.T) {
	for field, in := range map[string]spec.TargetInput{
		"spark": {Spark: "3.0"}, "target": {Target: -1, Min: -1}, "executors": {Executors: -1}, "needed": {Needed: -1},
	} {
		bothName(t, field, in, model.Target, impl.Target)
	}
	for field, in := range map[string]spec.NormalizeInput{
		"hadoop": {Hadoop: "3"}, "calculator": {Calculator: "Dominant"},
		"request.memory_mb": {Request: spec.Resource{MemoryMB: -1}}, "minimum.vcores": {Minimum: spec.Resource{VCores: -1}},
		"maximum.memory_mb": {Maximum: spec.Resource{MemoryMB: -1}}, "increment.vcores": {Increment: &spec.Resource{VCores: -1}},
	} {
		bothName(t, field, in, model.Normalize, impl.Normalize)
	}
}

func TestAssignAtItsLimitsAndOnItsWorkloads(t *testing.T) {
	for name, in := range map[string]spec.AssignInput{
		"most steps":   {Workers: []spec.Worker{{CoresFree: spec.MaxExpansion}}},
		"most workers": workload.AssignMixed(spec.MaxWorkers),
		"packed":       workload.AssignPacked(10_000),
		"elastic":      workload.AssignElastic(10_000),
		"uncapped":     workload.AssignUncapped(10_000),
		"distinct":     workload.AssignDistinct(10_000),
	} {
		if err := props.Assign().Check(impl.Assign, in); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// Generated clusters are too small to fill impl's tables to their edges.
func TestAssignOnLargeClustersOfEverySizeOfMachine(t *testing.T) {
	for _, most := range []int32{62, 63, 64, 254, 255, 256} {
		workers := make([]spec.Worker, 5000)
		for i := range int32(len(workers)) {
			workers[i] = spec.Worker{CoresFree: i % (most + 1), MemoryFreeMB: i % 301}
		}
		for _, size := range []*int32{nil, new(int32(1)), new(int32(17))} {
			in := spec.AssignInput{App: spec.App{CoresLeft: new(int32(30_000)), CoresPerExecutor: size, MemoryPerExecutorMB: 1}, Workers: workers}
			if err := props.Assign().Check(impl.Assign, in); err != nil {
				t.Errorf("up to %d cores: %v", most, err)
			}
		}
	}
	alike := slices.Repeat([]spec.Worker{{CoresFree: 128}}, spec.MaxWorkers)
	bothName(t, "app.cores_left", spec.AssignInput{App: spec.App{CoresLeft: new(int32(spec.MaxExpansion + 1))}, Workers: alike}, model.Assign, impl.Assign)
}

func TestAppendAssignKeepsThePrefixAndIgnoresOldContent(t *testing.T) {
	stale := spec.Share{Executors: 7, Cores: 7, MemoryMB: 7}
	for _, in := range []spec.AssignInput{workload.AssignMixed(50), workload.AssignElastic(50)} {
		want, _ := model.Assign(in)
		got, err := impl.AppendAssign(slices.Repeat([]spec.Share{stale}, 60)[:2], in)
		if err != nil || !slices.Equal(got, append([]spec.Share{stale, stale}, want.Workers...)) {
			t.Errorf("got %v, %v", got, err)
		}
	}
	if got, err := impl.AppendAssign([]spec.Share{stale}, spec.AssignInput{Workers: []spec.Worker{{CoresFree: -1}}}); err == nil || len(got) != 1 {
		t.Errorf("on an error, got %v, %v", got, err)
	}
}

func TestSingleDecisionsDoNotAllocate(t *testing.T) {
	mixed, elastic, distinct := workload.AssignMixed(1000), workload.AssignElastic(1000), workload.AssignDistinct(1000)
	elastic.App.ExecutorLimit = new(int32(100))
	buffer, target, normalize := make([]spec.Share, 0, 1000), workload.TargetRamp(), workload.NormalizeStock()
	allocations := testing.AllocsPerRun(10, func() {
		_, _ = impl.AppendAssign(buffer, mixed)
		_, _ = impl.AppendAssign(buffer, elastic)
		_, _ = impl.AppendAssign(buffer, distinct)
		_, _ = impl.Target(target)
		_, _ = impl.Normalize(normalize)
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
