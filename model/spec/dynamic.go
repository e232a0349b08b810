package spec

import (
	"cmp"
	"math"
)

// maxExecutorIDDigits bounds an id, which an answer can repeat millions of times.
const maxExecutorIDDigits = 32

// DynamicInput is an application's life under dynamic allocation: its settings,
// and what happens to it from time 0 to UntilMS. Spark cuts each timeout toward
// zero to whole seconds.
type DynamicInput struct {
	_     struct{}
	Spark Release `json:"spark,omitzero"`
	// Min is spark.dynamicAllocation.minExecutors. Spark refuses one below 0 or above Max.
	Min int32 `json:"min,omitzero"`
	// Max is spark.dynamicAllocation.maxExecutors. Spark refuses one below 1. Nil means 2^31-1.
	Max *int32 `json:"max,omitzero"`
	// Initial is spark.dynamicAllocation.initialExecutors. Any value up to Min acts as Min, its default.
	Initial int32 `json:"initial,omitzero"`
	// Instances is spark.executor.instances.
	Instances int32 `json:"instances,omitzero"`
	// TasksPerExecutor is spark.executor.cores, at one CPU a task. Spark refuses 0. Nil means 1.
	TasksPerExecutor *int32 `json:"tasks_per_executor,omitzero"`
	// Ratio is spark.dynamicAllocation.executorAllocationRatio. Spark refuses one outside (0, 1]. Nil means 1.
	Ratio *float64 `json:"ratio,omitzero"`
	// BacklogTimeoutMS is the wait before a backlog's first rise. Spark refuses one below 1000. Nil means 1000.
	BacklogTimeoutMS *int32 `json:"backlog_timeout_ms,omitzero"`
	// SustainedTimeoutMS is the wait between later rises. Spark refuses one below 1000. Nil means the backlog timeout.
	SustainedTimeoutMS *int32 `json:"sustained_timeout_ms,omitzero"`
	// IdleTimeoutMS is how long an executor may idle. Spark refuses -1000 or less. Nil means 60000.
	IdleTimeoutMS *int32 `json:"idle_timeout_ms,omitzero"`
	// Events are in order of time. Their stages have at most 2^31-1 tasks in all.
	Events []DynamicEvent `json:"events,omitzero"`
	// UntilMS is the end of the timeline. A tick at that very time still runs.
	UntilMS int32 `json:"until_ms"`
}

// DynamicEventKind says what a [DynamicEvent] is.
type DynamicEventKind string

// The kinds of event, each with the condition under which it is valid.
const (
	// DynamicStageSubmitted needs a new stage id. The stage becomes active.
	DynamicStageSubmitted DynamicEventKind = "stage_submitted"
	// DynamicStageCompleted needs an active stage, whose tasks may still be running.
	DynamicStageCompleted DynamicEventKind = "stage_completed"
	// DynamicTaskStarted needs a task of an active stage that is not running, and a present executor.
	DynamicTaskStarted DynamicEventKind = "task_started"
	// DynamicTaskSucceeded needs a running task.
	DynamicTaskSucceeded DynamicEventKind = "task_succeeded"
	// DynamicTaskFailed needs a running task.
	DynamicTaskFailed DynamicEventKind = "task_failed"
	// DynamicTaskKilled needs a running task.
	DynamicTaskKilled DynamicEventKind = "task_killed"
	// DynamicExecutorAdded needs a new executor id. The executor becomes present.
	DynamicExecutorAdded DynamicEventKind = "executor_added"
	// DynamicExecutorRemoved needs a present executor, whose tasks run on until their own events.
	DynamicExecutorRemoved DynamicEventKind = "executor_removed"
	// DynamicUnreachable makes all later requests and kills fail.
	DynamicUnreachable DynamicEventKind = "unreachable"
	// DynamicReachable makes all later requests and kills succeed, as they do at first.
	DynamicReachable DynamicEventKind = "reachable"
)

// DynamicEvent is one thing that happens. It applies before a tick of the same time.
type DynamicEvent struct {
	_     struct{}
	AtMS  int32            `json:"at_ms"`
	Kind  DynamicEventKind `json:"kind"`
	Stage int32            `json:"stage" kinds:"stage_submitted,stage_completed,task_started,task_succeeded,task_failed,task_killed"`
	// Tasks is how many tasks the stage has.
	Tasks int32 `json:"tasks" kinds:"stage_submitted"`
	// Task is an index within the stage, from 0.
	Task int32 `json:"task" kinds:"task_started,task_succeeded,task_failed,task_killed"`
	// Executor is an id of 1 to 32 digits. It is text: "7" and "07" are two executors.
	Executor string `json:"executor" kinds:"task_started,executor_added,executor_removed"`
}

