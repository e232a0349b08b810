package impl

import (
	"fmt"

	"github.com/allot/allot/model/spec"
)

// A task's state is one number: one of these, or else the place of the executor that runs it.
const (
	timelineTaskPending int32 = 0
	timelineTaskDone    int32 = -1
)

type timelineStage struct {
	id, tasks, pending, running int32
	completed                   bool
	states                      timelineTable
}

// timelineStages finds stages by id.
type timelineStages struct {
	byID map[int32]*timelineStage
	// last spares the lookup: tasks come in long runs from one stage.
	last *timelineStage
	// slots is how many more tasks may get a slot in an array. A history starts no
	// more tasks than it has events, so arrays beyond that would lie mostly empty.
	slots int32
}

func newTimelineStages(events int) timelineStages {
	return timelineStages{slots: int32(events)}
}

func (s *timelineStages) find(id int32) *timelineStage {
	if s.last == nil || s.last.id != id {
		s.last = s.byID[id]
	}
	return s.last
}

func (s *timelineStages) add(id, tasks int32) {
	stage := &timelineStage{id: id, tasks: tasks, pending: tasks}
	if tasks <= s.slots {
		s.slots -= tasks
		stage.states.near = make([]int32, tasks)
	}
	if s.byID == nil {
		s.byID = map[int32]*timelineStage{}
	}
	s.byID[id] = stage
}

// timelineTable maps numbers to numbers, all 0 at first: small keys by an array, and the rest by a map.
type timelineTable struct {
	near []int32
	far  map[int32]int32
}

func (t *timelineTable) get(key int32) int32 {
	if int(key) < len(t.near) {
		return t.near[key]
	}
	return t.far[key]
}

func (t *timelineTable) set(key, value int32) {
	if int(key) < len(t.near) {
		t.near[key] = value
		return
	}
	if t.far == nil {
		t.far = map[int32]int32{}
	}
	t.far[key] = value
}

// apply takes in one event. If the event breaks its condition, it returns the field and the reason.
func (t *timeline) apply(e *spec.DynamicEvent) (broken string) {
	switch e.Kind {
	case spec.DynamicTaskStarted:
		return t.startTask(e)
	case spec.DynamicTaskSucceeded:
		return t.endTask(e, false)
	case spec.DynamicTaskFailed:
		return t.endTask(e, true)
	case spec.DynamicTaskKilled:
		return t.endTask(e, t.legacy)
	case spec.DynamicStageSubmitted:
		return t.submitStage(e)
	case spec.DynamicStageCompleted:
		return t.completeStage(e)
	case spec.DynamicExecutorAdded:
		if !t.fleet.add(e.Executor, e.AtMS) {
			return fmt.Sprintf("executor: %q was added before", e.Executor)
		}
	case spec.DynamicExecutorRemoved:
		if !t.fleet.remove(e.Executor) {
			return fmt.Sprintf("executor: %q is not present", e.Executor)
		}
	case spec.DynamicUnreachable:
		t.unreachable = true
	case spec.DynamicReachable:
		t.unreachable = false
	}
	return ""
}

func (t *timeline) submitStage(e *spec.DynamicEvent) (broken string) {
	if t.stages.find(e.Stage) != nil {
		return fmt.Sprintf("stage: %d was submitted before", e.Stage)
	}
	t.stages.add(e.Stage, e.Tasks)
	t.working++
	t.pending += e.Tasks
	t.demand += e.Tasks
	t.awake = true
	t.arm(e.AtMS)
	return ""
}

func (t *timeline) completeStage(e *spec.DynamicEvent) (broken string) {
	stage := t.stages.find(e.Stage)
	if stage == nil || stage.completed {
		return fmt.Sprintf("stage: %d is not active", e.Stage)
	}
	stage.completed = true
	t.pending -= stage.pending
	t.demand -= stage.pending
	if t.legacy {
		t.demand -= stage.running
	}
	if t.working--; t.working == 0 {
		t.timer, t.round.ToAdd = dynamicNever, 1
	}
	return ""
}

func (t *timeline) startTask(e *spec.DynamicEvent) (broken string) {
	stage := t.stages.find(e.Stage)
	if stage == nil || stage.completed {
		return fmt.Sprintf("stage: %d is not active", e.Stage)
	}
	if e.Task >= stage.tasks {
		return fmt.Sprintf("task: %d is past the %d tasks of stage %d", e.Task, stage.tasks, e.Stage)
	}
	switch stage.states.get(e.Task) {
	case timelineTaskPending:
		stage.pending--
		t.pending--
	case timelineTaskDone:
		t.demand++
	default:
		return fmt.Sprintf("task: %d of stage %d is running already", e.Task, e.Stage)
	}
	place := t.fleet.occupy(e.Executor)
	if place == 0 {
		return fmt.Sprintf("executor: %q is not present", e.Executor)
	}
	stage.states.set(e.Task, place)
	stage.running++
	if t.pending == 0 {
		t.timer, t.round.ToAdd = dynamicNever, 1
	}
	return ""
}

func (t *timeline) endTask(e *spec.DynamicEvent, rerun bool) (broken string) {
	var place int32
	stage := t.stages.find(e.Stage)
	if stage != nil {
		place = stage.states.get(e.Task)
	}
	if place < 1 {
		return fmt.Sprintf("task: %d of stage %d is not running", e.Task, e.Stage)
	}
	t.fleet.release(place, e.AtMS)
	stage.running--

	state := timelineTaskDone
	switch {
	case stage.completed && t.legacy: // it left the demand with its stage
	case stage.completed || !rerun:
		t.demand--
	default:
		state = timelineTaskPending
		stage.pending++
		t.pending++
	}
	stage.states.set(e.Task, state)
	if rerun {
		t.arm(e.AtMS)
	}
	return ""
}

func (t *timeline) arm(now int32) {
	if t.timer == dynamicNever {
		t.timer = int64(now) + t.backlog
	}
}
