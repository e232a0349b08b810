package impl

import (
	"slices"

	"github.com/allot/allot/model/spec"
)

// TaskSet schedules the tasks of one stage attempt. It keeps indexes, so that
// no event walks the tasks: each costs at most a logarithm, amortized.
func TaskSet(in spec.TaskSetInput) (spec.TaskSetOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.TaskSetOutput{}, err
	}
	s := newTaskScheduler(in)
	for ; int(s.out.EventsUsed) < len(in.Events) && s.out.Status == spec.TaskSetRunning; s.out.EventsUsed++ {
		e := &in.Events[s.out.EventsUsed]
		s.now = e.AtMS
		switch e.Kind {
		case spec.TaskSetOffer:
			s.offer(s.hostIDs[e.Host], e.Partial)
		case spec.TaskSetCheck:
			s.markStragglers()
		default:
			s.endAttempt(e)
		}
	}
	return s.out, nil
}

// noTask stands for a missing task or attempt.
const noTask = -1

// A class of tasks is numbered as the listed host that they prefer. The free
// tasks come after the hosts, and then all tasks.
type taskScheduler struct {
	old               bool // Spark 2.4
	wait, maxFailures int32
	hostIDs           map[string]int32
	free, all         int32
	classes           groupedLists // by task

	tasks    []taskState
	attempts []attemptState // in the order of out.Launches
	// pending has a stack for each class. A task becomes ready only by a failure,
	// which pushes it anew, so an entry that is not ready can be dropped.
	pending     [][]int32
	readyPicky  int // ready tasks that prefer a host
	unfinished  int
	speculation speculationIndex

	neverStrict, relaxed, refused bool
	timer, now                    int32
	out                           spec.TaskSetOutput
}

type taskState struct {
	latest              int32 // in attempts
	running, failures   int8
	picky, done, marked bool
}

type attemptState struct {
	previous   int32 // the same task's attempt before this one
	host, atMS int32
	running    bool
}

func newTaskScheduler(in spec.TaskSetInput) *taskScheduler {
	hosts, tasks := int32(len(in.Hosts)), len(in.Tasks)
	launches := min(tasks+tasks/4, len(in.Events))
	s := &taskScheduler{
		old:  in.Spark == spec.Spark24,
		wait: orDefault(in.LocalityWaitMS, 3000), maxFailures: orDefault(in.MaxTaskFailures, 4),
		hostIDs: make(map[string]int32, hosts), free: hosts, all: hosts + 1,
		classes: groupedLists{items: make([]int32, 0, 4*tasks), ends: make([]int32, 1, tasks+1)},
		tasks:   make([]taskState, tasks), attempts: make([]attemptState, 0, launches),
		pending: make([][]int32, hosts+2), unfinished: tasks, neverStrict: true,
		out: spec.TaskSetOutput{Launches: make([]spec.TaskLaunch, 0, launches), Status: spec.TaskSetRunning},
	}
	for id, host := range in.Hosts {
		s.hostIDs[host] = int32(id)
	}
	for task, preferred := range in.Tasks {
		s.tasks[task] = taskState{latest: noTask, picky: len(preferred) > 0}
		for _, host := range preferred {
			if id, listed := s.hostIDs[host]; listed {
				s.classes.items, s.neverStrict = append(s.classes.items, id), false
			}
		}
		if s.tasks[task].picky {
			s.readyPicky++
		} else {
			s.classes.items = append(s.classes.items, s.free)
		}
		s.classes.items = append(s.classes.items, s.all)
		s.classes.ends = append(s.classes.ends, int32(len(s.classes.items)))
	}
	members := invertLists(tasks, len(s.pending), func(task int) []int32 { return s.classes.of(int32(task)) })
	for class := range s.pending {
		s.pending[class] = members.of(int32(class))
	}
	s.relaxed = s.neverStrict
	s.speculation.configure(in)
	return s
}

func (s *taskScheduler) offer(host int32, partial bool) {
	if !s.old && s.drained() {
		return
	}
	s.relaxed = s.relaxed || s.readyPicky == 0 || s.now-s.timer >= s.wait
	restart := s.old || !partial || !s.refused
	switch {
	case s.launchFrom(host, host, spec.LocalityNode):
		s.restartIf(restart, s.neverStrict)
	case s.launchFrom(s.free, host, spec.LocalityProcess):
		s.restartIf(restart && !s.old, s.neverStrict)
	case s.relaxed && s.launchFrom(s.all, host, spec.LocalityAny):
		s.restartIf(restart, true)
	case !s.drained():
		s.refused = true
	}
}

