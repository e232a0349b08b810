package faults

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
)

// masterFlaw is one mistake inside a Master, of a kind that no change to its input or its answer could imitate.
type masterFlaw int

const (
	masterFlawless masterFlaw = iota
	masterPilesDrivers
	masterKeepsCursor
	masterCursorSkipsMisfit
	masterDriverBlocks
	masterAppBlocks
	masterAppsBeforeDrivers
	masterRelaunchesAtOnce
	masterLosesInLaunchOrder
	masterCopyUnsupervised
	masterOrdersIDsByLength
	masterFoldsIDs
	masterKeepsAddress
	masterLossIsFailure
	masterKillIsFailure
	masterRunningKeepsFailures
	masterRepeatClearsFailures
	masterRunningProtectsNothing
	masterDeadStillRunning
	masterKillsOverLimit
	masterSkipsPassOnRunning
	masterSkipsPassOnEmptyKill
	masterForgetsSatisfiedApps
	masterSees64Workers
	masterServes64Apps
	masterNumbersInAByte
)

// flawedMaster is a small, slow Master that is right but for its flaw.
type flawedMaster struct {
	flaw     masterFlaw
	in       spec.MasterInput
	workers  []*flawedWorker
	taken    map[int32]bool
	waiting  []*flawedTask
	running  []*flawedTask // drivers, in order of launch
	apps     []*flawedApp
	drivers  int32
	appCount int32
	cursor   int
	shuffle  []string
	outcome  *spec.MasterOutcome
}

type flawedWorker struct {
	spec.MasterWorker
	address int32
}

// flawedTask is a driver or an executor.
type flawedTask struct {
	number, cores, memory int32
	worker                *flawedWorker
	supervised, marked    bool
}

type flawedApp struct {
	number, next, failures int32
	ask                    spec.App
	executors              map[int32]*flawedTask
	everRan, forgotten     bool
}

func masterWith(flaw masterFlaw) func(spec.MasterInput) (spec.MasterOutput, error) {
	return func(in spec.MasterInput) (out spec.MasterOutput, _ error) {
		m := &flawedMaster{flaw: flaw, in: in, taken: map[int32]bool{}}
		out.Events = make([]spec.MasterOutcome, len(in.Events))
		for i, e := range in.Events {
			m.outcome, m.shuffle = &out.Events[i], e.Shuffle
			if m.handle(e) {
				m.pass()
			}
			slices.Sort(m.outcome.DriversRemoved)
			slices.SortFunc(m.outcome.ExecutorsRemoved, func(a, b spec.MasterExecutor) int {
				return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Executor, b.Executor))
			})
		}
		for _, w := range m.workers {
			out.Workers = append(out.Workers, w.MasterWorker)
		}
		for _, d := range m.waiting {
			out.WaitingDrivers = append(out.WaitingDrivers, d.number)
		}
		for _, app := range m.apps {
			out.WaitingApps = append(out.WaitingApps, app.number)
		}
		return out, nil
	}
}

func (m *flawedMaster) compareID(w *flawedWorker, id string) int {
	switch m.flaw {
	case masterOrdersIDsByLength:
		return cmp.Or(cmp.Compare(len(w.Worker), len(id)), cmp.Compare(w.Worker, id))
	case masterFoldsIDs:
		return cmp.Compare(strings.ToLower(w.Worker), strings.ToLower(id))
	default:
		return cmp.Compare(w.Worker, id)
	}
}

func (m *flawedMaster) handle(e spec.MasterEvent) (pass bool) {
	place, live := slices.BinarySearchFunc(m.workers, e.Worker, m.compareID)
	switch e.Kind {
	case spec.MasterElected:
		m.in.Standby = false
	case spec.MasterWorkerRegistered:
		m.outcome.Refused = live && m.in.Spark == spec.Spark24 || !live && (m.in.Standby || m.taken[e.Address])
		if pass = !live && !m.outcome.Refused; pass {
			w := &flawedWorker{spec.MasterWorker{Worker: e.Worker, CoresFree: e.Cores, MemoryFreeMB: e.MemoryMB}, e.Address}
			m.workers, m.taken[e.Address] = slices.Insert(m.workers, place, w), true
		}
	case spec.MasterWorkerLost:
		if live {
			m.lose(place)
		}
		return live && m.in.Spark != spec.Spark24
	case spec.MasterDriverSubmitted:
		if m.outcome.Refused, pass = m.in.Standby, !m.in.Standby; pass {
			m.queue(e.Cores, e.MemoryMB, e.Supervise)
		}
	case spec.MasterDriverFinished:
		for _, d := range slices.Concat(m.waiting, m.running) {
			if d.number == e.Driver {
				m.endDriver(d)
				return true
			}
		}
	case spec.MasterAppRegistered:
		if m.outcome.Refused, pass = m.in.Standby, !m.in.Standby; pass {
			m.apps = append(m.apps, &flawedApp{number: m.appCount, executors: map[int32]*flawedTask{}, ask: spec.App{
				CoresLeft:        new(*cmp.Or(e.MaxCores, new(int32(math.MaxInt32)))),
				CoresPerExecutor: e.CoresPerExecutor, MemoryPerExecutorMB: e.MemoryPerExecutorMB, ExecutorLimit: e.ExecutorLimit,
			}})
			m.appCount++
		}
	default:
		if i := slices.IndexFunc(m.apps, func(app *flawedApp) bool { return app.number == e.App }); i >= 0 {
			return m.handleForApp(m.apps[i], e)
		}
		m.outcome.Refused = e.Kind == spec.MasterLimitChanged || e.Kind == spec.MasterExecutorsKilled
	}
	return pass
}

