package props

import (
	"math"
	"slices"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// masterKinds are the kinds of event, plainest first. Each has its odds in a
// mixed history, in one about executors' lives and in one about drivers'.
var masterKinds = [...]struct {
	kind    spec.MasterEventKind
	weights [3]int
}{
	{spec.MasterWorkerRegistered, [3]int{10, 2, 8}},
	{spec.MasterAppRegistered, [3]int{8, 2, 5}},
	{spec.MasterDriverSubmitted, [3]int{9, 1, 20}},
	{spec.MasterWorkerLost, [3]int{5, 2, 8}},
	{spec.MasterAppFinished, [3]int{4, 1, 7}},
	{spec.MasterDriverFinished, [3]int{4, 1, 5}},
	{spec.MasterExecutorExited, [3]int{10, 20, 1}},
	{spec.MasterExecutorRunning, [3]int{6, 14, 2}},
	{spec.MasterLimitChanged, [3]int{5, 3, 1}},
	{spec.MasterExecutorsKilled, [3]int{4, 5, 2}},
	{spec.MasterElected, [3]int{1, 1, 1}},
}

// masterHistory is a history that is being written.
type masterHistory struct {
	g  *draw.Gen
	in spec.MasterInput

	// The character of the case.
	retries                          int32
	weights                          [len(masterKinds)]int
	coreUnit, memoryUnit             int64
	mostCores, mostSteps             int64 // of a worker, and of an app that is small beside one
	roominess                        int64 // how many times the usual size a worker is
	idStyle                          int
	capped, strays, shuffles, sticky int // percentages

	// ledger is what the Master holds: exactly up to event exact, and from there on by guess.
	ledger          masterLedger
	exact, replayed int
	standby         bool
	lastApp         int32
	lastRunning     spec.MasterExecutor
	ids             []string         // all that have tried to register
	coresByID       map[string]int64 // an upper bound on each one's live cores
	liveCores       int64

	// Upper bounds that keep the history within the limits of the format.
	drivers, apps, held, dealt, effort int64

	numbers []int32 // a buffer
}

// masterUncappedSteps is the most steps that an app without a cap can get from one worker.
const masterUncappedSteps = 16

func generateMaster(g *draw.Gen, release spec.Release) spec.MasterInput {
	h := &masterHistory{g: g, in: spec.MasterInput{Spark: sparkKey(g, release)}, coresByID: map[string]int64{}}
	g.Maybe(45, func() { h.in.SpreadOut = new(g.Chance(20)) })
	h.retries = draw.OneOf[int32](g, 1, 0, 1, 2, 2, 2, 3, 3, 4, 10, 10, 10)
	g.Sometimes(12, func() { h.retries = g.Amount(0, 0, 20, top) })
	g.Sometimes(8, func() { h.retries = -1 - g.Amount(0, 0, 0, top) })
	spellsDefault := g.Chance(15)
	g.Sometimes(6, func() { h.in.Standby, h.standby = true, true })
	h.drawCharacter()

	// The model and Spark pay for each step, so only a rare case, and a short one, deals many thousands.
	shape := []struct{ events, burst, steps int }{
		{14, 4, 12}, {32, 14, 12}, {120, 30, 12}, {20, 320, 12}, {400, 4, 6}, {12, 4, 600}, {6, 1, 70_000},
	}[g.Pick(0, 4400, 4700, 220, 340, 15, 323, 2)]
	h.mostSteps = int64(shape.steps)
	if h.roominess = max(h.mostSteps/8, 1); h.roominess > 1 {
		h.mostCores = top
	}
	h.in.Events = make([]spec.MasterEvent, 0, min(shape.events, 32))
	// Real histories open with a cluster, and only a cluster gives a scheduler choices.
	g.Sometimes(45, func() {
		g.Repeat(1, 1, []int{5, 16, 150}[g.Pick(0, 84, 11, 5)], func() { h.add(spec.MasterWorkerRegistered, 0) })
	})
	g.Repeat(0, 3, shape.events, func() {
		kind := h.drawKind()
		h.add(kind, h.sticky)
		g.Sometimes(8, func() { g.Repeat(1, 1, shape.burst, func() { h.add(kind, 97) }) })
	})

	// The plainest setting is 0, so that a run of failures can shrink to one. Where nothing fails, it is left out.
	exits := slices.ContainsFunc(h.in.Events, func(e spec.MasterEvent) bool { return e.Kind == spec.MasterExecutorExited })
	if h.retries == 10 && !spellsDefault || h.retries == 0 && !exits {
		return h.in
	}
	h.in.MaxExecutorRetries = new(h.retries)
	return h.in
}

func (h *masterHistory) drawCharacter() {
	g := h.g
	theme := g.Pick(0, 50, 22, 28)
	for i, k := range masterKinds {
		off := 15
		if isMasterArrival(k.kind) {
			off = 2 + 4*i
		}
		h.weights[i] = k.weights[theme] * []int{1, 0, 4}[g.Pick(0, 85-off, off, 15)]
	}
	// Sizes are mostly a few units, so that things fit, only just fit and only just fail to.
	h.coreUnit = 1
	g.Sometimes(20, func() { h.coreUnit = int64(g.Wide(1, 1, top/4)) })
	h.memoryUnit = int64(g.Amount(0, 0, 3, top/2, everydayMemory(g)))
	h.mostCores = min(masterUncappedSteps*h.coreUnit, top)
	if g.Chance(20) {
		h.mostCores = top
	}
	h.capped = draw.OneOf(g, 0, 50, 10, 10, 85)
	h.idStyle = g.Pick(0, 40, 30, 10, 20)
	h.strays, h.shuffles, h.sticky = draw.OneOf(g, 0, 0, 4, 4, 20), draw.OneOf(g, 0, 0, 15, 80), draw.OneOf(g, 0, 0, 50, 90)
}

// drawKind leaves out the kinds that have nothing to name, unless the case has stray names.
func (h *masterHistory) drawKind() spec.MasterEventKind {
	l := &h.ledger
	hasWorker, hasDriver, hasApp := len(l.live) > 0, len(h.liveDrivers()) > 0, len(l.liveApps(h.numbers[:0])) > 0
	weights := h.weights
	for i, k := range masterKinds {
		useful := true
		switch k.kind {
		case spec.MasterWorkerRegistered:
			if len(l.live) < 2 {
				weights[i] = 2*weights[i] + 8
			}
		case spec.MasterAppRegistered:
			if weights[i]++; !hasApp {
				weights[i] += 10
			}
		case spec.MasterDriverSubmitted:
		case spec.MasterWorkerLost:
			useful = hasWorker
		case spec.MasterDriverFinished:
			useful = hasDriver
		case spec.MasterAppFinished, spec.MasterLimitChanged:
			useful = hasApp
		case spec.MasterExecutorExited, spec.MasterExecutorRunning, spec.MasterExecutorsKilled:
			useful = hasApp && hasWorker
		case spec.MasterElected:
			if useful = h.standby; useful {
				weights[i] = 25
			}
		}
		if !useful {
			weights[i] = min(weights[i], h.strays, 1)
		}
	}
	return masterKinds[h.g.Pick(len(weights), weights[:]...)].kind
}

// add appends an event of the kind. In sticky cases of 100 it names the same app as the last one did.
func (h *masterHistory) add(kind spec.MasterEventKind, sticky int) {
	if !h.afford(kind) {
		return
	}
	e, guess := spec.MasterEvent{Kind: kind}, spec.MasterOutcome{Refused: h.standby}
	switch kind {
	case spec.MasterElected:
		h.standby = false
	case spec.MasterWorkerRegistered:
		h.drawWorker(&e)
	case spec.MasterWorkerLost:
		h.drawLoss(&e)
	case spec.MasterDriverSubmitted:
		h.drawDriver(&e)
	case spec.MasterDriverFinished:
		e.Driver = h.drawNumber(h.liveDrivers(), len(h.ledger.drivers))
		guess.DriversRemoved = []int32{e.Driver}
	case spec.MasterAppRegistered:
		h.drawApp(&e)
	default:
		h.drawForApp(&e, &guess, sticky)
	}
	h.drawShuffle(&e)
	h.in.Events = append(h.in.Events, e)
	_ = h.ledger.enter(&e, &guess) // a guess that names nothing is simply not entered
}

// afford reports whether one more event keeps the history within the limits, whatever
// the event does. At worst it gives back every step that is held, to be dealt again.
func (h *masterHistory) afford(kind spec.MasterEventKind) bool {
	const mostEvents, mostDealt = 1200, spec.MaxMasterLaunchBytes / (spec.MasterLaunchBytes + masterLongestID)
	workers, passes, dealt := int64(len(h.ids)+1), int64(1), h.dealt
	if kind == spec.MasterWorkerLost {
		passes += 2 * h.drivers
	}
	held := h.held + h.drivers + workers*masterUncappedSteps
	if !isMasterArrival(kind) && kind != spec.MasterExecutorRunning && kind != spec.MasterLimitChanged {
		dealt += held
	}
	effort := h.effort + passes*(h.apps+h.drivers+2)*(workers*(spec.MasterRankEffort+1)+spec.MasterSearchEffort+1)
	if len(h.in.Events) == mostEvents || dealt+held+h.mostSteps+1 > mostDealt || effort > spec.MaxMasterEffort {
		return false
	}
	h.dealt, h.effort = dealt, effort
	return true
}

// catchUp asks the model what the Master holds by now. It does so ever more
// rarely, which keeps the cost of a history linear in its length.
func (h *masterHistory) catchUp() {
	events := h.in.Events
	if h.exact == len(events) || h.replayed > len(events)/2+12 {
		return
	}
	h.exact, h.replayed = len(events), h.replayed+len(events)
	// If the model is broken, the ledger only knows less, and the check of the whole history says why.
	in := h.in
	in.MaxExecutorRetries = &h.retries
	out, _ := model.Master(in)
	h.ledger.reset()
	for i := range min(len(events), len(out.Events)) {
		_ = h.ledger.enter(&events[i], &out.Events[i])
	}
}

// drawNumber draws one of the present numbers or, for a stray name, a removed one, the next one or any at all.
func (h *masterHistory) drawNumber(present []int32, next int) int32 {
	number := int32(next)
	if i := h.g.Index(1, len(present)); i < len(present) {
		number = present[i]
	}
	h.g.Sometimes(h.strays, func() {
		// A present number plus a power of two is what a narrower type would take for it.
		alias := int64(number) + int64(1)<<(8*h.g.Int(1, 1, 3))
		number = h.g.Amount(0, 0, int32(next), math.MaxInt32, int64(next), alias)
	})
	return number
}

func (h *masterHistory) liveDrivers() []int32 {
	h.numbers = h.numbers[:0]
	for number, d := range h.ledger.drivers {
		if !d.gone {
			h.numbers = append(h.numbers, int32(number))
		}
	}
	return h.numbers
}