// drained says that the class of all tasks has no entries, not even stale ones.
func (s *taskScheduler) drained() bool {
	return len(s.pending[s.all]) == 0 && (s.speculation.stacks == nil || s.speculation.stacks[s.all].size == 0)
}

func (s *taskScheduler) restartIf(restart, relaxed bool) {
	if restart {
		s.timer, s.relaxed, s.refused = s.now, relaxed, false
	}
}

// launchFrom launches a ready task of the class or else a copy, and reports whether there was one.
func (s *taskScheduler) launchFrom(class, host int32, locality spec.TaskLocality) bool {
	task := s.popReady(class)
	if task == noTask {
		if task = s.takeCopy(class, host); task == noTask {
			return false
		}
	}
	t := &s.tasks[task]
	launch := spec.TaskLaunch{Event: s.out.EventsUsed, Task: task, Locality: locality, Speculative: t.running > 0}
	if t.latest != noTask {
		launch.Attempt = s.out.Launches[t.latest].Attempt + 1
	}
	if t.marked {
		s.launchingMarked(task, host)
	}
	if t.picky && t.running == 0 {
		s.readyPicky--
	}
	s.attempts = append(s.attempts, attemptState{previous: t.latest, host: host, atMS: s.now, running: true})
	s.out.Launches = append(s.out.Launches, launch)
	t.latest = int32(len(s.attempts) - 1)
	t.running++
	return true
}

func (s *taskScheduler) popReady(class int32) int32 {
	for depth, task := range slices.Backward(s.pending[class]) {
		s.pending[class] = s.pending[class][:depth]
		if t := &s.tasks[task]; t.running == 0 && !t.done {
			return task
		}
	}
	return noTask
}

func (s *taskScheduler) endAttempt(e *spec.TaskSetEvent) {
	t := &s.tasks[e.Task]
	// The limit on failures keeps a task's chain of attempts short.
	ended := t.latest
	for ended != noTask && s.out.Launches[ended].Attempt != e.Attempt {
		ended = s.attempts[ended].previous
	}
	if ended == noTask || !s.attempts[ended].running {
		return
	}
	s.attempts[ended].running = false
	t.running--
	if e.Kind == spec.TaskSetTaskFailed {
		s.fail(e.Task)
	} else if !t.done {
		s.finish(e.Task, s.now-s.attempts[ended].atMS)
	}
}

func (s *taskScheduler) finish(task, duration int32) {
	t := &s.tasks[task]
	if t.marked && s.old {
		s.countMarked(task, -1)
	}
	t.done = true
	if !s.old {
		t.failures = 0
	}
	if t.running > 0 {
		rival := s.out.Launches[s.runningAttempt(task)].Attempt
		s.out.Kills = append(s.out.Kills, spec.TaskKill{Event: s.out.EventsUsed, Task: task, Attempt: rival})
	}
	s.speculation.durations.add(duration)
	if s.unfinished--; s.unfinished == 0 {
		s.out.Status = spec.TaskSetFinished
	}
}

func (s *taskScheduler) fail(task int32) {
	t := &s.tasks[task]
	if t.failures++; int32(t.failures) == s.maxFailures {
		s.out.Status = spec.TaskSetAborted
	}
	if t.done {
		return
	}
	for _, class := range s.classes.of(task) {
		s.pending[class] = append(s.pending[class], task)
	}
	if t.running > 0 {
		s.speculation.lookAgain(s.runningAttempt(task))
	} else if t.picky {
		s.readyPicky++
	}
}

// runningAttempt is the latest running attempt of a task that has one.
func (s *taskScheduler) runningAttempt(task int32) int32 {
	attempt := s.tasks[task].latest
	for !s.attempts[attempt].running {
		attempt = s.attempts[attempt].previous
	}
	return attempt
}

func (s *taskScheduler) hasTried(task, host int32) bool {
	attempt := s.tasks[task].latest
	for attempt != noTask && s.attempts[attempt].host != host {
		attempt = s.attempts[attempt].previous
	}
	return attempt != noTask
}