func (m *flawedMaster) handleForApp(app *flawedApp, e spec.MasterEvent) (pass bool) {
	executor := app.executors[e.Executor]
	switch {
	case e.Kind == spec.MasterAppFinished:
		m.endApp(app)
	case e.Kind == spec.MasterLimitChanged:
		app.ask.ExecutorLimit, app.forgotten = e.ExecutorLimit, false
		for m.flaw == masterKillsOverLimit && len(app.executors) > int(*e.ExecutorLimit) {
			m.endExecutor(app, slices.Max(slices.Collect(maps.Keys(app.executors))), false)
		}
	case e.Kind == spec.MasterExecutorsKilled:
		for _, number := range e.Executors {
			if app.executors[number] != nil {
				m.endExecutor(app, number, m.flaw == masterKillIsFailure)
			}
		}
		app.forgotten = false
		return m.flaw != masterSkipsPassOnEmptyKill || len(m.outcome.ExecutorsRemoved) > 0
	case executor == nil, e.Kind == spec.MasterExecutorRunning && executor.marked && m.flaw != masterRepeatClearsFailures:
		return false
	case e.Kind == spec.MasterExecutorRunning:
		first := !executor.marked
		if executor.marked, app.everRan = true, true; m.flaw != masterRunningKeepsFailures {
			app.failures = 0
		}
		return first && m.flaw != masterSkipsPassOnRunning
	default:
		m.endExecutor(app, e.Executor, e.ExitStatus != 0)
		app.forgotten = false
		protected := m.flaw == masterDeadStillRunning && app.everRan
		for _, other := range app.executors {
			protected = protected || other.marked && m.flaw != masterRunningProtectsNothing
		}
		if retries := *cmp.Or(m.in.MaxExecutorRetries, new(int32(10))); e.ExitStatus != 0 && retries >= 0 && app.failures >= retries && !protected {
			m.endApp(app)
		}
	}
	return true
}

func (m *flawedMaster) lose(place int) {
	w := m.workers[place]
	m.workers, m.taken[w.address] = slices.Delete(m.workers, place, place+1), m.flaw == masterKeepsAddress
	for _, app := range m.apps {
		for number, executor := range app.executors {
			if executor.worker == w {
				m.endExecutor(app, number, m.flaw == masterLossIsFailure)
			}
		}
	}
	drivers := slices.DeleteFunc(slices.Clone(m.running), func(d *flawedTask) bool { return d.worker != w })
	if m.flaw != masterLosesInLaunchOrder {
		slices.SortFunc(drivers, func(a, b *flawedTask) int { return cmp.Compare(a.number, b.number) })
	}
	for _, d := range drivers {
		if m.endDriver(d); !d.supervised || m.flaw != masterRelaunchesAtOnce {
			m.pass()
		}
		if d.supervised {
			m.queue(d.cores, d.memory, m.flaw != masterCopyUnsupervised)
			m.pass()
		}
	}
}

func (m *flawedMaster) queue(cores, memory int32, supervised bool) {
	m.waiting = append(m.waiting, &flawedTask{number: m.drivers, cores: cores, memory: memory, supervised: supervised})
	m.drivers++
}

// book takes the task's room from its worker (-1) or gives it back (1).
func (t *flawedTask) book(sign int32) {
	if t.worker != nil {
		t.worker.CoresFree += sign * t.cores
		t.worker.MemoryFreeMB += sign * t.memory
	}
}

func (m *flawedMaster) endDriver(d *flawedTask) {
	d.book(1)
	isIt := func(other *flawedTask) bool { return other == d }
	m.waiting, m.running = slices.DeleteFunc(m.waiting, isIt), slices.DeleteFunc(m.running, isIt)
	m.outcome.DriversRemoved = append(m.outcome.DriversRemoved, d.number)
}

