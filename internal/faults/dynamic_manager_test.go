package faults

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// managerFlaw is one way for flawedManager to go wrong.
type managerFlaw int

const (
	noFlaw managerFlaw = iota
	rampFromDeadline
	killsBelowTarget
	killLowersTotal
	failureNotPending
	runningGoesNegative
	neverDoubles
	alwaysDoubles
	ignoresNeed
	killsAgain
	startKeepsDeadline
	ratioAsFloat32
	ratioAfterDivision
	deadlineIn32Bits
	taskKeyIn16Bits
	tasksOnExecutorIn7Bits
	victimsIn64Slots
	victimsByNumber
	staleNeedAfterCompletion
	timerPhaseLost
	retryKeepsVictims
)

const timerOff = math.MaxInt64

// flawedManager is a third allocation manager, whose inner workings can be got wrong.
type flawedManager struct {
	flaw                          managerFlaw
	in                            spec.DynamicInput
	out                           spec.DynamicOutput
	old, started, down            bool
	backlog, sustained, idle      int64
	timer                         int64
	pending, running, forgotTasks int64
	executors                     []*flawedExecutor
	stages                        map[int32]*flawedStage // the active ones
	runningOn                     map[[2]int32]*flawedExecutor
}

type flawedExecutor struct {
	id       string
	tasks    int
	deadline int64
	dying    bool
}

type flawedStage struct {
	pending, running int64
	begun            map[int32]bool
}

func settingOr[T any](field *T, absent T) T {
	if field == nil {
		return absent
	}
	return *field
}

func managerWith(flaw managerFlaw) func(spec.DynamicInput) (spec.DynamicOutput, error) {
	return func(in spec.DynamicInput) (spec.DynamicOutput, error) {
		settings := in
		settings.Events, settings.UntilMS = nil, 0
		start, err := impl.Dynamic(settings)
		if err != nil {
			return start, err
		}
		cut := func(ms int32) int64 { return int64(ms / 1000 * 1000) }
		backlog := settingOr(in.BacklogTimeoutMS, 1000)
		m := flawedManager{
			flaw: flaw, in: in, out: start, old: in.Spark == spec.Spark24, timer: timerOff,
			backlog: cut(backlog), sustained: cut(settingOr(in.SustainedTimeoutMS, backlog)), idle: cut(settingOr(in.IdleTimeoutMS, 60_000)),
			stages: map[int32]*flawedStage{}, runningOn: map[[2]int32]*flawedExecutor{},
		}
		// A flaw can have every tick act, so an answer that is long past saving is cut short.
		for now, events := int64(0), in.Events; len(m.out.Requests) < 20_000; now += 100 {
			for ; len(events) > 0 && int64(events[0].AtMS) <= now; events = events[1:] {
				m.apply(events[0])
			}
			if now > int64(in.UntilMS) {
				break
			}
			if err := m.tick(now); err != nil {
				return m.out, err
			}
		}
		return m.out, nil
	}
}

func (m *flawedManager) apply(e spec.DynamicEvent) {
	now, stage, task := int64(e.AtMS), m.stages[e.Stage], [2]int32{e.Stage, e.Task}
	named := func(x *flawedExecutor) bool { return x.id == e.Executor }
	if m.flaw == taskKeyIn16Bits {
		e.Task &= math.MaxUint16
	}
	switch e.Kind {
	case spec.DynamicStageSubmitted:
		m.stages[e.Stage] = &flawedStage{pending: int64(e.Tasks), begun: map[int32]bool{}}
		m.pending += int64(e.Tasks)
		m.started, m.forgotTasks, m.timer = true, 0, m.armed(now)
	case spec.DynamicStageCompleted:
		delete(m.stages, e.Stage)
		m.pending -= stage.pending
		if m.old {
			m.running -= stage.running
		}
		if len(m.stages) == 0 {
			m.timer, m.out.ToAdd = timerOff, 1
			if m.flaw == runningGoesNegative {
				m.running = 0
			}
		} else if m.flaw == staleNeedAfterCompletion {
			m.forgotTasks = stage.pending
		}
	case spec.DynamicTaskStarted:
		executor := m.executors[slices.IndexFunc(m.executors, named)]
		m.runningOn[task] = executor
		executor.tasks++
		if m.flaw == tasksOnExecutorIn7Bits {
			executor.tasks &= math.MaxInt8
		}
		if m.flaw != startKeepsDeadline {
			executor.deadline = timerOff
		}
		m.running++
		stage.running++
		if !stage.begun[e.Task] {
			stage.begun[e.Task] = true
			stage.pending--
			m.pending--
		}
		if m.pending == 0 {
			m.timer, m.out.ToAdd = timerOff, 1
		}
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		m.endTask(e, stage, m.runningOn[task])
	case spec.DynamicExecutorAdded:
		m.executors = append(m.executors, &flawedExecutor{id: e.Executor, deadline: timerOff})
		for _, executor := range m.executors {
			m.startIdling(executor, now)
		}
	case spec.DynamicExecutorRemoved:
		m.executors = slices.DeleteFunc(m.executors, named)
	default:
		m.down = e.Kind == spec.DynamicUnreachable
	}
}

