package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/allot/allot/model/spec"
)

// master is what the Master holds between events.
type master struct {
	release    spec.Release
	spreadOut  *bool
	maxRetries int32
	standby    bool

	// workers are the live ones. Before 4.1 their order in Spark is arbitrary,
	// and it breaks ties; the format pins it to id order, where 4.1 agrees.
	workers   []*masterWorker
	addresses map[int32]bool
	// drivers and apps are listed by number, with nil for one that was removed.
	drivers        []*masterDriver
	apps           []*masterApp
	waitingDrivers []*masterDriver
	waitingApps    []*masterApp // every app that is not removed

	// The event in hand.
	shuffle []string
	line    []*masterWorker
	outcome spec.MasterOutcome

	usage masterUsage
}

type masterWorker struct {
	coresFree, memoryFree int32
	id                    string
	address, cores        int32
	launchBytes           int64 // what a launch here counts against the limit
	// All that were ever launched here, removed or not.
	drivers   []*masterDriver
	executors []*masterExecutor
}

type masterDriver struct {
	number, cores, memory int32
	supervised            bool
	worker                *masterWorker // nil while it waits
}

type masterApp struct {
	number           int32
	coresPerExecutor *int32
	memory           int32
	coresLeft, limit int32
	executors        []*masterExecutor // by number, with nil for one that was removed
	present, running int32             // executors not removed, and those of them marked running
	failures         int32
}

type masterExecutor struct {
	app           *masterApp
	worker        *masterWorker
	number, cores int32
	running       bool
}

// masterNumbered returns the item with that number, or nil if there is none.
func masterNumbered[T any](items []*T, number int32) *T {
	if int(number) >= len(items) {
		return nil
	}
	return items[number]
}

// findWorker returns the place that the id has, or would have, among the live workers.
func (m *master) findWorker(id string) (place int, known bool) {
	return slices.BinarySearchFunc(m.workers, id, func(w *masterWorker, id string) int { return strings.Compare(w.id, id) })
}

func (m *master) findExecutor(app, number int32) *masterExecutor {
	if owner := masterNumbered(m.apps, app); owner != nil {
		return masterNumbered(owner.executors, number)
	}
	return nil
}

func (w *masterWorker) fits(cores, memory int32) bool {
	return w.coresFree >= cores && w.memoryFree >= memory
}

func (w *masterWorker) take(cores, memory int32) {
	w.coresFree -= cores
	w.memoryFree -= memory
}

func (w *masterWorker) giveBack(cores, memory int32) { w.take(-cores, -memory) }

func (m *master) queueDriver(cores, memory int32, supervised bool) {
	driver := &masterDriver{number: int32(len(m.drivers)), cores: cores, memory: memory, supervised: supervised}
	m.drivers = append(m.drivers, driver)
	m.waitingDrivers = append(m.waitingDrivers, driver)
}

func (m *master) removeDriver(driver *masterDriver) {
	m.drivers[driver.number] = nil
	if driver.worker != nil {
		driver.worker.giveBack(driver.cores, driver.memory)
	}
	m.outcome.DriversRemoved = append(m.outcome.DriversRemoved, driver.number)
}

// removeExecutor does nothing to an executor that is removed already.
func (m *master) removeExecutor(executor *masterExecutor) {
	app := executor.app
	if app.executors[executor.number] == nil {
		return
	}
	app.executors[executor.number] = nil
	app.coresLeft += executor.cores
	app.present--
	if executor.running {
		app.running--
	}
	executor.worker.giveBack(executor.cores, app.memory)
	m.outcome.ExecutorsRemoved = append(m.outcome.ExecutorsRemoved, spec.MasterExecutor{App: app.number, Executor: executor.number})
}

func (m *master) removeApp(app *masterApp) {
	for _, executor := range app.executors {
		if executor != nil {
			m.removeExecutor(executor)
		}
	}
	m.apps[app.number] = nil
	m.waitingApps = slices.DeleteFunc(m.waitingApps, func(a *masterApp) bool { return a == app })
	m.outcome.AppsRemoved = append(m.outcome.AppsRemoved, app.number)
}

func (m *master) report(outcomes []spec.MasterOutcome) spec.MasterOutput {
	out := spec.MasterOutput{Events: outcomes, Workers: []spec.MasterWorker{}, WaitingDrivers: []int32{}, WaitingApps: []int32{}}
	for _, w := range m.workers {
		out.Workers = append(out.Workers, spec.MasterWorker{Worker: w.id, CoresFree: w.coresFree, MemoryFreeMB: w.memoryFree})
	}
	for _, driver := range m.waitingDrivers {
		out.WaitingDrivers = append(out.WaitingDrivers, driver.number)
	}
	for _, app := range m.waitingApps {
		out.WaitingApps = append(out.WaitingApps, app.number)
	}
	return out
}

// masterUsage counts a history against the limits of the format. Spark has no such thing.
type masterUsage struct {
	liveCores, steps, launchBytes, effort int64
}

func masterLaunchBytes(id string) int64 {
	bytes := int64(spec.MasterLaunchBytes)
	for _, c := range id {
		if c < ' ' || c == '"' || c == '\\' {
			bytes += int64(len(`\u0000`))
		} else {
			bytes++
		}
	}
	return bytes
}

func (u *masterUsage) pastLimit() error {
	switch {
	case u.liveCores > math.MaxInt32:
		return fmt.Errorf("the live workers have more than %d cores", math.MaxInt32)
	case u.steps > spec.MaxExpansion:
		return fmt.Errorf("the history deals more than %d steps", spec.MaxExpansion)
	case u.launchBytes > spec.MaxMasterLaunchBytes:
		return fmt.Errorf("the launches take more than %d bytes to list", spec.MaxMasterLaunchBytes)
	case u.effort > spec.MaxMasterEffort:
		return fmt.Errorf("the passes take an effort of more than %d", spec.MaxMasterEffort)
	}
	return nil
}
