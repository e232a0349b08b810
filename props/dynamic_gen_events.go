package props

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

// dynamicKinds lists the kinds of event, the plainest first, with their everyday odds.
var dynamicKinds = [...]struct {
	kind spec.DynamicEventKind
	odds int
}{
	{spec.DynamicStageSubmitted, 6},
	{spec.DynamicExecutorAdded, 12},
	{spec.DynamicTaskStarted, 30},
	{spec.DynamicTaskSucceeded, 12},
	{spec.DynamicTaskFailed, 6},
	{spec.DynamicTaskKilled, 4},
	{spec.DynamicStageCompleted, 6},
	{spec.DynamicExecutorRemoved, 3},
	{spec.DynamicUnreachable, 2},
	{spec.DynamicReachable, 1},
}

// dynamicHistory is a timeline being generated, with just the state that keeps it valid and aims it at deadlines.
type dynamicHistory struct {
	g                        *draw.Gen
	in                       spec.DynamicInput
	backlog, sustained, idle int64

	// The case's habits.
	horizon, outage int64 // outage is how much more time may pass while unreachable
	giant, crowded  bool  // crowded sends the tasks to the oldest executor
	odds            [len(dynamicKinds)]int
	repeats         int // the most events in one step
	burst           int // multiplies the odds of the kind that came last
	pause, oddIDs   int // in percent of steps, and of ids

	now, armedAt, firstIdleSince, idleSince int64
	unreachable                             bool
	lastKind                                int
	tasksLeft                               int32
	stageIDs                                []int32
	active                                  []*drawnStage
	running                                 []drawnTask
	executorIDs, present                    []string
	lastNumber                              int64
}

type drawnStage struct {
	id, tasks, fresh int32 // fresh is the next task in order
	running, ended   []int32
}

func (s *drawnStage) hasRoom() bool { return int32(len(s.running)) < s.tasks }

type drawnTask struct {
	stage *drawnStage
	index int32
}

func (h *dynamicHistory) drawHabits() {
	g := h.g
	for i, k := range dynamicKinds {
		h.odds[i] = k.odds
	}
	g.Sometimes(70, func() {
		for i := range h.odds {
			h.odds[i] *= []int{1, 0, 6}[g.Pick(0, 60, 22, 18)]
		}
	})
	h.burst = []int{1, 8, 150}[g.Pick(0, 55, 30, 15)]
	h.pause = draw.OneOf(g, 0, 30, 15, 45, 5)
	h.crowded = g.Chance(min(10+h.repeats/4, 60))
	h.oddIDs = draw.OneOf(g, 0, 2, 2, 30, 90)
}

// drawStep makes a wait a step of its own, so that shrinking can drop an event and keep the time.
func (h *dynamicHistory) drawStep() {
	if h.g.Flip(h.pause) {
		h.wait()
		return
	}

	var weights [len(dynamicKinds)]int
	offered := 0
	for i, k := range dynamicKinds {
		weights[i] = h.odds[i] * h.aptness(k.kind)
		offered += weights[i]
	}
	if offered == 0 {
		weights[0], weights[1] = 1, 1
	}
	if len(h.in.Events) > 0 && !togglesReach(dynamicKinds[h.lastKind].kind) {
		weights[h.lastKind] *= h.burst
	}
	// The small scope leaves out the last kind, since it has no room for an outage that ends.
	h.lastKind = h.g.Pick(len(weights)-2, weights[:]...)

	kind, repeats := dynamicKinds[h.lastKind].kind, 1
	if h.g.Chance(50) && !togglesReach(kind) && (kind != spec.DynamicStageSubmitted || len(h.active) > 0) {
		repeats = h.repeats
	}
	h.g.Repeat(1, 1, repeats, func() {
		if h.aptness(kind) > 0 {
			h.drawEvent(kind)
		}
	})
}

func togglesReach(kind spec.DynamicEventKind) bool {
	return kind == spec.DynamicUnreachable || kind == spec.DynamicReachable
}

