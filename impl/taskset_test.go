package impl_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func numberedHosts(n int) []string {
	hosts := make([]string, n)
	for i := range hosts {
		hosts[i] = strconv.Itoa(i)
	}
	return hosts
}

func TestTaskSetNamesWhatIsInvalid(t *testing.T) {
	type input = spec.TaskSetInput
	events := func(events ...spec.TaskSetEvent) func(*input) { return func(in *input) { in.Events = events } }
	for problem, spoil := range map[string]func(*input){
		"spark:":                       func(in *input) { in.Spark = "4" },
		"hosts: the list is empty":     func(in *input) { in.Hosts = nil },
		"hosts: 100001 items":          func(in *input) { in.Hosts = make([]string, spec.MaxWorkers+1) },
		"hosts[1]: the name is empty":  func(in *input) { in.Hosts = []string{"a", ""} },
		`hosts[2]: "a" is in the list`: func(in *input) { in.Hosts = []string{"a", "A", "a"} },
		"tasks: the list is empty":     func(in *input) { in.Tasks = nil },
		"tasks: 1000001 items":         func(in *input) { in.Tasks = make([][]string, spec.MaxEvents+1) },
		"tasks[0][0]: the name":        func(in *input) { in.Tasks = [][]string{{""}} },
		`tasks[1][2]: "z" is in`:       func(in *input) { in.Tasks = [][]string{{"z", "a"}, {"a", "z", "z"}} },
		"tasks[10000]: takes":          func(in *input) { in.Tasks = slices.Repeat([][]string{numberedHosts(1000)}, 10_001) },
		"locality_wait_ms: -1":         func(in *input) { in.LocalityWaitMS = new(int32(-1)) },
		"max_task_failures: 0":         func(in *input) { in.MaxTaskFailures = new(int32(0)) },
		"max_task_failures: 101":       func(in *input) { in.MaxTaskFailures = new(int32(101)) },
		"speculation_quantile: -0.1":   func(in *input) { in.SpeculationQuantile = new(-0.1) },
		"speculation_quantile: 1.1":    func(in *input) { in.SpeculationQuantile = new(1.1) },
		"speculation_quantile: NaN":    func(in *input) { in.SpeculationQuantile = new(math.NaN()) },
		"speculation_multiplier: -1":   func(in *input) { in.SpeculationMultiplier = new(-1.0) },
		"speculation_multiplier: +Inf": func(in *input) { in.SpeculationMultiplier = new(math.Inf(1)) },
		"speculation_multiplier: NaN":  func(in *input) { in.SpeculationMultiplier = new(math.NaN()) },
		"events: 5000001 items":        func(in *input) { in.Events = make([]spec.TaskSetEvent, spec.MaxTaskSetEvents+1) },
		"events[0].at_ms: -1":          events(spec.TaskSetEvent{AtMS: -1, Kind: spec.TaskSetCheck}),
		"events[1].at_ms: 4":           events(spec.TaskSetEvent{AtMS: 5, Kind: spec.TaskSetCheck}, spec.TaskSetEvent{AtMS: 4, Kind: spec.TaskSetCheck}),
		`events[0].kind: ""`:           events(spec.TaskSetEvent{}),
		`events[0].host: "b"`:          events(spec.TaskSetEvent{Kind: spec.TaskSetOffer, Host: "b"}),
		"task: 1 is not from 0 to 0":   events(spec.TaskSetEvent{Kind: spec.TaskSetTaskFailed, Task: 1}),
		"events[0].task: -1":           events(spec.TaskSetEvent{Kind: spec.TaskSetTaskSucceeded, Task: -1}),
		"events[1].kind":               events(spec.TaskSetEvent{Kind: spec.TaskSetTaskFailed}, spec.TaskSetEvent{}),
		"events[0].attempt: -1":        events(spec.TaskSetEvent{Kind: spec.TaskSetTaskSucceeded, Attempt: -1}),
	} {
		t.Run(problem, func(t *testing.T) {
			in := input{Hosts: []string{"a"}, Tasks: [][]string{{"b"}}}
			spoil(&in)
			checkTaskSides(t, model.TaskSet, impl.TaskSet, in, problem)
		})
	}
}

func TestTaskSetAtItsLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("the inputs are large")
	}
	hosts := numberedHosts(spec.MaxWorkers)
	offer := []spec.TaskSetEvent{{AtMS: math.MaxInt32, Kind: spec.TaskSetOffer, Host: "0"}}
	for name, in := range map[string]spec.TaskSetInput{
		"hosts":  {Hosts: hosts, Tasks: [][]string{hosts}, Events: offer},
		"tasks":  {Hosts: hosts[:1], Tasks: make([][]string, spec.MaxEvents), Events: offer},
		"events": {Hosts: hosts[:1], Tasks: make([][]string, 1), Events: slices.Repeat(offer, spec.MaxTaskSetEvents)},
	} {
		t.Run(name, func(t *testing.T) { checkTaskSides(t, model.TaskSet, impl.TaskSet, in, "") })
	}
}

func TestTaskSetWorkloads(t *testing.T) {
	for _, release := range []spec.Release{spec.Spark24, spec.Spark35, spec.Spark41} {
		in, err := workload.TaskSetToTheEnd(release, 2_000)
		if err != nil {
			t.Fatal(err)
		}
		checkTaskSides(t, model.TaskSet, impl.TaskSet, in, "")
		checkTaskSides(t, model.TaskSet, impl.TaskSet, workload.TaskSetSlowHost(release, 500), "")
		if out, _ := impl.TaskSet(in); out.Status != spec.TaskSetFinished || len(out.Kills) == 0 {
			t.Errorf("Spark %s: status %q after %d kills, want a finished set in which copies won", release, out.Status, len(out.Kills))
		}
	}
}
