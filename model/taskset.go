package model

import (
	"slices"

	"github.com/allot/allot/model/spec"
)

// TaskSet is Spark's TaskSetManager for one stage attempt, behind the loop of
// TaskSchedulerImpl that offers it cores: delay scheduling, retries and speculation.
func TaskSet(in spec.TaskSetInput) (spec.TaskSetOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.TaskSetOutput{}, err
	}
	m := newTaskSetManager(in)
	for i, e := range in.Events {
		if m.out.Status != spec.TaskSetRunning {
			break
		}
		m.event, m.now = int32(i), e.AtMS
		m.out.EventsUsed++
		switch e.Kind {
		case spec.TaskSetOffer:
			m.offer(e.Host, e.Partial)
		case spec.TaskSetTaskSucceeded:
			m.succeeded(&m.tasks[e.Task], e.Attempt)
		case spec.TaskSetTaskFailed:
			m.failed(&m.tasks[e.Task], e.Attempt)
		case spec.TaskSetCheck:
			m.checkSpeculatable()
		}
	}
	return m.out, nil
}

type taskSetManager struct {
	legacy               bool // Spark 2.4
	wait, maxFailures    int32
	quantile, multiplier float64

	tasks []managedTask
	// queue ranks the ready tasks. It is cleaned lazily, so it also holds repeats and tasks that are not ready.
	queue     []*managedTask
	copies    map[taskClass][]*managedTask // stacks of tasks to copy, after 2.4
	durations []int32                      // one for each done task

	// Delay scheduling: a strict set keeps tasks off hosts that they do not prefer.
	canBeStrict, strict bool
	timer               int32
	refused             bool // an offer was turned down since the timer was set

	event, now int32
	out        spec.TaskSetOutput
}

type managedTask struct {
	index        int32
	preferred    []string
	tried        []string // the host of each attempt
	running      []taskAttempt
	failures     int32
	done, marked bool
}

type taskAttempt struct{ number, launchEvent, launchedAt int32 }

func (t *managedTask) ready() bool { return !t.done && len(t.running) == 0 }

// taskClass is the tasks that one step of an offer looks at.
type taskClass struct {
	locality spec.TaskLocality
	host     string // for NODE_LOCAL
}

var (
	freeTasks = taskClass{locality: spec.LocalityProcess}
	allTasks  = taskClass{locality: spec.LocalityAny}
)

func tasksPreferring(host string) taskClass { return taskClass{spec.LocalityNode, host} }

func (c taskClass) has(t *managedTask) bool {
	switch c.locality {
	case spec.LocalityNode:
		return slices.Contains(t.preferred, c.host)
	case spec.LocalityProcess:
		return len(t.preferred) == 0
	default:
		return true
	}
}

func newTaskSetManager(in spec.TaskSetInput) *taskSetManager {
	quantile, multiplier := 0.9, 3.0
	if in.Spark == spec.Spark24 || in.Spark == spec.Spark35 {
		quantile, multiplier = 0.75, 1.5
	}
	m := &taskSetManager{
		legacy:      in.Spark == spec.Spark24,
		wait:        valueOr(in.LocalityWaitMS, 3000),
		maxFailures: valueOr(in.MaxTaskFailures, 4),
		quantile:    valueOr(in.SpeculationQuantile, quantile),
		multiplier:  valueOr(in.SpeculationMultiplier, multiplier),
		tasks:       make([]managedTask, len(in.Tasks)),
		queue:       make([]*managedTask, len(in.Tasks)),
		copies:      map[taskClass][]*managedTask{},
		out:         spec.TaskSetOutput{Status: spec.TaskSetRunning},
	}
	for i, preferred := range in.Tasks {
		m.tasks[i] = managedTask{index: int32(i), preferred: preferred}
		m.queue[i] = &m.tasks[i]
	}
	// Waiting makes sense only if some task prefers a host that is alive.
	m.canBeStrict = slices.ContainsFunc(in.Hosts, func(host string) bool {
		return slices.ContainsFunc(m.queue, tasksPreferring(host).has)
	})
	m.strict = m.canBeStrict
	return m
}