// MarshalJSON writes the keys that the event's kind has.
func (e DynamicEvent) MarshalJSON() ([]byte, error) { return marshalEvent(e) }

// DynamicOutput is all that Spark told the cluster manager, and its state at the end.
type DynamicOutput struct {
	_        struct{}
	Requests []DynamicRequest `json:"requests"`
	Kills    []DynamicKill    `json:"kills"`
	// Target is the total number of executors that Spark wants.
	Target int32 `json:"target"`
	// ToAdd is the next step up. It can be negative, since doubling wraps.
	ToAdd int32 `json:"to_add"`
}

// DynamicRequest asks the cluster manager for a total of executors.
type DynamicRequest struct {
	_            struct{}
	AtMS         int32 `json:"at_ms"`
	Total        int32 `json:"total"`
	Acknowledged bool  `json:"acknowledged"`
}

// DynamicKill asks the cluster manager to kill idle executors.
type DynamicKill struct {
	_    struct{}
	AtMS int32 `json:"at_ms"`
	// Executors are in text order: "10" comes before "2".
	Executors    []string `json:"executors"`
	Acknowledged bool     `json:"acknowledged"`
}

// Validate returns an [ErrInvalid] if the input is outside the format.
//
// Two more things make a timeline invalid, and it takes running it to tell, so
// they do not arise if Spark refuses the settings. One is an event that breaks
// the condition of its kind. The other is a size past [MaxExpansion], counting
// each request, each kill, and each executor whose idle timeout is up at a tick
// that kills (in 2.4, at any tick).
func (in DynamicInput) Validate() error {
	if err := cmp.Or(
		in.Spark.validate(),
		optionalAtLeast("tasks_per_executor", in.TasksPerExecutor, 0),
		atLeast("until_ms", in.UntilMS, 0),
		noLongerThan("events", len(in.Events), MaxEvents),
	); err != nil {
		return err
	}
	if in.Ratio != nil && (math.IsNaN(*in.Ratio) || math.IsInf(*in.Ratio, 0)) {
		return invalid("ratio", "%v is not a finite number", *in.Ratio)
	}

	var now int32
	var tasks int64
	for i := range in.Events {
		e := &in.Events[i]
		if e.AtMS < now || e.AtMS > in.UntilMS {
			return invalid(item("events", i, "at_ms"), "%d is outside %d..%d: times never decrease, and end at until_ms", e.AtMS, now, in.UntilMS)
		}
		now = e.AtMS

		// What the event's kind does not have keeps a harmless value.
		var stage, task int32
		executor := "0"
		switch e.Kind {
		case DynamicStageSubmitted:
			stage = e.Stage
			if tasks += int64(e.Tasks); e.Tasks < 0 || tasks > math.MaxInt32 {
				field := item("events", i, "tasks")
				return cmp.Or(atLeast(field, e.Tasks, 0), invalid(field, "takes the sum of tasks past %d", math.MaxInt32))
			}
		case DynamicStageCompleted:
			stage = e.Stage
		case DynamicTaskStarted:
			stage, task, executor = e.Stage, e.Task, e.Executor
		case DynamicTaskSucceeded, DynamicTaskFailed, DynamicTaskKilled:
			stage, task = e.Stage, e.Task
		case DynamicExecutorAdded, DynamicExecutorRemoved:
			executor = e.Executor
		case DynamicUnreachable, DynamicReachable:
		default:
			return invalid(item("events", i, "kind"), "%.40q is not one of %q", e.Kind, []DynamicEventKind{
				DynamicStageSubmitted, DynamicStageCompleted, DynamicTaskStarted, DynamicTaskSucceeded, DynamicTaskFailed,
				DynamicTaskKilled, DynamicExecutorAdded, DynamicExecutorRemoved, DynamicUnreachable, DynamicReachable,
			})
		}
		if stage < 0 || task < 0 {
			return cmp.Or(atLeast(item("events", i, "stage"), stage, 0), atLeast(item("events", i, "task"), task, 0))
		}
		if !isExecutorID(executor) {
			return invalid(item("events", i, "executor"), "%.40q is not 1 to %d digits", executor, maxExecutorIDDigits)
		}
	}
	return nil
}

func isExecutorID(id string) bool {
	for i := range len(id) {
		if id[i] < '0' || id[i] > '9' {
			return false
		}
	}
	return id != "" && len(id) <= maxExecutorIDDigits
}
