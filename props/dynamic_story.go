package props

import (
	"math"
	"slices"
	"sync"

	"github.com/allot/allot/model/spec"
)

// dynamicStory sets each request and kill of an answer beside what the events
// say of its moment. It decides nothing: it has no timer and no step, and it
// takes the answer's word for the target and for who is dying.
type dynamicStory struct {
	in  spec.DynamicInput
	out spec.DynamicOutput

	requests []toldRequest // all but the first
	kills    []toldKill
	target   int32 // as the requests leave it
	// longestWait is the longest time, from waitStart, in which tasks were pending and the target could rise, with no request.
	longestWait, waitStart int64
	traits                 dynamicTrait
}

type toldRequest struct {
	spec.DynamicRequest
	before, after   int32 // the target
	needed, present int32
	events          int32 // how many came before it
	reachable       bool
}

// isRound tells a round's request from the one that follows a kill.
func (r toldRequest) isRound() bool { return r.Total != r.before }

type toldKill struct {
	spec.DynamicKill
	victims       []toldExecutor // as they were just before
	alive, target int32
	reachable     bool
}

type toldExecutor struct {
	present, dying   bool
	tasks, idleSince int32
}

// dynamicStories keeps the story told last, since each law and class of a case asks for the same one.
var dynamicStories sync.Pool

func dynamicStoryOf(in spec.DynamicInput, out spec.DynamicOutput) *dynamicStory {
	story, _ := dynamicStories.Get().(*dynamicStory)
	if story == nil || !sameDynamicOutput(story.out, out) || !sameDynamicInput(story.in, in) {
		// It keeps copies, as the caller may reuse its buffers.
		out.Requests, out.Kills = slices.Clone(out.Requests), slices.Clone(out.Kills)
		for i := range out.Kills {
			out.Kills[i].Executors = slices.Clone(out.Kills[i].Executors)
		}
		story = tellDynamicStory(cloneDynamicInput(in), out)
	}
	dynamicStories.Put(story) // it never changes, so it is safe to share
	return story
}

// dynamicTeller walks through the events, requests and kills in order of time.
type dynamicTeller struct {
	*dynamicStory
	idleTimeout, waitingSince        int64
	events                           int32
	pending, running, present, alive int32
	unreachable                      bool
	stages                           map[int32]*toldStage
	executors                        map[string]*toldExecutor
	// tasks holds those that are not pending, with their executor while they run.
	tasks map[[2]int32]*toldExecutor
}

type toldStage struct {
	pending, running int32
	completed        bool
}

const notWaiting = math.MaxInt64

func tellDynamicStory(in spec.DynamicInput, out spec.DynamicOutput) *dynamicStory {
	t := dynamicTeller{
		dynamicStory: &dynamicStory{in: in, out: out, target: dynamicStart(in), requests: make([]toldRequest, 0, len(out.Requests))},
		waitingSince: notWaiting,
		stages:       map[int32]*toldStage{}, executors: map[string]*toldExecutor{}, tasks: map[[2]int32]*toldExecutor{},
	}
	_, _, t.idleTimeout = dynamicTimeouts(in)
	requests, kills := out.Requests[min(len(out.Requests), 1):], out.Kills
	for len(requests) > 0 || len(kills) > 0 {
		if len(kills) == 0 || len(requests) > 0 && requests[0].AtMS <= kills[0].AtMS {
			t.tellRequest(requests[0])
			requests = requests[1:]
		} else {
			t.tellKill(kills[0])
			kills = kills[1:]
		}
	}
	t.tellEventsThrough(in.UntilMS)
	t.endWait(in.UntilMS)
	for _, executor := range t.executors {
		t.noteIdling(executor, in.UntilMS)
	}
	return t.dynamicStory
}

func (t *dynamicTeller) needed() int32 {
	return int32(math.Ceil(float64(t.pending+t.running) * given(t.in.Ratio, 1) / float64(given(t.in.TasksPerExecutor, 1))))
}

func (t *dynamicTeller) tellRequest(request spec.DynamicRequest) {
	t.tellEventsThrough(request.AtMS)
	told := toldRequest{DynamicRequest: request, before: t.target, needed: t.needed(), present: t.present, events: t.events, reachable: !t.unreachable}
	// 2.4 gives up executors that it does not need whatever the cluster manager says.
	if request.Acknowledged || t.in.Spark == spec.Spark24 && told.needed < t.target {
		t.target = request.Total
	}
	told.after = t.target
	t.requests = append(t.requests, told)
	if told.isRound() {
		t.endWait(request.AtMS)
		t.checkWait(request.AtMS)
		t.noteRound(told)
	}
}

