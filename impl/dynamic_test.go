package impl_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func TestDynamicNamesWhatIsInvalid(t *testing.T) {
	type event = spec.DynamicEvent
	submit := event{Kind: spec.DynamicStageSubmitted, Stage: 3, Tasks: 2}
	complete := event{Kind: spec.DynamicStageCompleted, Stage: 3}
	add := event{Kind: spec.DynamicExecutorAdded, Executor: "1"}
	remove := event{Kind: spec.DynamicExecutorRemoved, Executor: "1"}
	start := func(task int32, executor string) event {
		return event{Kind: spec.DynamicTaskStarted, Stage: 3, Task: task, Executor: executor}
	}
	end := event{Kind: spec.DynamicTaskSucceeded, Stage: 3}
	named := func(id string) event { return event{Kind: spec.DynamicExecutorAdded, Executor: id} }
	history := func(events ...event) spec.DynamicInput { return spec.DynamicInput{Events: events, UntilMS: 50} }
	reachable := func(at int32) event { return event{AtMS: at, Kind: spec.DynamicReachable} }

	for _, c := range []struct {
		in   spec.DynamicInput
		says string
	}{
		{spec.DynamicInput{Spark: "3.0"}, "spark:"},
		{spec.DynamicInput{UntilMS: -1}, "until_ms: -1 is below 0"},
		{spec.DynamicInput{TasksPerExecutor: new(int32(-1))}, "tasks_per_executor: -1 is below 0"},
		{spec.DynamicInput{Ratio: new(math.NaN())}, "ratio: NaN"},
		{spec.DynamicInput{Ratio: new(math.Inf(1))}, "ratio: +Inf"},
		{spec.DynamicInput{Ratio: new(math.Inf(-1))}, "ratio: -Inf"},
		{history(make([]event, spec.MaxEvents+1)...), "events: 1000001 items"},
		{history(event{}), `events[0].kind: "" is not one of`},
		{history(reachable(-1)), "events[0].at_ms: -1 is outside 0..50"},
		{history(reachable(51)), "events[0].at_ms: 51 is outside 0..50"},
		{history(reachable(2), reachable(1)), "events[1].at_ms: 1 is outside 2..50"},
		{history(event{Kind: spec.DynamicStageSubmitted, Stage: -1}), "events[0].stage: -1 is below 0"},
		{history(event{Kind: spec.DynamicStageCompleted, Stage: -1}), "events[0].stage: -1 is below 0"},
		{history(event{Kind: spec.DynamicStageSubmitted, Tasks: -1}), "events[0].tasks: -1 is below 0"},
		{history(submit, event{Kind: spec.DynamicStageSubmitted, Tasks: math.MaxInt32 - 1}), "events[1].tasks: takes the sum"},
		{history(submit, add, start(-1, "1")), "events[2].task: -1 is below 0"},
		{history(submit, event{Kind: spec.DynamicTaskKilled, Stage: 3, Task: -1}), "events[1].task: -1 is below 0"},
		{history(named("")), `events[0].executor: "" is not 1 to 32 digits`},
		{history(named("1/")), `events[0].executor: "1/" is not`},
		{history(submit, start(0, ":")), `events[1].executor: ":" is not 1 to`},
		{history(named(strings.Repeat("9", 33))), "is not 1 to 32 digits"},
		{history(submit, complete, submit), "events[2].stage: 3 was submitted before"},
		{history(complete), "events[0].stage: 3 is not active"},
		{history(submit, complete, complete), "events[2].stage: 3 is not active"},
		{history(add, start(0, "1")), "events[1].stage: 3 is not active"},
		{history(add, submit, complete, start(0, "1")), "events[3].stage: 3 is not active"},
		{history(add, submit, start(2, "1")), "events[2].task: 2 is past the 2 tasks"},
		{history(add, submit, start(0, "1"), start(0, "1")), "events[3].task: 0 of stage 3 is running already"},
		{history(add, submit, start(0, "01")), `events[2].executor: "01" is not present`},
		{history(add, submit, start(0, "2")), `events[2].executor: "2" is not present`},
		{history(add, submit, remove, start(0, "1")), `events[3].executor: "1" is not present`},
		{history(end), "events[0].task: 0 of stage 3 is not running"},
		{history(submit, end), "events[1].task: 0 of stage 3 is not running"},
		{history(add, submit, start(0, "1"), end, end), "events[4].task: 0 of stage 3 is not running"},
		{history(add, remove, add), `events[2].executor: "1" was added before`},
		{history(named("007"), named("007")), `events[1].executor: "007" was added before`},
		{history(remove), `events[0].executor: "1" is not present`},
		{history(add, remove, remove), `events[2].executor: "1" is not present`},
	} {
		for _, side := range dynamicSides {
			if _, err := side.answer(c.in); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), c.says) {
				t.Errorf("%s: got %v, want an invalid input that says %s", side.name, err, c.says)
			}
		}
	}
}

