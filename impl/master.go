package impl

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/allot/allot/model/spec"
)

// Master is the standalone Master over a history of events. A pass visits only
// the drivers and apps that the events since the last pass could have helped,
// and an app looks only at the workers that could get one of its executors.
func Master(in spec.MasterInput) (spec.MasterOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.MasterOutput{}, err
	}
	m := newMasterRun(&in)
	outcomes := make([]spec.MasterOutcome, len(in.Events))
	for i := range in.Events {
		m.shuffle, m.line = in.Events[i].Shuffle, m.line[:0]
		outcomes[i].Refused = m.apply(&in.Events[i])
		if m.excess != "" {
			return spec.MasterOutput{}, fmt.Errorf("%w: events[%d]: %s", spec.ErrInvalid, i, m.excess)
		}
		m.log.cut(&outcomes[i])
	}
	return m.finish(outcomes), nil
}

// masterRun is the Master's state. Everything refers to everything else by
// index, so that a history takes few allocations.
type masterRun struct {
	in      *spec.MasterInput
	standby bool
	pool    masterPool
	drivers []masterDriver
	apps    []masterApp
	// driverQueue holds the waiting drivers, and appQueue only the apps that want an executor.
	driverQueue, appQueue masterQueue
	liveApps              int64
	log                   masterLog

	// What is left of the limits, and in words the first that was passed.
	steps, launchBytes, effort int64
	excess                     string

	shuffle []string
	// Buffers that are reused from one event to the next.
	line, picked []int32
	offers       []spec.Worker
	shares       []spec.Share
}

// What a driver or an executor has in place of a worker's slot.
const (
	masterWaiting int32 = -1
	masterGone    int32 = -2
)

type masterDriver struct {
	slot, cores, memory int32
	supervised          bool
}

type masterApp struct {
	// executors are indexed by number, and those that were removed stay.
	executors               []masterExecutor
	step, memory, coresLeft int32
	limit, count            int32
	running, failures       int32
	fixed, gone             bool
}

type masterExecutor struct {
	slot, cores int32
	running     bool
	// previous is the executor launched before it on the same worker.
	previous spec.MasterExecutor
}

func newMasterRun(in *spec.MasterInput) *masterRun {
	var ids []string
	var drivers, apps int
	for i := range in.Events {
		switch e := &in.Events[i]; e.Kind {
		case spec.MasterWorkerRegistered:
			ids = append(ids, e.Worker)
		case spec.MasterDriverSubmitted:
			drivers++
		case spec.MasterAppRegistered:
			apps++
		default:
		}
	}
	return &masterRun{
		in: in, standby: in.Standby, pool: newMasterPool(ids),
		drivers: make([]masterDriver, 0, drivers), apps: make([]masterApp, 0, apps),
		log:   newMasterLog(len(in.Events)),
		steps: spec.MaxExpansion, launchBytes: spec.MaxMasterLaunchBytes, effort: spec.MaxMasterEffort,
	}
}

func (m *masterRun) apply(e *spec.MasterEvent) (refused bool) {
	switch e.Kind {
	case spec.MasterElected:
		m.standby = false
	case spec.MasterWorkerRegistered:
		return m.standby || m.join(e)
	case spec.MasterWorkerLost:
		m.lose(e.Worker)
	case spec.MasterDriverSubmitted:
		if !m.standby {
			m.submit(masterDriver{cores: e.Cores, memory: e.MemoryMB, supervised: e.Supervise})
		}
		return m.standby
	case spec.MasterDriverFinished:
		m.endDriver(e.Driver)
	case spec.MasterAppRegistered:
		if !m.standby {
			m.register(e)
		}
		return m.standby
	default:
		if int(e.App) >= len(m.apps) || m.apps[e.App].gone {
			return e.Kind == spec.MasterLimitChanged || e.Kind == spec.MasterExecutorsKilled
		}
		if m.applyToApp(&m.apps[e.App], e) {
			m.reconsider(e.App)
			m.pass()
		}
	}
	return false
}

func (m *masterRun) join(e *spec.MasterEvent) (refused bool) {
	slot, live := m.pool.find(e.Worker)
	switch {
	case live:
		return m.in.Spark == spec.Spark24
	case m.pool.holds(e.Address):
		return true
	case e.Cores > math.MaxInt32-m.pool.cores:
		m.excess = fmt.Sprintf("the live workers have more than %d cores", math.MaxInt32)
	default:
		m.pool.add(slot, e)
		m.pass()
	}
	return false
}

func (m *masterRun) lose(id string) {
	slot, live := m.pool.find(id)
	if !live {
		return
	}
	w := &m.pool.slots[slot]
	for at := w.lastExecutor; at.App >= 0; at = m.apps[at.App].executors[at.Executor].previous {
		m.endExecutor(at.App, at.Executor)
		m.reconsider(at.App)
	}
	m.pool.remove(slot)
	slices.Sort(w.drivers)
	for _, number := range w.drivers {
		if driver := m.drivers[number]; driver.slot != masterGone {
			m.drivers[number].slot = masterGone
			m.log.driversRemoved = append(m.log.driversRemoved, number)
			m.pass()
			if driver.supervised {
				m.submit(driver)
			}
		}
	}
	if m.in.Spark != spec.Spark24 {
		m.pass()
	}
}

func (m *masterRun) submit(driver masterDriver) {
	driver.slot = masterWaiting
	m.driverQueue.admit(int32(len(m.drivers)))
	m.drivers = append(m.drivers, driver)
	m.pass()
}

