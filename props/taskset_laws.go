package props

import (
	"fmt"
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

// ledgerReads lists what a [taskLedger] reads of an answer, and more.
func ledgerReads(more ...string) []string {
	return append([]string{"launches.event", "launches.task", "launches.attempt", "events_used"}, more...)
}

var taskSetLaws = []subject.Law[spec.TaskSetInput, spec.TaskSetOutput]{
	{
		Name: "reads-until-the-end", AnyPolicy: true, Reads: []string{"status", "events_used"},
		Says: "A running set has read every event. One that has ended stopped at a success if finished, and at a failure if aborted.",
		Check: func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
			used := int(out.EventsUsed)
			if out.Status == spec.TaskSetRunning && used == len(in.Events) ||
				out.Status == spec.TaskSetFinished && isTaskSetEvent(in, out.EventsUsed-1, spec.TaskSetTaskSucceeded) ||
				out.Status == spec.TaskSetAborted && isTaskSetEvent(in, out.EventsUsed-1, spec.TaskSetTaskFailed) {
				return nil
			}
			return fmt.Errorf("the status is %.20q after %d of %d events", out.Status, used, len(in.Events))
		},
	},
	{
		Name: "one-launch-per-offer", AnyPolicy: true, Reads: []string{"launches.event", "launches.task", "events_used"},
		Says: "Launches are of the set's tasks, in the order of the events, and each takes an offer of its own.",
		Check: func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
			previous := int32(-1)
			for i, l := range out.Launches {
				if l.Event <= previous || l.Event >= out.EventsUsed || !isTaskSetEvent(in, l.Event, spec.TaskSetOffer) {
					return fmt.Errorf("launch %d is at event %d, which is not an offer read after the launch before", i, l.Event)
				}
				if !isTaskOf(in, l.Task) {
					return fmt.Errorf("event %d launches task %d of %d", l.Event, l.Task, len(in.Tasks))
				}
				previous = l.Event
			}
			return nil
		},
	},
	{
		Name: "marks-come-from-checks", AnyPolicy: true, Reads: []string{"speculatable", "events_used"},
		Says: "Only checks mark tasks, and marks ascend by event and then by task.",
		Check: func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
			previous := spec.TaskMark{Event: -1}
			for _, m := range out.Speculatable {
				if m.Event >= out.EventsUsed || !isTaskSetEvent(in, m.Event, spec.TaskSetCheck) || !isTaskOf(in, m.Task) {
					return fmt.Errorf("task %d of %d is marked at event %d, which must be a check that was read", m.Task, len(in.Tasks), m.Event)
				}
				if m.Event < previous.Event || m.Event == previous.Event && m.Task <= previous.Task {
					return fmt.Errorf("task %d at event %d comes after task %d at event %d", m.Task, m.Event, previous.Task, previous.Event)
				}
				previous = m
			}
			return nil
		},
	},
	{
		Name: "attempts-count-up", AnyPolicy: true, Reads: ledgerReads(),
		Says: "A task's attempts are numbered 0, 1, 2 and so on.",
		Check: atEachLaunch(func(l *taskLedger, t ledgerTask) error {
			if l.launch.Attempt != t.launched {
				return fmt.Errorf("task %d launches attempt %d after %d attempts", l.launch.Task, l.launch.Attempt, t.launched)
			}
			return nil
		}),
	},
	{
		Name: "done-task-never-launched", AnyPolicy: true, Reads: ledgerReads(),
		Says: "A task that has succeeded is not launched again.",
		Check: atEachLaunch(func(l *taskLedger, t ledgerTask) error {
			if t.done {
				return fmt.Errorf("task %d is done and is launched", l.launch.Task)
			}
			return nil
		}),
	},
	{
		Name: "two-attempts-at-most", Reads: ledgerReads(),
		Says: "At most two attempts of a task run at once.",
		Check: atEachLaunch(func(l *taskLedger, t ledgerTask) error {
			if t.running >= 2 {
				return fmt.Errorf("task %d is launched beside %d running attempts", l.launch.Task, t.running)
			}
			return nil
		}),
	},
	{
		Name: "speculative-means-second", AnyPolicy: true, Reads: ledgerReads("launches.speculative"),
		Says: "A launch is speculative exactly when another attempt of the task is running.",
		Check: atEachLaunch(func(l *taskLedger, t ledgerTask) error {
			if l.launch.Speculative != (t.running > 0) {
				return fmt.Errorf("task %d has %d attempts running, and speculative is %t", l.launch.Task, t.running, l.launch.Speculative)
			}
			return nil
		}),
	},
	{
		Name: "copy-on-a-new-host", Reads: ledgerReads("launches.speculative"),
		Says: "A copy goes to a host where no attempt of the task was ever launched.",
		When: "a copy is launched", Applies: launchesCopy,
		Check: atEachLaunch(func(l *taskLedger, _ ledgerTask) error {
			if l.launch.Speculative && l.hasTried(l.launch.Task, l.event.Host) {
				return fmt.Errorf("task %d is copied to %.40q, which it has tried", l.launch.Task, l.event.Host)
			}
			return nil
		}),
	},
	{
		Name: "copy-follows-a-mark", AnyPolicy: true, Reads: []string{"launches.event", "launches.task", "launches.speculative", "speculatable"},
		Says: "A task is copied only after it has been marked at least once.",
		When: "a copy is launched", Applies: launchesCopy,
		Check: func(_ spec.TaskSetInput, out spec.TaskSetOutput) error {
			firstMark := firstMarks(out)
			for _, l := range out.Launches {
				if event, marked := firstMark[l.Task]; l.Speculative && (!marked || event > l.Event) {
					return fmt.Errorf("event %d copies task %d, which has not been marked", l.Event, l.Task)
				}
			}
			return nil
		},
	},
	{
		Name: "marked-after-100-ms", Reads: ledgerReads("speculatable"),
		Says: "A task is marked only if it is not done and its one running attempt has run for over 100 ms.",
		When: "a task is marked", Applies: marksTask,
		Check: func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
			marks := out.Speculatable
			return atEachEvent(func(l *taskLedger) error {
				for ; len(marks) > 0 && marks[0].Event == l.index; marks = marks[1:] {
					task := marks[0].Task
					if !isTaskOf(in, task) || l.tasks[task].done || l.tasks[task].running != 1 {
						return fmt.Errorf("task %d is marked, and is not an unfinished task with one attempt running", task)
					}
					for attempt := range l.attemptsOf(task) {
						if age := l.event.AtMS - attempt.offer.AtMS; attempt.running && age <= 100 {
							return fmt.Errorf("task %d is marked after %d ms", task, age)
						}
					}
				}
				return nil
			})(in, out)
		},
	},
	{
		Name: "process-local-means-free", Reads: []string{"launches.task", "launches.locality", "launches.speculative"},
		Says: "A launch that is not speculative is PROCESS_LOCAL exactly when the task prefers no host.",
		Check: func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
			for i, l := range out.Launches {
				if !l.Speculative && isTaskOf(in, l.Task) && (l.Locality == spec.LocalityProcess) != (len(in.Tasks[l.Task]) == 0) {
					return fmt.Errorf("launch %d is %.20q and task %d prefers %d hosts", i, l.Locality, l.Task, len(in.Tasks[l.Task]))
				}
			}
			return nil
		},
	},
	{
		Name: "node-local-means-preferred", AnyPolicy: true, Reads: ledgerReads("launches.locality"),
		Says: "A NODE_LOCAL launch is on a host that the task prefers.",
		Check: atEachLaunch(func(l *taskLedger, _ ledgerTask) error {
			if l.launch.Locality == spec.LocalityNode && !slices.Contains(l.in.Tasks[l.launch.Task], l.event.Host) {
				return fmt.Errorf("task %d is NODE_LOCAL on %.40q, which it does not prefer", l.launch.Task, l.event.Host)
			}
			return nil
		}),
	},
	{
		Name: "no-offer-wasted", Reads: ledgerReads(),
		Says: "No offer goes unused while a task is ready.",
		When: "locality_wait_ms is 0", Applies: hasZeroWait,
		Check: atEachEvent(func(l *taskLedger) error {
			if l.event.Kind == spec.TaskSetOffer && l.launch == nil && l.ready > 0 {
				return fmt.Errorf("nothing is launched, and %d tasks are ready", l.ready)
			}
			return nil
		}),
	},
	{
		Name: "winner-kills-its-rival", Reads: ledgerReads("kills"),
		Says: "The kills are exactly the attempts still running when their task first succeeds.",
		Check: func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
			kills := out.Kills
			_, err := followTasks(in, out, func(l *taskLedger) error {
				if l.ends == nil || l.event.Kind != spec.TaskSetTaskSucceeded || l.tasks[l.event.Task].done {
					return nil
				}
				for rival := range l.attemptsOf(l.event.Task) {
					if !rival.running || rival == l.ends {
						continue
					}
					if len(kills) == 0 || kills[0] != (spec.TaskKill{Event: l.index, Task: l.event.Task, Attempt: rival.number}) {
						return fmt.Errorf("attempt %d of task %d loses, and is not the next kill", rival.number, l.event.Task)
					}
					kills = kills[1:]
				}
				return nil
			})
			if err == nil && len(kills) > 0 {
				return fmt.Errorf("event %d kills attempt %d of task %d, which does not lose there", kills[0].Event, kills[0].Attempt, kills[0].Task)
			}
			return err
		},
	},
	{
		Name: "finished-means-all-succeeded", AnyPolicy: true, Reads: ledgerReads("status"),
		Says: "The set is finished exactly when every task has succeeded.",
		Check: atTheEnd(func(_ spec.TaskSetInput, status spec.TaskSetStatus, tasks []ledgerTask) error {
			open := slices.IndexFunc(tasks, func(t ledgerTask) bool { return !t.done })
			if status == spec.TaskSetFinished && open >= 0 {
				return fmt.Errorf("the set is finished, and task %d has not succeeded", open)
			} else if status != spec.TaskSetFinished && open < 0 {
				return fmt.Errorf("all %d tasks have succeeded, and the status is %.20q", len(tasks), status)
			}
			return nil
		}),
	},
	{
		Name: "abort-needs-enough-failures", AnyPolicy: true, Reads: ledgerReads("status"),
		Says: "At least max_task_failures attempts of one task have failed.",
		When: "the set is aborted", Applies: taskSetEnds(spec.TaskSetAborted),
		Check: atTheEnd(func(in spec.TaskSetInput, _ spec.TaskSetStatus, tasks []ledgerTask) error {
			var most int32
			for _, t := range tasks {
				most = max(most, t.failures)
			}
			if limit := given(in.MaxTaskFailures, 4); most < limit {
				return fmt.Errorf("no task has failed more than %d times, and the limit is %d", most, limit)
			}
			return nil
		}),
	},
}

func atTheEnd(check func(spec.TaskSetInput, spec.TaskSetStatus, []ledgerTask) error) taskSetCheck {
	return func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
		l, err := followTasks(in, out, func(*taskLedger) error { return nil })
		if err != nil {
			return err
		}
		return check(in, out.Status, l.tasks)
	}
}

func isTaskSetEvent(in spec.TaskSetInput, event int32, kind spec.TaskSetEventKind) bool {
	return event >= 0 && int(event) < len(in.Events) && in.Events[event].Kind == kind
}

func isTaskOf(in spec.TaskSetInput, task int32) bool { return task >= 0 && int(task) < len(in.Tasks) }

// firstMarks gives the event at which each marked task was first marked.
func firstMarks(out spec.TaskSetOutput) map[int32]int32 {
	first := map[int32]int32{}
	for _, m := range slices.Backward(out.Speculatable) {
		first[m.Task] = m.Event
	}
	return first
}
