package model

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/allot/allot/model/spec"
)

// Master is the standalone Master over a history of events: which drivers and
// executors each event launches and removes.
//
// An event changes what the Master holds, and most then run a scheduling pass.
// One that names something unknown, or already removed, mostly does nothing.
func Master(in spec.MasterInput) (spec.MasterOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.MasterOutput{}, err
	}
	m := &master{
		release:    in.Spark,
		spreadOut:  in.SpreadOut,
		maxRetries: valueOr(in.MaxExecutorRetries, 10),
		standby:    in.Standby,
		addresses:  map[int32]bool{},
	}
	outcomes := make([]spec.MasterOutcome, len(in.Events))
	for i, event := range in.Events {
		outcomes[i] = m.handle(event)
		if err := m.usage.pastLimit(); err != nil {
			return spec.MasterOutput{}, fmt.Errorf("%w: events[%d]: %w", spec.ErrInvalid, i, err)
		}
	}
	return m.report(outcomes), nil
}

func (m *master) handle(e spec.MasterEvent) spec.MasterOutcome {
	m.shuffle, m.line = e.Shuffle, nil
	m.outcome = spec.MasterOutcome{
		DriversLaunched: []spec.MasterDriverLaunch{}, ExecutorsLaunched: []spec.MasterExecutorLaunch{},
		DriversRemoved: []int32{}, ExecutorsRemoved: []spec.MasterExecutor{}, AppsRemoved: []int32{},
	}
	switch e.Kind {
	case spec.MasterElected:
		m.standby = false
	case spec.MasterWorkerRegistered:
		m.registerWorker(e)
	case spec.MasterWorkerLost:
		m.loseWorker(e)
	case spec.MasterDriverSubmitted:
		m.submitDriver(e)
	case spec.MasterDriverFinished:
		m.finishDriver(e)
	case spec.MasterAppRegistered:
		m.registerApp(e)
	case spec.MasterAppFinished:
		m.finishApp(e)
	case spec.MasterLimitChanged:
		m.changeLimit(e)
	case spec.MasterExecutorsKilled:
		m.killExecutors(e)
	case spec.MasterExecutorRunning:
		m.markRunning(e)
	case spec.MasterExecutorExited:
		m.exitExecutor(e)
	}
	slices.SortFunc(m.outcome.ExecutorsRemoved, func(a, b spec.MasterExecutor) int {
		return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Executor, b.Executor))
	})
	return m.outcome
}

func (m *master) registerWorker(e spec.MasterEvent) {
	place, known := m.findWorker(e.Worker)
	switch {
	case known:
		// Later releases acknowledge the repeat and ignore it.
		m.outcome.Refused = m.release == spec.Spark24
	case m.standby, m.addresses[e.Address]:
		// So a restarted worker is turned away until its old self is known to be lost.
		m.outcome.Refused = true
	default:
		w := &masterWorker{
			id: e.Worker, address: e.Address, cores: e.Cores, coresFree: e.Cores, memoryFree: e.MemoryMB,
			launchBytes: masterLaunchBytes(e.Worker),
		}
		m.workers = slices.Insert(m.workers, place, w)
		m.addresses[w.address] = true
		m.usage.liveCores += int64(w.cores)
		m.schedule()
	}
}

func (m *master) loseWorker(e spec.MasterEvent) {
	place, known := m.findWorker(e.Worker)
	if !known {
		return
	}
	w := m.workers[place]
	m.workers = slices.Delete(m.workers, place, place+1)
	delete(m.addresses, w.address)
	m.usage.liveCores -= int64(w.cores)
	for _, executor := range w.executors {
		m.removeExecutor(executor)
	}

	w.drivers = slices.DeleteFunc(w.drivers, func(d *masterDriver) bool { return m.drivers[d.number] == nil })
	// Spark takes the drivers in the order of a hash map. The format pins it.
	slices.SortFunc(w.drivers, func(a, b *masterDriver) int { return cmp.Compare(a.number, b.number) })
	for _, driver := range w.drivers {
		// This pass comes before the relaunch, so an app can take the room that the driver needs.
		m.removeDriver(driver)
		m.schedule()
		if driver.supervised {
			m.queueDriver(driver.cores, driver.memory, true)
			m.schedule()
		}
	}
	// In 2.4, a worker that had no driver leaves its executors unreplaced until some other pass.
	if m.release != spec.Spark24 {
		m.schedule()
	}
}

func (m *master) submitDriver(e spec.MasterEvent) {
	if m.standby {
		m.outcome.Refused = true
		return
	}
	m.queueDriver(e.Cores, e.MemoryMB, e.Supervise)
	m.schedule()
}

// finishDriver ends a running driver or kills a waiting one. Supervision does not bring it back.
func (m *master) finishDriver(e spec.MasterEvent) {
	driver := masterNumbered(m.drivers, e.Driver)
	if driver == nil {
		return
	}
	m.waitingDrivers = slices.DeleteFunc(m.waitingDrivers, func(d *masterDriver) bool { return d == driver })
	m.removeDriver(driver)
	m.schedule()
}

func (m *master) registerApp(e spec.MasterEvent) {
	if m.standby {
		m.outcome.Refused = true
		return
	}
	app := &masterApp{
		number:           int32(len(m.apps)),
		coresPerExecutor: e.CoresPerExecutor,
		memory:           e.MemoryPerExecutorMB,
		coresLeft:        valueOr(e.MaxCores, unlimited),
		limit:            valueOr(e.ExecutorLimit, unlimited),
	}
	m.apps = append(m.apps, app)
	m.waitingApps = append(m.waitingApps, app)
	m.schedule()
}

func (m *master) finishApp(e spec.MasterEvent) {
	if app := masterNumbered(m.apps, e.App); app != nil {
		m.removeApp(app)
		m.schedule()
	}
}

// changeLimit removes no executor, even if the app now has too many.
func (m *master) changeLimit(e spec.MasterEvent) {
	app := masterNumbered(m.apps, e.App)
	if app == nil {
		m.outcome.Refused = true
		return
	}
	app.limit = *e.ExecutorLimit
	m.schedule()
}

func (m *master) killExecutors(e spec.MasterEvent) {
	if masterNumbered(m.apps, e.App) == nil {
		m.outcome.Refused = true
		return
	}
	for _, number := range e.Executors {
		if executor := m.findExecutor(e.App, number); executor != nil {
			m.removeExecutor(executor)
		}
	}
	m.schedule()
}

// markRunning ignores a second report, on which Spark fails an assertion before it changes anything.
func (m *master) markRunning(e spec.MasterEvent) {
	executor := m.findExecutor(e.App, e.Executor)
	if executor == nil || executor.running {
		return
	}
	executor.running = true
	executor.app.running++
	executor.app.failures = 0
	m.schedule()
}

// exitExecutor is the only way to a failure: kills and lost workers do not count.
func (m *master) exitExecutor(e spec.MasterEvent) {
	executor := m.findExecutor(e.App, e.Executor)
	if executor == nil {
		return
	}
	m.removeExecutor(executor)
	if app := executor.app; e.ExitStatus != 0 {
		app.failures++
		if m.maxRetries >= 0 && app.failures >= m.maxRetries && app.running == 0 {
			m.removeApp(app)
		}
	}
	m.schedule()
}
