package spec

import (
	"cmp"
	"fmt"
	"math"
)

// MaxTaskSetEvents bounds the events of a [TaskSetInput]. It lets [MaxEvents]
// tasks run to the end, with retries. A later release may raise it.
const MaxTaskSetEvents = 5_000_000

// TaskSetInput is the tasks of one stage attempt, submitted at time 0 with
// speculation switched on, and what then happens to them.
type TaskSetInput struct {
	_     struct{}
	Spark Release `json:"spark,omitzero"`
	// Hosts are one or more distinct names, compared exactly. Each has one executor.
	Hosts []string `json:"hosts"`
	// Tasks gives the distinct preferred hosts of each of one or more tasks. They
	// need not be in Hosts. A task that prefers none is free.
	Tasks [][]string `json:"tasks"`
	// Events are in order of time.
	Events []TaskSetEvent `json:"events,omitzero"`
	// LocalityWaitMS is spark.locality.wait. Nil means 3000.
	LocalityWaitMS *int32 `json:"locality_wait_ms,omitzero"`
	// MaxTaskFailures is spark.task.maxFailures, from 1 to 100. Nil means 4.
	MaxTaskFailures *int32 `json:"max_task_failures,omitzero"`
	// SpeculationQuantile is from 0 to 1. Nil means 0.9, or 0.75 in Spark 2.4 and 3.5.
	SpeculationQuantile *float64 `json:"speculation_quantile,omitzero"`
	// SpeculationMultiplier is 0 or more. Nil means 3, or 1.5 in Spark 2.4 and 3.5.
	SpeculationMultiplier *float64 `json:"speculation_multiplier,omitzero"`
}

// TaskSetEventKind says what a [TaskSetEvent] is.
type TaskSetEventKind string

// The kinds of [TaskSetEvent].
const (
	// TaskSetOffer is one free core on a listed host.
	TaskSetOffer TaskSetEventKind = "offer"
	// TaskSetTaskSucceeded ends an attempt. It is ignored unless that attempt is running.
	TaskSetTaskSucceeded TaskSetEventKind = "task_succeeded"
	// TaskSetTaskFailed ends an attempt. It is ignored unless that attempt is running.
	TaskSetTaskFailed TaskSetEventKind = "task_failed"
	// TaskSetCheck looks for stragglers.
	TaskSetCheck TaskSetEventKind = "check"
)

// TaskSetEvent is one thing that happens to a task set.
type TaskSetEvent struct {
	_    struct{}
	AtMS int32            `json:"at_ms"`
	Kind TaskSetEventKind `json:"kind"`
	Host string           `json:"host" kinds:"offer"`
	// Partial says that the cluster has other free cores, which are not on offer.
	Partial bool  `json:"partial,omitzero" kinds:"offer"`
	Task    int32 `json:"task" kinds:"task_succeeded,task_failed"`
	Attempt int32 `json:"attempt" kinds:"task_succeeded,task_failed"`
}

// MarshalJSON writes the keys that the event's kind has.
func (e TaskSetEvent) MarshalJSON() ([]byte, error) { return marshalEvent(e) }

// TaskSetOutput is what the scheduler did. Lists are in the order of the events,
// and within one check in the order of the tasks.
type TaskSetOutput struct {
	_            struct{}
	Launches     []TaskLaunch  `json:"launches"`
	Speculatable []TaskMark    `json:"speculatable"`
	Kills        []TaskKill    `json:"kills"`
	Status       TaskSetStatus `json:"status"`
	// EventsUsed counts the events read. Those after the set has ended are not.
	EventsUsed int32 `json:"events_used"`
}

// TaskLaunch is an attempt started by the offer at index Event.
type TaskLaunch struct {
	_        struct{}
	Event    int32        `json:"event"`
	Task     int32        `json:"task"`
	Attempt  int32        `json:"attempt"`
	Locality TaskLocality `json:"locality"`
	// Speculative marks a copy, which runs beside another attempt.
	Speculative bool `json:"speculative"`
}

// TaskMark is a task that the check at index Event found slow enough to copy.
type TaskMark struct {
	_     struct{}
	Event int32 `json:"event"`
	Task  int32 `json:"task"`
}

// TaskKill is an attempt told to stop, because its rival succeeded at index Event.
type TaskKill struct {
	_       struct{}
	Event   int32 `json:"event"`
	Task    int32 `json:"task"`
	Attempt int32 `json:"attempt"`
}

