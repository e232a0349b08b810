package props

import (
	"slices"
	"strconv"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

// dynamicTrait is a set of things that were seen in the telling of a story.
type dynamicTrait uint32

const (
	traitRise dynamicTrait = 1 << iota
	traitDoubled
	traitLifted
	traitAtMax
	traitLowered
	traitOverflow
	traitBacklogCleared
	traitRerun
	traitLateTaskEnd
	traitTaskOnDying
	traitBusyRemoved
	traitDyingRemoved
	traitSpared
	traitJustInTime
)

func (t *dynamicTeller) note(trait dynamicTrait, seen bool) {
	if seen {
		t.traits |= trait
	}
}

func (t *dynamicTeller) noteRound(r toldRequest) {
	rise := r.after > r.before
	t.note(traitRise, rise)
	t.note(traitDoubled, rise && r.after-max(r.before, r.present) >= 4)
	t.note(traitLifted, rise && r.present > r.before)
	t.note(traitAtMax, rise && t.in.Max != nil && r.after == *t.in.Max)
	t.note(traitLowered, r.after < r.before && r.needed < r.before)
	t.note(traitOverflow, r.Total < r.before && r.needed >= r.before)
}

// noteIdling looks at an idle spell as it ends.
func (t *dynamicTeller) noteIdling(executor *toldExecutor, now int32) {
	if executor.present && !executor.dying && executor.tasks == 0 {
		overdue := int64(now) - dynamicTickFrom(int64(executor.idleSince)+t.idleTimeout)
		t.note(traitSpared, overdue > 0)
		t.note(traitJustInTime, -dynamicTickMS < overdue && overdue <= 0 && now%dynamicTickMS != 0)
	}
}

var dynamicClasses = []subject.Class[spec.DynamicInput, spec.DynamicOutput]{
	dynamicTraitClass("rise", "The target rises.", traitRise),
	dynamicTraitClass("long-ramp", "The step doubles at least twice.", traitDoubled),
	dynamicTraitClass("executors-above-target", "A rise counts from the registered executors, who are more than the target.", traitLifted),
	dynamicTraitClass("reaches-max", "The target rises to max.", traitAtMax),
	dynamicTraitClass("lowered", "The target falls to what is needed.", traitLowered),
	dynamicTraitClass("overflow", "The ramp's sum wraps at 32 bits.", traitOverflow),
	dynamicTraitClass("backlog-cleared", "A task starts and leaves none pending.", traitBacklogCleared),
	dynamicTraitClass("finished-task-rerun", "A task that is not pending starts again.", traitRerun),
	dynamicTraitClass("task-outlives-stage", "A task ends after its stage has completed.", traitLateTaskEnd),
	dynamicTraitClass("task-on-dying-executor", "A task starts on an executor that was killed.", traitTaskOnDying),
	dynamicTraitClass("busy-executor-removed", "An executor is removed while it runs a task.", traitBusyRemoved),
	dynamicTraitClass("dying-executor-removed", "An executor is killed, and then removed.", traitDyingRemoved),
	dynamicTraitClass("outlasts-idle-timeout", "An executor is still idle and alive after the tick at which it timed out.", traitSpared),
	dynamicTraitClass("just-before-deadline", "An executor's idling ends less than a tick before it would time out.", traitJustInTime),

	dynamicEventClass("task-failed", "A task fails.", func(_ *spec.DynamicInput, e *spec.DynamicEvent) bool {
		return e.Kind == spec.DynamicTaskFailed
	}),
	dynamicEventClass("task-killed", "A task is killed.", func(_ *spec.DynamicInput, e *spec.DynamicEvent) bool {
		return e.Kind == spec.DynamicTaskKilled
	}),
	dynamicEventClass("unreachable", "The cluster manager becomes unreachable.", func(_ *spec.DynamicInput, e *spec.DynamicEvent) bool {
		return e.Kind == spec.DynamicUnreachable
	}),
	dynamicEventClass("after-last-tick", "An event comes after the last tick.", func(in *spec.DynamicInput, e *spec.DynamicEvent) bool {
		return dynamicTickFrom(int64(e.AtMS)) > int64(in.UntilMS)
	}),
	dynamicEventClass("sparse-stage", "A stage has more tasks than the timeline has events.", func(in *spec.DynamicInput, e *spec.DynamicEvent) bool {
		return e.Kind == spec.DynamicStageSubmitted && int(e.Tasks) > len(in.Events)
	}),
	dynamicEventClass("unusual-executor-id", "An executor's id starts with 0, or is above twice the number of events.",
		func(in *spec.DynamicInput, e *spec.DynamicEvent) bool {
			if e.Kind != spec.DynamicExecutorAdded {
				return false
			}
			number, err := strconv.Atoi(e.Executor)
			return err != nil || e.Executor[0] == '0' || number > 2*len(in.Events)
		}),

	dynamicKillClass("kill", "Idle executors are killed.", func(k spec.DynamicKill) bool { return k.Acknowledged }),
	dynamicKillClass("failed-kill", "A kill is not acknowledged.", func(k spec.DynamicKill) bool { return !k.Acknowledged }),
	dynamicKillClass("text-order", "A kill's ids are not in the order of their numbers.", func(k spec.DynamicKill) bool {
		return !slices.IsSortedFunc(k.Executors, func(a, b string) int { return len(a) - len(b) })
	}),
	{
		Name: "retried", Says: "A request fails at one tick, and again at the next.",
		Is: func(_ spec.DynamicInput, want spec.DynamicOutput) bool {
			for i := 1; i < len(want.Requests); i++ {
				if a, b := want.Requests[i-1], want.Requests[i]; !a.Acknowledged && !b.Acknowledged && b.AtMS-a.AtMS == dynamicTickMS {
					return true
				}
			}
			return false
		},
	},

	dynamicInputClass("starts-above-max", "initial or instances is above max.", func(in spec.DynamicInput) bool {
		return max(in.Initial, in.Instances) > given(in.Max, top)
	}),
	dynamicInputClass("fractional-ratio", "The allocation ratio is below 1.", func(in spec.DynamicInput) bool { return given(in.Ratio, 1) < 1 }),
	dynamicInputClass("cut-timeout", "A timeout is not a whole number of seconds.", func(in spec.DynamicInput) bool {
		return given(in.BacklogTimeoutMS, 0)%1000 != 0 || given(in.SustainedTimeoutMS, 0)%1000 != 0 || given(in.IdleTimeoutMS, 0)%1000 != 0
	}),
	dynamicInputClass("zero-idle-timeout", "The idle timeout is cut to 0.", func(in spec.DynamicInput) bool {
		_, _, idle := dynamicTimeouts(in)
		return idle == 0
	}),
	dynamicInputClass("long-history", "There are more than 64 events.", func(in spec.DynamicInput) bool { return len(in.Events) > 64 }),
	dynamicInputClass("long-quiet", "Ten sustained timeouts or more pass between two events.", func(in spec.DynamicInput) bool {
		_, sustained, _ := dynamicTimeouts(in)
		for i := 1; i < len(in.Events); i++ {
			if int64(in.Events[i].AtMS-in.Events[i-1].AtMS) >= 10*sustained {
				return true
			}
		}
		return false
	}),
}

type dynamicClass = subject.Class[spec.DynamicInput, spec.DynamicOutput]

// dynamicInputClass, like every class here, leaves out refused inputs, whose events never happen.
func dynamicInputClass(name, says string, test func(spec.DynamicInput) bool) dynamicClass {
	return dynamicClass{Name: name, Says: says, Is: func(in spec.DynamicInput, want spec.DynamicOutput) bool {
		return len(want.Requests) > 0 && test(in)
	}}
}

func dynamicTraitClass(name, says string, trait dynamicTrait) dynamicClass {
	return dynamicClass{Name: name, Says: says, Is: func(in spec.DynamicInput, want spec.DynamicOutput) bool {
		return len(want.Requests) > 0 && dynamicStoryOf(in, want).traits&trait != 0
	}}
}

func dynamicEventClass(name, says string, test func(*spec.DynamicInput, *spec.DynamicEvent) bool) dynamicClass {
	return dynamicInputClass(name, says, func(in spec.DynamicInput) bool {
		for i := range in.Events {
			if test(&in, &in.Events[i]) {
				return true
			}
		}
		return false
	})
}

func dynamicKillClass(name, says string, test func(spec.DynamicKill) bool) dynamicClass {
	return dynamicClass{Name: name, Says: says, Is: func(_ spec.DynamicInput, want spec.DynamicOutput) bool {
		return slices.ContainsFunc(want.Kills, test)
	}}
}
