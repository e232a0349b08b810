package model

import (
	"container/list"
	"fmt"

	"github.com/allot/allot/model/spec"
)

type dynamicStage struct {
	tasks  int32
	active bool
	// started holds the tasks that are not pending.
	started   map[int32]bool
	runningOn map[int32]*dynamicExecutor
}

func (s *dynamicStage) pending() int32 { return s.tasks - int32(len(s.started)) }

type dynamicExecutor struct {
	id             string
	present, dying bool
	tasks          int
	// idle is its place in the manager's list while it has a deadline.
	idle     *list.Element
	deadline int64
}

// onEvent is the manager's listener. Its error starts with the field that breaks the event's condition.
func (m *allocationManager) onEvent(e spec.DynamicEvent) error {
	m.now = int64(e.AtMS)
	switch e.Kind {
	case spec.DynamicStageSubmitted:
		return m.onStageSubmitted(e)
	case spec.DynamicStageCompleted:
		return m.onStageCompleted(e)
	case spec.DynamicTaskStarted:
		return m.onTaskStart(e)
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		return m.onTaskEnd(e)
	case spec.DynamicExecutorAdded:
		return m.onExecutorAdded(e)
	case spec.DynamicExecutorRemoved:
		return m.onExecutorRemoved(e)
	default:
		m.reachable = e.Kind == spec.DynamicReachable
		return nil
	}
}

func (m *allocationManager) onStageSubmitted(e spec.DynamicEvent) error {
	if m.stages[e.Stage] != nil {
		return fmt.Errorf("stage: %d was submitted before", e.Stage)
	}
	m.stages[e.Stage] = &dynamicStage{tasks: e.Tasks, active: true, started: map[int32]bool{}, runningOn: map[int32]*dynamicExecutor{}}
	m.activeStages++
	m.pendingTasks += e.Tasks
	m.startingUp = false
	m.armBacklogTimer()
	return nil
}

func (m *allocationManager) onStageCompleted(e spec.DynamicEvent) error {
	stage := m.stages[e.Stage]
	if stage == nil || !stage.active {
		return fmt.Errorf("stage: %d is not active", e.Stage)
	}
	stage.active = false
	m.activeStages--
	m.pendingTasks -= stage.pending()
	// 2.4 stops counting the stage's running tasks, though their executors stay busy.
	if m.spark24 {
		m.runningTasks -= int32(len(stage.runningOn))
	}
	if m.activeStages == 0 {
		m.clearBacklogTimer()
	}
	return nil
}

func (m *allocationManager) onTaskStart(e spec.DynamicEvent) error {
	stage, executor := m.stages[e.Stage], m.executors[e.Executor]
	switch {
	case stage == nil || !stage.active:
		return fmt.Errorf("stage: %d is not active", e.Stage)
	case e.Task >= stage.tasks:
		return fmt.Errorf("task: %d is past the %d tasks of stage %d", e.Task, stage.tasks, e.Stage)
	case stage.runningOn[e.Task] != nil:
		return fmt.Errorf("task: %d of stage %d is running already", e.Task, e.Stage)
	case executor == nil || !executor.present:
		return fmt.Errorf("executor: %q is not present", e.Executor)
	}

	stage.runningOn[e.Task] = executor
	m.runningTasks++
	if !stage.started[e.Task] {
		stage.started[e.Task] = true
		m.pendingTasks--
	}
	if m.pendingTasks == 0 {
		m.clearBacklogTimer()
	}
	executor.tasks++
	m.dropDeadline(executor)
	return nil
}

func (m *allocationManager) onTaskEnd(e spec.DynamicEvent) error {
	stage := m.stages[e.Stage]
	if stage == nil || stage.runningOn[e.Task] == nil {
		return fmt.Errorf("task: %d of stage %d is not running", e.Task, e.Stage)
	}
	executor := stage.runningOn[e.Task]
	delete(stage.runningOn, e.Task)
	if stage.active || !m.spark24 {
		m.runningTasks--
	}

	// Spark expects a failed task to be run again. 2.4 expects it of a killed one too.
	if e.Kind == spec.DynamicTaskFailed || e.Kind == spec.DynamicTaskKilled && m.spark24 {
		m.armBacklogTimer()
		if stage.active {
			delete(stage.started, e.Task)
			m.pendingTasks++
		}
	}
	executor.tasks--
	m.setDeadlineIfIdle(executor)
	return nil
}

func (m *allocationManager) onExecutorAdded(e spec.DynamicEvent) error {
	if m.executors[e.Executor] != nil {
		return fmt.Errorf("executor: %q was added before", e.Executor)
	}
	executor := &dynamicExecutor{id: e.Executor, present: true}
	m.executors[e.Executor] = executor
	m.present++
	m.setDeadlineIfIdle(executor)

	// In 2.4 a newcomer gives a deadline back to every idle executor that has none.
	for _, other := range m.forgotten {
		m.setDeadlineIfIdle(other)
	}
	m.forgotten = nil
	return nil
}

func (m *allocationManager) onExecutorRemoved(e spec.DynamicEvent) error {
	executor := m.executors[e.Executor]
	if executor == nil || !executor.present {
		return fmt.Errorf("executor: %q is not present", e.Executor)
	}
	executor.present = false
	m.present--
	if executor.dying {
		m.dying--
	}
	m.dropDeadline(executor)
	return nil
}

func (m *allocationManager) armBacklogTimer() {
	if m.backlogTimer == dynamicTimerOff {
		m.backlogTimer = m.now + m.backlogTimeout
	}
}

func (m *allocationManager) clearBacklogTimer() {
	m.backlogTimer = dynamicTimerOff
	m.toAdd = 1
}

func (m *allocationManager) setDeadlineIfIdle(executor *dynamicExecutor) {
	if executor.present && !executor.dying && executor.tasks == 0 && executor.idle == nil {
		executor.deadline = m.now + m.idleTimeout
		executor.idle = m.idle.PushBack(executor)
	}
}

func (m *allocationManager) dropDeadline(executor *dynamicExecutor) {
	if executor.idle != nil {
		m.idle.Remove(executor.idle)
		executor.idle = nil
	}
}