func (h *dynamicHistory) drawEvent(kind spec.DynamicEventKind) {
	switch kind {
	case spec.DynamicStageSubmitted:
		h.submitStage()
	case spec.DynamicStageCompleted:
		i := h.g.Index(0, len(h.active))
		h.record(spec.DynamicEvent{Kind: kind, Stage: h.active[i].id})
		h.active = slices.Delete(h.active, i, i+1)
	case spec.DynamicTaskStarted:
		h.startTask()
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		h.endTask(kind)
	case spec.DynamicExecutorAdded:
		h.addExecutor()
	case spec.DynamicExecutorRemoved:
		i := h.g.Index(0, len(h.present))
		h.record(spec.DynamicEvent{Kind: kind, Executor: h.present[i]})
		h.present = slices.Delete(h.present, i, i+1)
	default:
		h.unreachable = kind == spec.DynamicUnreachable
		h.record(spec.DynamicEvent{Kind: kind})
	}
}

// aptness is 0 for a kind that cannot come now, and above 1 for one that is overdue.
func (h *dynamicHistory) aptness(kind spec.DynamicEventKind) int {
	switch kind {
	case spec.DynamicStageSubmitted:
		if len(h.active) == 0 {
			return 4
		}
	case spec.DynamicStageCompleted:
		return min(len(h.active), 2)
	case spec.DynamicTaskStarted:
		if !slices.ContainsFunc(h.active, (*drawnStage).hasRoom) {
			return 0
		}
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		return min(len(h.running), 1)
	case spec.DynamicExecutorRemoved:
		return min(len(h.present), 1)
	case spec.DynamicReachable:
		if h.unreachable {
			return 15
		}
	default:
	}
	return 1
}

func (h *dynamicHistory) record(e spec.DynamicEvent) {
	e.AtMS = int32(h.now)
	h.in.Events = append(h.in.Events, e)
}

func (h *dynamicHistory) submitStage() {
	g := h.g
	stage := &drawnStage{id: int32(len(h.stageIDs)), tasks: min(h.stageSize(), h.tasksLeft)}
	g.Sometimes(h.oddIDs, func() {
		stage.id = g.Wide(0, 0, top)
		if len(h.stageIDs) > 0 && g.Chance(40) {
			stage.id = draw.OneOf(g, 0, h.stageIDs...) ^ 1<<g.Int(0, 0, 30) // one bit from another id
		}
	})
	for slices.Contains(h.stageIDs, stage.id) {
		stage.id = (stage.id + 1) & top
	}
	if len(h.active) == 0 {
		h.armedAt = h.now
	}
	h.tasksLeft -= stage.tasks
	h.stageIDs, h.active = append(h.stageIDs, stage.id), append(h.active, stage)
	h.record(spec.DynamicEvent{Kind: spec.DynamicStageSubmitted, Stage: stage.id, Tasks: stage.tasks})
}

// stageSize is mostly small enough that all the tasks get to start, which is what clears the timer.
func (h *dynamicHistory) stageSize() int32 {
	g := h.g
	giant, round := 0, 5
	if h.giant {
		giant = 150
	}
	if h.in.Ratio != nil || h.in.TasksPerExecutor != nil {
		round = 90
	}
	switch g.Pick(0, 65, 25, round, giant, 5*(h.repeats-1)) {
	case 0:
		return g.Int(1, 2, 4)
	case 1:
		return g.Amount(0, 0, 40, 1<<29, 0, int64(dynamicStart(h.in)), int64(given(h.in.Max, 8)))
	case 2:
		// The tasks fill a whole number of executors, or just miss: there the rounding of floats shows.
		perExecutor := float64(given(h.in.TasksPerExecutor, 1)) / given(h.in.Ratio, 1)
		executors := float64(g.Amount(1, 1, 30, top, int64(dynamicStart(h.in))))
		for range 100 {
			if tasks := executors * perExecutor; math.Abs(tasks-math.Round(tasks)) < 1e-6 {
				break
			}
			executors++
		}
		return int32(min(math.Round(executors*perExecutor), 1<<29)) + draw.OneOf[int32](g, 0, 0, 0, 0, 1, -1)
	case 3:
		return top - g.Amount(0, 0, 2, 1<<30)
	default:
		return g.Int(1, 1, int32(h.repeats))
	}
}

