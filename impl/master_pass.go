package impl

import (
	"fmt"
	"slices"

	"github.com/allot/allot/model/spec"
)

// pass rests on one fact: when a pass ends, nobody in a queue fits on any
// worker. So the next need only try the newcomers, and those that are small
// enough for a worker that was freed in between.
func (m *masterRun) pass() {
	searches := 1 + m.driverQueue.length + m.appQueue.length
	m.spend(0, 0, m.liveApps+searches*int64(len(m.pool.live)+spec.MasterSearchEffort))
	if m.excess != "" {
		return
	}
	room := m.pool.gained()
	cursor := 0
	for number, found := m.driverQueue.next(0, room); found; number, found = m.driverQueue.next(number+1, room) {
		if m.place(number, &cursor) {
			room = m.pool.gained()
		}
	}
	for number, found := m.appQueue.next(0, room); found && m.excess == ""; number, found = m.appQueue.next(number+1, room) {
		if m.serve(number) {
			room = m.pool.gained()
		}
		if app := &m.apps[number]; app.wants() {
			m.appQueue.set(number, masterSizeOf(app.step, app.memory))
		} else {
			m.appQueue.drop(number)
		}
	}
	m.pool.forgetFreed()
}

// spend counts against the limits, the effort being that of a Master without short cuts.
func (m *masterRun) spend(steps, launchBytes, effort int64) {
	m.steps -= steps
	m.launchBytes -= launchBytes
	m.effort -= effort
	switch {
	case m.steps < 0:
		m.excess = fmt.Sprintf("the history deals more than %d steps", spec.MaxExpansion)
	case m.launchBytes < 0:
		m.excess = fmt.Sprintf("the launches take more than %d bytes to list", spec.MaxMasterLaunchBytes)
	case m.effort < 0:
		m.excess = fmt.Sprintf("the passes take an effort of more than %d", spec.MaxMasterEffort)
	}
}

func (a *masterApp) wants() bool { return !a.gone && a.coresLeft >= a.step && a.count < a.limit }

// reconsider keeps the app in the queue exactly while it wants an executor. One
// that is there already is no newcomer: wanting more does not make it fit.
func (m *masterRun) reconsider(number int32) {
	switch wants, queued := m.apps[number].wants(), m.appQueue.has(number); {
	case wants && !queued:
		m.appQueue.admit(number)
	case queued && !wants:
		m.appQueue.drop(number)
	}
}

// place launches the driver on the first worker from the cursor that has room, if any has.
func (m *masterRun) place(number int32, cursor *int) bool {
	driver, line := &m.drivers[number], m.lineUp()
	at := *cursor
	for range line {
		if at == len(line) {
			at = 0
		}
		slot := line[at]
		at++
		if w := &m.pool.slots[slot]; w.coresFree >= driver.cores && w.memoryFree >= driver.memory {
			*cursor, driver.slot = at, slot
			w.drivers = append(w.drivers, number)
			m.pool.take(slot, driver.cores, driver.memory)
			m.driverQueue.drop(number)
			m.spend(0, w.launchBytes, 0)
			m.log.driversLaunched = append(m.log.driversLaunched, spec.MasterDriverLaunch{Driver: number, Worker: m.pool.ids[slot]})
			return true
		}
	}
	m.driverQueue.set(number, masterSizeOf(driver.cores, driver.memory))
	return false
}

// lineUp is the order in which drivers try the workers. It is built once an
// event, and only if a driver is tried: no event changes the workers between its passes.
func (m *masterRun) lineUp() []int32 {
	if len(m.shuffle) == 0 {
		return m.pool.live
	}
	if len(m.line) == 0 {
		for _, id := range m.shuffle {
			if slot, live := m.pool.find(id); live {
				m.pool.slots[slot].inLine = true
				m.line = append(m.line, slot)
			}
		}
		for _, slot := range m.pool.live {
			w := &m.pool.slots[slot]
			if !w.inLine {
				m.line = append(m.line, slot)
			}
			w.inLine = false
		}
	}
	return m.line
}

// pick lists the best usable workers, in the order of their rank. Each takes at
// least one step before a worse one takes any, so an app that can take n more
// steps or executors needs only the first n.
func (m *masterRun) pick(app *masterApp) []int32 {
	most := int(min(app.coresLeft/app.step, app.limit-app.count))
	m.picked = m.picked[:0]
	for _, key := range slices.Backward(m.pool.ranked()) {
		if int32(key>>32) < app.step || len(m.picked) == most {
			break
		}
		if slot := int32(key); m.pool.slots[slot].memoryFree >= app.memory {
			m.picked = append(m.picked, slot)
		}
	}
	return m.picked
}

// serve gives the app what it can get, and reports whether that is anything.
func (m *masterRun) serve(number int32) bool {
	app := &m.apps[number]
	picked := m.pick(app)
	if len(picked) == 0 {
		return false
	}
	// Listed worst first, the workers keep their rank in the assignment, where the later of two equals wins.
	m.offers = m.offers[:0]
	for _, slot := range slices.Backward(picked) {
		w := &m.pool.slots[slot]
		m.offers = append(m.offers, spec.Worker{CoresFree: w.coresFree, MemoryFreeMB: w.memoryFree})
	}
	ask := spec.App{CoresLeft: &app.coresLeft, MemoryPerExecutorMB: app.memory, ExecutorLimit: &app.limit, Executors: app.count}
	if app.fixed {
		ask.CoresPerExecutor = &app.step
	}
	var err error
	if m.shares, err = AppendAssign(m.shares[:0], spec.AssignInput{SpreadOut: m.in.SpreadOut, App: ask, Workers: m.offers}); err != nil {
		m.spend(spec.MaxExpansion+1, 0, 0) // too many steps is all that can be wrong
		return false
	}
	slices.Reverse(m.shares)

	var executors, cores int32
	var launchBytes int64
	for i, share := range m.shares {
		executors += share.Executors
		cores += share.Cores
		launchBytes += int64(share.Executors) * m.pool.slots[picked[i]].launchBytes
	}
	if m.spend(int64(cores/app.step), launchBytes, spec.MasterRankEffort*int64(len(m.pool.live))); m.excess != "" {
		return false
	}
	app.count += executors
	app.coresLeft -= cores
	app.executors = slices.Grow(app.executors, int(executors))
	m.log.executorsLaunched = slices.Grow(m.log.executorsLaunched, int(executors))
	for i, share := range m.shares {
		m.launch(number, picked[i], share)
	}
	return true
}

func (m *masterRun) launch(owner, slot int32, share spec.Share) {
	app, w := &m.apps[owner], &m.pool.slots[slot]
	for range share.Executors {
		number, cores := int32(len(app.executors)), share.Cores/share.Executors
		app.executors = append(app.executors, masterExecutor{slot: slot, cores: cores, previous: w.lastExecutor})
		w.lastExecutor = spec.MasterExecutor{App: owner, Executor: number}
		m.pool.take(slot, cores, app.memory)
		m.log.executorsLaunched = append(m.log.executorsLaunched,
			spec.MasterExecutorLaunch{App: owner, Executor: number, Worker: m.pool.ids[slot], Cores: cores})
	}
}
