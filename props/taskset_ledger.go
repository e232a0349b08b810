package props

import (
	"fmt"
	"iter"

	"github.com/allot/allot/model/spec"
)

// taskLedger follows the launches that an answer claims through the events. It
// knows what runs and what is done, and nothing of how a scheduler chooses.
type taskLedger struct {
	in       *spec.TaskSetInput
	launches []spec.TaskLaunch
	tasks    []ledgerTask
	attempts []ledgerAttempt // one for each launch so far
	ready    int

	// The event at hand, which the fields above do not reflect yet.
	index  int32
	event  *spec.TaskSetEvent
	launch *spec.TaskLaunch // what it launches, if anything
	ends   *ledgerAttempt   // the running attempt that it ends, if any
}

type ledgerTask struct {
	latest                      *ledgerAttempt
	launched, running, failures int32
	done                        bool
}

type ledgerAttempt struct {
	previous *ledgerAttempt
	offer    *spec.TaskSetEvent
	number   int32
	running  bool
}

// followTasks calls visit before each event that the answer has read, until it returns an error.
func followTasks(in spec.TaskSetInput, out spec.TaskSetOutput, visit func(*taskLedger) error) (*taskLedger, error) {
	l := &taskLedger{
		in: &in, launches: out.Launches, ready: len(in.Tasks),
		tasks: make([]ledgerTask, len(in.Tasks)), attempts: make([]ledgerAttempt, 0, len(out.Launches)),
	}
	for ; l.index < out.EventsUsed && int(l.index) < len(in.Events); l.index++ {
		l.event, l.launch, l.ends = &in.Events[l.index], nil, nil
		if next := len(l.attempts); next < len(l.launches) && l.launches[next].Event == l.index {
			if l.launch = &l.launches[next]; l.launch.Task < 0 || int(l.launch.Task) >= len(l.tasks) {
				return l, fmt.Errorf("event %d launches task %d of %d", l.index, l.launch.Task, len(l.tasks))
			}
		}
		if l.event.Kind == spec.TaskSetTaskSucceeded || l.event.Kind == spec.TaskSetTaskFailed {
			for attempt := range l.attemptsOf(l.event.Task) {
				if attempt.running && attempt.number == l.event.Attempt {
					l.ends = attempt
					break
				}
			}
		}
		if err := visit(l); err != nil {
			return l, fmt.Errorf("event %d: %w", l.index, err)
		}
		l.apply()
	}
	return l, nil
}

func (l *taskLedger) apply() {
	if l.launch != nil {
		t := &l.tasks[l.launch.Task]
		if t.running == 0 && !t.done {
			l.ready--
		}
		l.attempts = append(l.attempts, ledgerAttempt{previous: t.latest, offer: l.event, number: l.launch.Attempt, running: true})
		t.latest = &l.attempts[len(l.attempts)-1]
		t.launched++
		t.running++
	}
	if l.ends != nil {
		t := &l.tasks[l.event.Task]
		l.ends.running = false
		t.running--
		if l.event.Kind == spec.TaskSetTaskSucceeded {
			t.done = true
		} else if t.failures++; t.running == 0 && !t.done {
			l.ready++
		}
	}
}

// attemptsOf lists a task's attempts, the latest first.
func (l *taskLedger) attemptsOf(task int32) iter.Seq[*ledgerAttempt] {
	return func(yield func(*ledgerAttempt) bool) {
		for attempt := l.tasks[task].latest; attempt != nil && yield(attempt); {
			attempt = attempt.previous
		}
	}
}

func (l *taskLedger) hasTried(task int32, host string) bool {
	for attempt := range l.attemptsOf(task) {
		if attempt.offer.Host == host {
			return true
		}
	}
	return false
}

// taskSetCheck is the Check of a law about task sets.
type taskSetCheck = func(spec.TaskSetInput, spec.TaskSetOutput) error

func atEachEvent(visit func(*taskLedger) error) taskSetCheck {
	return func(in spec.TaskSetInput, out spec.TaskSetOutput) error {
		_, err := followTasks(in, out, visit)
		return err
	}
}

// atEachLaunch hands visit the launched task as it was just before.
func atEachLaunch(visit func(*taskLedger, ledgerTask) error) taskSetCheck {
	return atEachEvent(func(l *taskLedger) error {
		if l.launch == nil {
			return nil
		}
		return visit(l, l.tasks[l.launch.Task])
	})
}