func (m *flawedMaster) endExecutor(app *flawedApp, number int32, failure bool) {
	app.executors[number].book(1)
	*app.ask.CoresLeft += app.executors[number].cores
	if delete(app.executors, number); failure {
		app.failures++
	}
	m.outcome.ExecutorsRemoved = append(m.outcome.ExecutorsRemoved, spec.MasterExecutor{App: app.number, Executor: number})
}

func (m *flawedMaster) endApp(app *flawedApp) {
	for number := range app.executors {
		m.endExecutor(app, number, false)
	}
	m.apps = slices.DeleteFunc(m.apps, func(other *flawedApp) bool { return other == app })
	m.outcome.AppsRemoved = append(m.outcome.AppsRemoved, app.number)
}

func (m *flawedMaster) pass() {
	if m.flaw == masterAppsBeforeDrivers {
		m.serveApps()
	}
	m.placeDrivers()
	m.serveApps()
}

func (m *flawedMaster) placeDrivers() {
	if len(m.waiting) == 0 {
		return
	}
	line := slices.Clone(m.workers)
	turn := func(w *flawedWorker) uint { return uint(slices.Index(m.shuffle, w.Worker)) } // those not named come last
	slices.SortStableFunc(line, func(a, b *flawedWorker) int { return cmp.Compare(turn(a), turn(b)) })
	if m.flaw != masterKeepsCursor {
		m.cursor = 0
	}
	for _, d := range m.waiting {
		for i := 0; i < len(line) && d.worker == nil; i++ {
			if at := (m.cursor + i) % len(line); line[at].CoresFree >= d.cores && line[at].MemoryFreeMB >= d.memory {
				d.worker, m.cursor, m.running = line[at], at+1, append(m.running, d)
				d.book(-1)
				m.outcome.DriversLaunched = append(m.outcome.DriversLaunched, spec.MasterDriverLaunch{Driver: d.number, Worker: d.worker.Worker})
			}
		}
		if d.worker == nil && m.flaw == masterDriverBlocks {
			break
		}
		if d.worker == nil && m.flaw == masterCursorSkipsMisfit {
			m.cursor++
		} else if m.flaw == masterPilesDrivers {
			m.cursor = 0
		}
	}
	m.waiting = slices.DeleteFunc(m.waiting, func(d *flawedTask) bool { return d.worker != nil })
}

func (m *flawedMaster) serveApps() {
	workers := m.workers
	if m.flaw == masterSees64Workers {
		workers = workers[:min(len(workers), 64)]
	}
	for i, app := range m.apps {
		if i == 64 && m.flaw == masterServes64Apps {
			return
		}
		step := *cmp.Or(app.ask.CoresPerExecutor, new(int32(1)))
		usable := slices.DeleteFunc(slices.Clone(workers), func(w *flawedWorker) bool {
			return w.CoresFree < step || w.MemoryFreeMB < app.ask.MemoryPerExecutorMB
		})
		if len(usable) > 0 && !app.forgotten {
			m.serve(app, usable)
		}
		app.forgotten = app.forgotten || m.flaw == masterForgetsSatisfiedApps && *app.ask.CoresLeft < step
		if m.flaw == masterAppBlocks && len(app.executors) == 0 {
			return
		}
	}
}

func (m *flawedMaster) serve(app *flawedApp, usable []*flawedWorker) {
	slices.SortStableFunc(usable, func(a, b *flawedWorker) int { return cmp.Compare(a.CoresFree, b.CoresFree) })
	app.ask.Executors = int32(len(app.executors))
	pass := spec.AssignInput{SpreadOut: m.in.SpreadOut, App: app.ask}
	for _, w := range usable {
		pass.Workers = append(pass.Workers, spec.Worker{CoresFree: w.CoresFree, MemoryFreeMB: w.MemoryFreeMB})
	}
	shares, _ := impl.Assign(pass) // an error leaves no shares, which is one more wrong answer
	for i, share := range slices.Backward(shares.Workers) {
		for range share.Executors {
			executor := &flawedTask{cores: share.Cores / share.Executors, memory: app.ask.MemoryPerExecutorMB, worker: usable[i]}
			executor.book(-1)
			app.executors[app.next] = executor
			*app.ask.CoresLeft -= executor.cores
			m.outcome.ExecutorsLaunched = append(m.outcome.ExecutorsLaunched,
				spec.MasterExecutorLaunch{App: app.number, Executor: app.next, Worker: usable[i].Worker, Cores: executor.cores})
			if app.next++; m.flaw == masterNumbersInAByte {
				app.next %= 256
			}
		}
	}
}
