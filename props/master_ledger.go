package props

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/allot/allot/model/spec"
)

// masterLedger is the bookkeeping of a history: who holds what, if an answer is
// to be believed. It decides nothing. Every launch and removal comes from the answer.
type masterLedger struct {
	workers []ledgerWorker // in order of joining, lost ones too
	live    []int          // indexes into workers, in id order
	drivers []ledgerDriver // by number, like apps and executors
	apps    []ledgerApp
	waiting []int32
	// lost is the worker that the last event lost, or -1.
	lost int
}

type ledgerWorker struct {
	id                    string
	address               int32
	coresFree, memoryFree int64
	tenants               int // drivers and executors
}

type ledgerDriver struct {
	cores, memory    int32
	worker           int // -1 while it waits
	supervised, gone bool
}

type ledgerApp struct {
	maxCores, step, memory, limit int32
	fixed, gone                   bool
	cores                         int64
	count                         int32
	executors                     []ledgerExecutor
}

type ledgerExecutor struct {
	worker int
	cores  int32
	gone   bool
}

// The two ways in which an answer cannot be entered in a ledger. Each has a law of its own.
var (
	errMasterAbsent   = errors.New("which is not there")
	errMasterLaunched = errors.New("out of turn")
)

// masterLedgers saves each law and class from allocating a ledger of its own.
var masterLedgers = sync.Pool{New: func() any { return new(masterLedger) }}

// walkMaster enters the events one by one, and visits the ledger after each until visit returns false.
func walkMaster(in spec.MasterInput, out spec.MasterOutput, visit func(l *masterLedger, event int) bool) error {
	l, _ := masterLedgers.Get().(*masterLedger)
	defer masterLedgers.Put(l)
	l.reset()
	for i := range min(len(in.Events), len(out.Events)) {
		if err := l.enter(&in.Events[i], &out.Events[i]); err != nil {
			return fmt.Errorf("event %d %w", i, err)
		}
		if !visit(l, i) {
			break
		}
	}
	return nil
}

func (l *masterLedger) reset() {
	*l = masterLedger{workers: l.workers[:0], live: l.live[:0], drivers: l.drivers[:0], apps: l.apps[:0], waiting: l.waiting[:0]}
}

// enter books one event. Removals come first, since no event removes what it launches.
func (l *masterLedger) enter(e *spec.MasterEvent, outcome *spec.MasterOutcome) error {
	if l.lost = -1; !outcome.Refused {
		l.enterRequest(e)
	}
	if err := l.enterRemovals(outcome); err != nil {
		return err
	}
	return l.enterLaunches(outcome)
}

func (l *masterLedger) enterRequest(e *spec.MasterEvent) {
	switch e.Kind {
	case spec.MasterWorkerRegistered:
		if place, live := l.place(e.Worker); !live {
			l.live = slices.Insert(l.live, place, len(l.workers))
			l.workers = append(l.workers, ledgerWorker{id: e.Worker, address: e.Address, coresFree: int64(e.Cores), memoryFree: int64(e.MemoryMB)})
		}
	case spec.MasterWorkerLost:
		if place, live := l.place(e.Worker); live {
			l.lost = l.live[place]
			l.live = slices.Delete(l.live, place, place+1)
			for _, d := range l.drivers {
				if d.worker == l.lost && d.supervised && !d.gone {
					l.queue(d)
				}
			}
		}
	case spec.MasterDriverSubmitted:
		l.queue(ledgerDriver{cores: e.Cores, memory: e.MemoryMB, supervised: e.Supervise})
	case spec.MasterAppRegistered:
		l.apps = slices.Grow(l.apps, 1)[:len(l.apps)+1]
		app := &l.apps[len(l.apps)-1]
		*app = ledgerApp{
			maxCores: given(e.MaxCores, top), step: given(e.CoresPerExecutor, 1), fixed: e.CoresPerExecutor != nil,
			memory: e.MemoryPerExecutorMB, limit: given(e.ExecutorLimit, top), executors: app.executors[:0],
		}
	case spec.MasterLimitChanged:
		if app := l.app(e.App); app != nil {
			app.limit = *e.ExecutorLimit
		}
	default:
	}
}

func (l *masterLedger) enterRemovals(outcome *spec.MasterOutcome) error {
	for _, number := range outcome.DriversRemoved {
		d := l.driver(number)
		if d == nil {
			return fmt.Errorf("removes driver %d, %w", number, errMasterAbsent)
		}
		if d.gone = true; d.worker < 0 {
			l.unqueue(number)
		} else {
			l.workers[d.worker].host(-1, d.cores, d.memory)
		}
	}
	for _, name := range outcome.ExecutorsRemoved {
		x := l.executor(name.App, name.Executor)
		if x == nil {
			return fmt.Errorf("removes executor %d of app %d, %w", name.Executor, name.App, errMasterAbsent)
		}
		app := &l.apps[name.App]
		x.gone, app.count, app.cores = true, app.count-1, app.cores-int64(x.cores)
		l.workers[x.worker].host(-1, x.cores, app.memory)
	}
	for _, number := range outcome.AppsRemoved {
		app := l.app(number)
		if app == nil {
			return fmt.Errorf("removes app %d, %w", number, errMasterAbsent)
		}
		app.gone = true
	}
	return nil
}

