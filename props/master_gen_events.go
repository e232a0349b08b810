package props

import (
	"math"
	"slices"
	"strconv"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

// masterLongestID bounds the ids that the generator makes, as they are written in JSON.
const masterLongestID = 100

// drawID spells a worker's id in the style of the case, mostly a new one.
func (h *masterHistory) drawID() string {
	g := h.g
	n := len(h.ids) + g.Index(0, 24+2*len(h.ids))
	switch h.idStyle {
	case 0:
		return strconv.FormatInt(int64(10+n), 36) // a, b, c
	case 1: // byte order is not numeric order
		return "w" + strconv.Itoa(n)
	case 2: // as Spark names them, alike until near the end
		return "worker-20260101000000-ip-10-0-0-1.eu-west-1.compute.internal.cluster.local-" + strconv.Itoa(9_990+n)
	}
	var id []byte
	g.Repeat(1, 1, 3, func() {
		const alike = "aAbB0 -" // few, so that ids often differ only in case or in length
		if c := g.Index(0, 2*128); c < 128 {
			id = append(id, alike[c%len(alike)])
		} else {
			id = append(id, byte(c-128))
		}
	})
	return string(id)
}

// someWorker draws a worker that has joined, live or lost, or nil if there is none.
func (h *masterHistory) someWorker() *ledgerWorker {
	if i := h.g.Index(0, len(h.ledger.workers)); i < len(h.ledger.workers) {
		return &h.ledger.workers[len(h.ledger.workers)-1-i]
	}
	return nil
}

// someRoom draws what a live worker has free, for a size to be tied to.
func (h *masterHistory) someRoom() (cores, memory int64) {
	if i := h.g.Index(0, len(h.ledger.live)); i < len(h.ledger.live) {
		w := &h.ledger.workers[h.ledger.live[i]]
		return w.coresFree, w.memoryFree
	}
	return h.coreUnit, h.memoryUnit
}

// drawSize is mostly a few units, and otherwise anything up to most, often next to the anchor.
func (h *masterHistory) drawSize(units, unit, least, most, anchor int64) int32 {
	size := int32(max(min(units*unit, most), least))
	h.g.Sometimes(22, func() {
		size = h.g.Amount(int32(least), 0, saturated(4*unit+2), int32(most), anchor, int64(size), most)
	})
	return size
}

func (h *masterHistory) drawWorker(e *spec.MasterEvent) {
	g := h.g
	e.Worker, e.Address = h.drawID(), int32(len(h.ids)+1)
	g.Sometimes(15, func() { e.Address = g.Wide(1, 1, spec.MaxMasterAddress) })
	g.Sometimes(20, func() {
		if old := h.someWorker(); old != nil {
			switch g.Pick(0, 2, 1, 1) {
			case 0:
				e.Worker, e.Address = old.id, old.address
			case 1:
				e.Worker = old.id
			default:
				e.Address = old.address
			}
		}
	})
	cores, memory := h.someRoom()
	e.Cores = h.drawSize(int64(g.Int(1, 2, 6))*h.roominess, h.coreUnit, 0, min(h.mostCores, top-h.liveCores), cores)
	e.MemoryMB = h.drawSize(int64(g.Int(1, 1, 8))*h.roominess, h.memoryUnit, 0, top, memory)

	if _, known := h.coresByID[e.Worker]; !known {
		h.ids = append(h.ids, e.Worker)
	}
	h.coresByID[e.Worker] += int64(e.Cores)
	h.liveCores += int64(e.Cores)
}

func (h *masterHistory) drawLoss(e *spec.MasterEvent) {
	l := &h.ledger
	if i := h.g.Index(1, len(l.live)); i < len(l.live) {
		e.Worker = l.workers[l.live[i]].id
	} else {
		e.Worker = "a"
	}
	h.g.Sometimes(h.strays, func() {
		if old := h.someWorker(); old != nil && h.g.Chance(70) {
			e.Worker = old.id
		} else {
			e.Worker = h.drawID()
		}
	})
	if cores, known := h.coresByID[e.Worker]; known {
		h.liveCores, h.coresByID[e.Worker] = h.liveCores-cores, 0
	}
}

func (h *masterHistory) drawDriver(e *spec.MasterEvent) {
	g := h.g
	cores, memory := h.someRoom()
	e.Cores = h.drawSize(1+int64(g.Pick(0, 6, 3, 1)), h.coreUnit, 0, top, cores)
	e.MemoryMB = h.drawSize(int64(g.Pick(0, 2, 5, 2, 1)), h.memoryUnit, 0, top, memory)
	g.Maybe(50, func() { e.Supervise = true })
	h.drivers++
}

func (h *masterHistory) drawApp(e *spec.MasterEvent) {
	g := h.g
	cores, memory := h.someRoom()
	e.MemoryPerExecutorMB = h.drawSize(int64(g.Pick(0, 2, 5, 2, 1)), h.memoryUnit, 0, top, memory)
	g.Maybe(65, func() { e.CoresPerExecutor = new(h.drawSize(1+int64(g.Pick(0, 6, 3, 1)), h.coreUnit, 1, top, cores)) })
	step := int64(given(e.CoresPerExecutor, 1))
	g.Maybe(h.capped, func() { e.MaxCores = new(h.drawSize(int64(g.Int(1, 1, 6)), step, 0, top, cores)) })
	g.Sometimes(h.capped/2+5, func() { e.ExecutorLimit = new(h.drawSize(int64(g.Int(0, 0, 4)), 1, 0, top, int64(len(h.ledger.live)))) })

	// An app whose steps are small beside the workers must have a cap.
	if h.mostCores/step > masterUncappedSteps {
		if int64(given(e.MaxCores, top))/step > h.mostSteps {
			e.MaxCores = new(saturated(h.mostSteps*step - int64(g.Int(0, 0, 5))))
		}
		h.held += int64(given(e.MaxCores, top)) / step
	}
	h.apps++
}

// drawForApp draws an event that names an app.
func (h *masterHistory) drawForApp(e *spec.MasterEvent, guess *spec.MasterOutcome, sticky int) {
	g, l := h.g, &h.ledger
	apps := l.liveApps(h.numbers[:0])
	if e.Kind != spec.MasterAppFinished && e.Kind != spec.MasterLimitChanged {
		h.catchUp()
		apps = slices.DeleteFunc(l.liveApps(apps[:0]), func(number int32) bool { return l.apps[number].count == 0 })
		if len(apps) == 0 {
			apps = l.liveApps(apps)
		}
	}
	h.numbers, e.App = apps, h.drawNumber(apps, len(l.apps))
	if g.Chance(sticky) && slices.Contains(apps, h.lastApp) {
		e.App = h.lastApp
	}
	h.lastApp = e.App
	app := l.app(e.App)
	if app == nil {
		app = &ledgerApp{}
	}

	switch e.Kind {
	case spec.MasterAppFinished:
		guess.AppsRemoved = []int32{e.App}
	case spec.MasterLimitChanged:
		e.ExecutorLimit = new(g.Amount(0, 0, 5, top, int64(app.count), int64(app.count)+2, int64(app.limit)))
	case spec.MasterExecutorRunning:
		h.drawReporter(e, app)
		h.lastRunning = spec.MasterExecutor{App: e.App, Executor: e.Executor}
	case spec.MasterExecutorExited:
		h.drawReporter(e, app)
		e.ExitStatus = drawExitStatus(g)
		h.guessReplaced(guess, e.App, e.Executor)
	default:
		present := h.liveExecutors(app)
		g.Sometimes(4, func() { present = present[:0] })
		g.Repeat(min(len(present), 1), 1, min(len(present)+1, draw.OneOf(g, 0, 3, 3, 400)), func() {
			if number := h.drawNumber(present, len(app.executors)); !slices.Contains(e.Executors, number) {
				e.Executors = append(e.Executors, number)
				h.guessReplaced(guess, e.App, number)
			}
		})
	}
}

// drawReporter often draws the executor that last reported running: to say so again, or to exit.
func (h *masterHistory) drawReporter(e *spec.MasterEvent, app *ledgerApp) {
	e.Executor = h.drawNumber(h.liveExecutors(app), len(app.executors))
	if last := h.lastRunning; h.g.Chance(35) && last.App == e.App && h.ledger.executor(last.App, last.Executor) != nil {
		e.Executor = last.Executor
	}
}

func drawExitStatus(g *draw.Gen) int32 {
	switch g.Pick(0, 45, 20, 15, 10, 10) {
	case 0:
		return 1
	case 1:
		return 0
	case 2:
		return draw.OneOf[int32](g, 0, 2, 50, 52, 134, 137, 143, 255, 256, -1, math.MinInt32)
	case 3:
		return g.Wide(0, 0, top)
	default:
		return -1 - g.Wide(0, 0, top)
	}
}

func (h *masterHistory) liveExecutors(app *ledgerApp) []int32 {
	h.numbers = h.numbers[:0]
	for number, x := range app.executors {
		if !x.gone {
			h.numbers = append(h.numbers, int32(number))
		}
	}
	return h.numbers
}

// guessReplaced supposes that an executor is replaced on the spot, which is how a run of failures goes on.
func (h *masterHistory) guessReplaced(guess *spec.MasterOutcome, owner, number int32) {
	l := &h.ledger
	if x := l.executor(owner, number); x != nil {
		next := int32(len(l.apps[owner].executors) + len(guess.ExecutorsLaunched))
		guess.ExecutorsRemoved = append(guess.ExecutorsRemoved, spec.MasterExecutor{App: owner, Executor: number})
		guess.ExecutorsLaunched = append(guess.ExecutorsLaunched,
			spec.MasterExecutorLaunch{App: owner, Executor: next, Worker: l.workers[x.worker].id, Cores: x.cores})
	}
}

// drawShuffle names some of the workers, the lost and the refused among them.
func (h *masterHistory) drawShuffle(e *spec.MasterEvent) {
	g := h.g
	g.Sometimes(h.shuffles, func() {
		ids := slices.Clone(h.ids)
		g.Repeat(min(len(ids), 1), 1, min(len(ids), []int{3, 16, 300}[g.Pick(0, 60, 39, 1)]), func() {
			i := g.Index(0, len(ids))
			e.Shuffle = append(e.Shuffle, ids[i])
			ids = slices.Delete(ids, i, i+1)
		})
	})
}
