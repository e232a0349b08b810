package faults

import (
	"slices"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func timelineOfAtMost(events int) func(spec.DynamicInput) bool {
	return func(in spec.DynamicInput) bool { return len(in.Events) <= events }
}

func misreadTimeline(change func(*spec.DynamicEvent)) func(spec.DynamicInput) (spec.DynamicOutput, error) {
	return misread(impl.Dynamic, func(in *spec.DynamicInput) {
		in.Events = slices.Clone(in.Events)
		for i := range in.Events {
			change(&in.Events[i])
		}
	})
}

var _ = plant(props.Dynamic(), timelineOfAtMost(5), []fault[spec.DynamicInput, spec.DynamicOutput]{
	{name: "SPARK-20540 the next ramp is timed from the last deadline", origin: listed, answer: managerWith(rampFromDeadline), breaks: []string{"rises-wait-for-timeout"}},
	{name: "SPARK-21656 idle executors are killed below the target", origin: listed, answer: managerWith(killsBelowTarget), breaks: []string{"kill-leaves-target"}},
	{name: "SPARK-21834 a kill lowers the total a second time", origin: listed, answer: managerWith(killLowersTotal), breaks: []string{"kill-resends-target", "target-was-requested"}},
	{name: "SPARK-8366 a failed task is not pending again", origin: listed, answer: managerWith(failureNotPending), breaks: []string{"backlog-is-answered", "falls-to-needed"}},
	{name: "SPARK-11334 a late task end drives the running count negative", origin: listed, answer: managerWith(runningGoesNegative), small: timelineOfAtMost(6)},

	{name: "the step never doubles", origin: lawBreaking, answer: managerWith(neverDoubles), breaks: []string{"full-step-doubles"}},
	{name: "the step doubles after any rise", origin: lawBreaking, answer: managerWith(alwaysDoubles), breaks: []string{"doubles-only-after-full-step"}},
	{name: "twice the need is asked for", origin: lawBreaking, answer: managerWith(ignoresNeed), breaks: []string{"no-rise-past-needed"}},
	{name: "a dying executor gets a deadline", origin: lawBreaking, answer: managerWith(killsAgain), breaks: []string{"kills-once"}},
	{name: "a task leaves the deadline running", origin: lawBreaking, answer: managerWith(startKeepsDeadline), breaks: []string{"kills-only-idle"}},
	{
		name: "instances is not read", origin: lawBreaking, breaks: []string{"starts-at-largest-setting"},
		answer: misread(impl.Dynamic, func(in *spec.DynamicInput) { in.Instances = 0 }),
	},
	{
		name: "min only sets the start", origin: lawBreaking, breaks: []string{"never-below-min"},
		answer: misread(impl.Dynamic, func(in *spec.DynamicInput) { in.Initial, in.Min = max(in.Initial, in.Min), min(in.Min, 0) }),
	},
	{
		name: "max is not read", origin: lawBreaking, breaks: []string{"never-above-max", "no-rise-past-max"},
		answer: misread(impl.Dynamic, func(in *spec.DynamicInput) { in.Max = nil }),
	},
	{
		name: "the last tick is rounded up", origin: lawBreaking, breaks: []string{"acts-on-ticks"},
		answer: misread(impl.Dynamic, func(in *spec.DynamicInput) { in.UntilMS += 99 }),
	},
	{
		name: "the cluster manager is always reachable", origin: lawBreaking, breaks: []string{"acknowledged-when-reachable"},
		answer: misreadTimeline(func(e *spec.DynamicEvent) {
			if e.Kind == spec.DynamicUnreachable {
				e.Kind = spec.DynamicReachable
			}
		}),
	},

	{name: "ids are compared as numbers", origin: optimizing, answer: managerWith(victimsByNumber), breaks: []string{"victims-in-text-order"}},
	{name: "the ratio is a float32", origin: optimizing, answer: managerWith(ratioAsFloat32)},
	{name: "the ratio is applied after the division", origin: optimizing, answer: managerWith(ratioAfterDivision)},
	{name: "a deadline wraps at 32 bits", origin: optimizing, answer: managerWith(deadlineIn32Bits)},
	{name: "tasks are told apart by 16 bits", origin: optimizing, answer: managerWith(taskKeyIn16Bits)},
	{name: "an executor's tasks are counted in 7 bits", origin: optimizing, answer: managerWith(tasksOnExecutorIn7Bits), small: timelineOfAtMost(140)},
	{name: "a kill has room for 64 executors", origin: optimizing, answer: managerWith(victimsIn64Slots), small: timelineOfAtMost(70)},
	{name: "the need is stale after one of two stages completes", origin: optimizing, answer: managerWith(staleNeedAfterCompletion)},
	{name: "2.4 skips empty rounds without moving its timer", origin: optimizing, answer: managerWith(timerPhaseLost)},
	{name: "a retried kill reuses its list", origin: optimizing, answer: managerWith(retryKeepsVictims), small: timelineOfAtMost(7)},
	{
		name: "times are float32", origin: optimizing, slow: true,
		answer: misread(misreadTimeline(func(e *spec.DynamicEvent) { e.AtMS = int32(float32(e.AtMS)) }), func(in *spec.DynamicInput) {
			in.UntilMS = int32(float32(in.UntilMS))
		}),
	},
	{
		name: "ticks are counted in 16 bits", origin: optimizing, slow: true,
		answer: tampered(impl.Dynamic, func(_ spec.DynamicInput, out *spec.DynamicOutput) {
			for i := range out.Requests {
				out.Requests[i].AtMS = 100 * int32(uint16(out.Requests[i].AtMS/100))
			}
		}),
	},
})