func (l *masterLedger) enterLaunches(outcome *spec.MasterOutcome) error {
	for _, launch := range outcome.DriversLaunched {
		d := l.driver(launch.Driver)
		place, live := l.place(launch.Worker)
		switch {
		case d == nil:
			return fmt.Errorf("launches driver %d, %w", launch.Driver, errMasterAbsent)
		case !live:
			return fmt.Errorf("launches driver %d on worker %.40q, %w", launch.Driver, launch.Worker, errMasterAbsent)
		case d.worker >= 0:
			return fmt.Errorf("launches driver %d %w: it is running already", launch.Driver, errMasterLaunched)
		}
		d.worker = l.live[place]
		l.unqueue(launch.Driver)
		l.workers[d.worker].host(1, d.cores, d.memory)
	}
	place, live := 0, false
	for i, launch := range outcome.ExecutorsLaunched {
		if i == 0 || launch.Worker != outcome.ExecutorsLaunched[i-1].Worker {
			place, live = l.place(launch.Worker)
		}
		app := l.app(launch.App)
		switch {
		case app == nil:
			return fmt.Errorf("launches an executor for app %d, %w", launch.App, errMasterAbsent)
		case !live:
			return fmt.Errorf("launches an executor on worker %.40q, %w", launch.Worker, errMasterAbsent)
		case int(launch.Executor) != len(app.executors):
			return fmt.Errorf("launches executor %d of app %d %w: the next number is %d",
				launch.Executor, launch.App, errMasterLaunched, len(app.executors))
		}
		app.executors = append(app.executors, ledgerExecutor{worker: l.live[place], cores: launch.Cores})
		app.count, app.cores = app.count+1, app.cores+int64(launch.Cores)
		l.workers[l.live[place]].host(1, launch.Cores, app.memory)
	}
	return nil
}

// host moves a driver or an executor in (1) or out (-1).
func (w *ledgerWorker) host(tenants int, cores, memory int32) {
	w.tenants += tenants
	w.coresFree -= int64(tenants) * int64(cores)
	w.memoryFree -= int64(tenants) * int64(memory)
}

func (l *masterLedger) queue(d ledgerDriver) {
	d.worker = -1
	l.waiting = append(l.waiting, int32(len(l.drivers)))
	l.drivers = append(l.drivers, d)
}

func (l *masterLedger) unqueue(number int32) {
	place, _ := slices.BinarySearch(l.waiting, number)
	l.waiting = slices.Delete(l.waiting, place, place+1)
}

func (l *masterLedger) place(id string) (place int, live bool) {
	return slices.BinarySearchFunc(l.live, id, func(w int, id string) int { return strings.Compare(l.workers[w].id, id) })
}

// driver, app and executor return nil for one that is unknown or removed.
func (l *masterLedger) driver(number int32) *ledgerDriver {
	if number < 0 || int(number) >= len(l.drivers) || l.drivers[number].gone {
		return nil
	}
	return &l.drivers[number]
}

func (l *masterLedger) app(number int32) *ledgerApp {
	if number < 0 || int(number) >= len(l.apps) || l.apps[number].gone {
		return nil
	}
	return &l.apps[number]
}

func (l *masterLedger) executor(owner, number int32) *ledgerExecutor {
	app := l.app(owner)
	if app == nil || number < 0 || int(number) >= len(app.executors) || app.executors[number].gone {
		return nil
	}
	return &app.executors[number]
}

// roomFor returns a live worker that has so much free, or nil.
func (l *masterLedger) roomFor(cores, memory int32) *ledgerWorker {
	for _, i := range l.live {
		if w := &l.workers[i]; w.coresFree >= int64(cores) && w.memoryFree >= int64(memory) {
			return w
		}
	}
	return nil
}

func (a *ledgerApp) wantsExecutor() bool {
	return !a.gone && a.count < a.limit && a.cores+int64(a.step) <= int64(a.maxCores)
}

// launchable returns an app that wants an executor and a worker that could hold it, or a nil worker.
func (l *masterLedger) launchable() (app int, w *ledgerWorker) {
	for number := range l.apps {
		if a := &l.apps[number]; a.wantsExecutor() {
			if w := l.roomFor(a.step, a.memory); w != nil {
				return number, w
			}
		}
	}
	return 0, nil
}