func (m *masterRun) endDriver(number int32) {
	if int(number) >= len(m.drivers) {
		return
	}
	driver := &m.drivers[number]
	switch driver.slot {
	case masterGone:
		return
	case masterWaiting:
		m.driverQueue.drop(number)
	default:
		m.pool.release(driver.slot, driver.cores, driver.memory)
	}
	driver.slot = masterGone
	m.log.driversRemoved = append(m.log.driversRemoved, number)
	m.pass()
}

func (m *masterRun) register(e *spec.MasterEvent) {
	m.apps = append(m.apps, masterApp{
		step: orDefault(e.CoresPerExecutor, 1), fixed: e.CoresPerExecutor != nil, memory: e.MemoryPerExecutorMB,
		coresLeft: orDefault(e.MaxCores, math.MaxInt32), limit: orDefault(e.ExecutorLimit, math.MaxInt32),
	})
	m.liveApps++
	m.reconsider(int32(len(m.apps) - 1))
	m.pass()
}

// applyToApp applies an event that names a live app, and reports whether a pass is due.
func (m *masterRun) applyToApp(app *masterApp, e *spec.MasterEvent) bool {
	switch e.Kind {
	case spec.MasterAppFinished:
		m.endApp(e.App)
	case spec.MasterLimitChanged:
		app.limit = *e.ExecutorLimit
	case spec.MasterExecutorsKilled:
		for _, number := range e.Executors {
			m.endExecutor(e.App, number)
		}
	case spec.MasterExecutorRunning:
		if !app.has(e.Executor) || app.executors[e.Executor].running {
			return false
		}
		app.executors[e.Executor].running = true
		app.running++
		app.failures = 0
	default:
		if !app.has(e.Executor) {
			return false
		}
		m.endExecutor(e.App, e.Executor)
		if e.ExitStatus != 0 {
			app.failures++
			// As unsigned, a negative setting is out of any count's reach.
			if app.running == 0 && uint32(app.failures) >= uint32(orDefault(m.in.MaxExecutorRetries, 10)) {
				m.endApp(e.App)
			}
		}
	}
	return true
}

func (a *masterApp) has(executor int32) bool {
	return int(executor) < len(a.executors) && a.executors[executor].slot != masterGone
}

// endExecutor removes the executor if it exists.
func (m *masterRun) endExecutor(owner, number int32) {
	app := &m.apps[owner]
	if !app.has(number) {
		return
	}
	executor := &app.executors[number]
	m.pool.release(executor.slot, executor.cores, app.memory)
	executor.slot = masterGone
	app.coresLeft += executor.cores
	app.count--
	if executor.running {
		app.running--
	}
	m.log.executorsRemoved = append(m.log.executorsRemoved, spec.MasterExecutor{App: owner, Executor: number})
}

func (m *masterRun) endApp(number int32) {
	for executor := range m.apps[number].executors {
		m.endExecutor(number, int32(executor))
	}
	m.apps[number].gone = true
	m.liveApps--
	m.log.appsRemoved = append(m.log.appsRemoved, number)
}

func (m *masterRun) finish(outcomes []spec.MasterOutcome) spec.MasterOutput {
	out := spec.MasterOutput{
		Events: outcomes, Workers: make([]spec.MasterWorker, len(m.pool.live)),
		WaitingDrivers: make([]int32, 0, m.driverQueue.length), WaitingApps: make([]int32, 0, m.liveApps),
	}
	for i, slot := range m.pool.live {
		w := &m.pool.slots[slot]
		out.Workers[i] = spec.MasterWorker{Worker: m.pool.ids[slot], CoresFree: w.coresFree, MemoryFreeMB: w.memoryFree}
	}
	// Both queues are in order of number, since a number is given on joining the back.
	for number, driver := range m.drivers {
		if driver.slot == masterWaiting {
			out.WaitingDrivers = append(out.WaitingDrivers, int32(number))
		}
	}
	for number := range m.apps {
		if !m.apps[number].gone {
			out.WaitingApps = append(out.WaitingApps, int32(number))
		}
	}
	return out
}

// masterLog gathers the lists of the event in hand. They are cut from the front
// of shared buffers, so most events allocate nothing.
type masterLog struct {
	driversLaunched             []spec.MasterDriverLaunch
	executorsLaunched           []spec.MasterExecutorLaunch
	driversRemoved, appsRemoved []int32
	executorsRemoved            []spec.MasterExecutor
	refill                      int
}

func newMasterLog(events int) masterLog { return masterLog{refill: min(events, 256)} }

func (l *masterLog) cut(outcome *spec.MasterOutcome) {
	slices.SortFunc(l.executorsRemoved, func(a, b spec.MasterExecutor) int {
		return cmp.Compare(int64(a.App)<<32|int64(a.Executor), int64(b.App)<<32|int64(b.Executor))
	})
	outcome.DriversLaunched = masterCut(&l.driversLaunched, l.refill)
	outcome.ExecutorsLaunched = masterCut(&l.executorsLaunched, l.refill)
	outcome.DriversRemoved = masterCut(&l.driversRemoved, l.refill)
	outcome.ExecutorsRemoved = masterCut(&l.executorsRemoved, l.refill)
	outcome.AppsRemoved = masterCut(&l.appsRemoved, l.refill)
}

// masterCut takes what the buffer holds, clipped so that a caller who appends to it harms no other list.
func masterCut[T any](buffer *[]T, refill int) []T {
	list := *buffer
	if len(list) == 0 {
		return []T{}
	}
	if *buffer = list[len(list):]; cap(*buffer) < len(list) {
		*buffer = make([]T, 0, refill)
	}
	return slices.Clip(list)
}