func (h *dynamicHistory) startTask() {
	g := h.g
	i := g.Index(0, len(h.active))
	for !h.active[i].hasRoom() {
		i = (i + 1) % len(h.active)
	}
	stage := h.active[i]

	task := stage.fresh % stage.tasks
	g.Sometimes(25+h.oddIDs/2, func() {
		switch g.Pick(0, 20, 60*min(len(stage.ended), 1), 20*min(len(stage.running), 1)) {
		case 0:
			task = g.Wide(0, 0, stage.tasks-1)
		case 1:
			task = stage.ended[len(stage.ended)-1-g.Index(0, len(stage.ended))]
		default:
			task = (draw.OneOf(g, 0, stage.running...) ^ 1<<g.Int(0, 0, 30)) % stage.tasks // one bit from another task
		}
	})
	for slices.Contains(stage.running, task) {
		task = (task + 1) % stage.tasks
	}
	if task == stage.fresh%stage.tasks {
		stage.fresh = task + 1
	}

	if len(h.present) == 0 {
		h.addExecutor()
	}
	stage.running, h.running = append(stage.running, task), append(h.running, drawnTask{stage, task})
	hosts := h.present
	if h.crowded {
		hosts = hosts[:1]
	}
	h.record(spec.DynamicEvent{Kind: spec.DynamicTaskStarted, Stage: stage.id, Task: task, Executor: draw.OneOf(g, 0, hosts...)})
}

func (h *dynamicHistory) endTask(kind spec.DynamicEventKind) {
	i := h.g.Index(0, len(h.running))
	stage, task := h.running[i].stage, h.running[i].index
	h.running = slices.Delete(h.running, i, i+1)
	stage.running = slices.DeleteFunc(stage.running, func(other int32) bool { return other == task })
	stage.ended = append(stage.ended, task)
	if kind != spec.DynamicTaskSucceeded && stage.fresh == stage.tasks {
		h.armedAt = h.now
	}
	h.startIdling()
	h.record(spec.DynamicEvent{Kind: kind, Stage: stage.id, Task: task})
}

func (h *dynamicHistory) addExecutor() {
	g := h.g
	h.lastNumber++
	id := strconv.FormatInt(h.lastNumber, 10)
	g.Sometimes(h.oddIDs, func() {
		switch g.Pick(0, 35, 20, 15, 10, 10, 10) {
		case 0:
			id = strconv.Itoa(int(g.Int(0, 0, 120)))
		case 1: // the numbering jumps, often to just before it gains a digit
			h.lastNumber = max(h.lastNumber, int64(g.Amount(0, 0, 2_000, top, 8, 98, 998)))
			id = strconv.FormatInt(h.lastNumber, 10)
		case 2:
			id = strconv.FormatInt(g.Wide64(0, 0, 1<<62), 10)
		case 3: // the same number as another id
			id = strings.Repeat("0", int(g.Int(1, 1, 3))) + strconv.FormatInt(h.lastNumber-1, 10)
		case 4: // the same low bits as another id
			id = strconv.FormatInt(h.lastNumber-1+1<<g.Int(3, 3, 40), 10)
		default:
			id = strings.Repeat("9", int(g.Int(1, 1, 21))) + id
		}
	})
	for slices.Contains(h.executorIDs, id) {
		h.lastNumber++
		id = strconv.FormatInt(h.lastNumber, 10)
	}
	h.executorIDs, h.present = append(h.executorIDs, id), append(h.present, id)
	h.startIdling()
	h.record(spec.DynamicEvent{Kind: spec.DynamicExecutorAdded, Executor: id})
}

// startIdling notes the latest idle spell, and the oldest that may not have timed out yet.
func (h *dynamicHistory) startIdling() {
	h.idleSince = h.now
	if h.firstIdleSince+h.idle < h.now || len(h.executorIDs) == 1 {
		h.firstIdleSince = h.now
	}
}