func (m *flawedManager) endTask(e spec.DynamicEvent, stage *flawedStage, executor *flawedExecutor) {
	executor.tasks--
	m.startIdling(executor, int64(e.AtMS))
	if stage != nil {
		stage.running--
	}
	if stage != nil || !m.old || m.flaw == runningGoesNegative {
		m.running--
	}
	if e.Kind == spec.DynamicTaskFailed || e.Kind == spec.DynamicTaskKilled && m.old {
		m.timer = m.armed(int64(e.AtMS))
		if stage != nil && m.flaw != failureNotPending {
			delete(stage.begun, e.Task)
			stage.pending++
			m.pending++
		}
	}
}

// armed is the timer after arming, which leaves alone one that is on.
func (m *flawedManager) armed(now int64) int64 {
	if m.timer != timerOff {
		return m.timer
	}
	return now + m.backlog
}

func (m *flawedManager) startIdling(executor *flawedExecutor, now int64) {
	if executor.tasks == 0 && executor.deadline == timerOff && (!executor.dying || m.flaw == killsAgain) {
		executor.deadline = now + m.idle
		if m.flaw == deadlineIn32Bits {
			executor.deadline = int64(int32(executor.deadline))
		}
	}
}

func (m *flawedManager) needed() int32 {
	tasks := float64(max(m.pending+m.running+m.forgotTasks, 0))
	ratio, slots := settingOr(m.in.Ratio, 1), float64(settingOr(m.in.TasksPerExecutor, 1))
	share := tasks * ratio / slots
	switch m.flaw {
	case ratioAsFloat32:
		share = tasks * float64(float32(ratio)) / slots
	case ratioAfterDivision:
		share = tasks / slots * ratio
	case ignoresNeed:
		share *= 2
	default:
	}
	return int32(min(math.Ceil(share), math.MaxInt32))
}

func (m *flawedManager) send(now int64, total int32) {
	m.out.Requests = append(m.out.Requests, spec.DynamicRequest{AtMS: int32(now), Total: total, Acknowledged: !m.down})
}

func (m *flawedManager) tick(now int64) error {
	var due []*flawedExecutor
	alive := 0
	for _, executor := range m.executors {
		if executor.deadline <= now {
			due, m.started = append(due, executor), true
			if m.old {
				executor.deadline = timerOff
			}
		}
		if !executor.dying {
			alive++
		}
	}
	if needed := m.needed(); m.started && (needed < m.out.Target || m.timer <= now) {
		if err := m.round(now, needed); err != nil {
			return err
		}
	}
	floor := m.out.Target
	if m.flaw == killsBelowTarget {
		floor = m.in.Min
	}
	if count := min(alive-int(floor), len(due)); count > 0 {
		m.kill(now, due, count)
	}
	return nil
}

func (m *flawedManager) round(now int64, needed int32) error {
	in := spec.TargetInput{
		Spark: m.in.Spark, Min: m.in.Min, Max: m.in.Max,
		Target: m.out.Target, ToAdd: m.out.ToAdd, Executors: int32(len(m.executors)), Needed: needed,
	}
	result, err := impl.Target(in)
	if result.Requested {
		m.send(now, result.Target)
		in.Acknowledged = new(!m.down)
		result, err = impl.Target(in)
	}
	if result.Delta > 0 || m.old && needed >= in.Target && (m.flaw != timerPhaseLost || result.Requested) {
		if m.flaw == rampFromDeadline {
			now = m.timer
		}
		m.timer = now + m.sustained
	}
	m.out.Target, m.out.ToAdd = result.Target, result.ToAdd
	if m.flaw == neverDoubles {
		m.out.ToAdd = 1
	} else if m.flaw == alwaysDoubles && result.Delta > 0 {
		m.out.ToAdd = 2 * in.ToAdd
	}
	return err
}

func (m *flawedManager) kill(now int64, due []*flawedExecutor, count int) {
	if m.flaw == victimsIn64Slots {
		due, count = due[:min(len(due), 64)], min(count, 64)
	}
	slices.SortFunc(due, func(a, b *flawedExecutor) int {
		if m.flaw == victimsByNumber && len(a.id) != len(b.id) {
			return len(a.id) - len(b.id)
		}
		return strings.Compare(a.id, b.id)
	})
	kill := spec.DynamicKill{AtMS: int32(now), Acknowledged: !m.down}
	for _, executor := range due[:count] {
		kill.Executors = append(kill.Executors, executor.id)
		if !m.down {
			executor.dying, executor.deadline = true, timerOff
		}
	}
	if last := len(m.out.Kills) - 1; m.flaw == retryKeepsVictims && m.down && last >= 0 &&
		m.out.Kills[last].AtMS == kill.AtMS-100 && len(m.out.Kills[last].Executors) == count && !m.out.Kills[last].Acknowledged {
		kill.Executors = m.out.Kills[last].Executors
	}
	m.out.Kills = append(m.out.Kills, kill)
	if m.flaw == killLowersTotal {
		m.send(now, max(m.out.Target-int32(count), 0))
	} else {
		m.send(now, m.out.Target)
	}
}

// Otherwise a flaw could be found for a mistake that is not the one planted.
func TestFlawedManagerIsRightWithoutItsFlaws(t *testing.T) {
	t.Parallel()
	job := engine.NewJob(catalog.Def(props.Dynamic()), managerWith(noFlaw))
	if finding := firstFinding(t, job, engine.Options{Cases: new(int64(5000))}); finding != nil {
		t.Errorf("%s: %s", finding.Check, finding.Input)
	}
}
