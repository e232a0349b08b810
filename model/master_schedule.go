package model

import (
	"cmp"
	"slices"

	"github.com/allot/allot/model/spec"
)

// schedule is one pass: the waiting drivers, and then every app in the order of
// registration. Whoever does not fit stays in the queue and blocks nobody.
func (m *master) schedule() {
	search := int64(len(m.workers) + spec.MasterSearchEffort)
	m.usage.effort += int64(len(m.waitingApps)) + search*int64(1+len(m.waitingDrivers))
	if m.usage.pastLimit() != nil {
		return
	}
	m.placeDrivers()
	for _, app := range m.waitingApps {
		if app.coresLeft >= app.stepCores() && app.present < app.limit {
			m.usage.effort += search
			m.startExecutors(app)
		}
	}
}

// placeDrivers goes round-robin: a driver's search starts just past the worker that took the last one.
func (m *master) placeDrivers() {
	cursor := 0
	stillWaiting := m.waitingDrivers[:0]
	for _, driver := range m.waitingDrivers {
		line := m.lineUp()
		fits := func(w *masterWorker) bool { return w.fits(driver.cores, driver.memory) }
		if ahead := slices.IndexFunc(line[cursor:], fits); ahead >= 0 {
			cursor += ahead + 1
		} else if wrapped := slices.IndexFunc(line[:cursor], fits); wrapped >= 0 {
			cursor = wrapped + 1
		} else {
			stillWaiting = append(stillWaiting, driver)
			continue
		}
		m.launchDriver(driver, line[cursor-1])
	}
	m.waitingDrivers = stillWaiting
}

// lineUp stands for Spark's random shuffle: the workers that the event names,
// and then the rest in id order. All the passes of one event share the line.
func (m *master) lineUp() []*masterWorker {
	if m.line != nil {
		return m.line
	}
	m.line = make([]*masterWorker, 0, len(m.workers))
	named := make([]bool, len(m.workers))
	for _, id := range m.shuffle {
		if place, known := m.findWorker(id); known {
			m.line, named[place] = append(m.line, m.workers[place]), true
		}
	}
	for place, w := range m.workers {
		if !named[place] {
			m.line = append(m.line, w)
		}
	}
	return m.line
}

func (m *master) launchDriver(driver *masterDriver, w *masterWorker) {
	driver.worker = w
	w.drivers = append(w.drivers, driver)
	w.take(driver.cores, driver.memory)
	m.usage.launchBytes += w.launchBytes
	m.outcome.DriversLaunched = append(m.outcome.DriversLaunched, spec.MasterDriverLaunch{Driver: driver.number, Worker: w.id})
}

func (app *masterApp) stepCores() int32 { return valueOr(app.coresPerExecutor, 1) }

// usableWorkers are those that could hold one of the app's executors, in id order: the shuffle is for drivers only.
func (m *master) usableWorkers(app *masterApp) []*masterWorker {
	cores, memory := app.stepCores(), app.memory
	if !slices.ContainsFunc(m.workers, func(w *masterWorker) bool { return w.fits(cores, memory) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.workers), func(w *masterWorker) bool { return !w.fits(cores, memory) })
}

// startExecutors launches what [Assign] gives the app, worker by worker in
// the order of their rank: most free cores first, and among equals the greater id.
func (m *master) startExecutors(app *masterApp) {
	usable := m.usableWorkers(app)
	if len(usable) == 0 || m.usage.pastLimit() != nil {
		return
	}
	m.usage.effort += spec.MasterRankEffort * int64(len(m.workers))
	pass := spec.AssignInput{
		SpreadOut: m.spreadOut,
		App: spec.App{
			CoresLeft: &app.coresLeft, CoresPerExecutor: app.coresPerExecutor, MemoryPerExecutorMB: app.memory,
			ExecutorLimit: &app.limit, Executors: app.present,
		},
		Workers: make([]spec.Worker, len(usable)),
	}
	for i, w := range usable {
		pass.Workers[i] = spec.Worker{CoresFree: w.coresFree, MemoryFreeMB: w.memoryFree}
	}
	shares, err := Assign(pass)
	if err != nil {
		m.usage.steps += spec.MaxExpansion + 1 // nothing else can be wrong with this input
		return
	}
	var givers []int
	for i, share := range slices.Backward(shares.Workers) {
		if share.Executors > 0 {
			givers = append(givers, i)
		}
	}
	slices.SortStableFunc(givers, func(a, b int) int { return cmp.Compare(usable[b].coresFree, usable[a].coresFree) })
	for _, i := range givers {
		share := shares.Workers[i]
		m.usage.steps += int64(share.Cores / app.stepCores())
		m.usage.launchBytes += int64(share.Executors) * usable[i].launchBytes
		if m.usage.pastLimit() != nil {
			return
		}
		for range share.Executors {
			m.launchExecutor(app, usable[i], share.Cores/share.Executors)
		}
	}
}

func (m *master) launchExecutor(app *masterApp, w *masterWorker, cores int32) {
	executor := &masterExecutor{app: app, worker: w, number: int32(len(app.executors)), cores: cores}
	app.executors = append(app.executors, executor)
	app.coresLeft -= cores
	app.present++
	w.executors = append(w.executors, executor)
	w.take(cores, app.memory)
	m.outcome.ExecutorsLaunched = append(m.outcome.ExecutorsLaunched,
		spec.MasterExecutorLaunch{App: app.number, Executor: executor.number, Worker: w.id, Cores: cores})
}
