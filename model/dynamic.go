package model

import (
	"container/list"
	"fmt"
	"math"
	"slices"

	"github.com/allot/allot/model/spec"
)

const (
	dynamicTickMS = 100
	// dynamicTimerOff is the time of a timer that is never due.
	dynamicTimerOff = math.MaxInt64
)

// allocationManager is Spark's ExecutorAllocationManager. Times are in milliseconds.
type allocationManager struct {
	in                                            spec.DynamicInput
	spark24                                       bool
	backlogTimeout, sustainedTimeout, idleTimeout int64

	now           int64
	startingUp    bool
	reachable     bool
	target, toAdd int32
	backlogTimer  int64

	stages       map[int32]*dynamicStage
	activeStages int
	// pendingTasks and runningTasks are the tasks that want an executor.
	pendingTasks, runningTasks int32

	executors      map[string]*dynamicExecutor // all that were ever added
	present, dying int32                       // the dying are among the present
	idle           list.List                   // the executors that have a deadline, the earliest first
	forgotten      []*dynamicExecutor          // those whose deadline 2.4 dropped when it came due

	out  spec.DynamicOutput
	size int // what counts toward spec.MaxExpansion
}

// Dynamic runs dynamic allocation over a timeline: every 100 ms Spark updates
// its target, as [Target] does, and kills the idle executors that it can spare.
func Dynamic(in spec.DynamicInput) (spec.DynamicOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.DynamicOutput{}, err
	}
	m, err := startAllocationManager(in)
	if err != nil {
		return spec.DynamicOutput{}, err
	}

	next := 0
	for tick := int64(0); ; tick += dynamicTickMS {
		for ; next < len(in.Events) && int64(in.Events[next].AtMS) <= tick; next++ {
			if err := m.onEvent(in.Events[next]); err != nil {
				return spec.DynamicOutput{}, fmt.Errorf("%w: events[%d].%w", spec.ErrInvalid, next, err)
			}
		}
		if tick > int64(in.UntilMS) {
			m.out.Target, m.out.ToAdd = m.target, m.toAdd
			return m.out, nil
		}
		m.now = tick
		if err := m.tick(); err != nil {
			return spec.DynamicOutput{}, err
		}
	}
}

func startAllocationManager(in spec.DynamicInput) (*allocationManager, error) {
	wholeSeconds := func(ms int32) int64 { return int64(ms) / 1000 * 1000 }
	backlog := valueOr(in.BacklogTimeoutMS, 1000)
	m := &allocationManager{
		in:               in,
		spark24:          in.Spark == spec.Spark24,
		backlogTimeout:   wholeSeconds(backlog),
		sustainedTimeout: wholeSeconds(valueOr(in.SustainedTimeoutMS, backlog)),
		idleTimeout:      wholeSeconds(valueOr(in.IdleTimeoutMS, 60_000)),
		startingUp:       true,
		reachable:        true,
		// The manager does not hold this to max. The YARN and Kubernetes backends refuse such settings before it.
		target:       max(in.Min, in.Initial, in.Instances),
		toAdd:        1,
		backlogTimer: dynamicTimerOff,
		stages:       map[int32]*dynamicStage{},
		executors:    map[string]*dynamicExecutor{},
		out:          spec.DynamicOutput{Kills: []spec.DynamicKill{}},
	}
	m.request(m.target)
	return m, m.checkSettings()
}

func (m *allocationManager) checkSettings() error {
	switch ratio := valueOr(m.in.Ratio, 1); {
	case m.backlogTimeout <= 0:
		return fmt.Errorf("%w: backlog_timeout_ms is below 1000", spec.ErrRefused)
	case m.sustainedTimeout <= 0:
		return fmt.Errorf("%w: sustained_timeout_ms is below 1000", spec.ErrRefused)
	case m.idleTimeout < 0:
		return fmt.Errorf("%w: idle_timeout_ms is -1000 or less", spec.ErrRefused)
	case valueOr(m.in.TasksPerExecutor, 1) == 0:
		return fmt.Errorf("%w: tasks_per_executor is 0", spec.ErrRefused)
	case ratio <= 0 || ratio > 1:
		return fmt.Errorf("%w: ratio is %v, outside (0, 1]", spec.ErrRefused, ratio)
	}
	return checkExecutorBounds(m.in.Min, valueOr(m.in.Max, unlimited))
}