func (t *dynamicTeller) tellKill(kill spec.DynamicKill) {
	t.tellEventsThrough(kill.AtMS)
	told := toldKill{DynamicKill: kill, victims: make([]toldExecutor, len(kill.Executors)), alive: t.alive, target: t.target, reachable: !t.unreachable}
	for i, id := range kill.Executors {
		if executor := t.executors[id]; executor != nil {
			told.victims[i] = *executor
			t.noteIdling(executor, kill.AtMS)
			if kill.Acknowledged && executor.present && !executor.dying {
				executor.dying = true
				t.alive--
			}
		}
	}
	t.kills = append(t.kills, told)
}

func (t *dynamicTeller) checkWait(now int32) {
	if t.pending > 0 && t.target < min(t.needed(), given(t.in.Max, top)) {
		t.waitingSince = min(t.waitingSince, int64(now))
	} else {
		t.endWait(now)
	}
}

func (t *dynamicTeller) endWait(now int32) {
	if t.waitingSince != notWaiting && int64(now)-t.waitingSince > t.longestWait {
		t.longestWait, t.waitStart = int64(now)-t.waitingSince, t.waitingSince
	}
	t.waitingSince = notWaiting
}

func (t *dynamicTeller) tellEventsThrough(now int32) {
	for ; int(t.events) < len(t.in.Events) && t.in.Events[t.events].AtMS <= now; t.events++ {
		e := &t.in.Events[t.events]
		t.tellEvent(e)
		t.checkWait(e.AtMS)
	}
}

func (t *dynamicTeller) tellEvent(e *spec.DynamicEvent) {
	switch e.Kind {
	case spec.DynamicStageSubmitted:
		t.stages[e.Stage] = &toldStage{pending: e.Tasks}
		t.pending += e.Tasks
	case spec.DynamicStageCompleted:
		stage := t.stages[e.Stage]
		stage.completed = true
		t.pending -= stage.pending
		if t.in.Spark == spec.Spark24 {
			t.running -= stage.running
		}
	case spec.DynamicTaskStarted:
		t.tellTaskStart(e)
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		t.tellTaskEnd(e)
	case spec.DynamicExecutorAdded:
		t.executors[e.Executor] = &toldExecutor{present: true, idleSince: e.AtMS}
		t.present++
		t.alive++
	case spec.DynamicExecutorRemoved:
		executor := t.executors[e.Executor]
		t.noteIdling(executor, e.AtMS)
		t.note(traitBusyRemoved, executor.tasks > 0)
		t.note(traitDyingRemoved, executor.dying)
		executor.present = false
		t.present--
		if !executor.dying {
			t.alive--
		}
	default:
		t.unreachable = e.Kind == spec.DynamicUnreachable
	}
}

func (t *dynamicTeller) tellTaskStart(e *spec.DynamicEvent) {
	stage, executor, task := t.stages[e.Stage], t.executors[e.Executor], [2]int32{e.Stage, e.Task}
	_, again := t.tasks[task]
	if !again {
		stage.pending--
		t.pending--
	}
	t.noteIdling(executor, e.AtMS)
	t.note(traitRerun, again)
	t.note(traitBacklogCleared, t.pending == 0)
	t.note(traitTaskOnDying, executor.dying)
	t.tasks[task] = executor
	executor.tasks++
	stage.running++
	t.running++
}

func (t *dynamicTeller) tellTaskEnd(e *spec.DynamicEvent) {
	stage, task, spark24 := t.stages[e.Stage], [2]int32{e.Stage, e.Task}, t.in.Spark == spec.Spark24
	executor := t.tasks[task]
	executor.tasks--
	executor.idleSince = e.AtMS
	stage.running--
	if !stage.completed || !spark24 {
		t.running--
	}
	t.note(traitLateTaskEnd, stage.completed)
	t.tasks[task] = nil
	if !stage.completed && (e.Kind == spec.DynamicTaskFailed || e.Kind == spec.DynamicTaskKilled && spark24) {
		delete(t.tasks, task)
		stage.pending++
		t.pending++
	}
}