// The generator keeps timelines short, for the sake of candidates that run every tick.
func TestDynamicAgreesOnLongTimelines(t *testing.T) {
	const end = math.MaxInt32
	lastSeconds := []spec.DynamicEvent{
		{Kind: spec.DynamicExecutorAdded, Executor: strings.Repeat("9", 32)},
		{AtMS: end - 2500, Kind: spec.DynamicStageSubmitted, Tasks: 100},
		{AtMS: end - 500, Kind: spec.DynamicExecutorAdded, Executor: "2"},
		{AtMS: end, Kind: spec.DynamicStageCompleted},
	}
	for name, in := range map[string]spec.DynamicInput{
		"an idle day":         workload.DynamicIdle(1000, 24*60),
		"a busy day":          workload.DynamicBusy(40, 24*60),
		"the longest":         {Events: lastSeconds, UntilMS: end},
		"the longest, in 2.4": {Spark: spec.Spark24, Events: lastSeconds, UntilMS: end},
		"the most events":     {Events: slices.Repeat([]spec.DynamicEvent{{Kind: spec.DynamicReachable}}, spec.MaxEvents)},
	} {
		want, modelErr := model.Dynamic(in)
		got, implErr := impl.Dynamic(in)
		if err := errors.Join(modelErr, implErr); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the answers differ, or there is none (%v)", name, err)
		}
	}
}

func TestDynamicSizeLimit(t *testing.T) {
	// After the first request, each tick costs a kill, a request and 997 timed-out executors: 1 + 10,010 * 999 is 9,999,991.
	retries := workload.DynamicIdle(997, 0)
	retries.Min, retries.IdleTimeoutMS, retries.UntilMS = 0, new(int32(0)), 1_000_999
	retries.Events = append(retries.Events, spec.DynamicEvent{Kind: spec.DynamicUnreachable})
	for i := range 997 {
		retries.Events[i].Executor = fmt.Sprintf("%04d", i) // in text order already, which spares the model's sort
	}
	// With more executors for the last tick, the size is at the limit or one past it.
	withMore := func(count int32) spec.DynamicInput {
		in := retries
		in.Events = slices.Clone(in.Events)
		for _, e := range workload.DynamicIdle(997+count, 0).Events[997:] {
			e.AtMS = 1_000_900
			in.Events = append(in.Events, e)
		}
		return in
	}
	later := withMore(9)
	later.Events, later.UntilMS = append(later.Events, spec.DynamicEvent{AtMS: 1_000_950, Kind: spec.DynamicUnreachable}), 1_001_000
	weeks := retries
	weeks.UntilMS = math.MaxInt32
	// In 2.4 each newcomer has all the others time out again: 1 + (1 + 2 + ... + 4,472) is 10,001,629.
	newcomers := func(count int32) spec.DynamicInput {
		in := workload.DynamicIdle(count, 10)
		in.Spark, in.IdleTimeoutMS = spec.Spark24, new(int32(0))
		for i := range in.Events {
			in.Events[i].AtMS = 100 * int32(i)
		}
		return in
	}

	// The model takes seconds to get to the limit, so it is asked only where its count could be off.
	for name, c := range map[string]struct {
		in    spec.DynamicInput
		want  error
		sides int
	}{
		"at the limit":       {withMore(9), nil, 2},
		"one past it":        {withMore(10), spec.ErrInvalid, 2},
		"a tick past it":     {later, spec.ErrInvalid, 1},
		"weeks of retries":   {weeks, spec.ErrInvalid, 1},
		"too many newcomers": {newcomers(4_472), spec.ErrInvalid, 2},
		"one newcomer fewer": {newcomers(4_471), nil, 1},
	} {
		for _, side := range dynamicSides[:c.sides] {
			if _, err := side.answer(c.in); !errors.Is(err, c.want) {
				t.Errorf("%s, %s: got %v, want %v", name, side.name, err, c.want)
			}
		}
	}
}

func TestDynamicListsRetriesThatEndOnTheLimit(t *testing.T) {
	// 1 + 4,649 * (2,149 + 2) is 10,000,000.
	in := workload.DynamicIdle(2149, 0)
	in.Min, in.IdleTimeoutMS, in.UntilMS = 0, new(int32(0)), 464_899
	in.Events = append(in.Events, spec.DynamicEvent{Kind: spec.DynamicUnreachable})
	if out, err := impl.Dynamic(in); err != nil || len(out.Kills) != 4649 {
		t.Errorf("got %d kills and %v, want one a tick", len(out.Kills), err)
	}
}
