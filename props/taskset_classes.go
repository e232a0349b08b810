package props

import (
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

// taskSetTest is the Is of a class of task sets, or the Applies of a law.
type taskSetTest = func(spec.TaskSetInput, spec.TaskSetOutput) bool

var taskSetClasses = []subject.Class[spec.TaskSetInput, spec.TaskSetOutput]{
	{Name: "finished", Says: "Every task succeeds.", Is: taskSetEnds(spec.TaskSetFinished)},
	{Name: "aborted", Says: "A task reaches the limit on failures.", Is: taskSetEnds(spec.TaskSetAborted)},
	{
		Name: "events-unread", Says: "Events follow the end of the set.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool { return int(want.EventsUsed) < len(in.Events) },
	},
	{Name: "zero-wait", Says: "The locality wait is 0.", Is: hasZeroWait},
	{
		Name: "dead-host", Says: "A task prefers only hosts that are not listed.",
		Is: func(in spec.TaskSetInput, _ spec.TaskSetOutput) bool {
			return slices.ContainsFunc(in.Tasks, func(preferred []string) bool {
				return len(preferred) > 0 && !slices.ContainsFunc(preferred, func(host string) bool { return slices.Contains(in.Hosts, host) })
			})
		},
	},
	{
		Name: "non-local-launch", Says: "A task is launched on a host that it does not prefer.",
		Is: anyLaunch(func(l spec.TaskLaunch) bool { return l.Locality == spec.LocalityAny }),
	},
	{
		Name: "offer-declined", Says: "An offer goes unused while a task is ready.",
		Is: anyTaskEvent(func(l *taskLedger) bool { return l.event.Kind == spec.TaskSetOffer && l.launch == nil && l.ready > 0 }),
	},
	{
		Name: "exact-wait", Says: "A non-local launch comes exactly one locality wait after a local one.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
			for i := 1; i < len(want.Launches); i++ {
				a, b := want.Launches[i-1], want.Launches[i]
				gap := in.Events[b.Event].AtMS - in.Events[a.Event].AtMS
				if a.Locality == spec.LocalityNode && b.Locality == spec.LocalityAny && gap > 0 && gap == localityWait(in) {
					return true
				}
			}
			return false
		},
	},
	{
		Name: "partial-launch", Says: "A partial offer launches a task.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
			return slices.ContainsFunc(want.Launches, func(l spec.TaskLaunch) bool { return in.Events[l.Event].Partial })
		},
	},
	{
		Name: "retry", Says: "A task is launched again after it failed.",
		Is: anyLaunch(func(l spec.TaskLaunch) bool { return l.Attempt > 0 && !l.Speculative }),
	},
	{
		Name: "stale-report", Says: "An event reports on an attempt that is not running.",
		Is: anyTaskEvent(func(l *taskLedger) bool {
			return l.ends == nil && l.event.Kind != spec.TaskSetOffer && l.event.Kind != spec.TaskSetCheck
		}),
	},
	{Name: "straggler", Says: "A check marks a task.", Is: marksTask},
	{
		Name: "marked-again", Says: "A task is marked more than once.",
		Is: func(_ spec.TaskSetInput, want spec.TaskSetOutput) bool {
			return len(firstMarks(want)) < len(want.Speculatable)
		},
	},
	{Name: "copy", Says: "A speculative copy is launched.", Is: launchesCopy},
	{
		Name: "copy-barred", Says: "A host is offered while the first task to be marked runs alone, having tried that host.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
			return marksTask(in, want) && anyTaskEvent(func(l *taskLedger) bool {
				mark := want.Speculatable[0]
				t := l.tasks[mark.Task]
				return l.index > mark.Event && l.event.Kind == spec.TaskSetOffer && !t.done && t.running == 1 && l.hasTried(mark.Task, l.event.Host)
			})(in, want)
		},
	},
	{
		Name: "retry-after-mark", Says: "A task that has been marked fails and is launched again.",
		Is: func(_ spec.TaskSetInput, want spec.TaskSetOutput) bool {
			firstMark := firstMarks(want)
			return slices.ContainsFunc(want.Launches, func(l spec.TaskLaunch) bool {
				event, marked := firstMark[l.Task]
				return marked && event < l.Event && !l.Speculative
			})
		},
	},
	{
		Name: "copy-without-own-mark", Says: "A task is copied more often than it is marked.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
			if !marksTask(in, want) {
				return false
			}
			spare := make([]int, len(in.Tasks))
			for _, m := range want.Speculatable {
				spare[m.Task]++
			}
			for _, l := range want.Launches {
				if l.Speculative {
					spare[l.Task]--
				}
			}
			return slices.Min(spare) < 0
		},
	},
	{
		Name: "kill", Says: "An attempt loses to its rival.",
		Is: func(_ spec.TaskSetInput, want spec.TaskSetOutput) bool { return len(want.Kills) > 0 },
	},
	{
		Name: "loser-fails", Says: "An attempt fails after its task has succeeded.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
			return len(want.Kills) > 0 && anyTaskEvent(func(l *taskLedger) bool {
				return l.ends != nil && l.event.Kind == spec.TaskSetTaskFailed && l.tasks[l.event.Task].done
			})(in, want)
		},
	},
	{
		Name: "many-attempts", Says: "A task has more than 16 attempts.",
		Is: anyLaunch(func(l spec.TaskLaunch) bool { return l.Attempt >= 16 }),
	},
	{
		Name: "many-stragglers", Says: "More than 16 marks are made.",
		Is: func(_ spec.TaskSetInput, want spec.TaskSetOutput) bool { return len(want.Speculatable) > 16 },
	},
	{
		Name: "many-hosts", Says: "There are more than 64 hosts.",
		Is: func(in spec.TaskSetInput, _ spec.TaskSetOutput) bool { return len(in.Hosts) > 64 },
	},
	{
		Name: "many-tasks", Says: "There are 300 tasks or more.",
		Is: func(in spec.TaskSetInput, _ spec.TaskSetOutput) bool { return len(in.Tasks) >= 300 },
	},
	{
		Name: "late-clock", Says: "An event is read at 2^30 ms or later, where the sum of two times passes 32 bits.",
		Is: func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
			return want.EventsUsed > 0 && in.Events[want.EventsUsed-1].AtMS >= 1<<30
		},
	},
}

var launchesCopy = anyLaunch(func(l spec.TaskLaunch) bool { return l.Speculative })

func localityWait(in spec.TaskSetInput) int32                     { return given(in.LocalityWaitMS, 3000) }
func hasZeroWait(in spec.TaskSetInput, _ spec.TaskSetOutput) bool { return localityWait(in) == 0 }
func marksTask(_ spec.TaskSetInput, out spec.TaskSetOutput) bool  { return len(out.Speculatable) > 0 }

func taskSetEnds(status spec.TaskSetStatus) taskSetTest {
	return func(_ spec.TaskSetInput, out spec.TaskSetOutput) bool { return out.Status == status }
}

func anyLaunch(test func(spec.TaskLaunch) bool) taskSetTest {
	return func(_ spec.TaskSetInput, out spec.TaskSetOutput) bool { return slices.ContainsFunc(out.Launches, test) }
}

func anyTaskEvent(test func(*taskLedger) bool) taskSetTest {
	return func(in spec.TaskSetInput, want spec.TaskSetOutput) bool {
		found := false
		_, err := followTasks(in, want, func(l *taskLedger) error {
			found = found || test(l)
			return nil
		})
		return found && err == nil
	}
}