// TaskLocality is how near to its data Spark says that an attempt runs.
type TaskLocality string

// The localities of a launch.
const (
	// LocalityNode is a task on a host that it prefers.
	LocalityNode TaskLocality = "NODE_LOCAL"
	// LocalityProcess is how Spark reports a task that prefers no host.
	LocalityProcess TaskLocality = "PROCESS_LOCAL"
	// LocalityAny is a task on a host that it does not prefer.
	LocalityAny TaskLocality = "ANY"
)

// TaskSetStatus is the state of a task set after the last event read.
type TaskSetStatus string

// The states of a task set.
const (
	TaskSetRunning  TaskSetStatus = "running"
	TaskSetFinished TaskSetStatus = "finished"
	TaskSetAborted  TaskSetStatus = "aborted"
)

// Validate returns an [ErrInvalid] if the input is outside the format.
func (in TaskSetInput) Validate() error {
	if err := cmp.Or(
		in.Spark.validate(),
		notEmpty("hosts", len(in.Hosts)),
		noLongerThan("hosts", len(in.Hosts), MaxWorkers),
		notEmpty("tasks", len(in.Tasks)),
		noLongerThan("tasks", len(in.Tasks), MaxEvents),
		noLongerThan("events", len(in.Events), MaxTaskSetEvents),
		optionalAtLeast("locality_wait_ms", in.LocalityWaitMS, 0),
		optionalTries("max_task_failures", in.MaxTaskFailures),
	); err != nil {
		return err
	}
	// Both tests are written so that NaN fails them.
	if q := in.SpeculationQuantile; q != nil && !(*q >= 0 && *q <= 1) {
		return invalid("speculation_quantile", "%v is not from 0 to 1", *q)
	}
	if m := in.SpeculationMultiplier; m != nil && !(*m >= 0 && *m <= math.MaxFloat64) {
		return invalid("speculation_multiplier", "%v is not a finite number of 0 or more", *m)
	}
	listed := make(map[string]bool, len(in.Hosts))
	for i, host := range in.Hosts {
		if host == "" || listed[host] {
			return badHostName(fmt.Sprintf("hosts[%d]", i), host)
		}
		listed[host] = true
	}
	return cmp.Or(in.validateTasks(), in.validateEvents(listed))
}

func (in TaskSetInput) validateTasks() error {
	preferences := 0
	lastPreferredBy := map[string]int{} // counted from 1
	for task, hosts := range in.Tasks {
		if preferences += len(hosts); preferences > MaxExpansion {
			return invalid(fmt.Sprintf("tasks[%d]", task), "takes the number of preferred hosts past %d", MaxExpansion)
		}
		for i, host := range hosts {
			if host == "" || lastPreferredBy[host] == task+1 {
				return badHostName(fmt.Sprintf("tasks[%d][%d]", task, i), host)
			}
			if i < len(hosts)-1 {
				lastPreferredBy[host] = task + 1
			}
		}
	}
	return nil
}

func badHostName(field, host string) error {
	if host == "" {
		return invalid(field, "the name is empty")
	}
	return invalid(field, "%.40q is in the list twice", host)
}

func (in TaskSetInput) validateEvents(listed map[string]bool) error {
	var now int32
	for i, e := range in.Events {
		if e.AtMS < now {
			return invalid(item("events", i, "at_ms"), "%d is before %d", e.AtMS, now)
		}
		now = e.AtMS
		switch e.Kind {
		case TaskSetOffer:
			if !listed[e.Host] {
				return invalid(item("events", i, "host"), "%.40q is not in hosts", e.Host)
			}
		case TaskSetTaskSucceeded, TaskSetTaskFailed:
			if e.Task < 0 || int(e.Task) >= len(in.Tasks) {
				return invalid(item("events", i, "task"), "%d is not from 0 to %d", e.Task, len(in.Tasks)-1)
			}
			if e.Attempt < 0 {
				return atLeast(item("events", i, "attempt"), e.Attempt, 0)
			}
		case TaskSetCheck:
		default:
			return invalid(item("events", i, "kind"), "%.40q is not one of %q", e.Kind,
				[]TaskSetEventKind{TaskSetOffer, TaskSetTaskSucceeded, TaskSetTaskFailed, TaskSetCheck})
		}
	}
	return nil
}