// offer launches at most one attempt. Within a class a ready task goes before a
// copy, but a copy of a nearer class goes before both.
func (m *taskSetManager) offer(host string, partial bool) {
	if !m.legacy && !m.hasEntries() {
		return
	}
	worthWaiting := slices.ContainsFunc(m.tasks, func(t managedTask) bool { return t.ready() && len(t.preferred) > 0 })
	if m.now-m.timer >= m.wait || !worthWaiting {
		m.strict = false
	}
	for _, class := range []taskClass{tasksPreferring(host), freeTasks, allTasks} {
		if m.strict && class == allTasks {
			break
		}
		t := m.findReady(class)
		if t == nil {
			t = m.findCopy(class, host)
		}
		if t != nil {
			m.launch(t, host, class.locality)
			m.restartWait(class, partial)
			return
		}
	}
	if m.hasEntries() {
		m.refused = true
	}
}

// hasEntries is how Spark tells that work is pending. Stale entries fool it.
func (m *taskSetManager) hasEntries() bool { return len(m.queue) > 0 || len(m.copies[allTasks]) > 0 }

// findReady returns the class's first ready task. The queue is Spark's list for
// the class of all tasks, so only a search of that class shortens it.
func (m *taskSetManager) findReady(class taskClass) *managedTask {
	for _, t := range m.queue {
		if class == allTasks {
			m.queue = m.queue[1:]
		}
		if t.ready() && class.has(t) {
			return t
		}
	}
	return nil
}

func (m *taskSetManager) launch(t *managedTask, host string, locality spec.TaskLocality) {
	number, speculative := int32(len(t.tried)), !t.ready()
	if speculative {
		t.marked = false
	}
	t.tried = append(t.tried, host)
	t.running = append(t.running, taskAttempt{number: number, launchEvent: m.event, launchedAt: m.now})
	m.out.Launches = append(m.out.Launches,
		spec.TaskLaunch{Event: m.event, Task: t.index, Attempt: number, Locality: locality, Speculative: speculative})
}

// restartWait follows a launch. In 2.4 any task with a preference restarts the
// wait, so a trickle of local launches can starve the rest. Later releases hold
// back when they have refused a core that the offer does not show.
func (m *taskSetManager) restartWait(class taskClass, partial bool) {
	if m.legacy && class == freeTasks || !m.legacy && partial && m.refused {
		return
	}
	m.timer, m.refused = m.now, false
	m.strict = m.canBeStrict && class != allTasks
}

// stop ends an attempt, and reports whether it was running.
func (t *managedTask) stop(number int32) (taskAttempt, bool) {
	for i, attempt := range t.running {
		if attempt.number == number {
			t.running = slices.Delete(t.running, i, i+1)
			return attempt, true
		}
	}
	return taskAttempt{}, false
}

func (m *taskSetManager) succeeded(t *managedTask, number int32) {
	attempt, wasRunning := t.stop(number)
	if !wasRunning || t.done {
		return
	}
	t.done = true
	m.durations = append(m.durations, m.now-attempt.launchedAt)
	// A killed attempt runs on until an event reports it.
	for _, rival := range t.running {
		m.out.Kills = append(m.out.Kills, spec.TaskKill{Event: m.event, Task: t.index, Attempt: rival.number})
	}
	if !m.legacy { // SPARK-37580
		t.failures = 0
	}
	if len(m.durations) == len(m.tasks) {
		m.out.Status = spec.TaskSetFinished
	}
}

// failed counts even the failure of a copy, or of a task that is done.
func (m *taskSetManager) failed(t *managedTask, number int32) {
	if _, wasRunning := t.stop(number); !wasRunning {
		return
	}
	if t.failures++; t.failures == m.maxFailures {
		m.out.Status = spec.TaskSetAborted
	} else if !t.done {
		m.queue = slices.Insert(m.queue, 0, t)
	}
}
