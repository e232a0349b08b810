package workload

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/allot/allot/model/spec"
)

const minuteMS = 60_000

// DynamicIdle is a timeline in which the executors have nothing to do, and min keeps them all.
func DynamicIdle(executors, minutes int32) spec.DynamicInput {
	return spec.DynamicInput{Min: executors, Events: executorsAdded(executors), UntilMS: minutes * minuteMS}
}

// DynamicBusy is a timeline with one stage a minute, which runs one task on each executor.
// The tasks start within the minute's first 5 seconds, and end in a scattered order after 20 to 50.
func DynamicBusy(executors, minutes int32) spec.DynamicInput {
	in := spec.DynamicInput{Initial: executors, Events: executorsAdded(executors), UntilMS: minutes * minuteMS}
	for stage := range minutes {
		start := stage * minuteMS
		in.Events = append(in.Events, spec.DynamicEvent{AtMS: start, Kind: spec.DynamicStageSubmitted, Stage: stage, Tasks: executors})
		for task := range executors {
			in.Events = append(in.Events,
				spec.DynamicEvent{AtMS: start + task*5_000/executors, Kind: spec.DynamicTaskStarted, Stage: stage, Task: task, Executor: in.Events[task].Executor},
				spec.DynamicEvent{AtMS: start + 20_000 + (task*7919+stage*101)%30_000, Kind: spec.DynamicTaskSucceeded, Stage: stage, Task: task},
			)
		}
		in.Events = append(in.Events, spec.DynamicEvent{AtMS: start + 50_000, Kind: spec.DynamicStageCompleted, Stage: stage})
	}
	slices.SortStableFunc(in.Events, func(a, b spec.DynamicEvent) int { return cmp.Compare(a.AtMS, b.AtMS) })
	return in
}

func executorsAdded(count int32) []spec.DynamicEvent {
	events := make([]spec.DynamicEvent, count)
	for i := range events {
		events[i] = spec.DynamicEvent{Kind: spec.DynamicExecutorAdded, Executor: strconv.Itoa(i + 1)}
	}
	return events
}