// tick is Spark's schedule(). It looks for idle executors first, so the target
// can fall in the very tick that ends start-up.
func (m *allocationManager) tick() error {
	timedOut := m.hasTimedOut(m.idle.Front())
	if timedOut {
		m.startingUp = false
	}
	if needed := m.needed(); !m.startingUp && (needed < m.target || m.backlogTimer <= m.now) {
		if err := m.updateTarget(needed); err != nil {
			return err
		}
	}
	if timedOut {
		m.removeIdleExecutors()
	}
	if m.size > spec.MaxExpansion {
		return fmt.Errorf("%w: until_ms: the requests, kills and timed-out executors pass the limit of %d", spec.ErrInvalid, spec.MaxExpansion)
	}
	return nil
}

// needed is how many executors the tasks could fill. The floats and their order
// are Spark's: 25 tasks at a ratio of 0.28 need 8.
func (m *allocationManager) needed() int32 {
	tasks := float64(m.pendingTasks + m.runningTasks)
	return int32(math.Ceil(tasks * valueOr(m.in.Ratio, 1) / float64(valueOr(m.in.TasksPerExecutor, 1))))
}

func (m *allocationManager) updateTarget(needed int32) error {
	round, err := Target(spec.TargetInput{
		Spark: m.in.Spark, Min: m.in.Min, Max: m.in.Max,
		Target: m.target, ToAdd: m.toAdd, Executors: m.present, Needed: needed, Acknowledged: &m.reachable,
	})
	if err != nil {
		return err
	}
	if round.Requested {
		m.request(m.proposal(needed))
	}

	// Only a rise restarts the wait, so a due timer is tried again at every tick.
	// 2.4 restarts it after any round but a lowering one, whatever came of it.
	if round.Delta > 0 || m.spark24 && needed >= m.target {
		m.backlogTimer = m.now + m.sustainedTimeout
	}
	m.target, m.toAdd = round.Target, round.ToAdd
	return nil
}

// proposal is the total that a round sends: the target that it would have, were the request acknowledged.
func (m *allocationManager) proposal(needed int32) int32 {
	round, _ := Target(spec.TargetInput{ // updateTarget has seen this input accepted
		Spark: m.in.Spark, Min: m.in.Min, Max: m.in.Max,
		Target: m.target, ToAdd: m.toAdd, Executors: m.present, Needed: needed,
	})
	return round.Target
}

func (m *allocationManager) request(total int32) {
	m.out.Requests = append(m.out.Requests, spec.DynamicRequest{AtMS: int32(m.now), Total: total, Acknowledged: m.reachable})
	m.size++
}

func (m *allocationManager) hasTimedOut(idle *list.Element) bool {
	return idle != nil && idle.Value.(*dynamicExecutor).deadline <= m.now
}

// removeIdleExecutors kills the executors that have timed out, but no further
// than down to the target. The rest keep their deadline for the next tick.
func (m *allocationManager) removeIdleExecutors() {
	surplus := int(m.present - m.dying - m.target)
	if surplus <= 0 && !m.spark24 {
		return
	}
	var timedOut []string
	for idle := m.idle.Front(); m.hasTimedOut(idle); idle = idle.Next() {
		timedOut = append(timedOut, idle.Value.(*dynamicExecutor).id)
	}
	m.size += len(timedOut)

	// 2.4 looks at a deadline once: it drops it even if the executor is spared or the kill fails.
	if m.spark24 {
		for _, id := range timedOut {
			m.dropDeadline(m.executors[id])
			m.forgotten = append(m.forgotten, m.executors[id])
		}
	}
	if surplus > 0 {
		// Text order is that of 3.5 and 4.1. 2.4 goes by a hash table, and is pinned to the same order here.
		slices.Sort(timedOut)
		m.kill(slices.Clone(timedOut[:min(surplus, len(timedOut))]))
	}
}

// kill sends the target again afterwards, whether or not the kill is acknowledged.
func (m *allocationManager) kill(ids []string) {
	m.out.Kills = append(m.out.Kills, spec.DynamicKill{AtMS: int32(m.now), Executors: ids, Acknowledged: m.reachable})
	m.size++
	if m.reachable {
		for _, id := range ids {
			m.dropDeadline(m.executors[id])
			m.executors[id].dying = true
			m.dying++
		}
	}
	m.request(m.target)
}
