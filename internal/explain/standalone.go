package explain

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// pass is a question to the model of the Master.
type pass spec.AssignInput

func (p pass) place() (Placement, error) {
	out, err := model.Assign(spec.AssignInput(p))
	placement := Placement{Workers: out.Workers}
	for _, share := range out.Workers {
		placement.Executors += share.Executors
		placement.Cores += share.Cores
	}
	return placement, err
}

// with asks again after a change to the app. A pass outside the model places nothing.
func (p pass) with(change func(*spec.App)) Placement {
	change(&p.App)
	placement, _ := p.place()
	return placement
}

func (j *job) explainStandalone() error {
	heap, cores, coresMax := j.use(keyExecutorMemory), j.values[keyExecutorCores], j.use(keyCoresMax, keyDefaultCores)
	if cores.set {
		j.list(cores)
	}
	if coresMax.set && coresMax.n < 1 {
		j.badValue(coresMax.Setting, "the Master", errors.New("it must be above 0"))
		return errStop
	}
	s := &Standalone{Workers: j.workers, SpreadOut: j.use(keySpreadOutApps, keySpreadOut).b}
	if j.workers == nil {
		j.Verdict, j.Summary = Unknown, "The workers decide where executors land: add --workers 2x8:16g (2 workers of 8 cores and 16g) or --master-json FILE."
		j.missing("", "%s", j.Summary)
		return nil
	}
	wanted, wantedLimit := j.wanted()
	now := pass{SpreadOut: &s.SpreadOut, App: spec.App{
		MemoryPerExecutorMB: heap.n, CoresPerExecutor: cores.ifSet(), CoresLeft: coresMax.ifSet(), ExecutorLimit: wanted,
	}}
	idle := now
	for _, w := range j.workers {
		now.Workers = append(now.Workers, spec.Worker{CoresFree: w.CoresFree, MemoryFreeMB: w.MemoryFreeMB})
		idle.Workers = append(idle.Workers, spec.Worker{CoresFree: w.Cores, MemoryFreeMB: w.MemoryMB})
	}
	if _, err := idle.place(); err != nil {
		return err
	}

	driverRuns, driverEverRuns := true, true
	if j.clusterMode() {
		sites, err := j.placeDriver(&now)
		if err != nil {
			return err
		}
		idleSites, err := j.placeDriver(&idle)
		if err != nil {
			return err
		}
		if driverRuns, driverEverRuns = sites.found, idleSites.found; driverRuns {
			s.DriverWorker = j.workers[sites.best].ID
			if sites.fewest < sites.most {
				j.warn(noteNoRoom, general, "The Master picks the driver's worker at random, which leaves room for %d to %d executors. The best case is shown.", sites.fewest, sites.most)
			}
		} else {
			now.App.ExecutorLimit = new(int32(0)) // no driver, so nothing asks for executors
		}
	}
	spread, packed := now, now
	spread.SpreadOut, packed.SpreadOut = new(true), new(false)
	var spreadErr, packedErr error
	s.Spread, spreadErr = spread.place()
	s.Packed, packedErr = packed.place()
	if err := errors.Join(spreadErr, packedErr); err != nil {
		return err
	}
	j.Standalone = s
	got, _ := now.place()
	ever, _ := idle.place()

	switch {
	case len(j.workers) == 0:
		j.problem(noteNoRoom, general, "The Master has no live worker, so the job waits for good.")
	case !driverEverRuns:
		j.problem(noteNoRoom, general, "No worker has the %s and %d MiB that the driver needs, so it waits for good.",
			count(j.values[keyDriverCores].n, "core"), j.values[keyDriverMemory].n)
	case ever.Executors == 0:
		j.limitByWorkers(idle, ever, coresMax, wantedLimit)
		j.problem(noteNoRoom, general, "No executor of %s can ever start, so the job waits for good.", executorSize(now.App))
	case !driverRuns:
		j.Verdict, j.Summary = Waits, "No worker has room for the driver now. The job waits for others to end."
	case got.Executors == 0:
		j.limitByWorkers(now, got, coresMax, wantedLimit)
		j.Verdict, j.Summary = Waits, fmt.Sprintf("No worker has room for an executor of %s now. Idle, they would hold %d.", executorSize(now.App), ever.Executors)
	default:
		j.limitByWorkers(now, got, coresMax, wantedLimit)
		j.Summary = fmt.Sprintf("The job gets %s of %s, with %s in all.", count(got.Executors, "executor"), executorSize(now.App), count(got.Cores, "core"))
		if j.dynamicOn() {
			j.Summary = "At most, t" + j.Summary[1:]
		}
	}
	return nil
}

func executorSize(app spec.App) string {
	if app.CoresPerExecutor == nil {
		return fmt.Sprintf("%d MiB", app.MemoryPerExecutorMB)
	}
	return fmt.Sprintf("%s and %d MiB", count(*app.CoresPerExecutor, "core"), app.MemoryPerExecutorMB)
}

// driverSites is what comes of the workers that the Master may pick for the driver.
type driverSites struct {
	found        bool
	best         int
	fewest, most int32
}

// placeDriver takes the driver's share off the worker where it leaves room for
// the most executors. Each worker is put to the model alone, since any that can
// hold the driver may come first in the Master's shuffle.
func (j *job) placeDriver(p *pass) (driverSites, error) {
	driver := spec.MasterEvent{Kind: spec.MasterDriverSubmitted, Cores: j.use(keyDriverCores).n, MemoryMB: j.use(keyDriverMemory).n}
	// Each different worker costs a pass over all of them, so a huge and uneven cluster is sampled.
	passes := max(2, 1_000_000/max(1, len(p.Workers))/8)
	sites, before, tried := driverSites{fewest: math.MaxInt32}, *p, map[spec.Worker]bool{}
	for i, w := range before.Workers {
		if tried[w] || passes == 0 {
			continue
		}
		tried[w] = true
		out, err := model.Master(spec.MasterInput{Spark: j.Spark, Events: []spec.MasterEvent{
			{Kind: spec.MasterWorkerRegistered, Worker: "w", Address: 1, Cores: w.CoresFree, MemoryMB: w.MemoryFreeMB}, driver,
		}})
		if err != nil {
			return sites, fmt.Errorf("the driver: %w", err)
		}
		if len(out.WaitingDrivers) > 0 {
			continue
		}
		passes--
		after := before
		after.Workers = slices.Clone(before.Workers)
		after.Workers[i] = spec.Worker{CoresFree: out.Workers[0].CoresFree, MemoryFreeMB: out.Workers[0].MemoryFreeMB}
		got, err := after.place()
		if err != nil {
			return sites, err
		}
		if sites.fewest = min(sites.fewest, got.Executors); !sites.found || got.Executors > sites.most {
			sites.found, sites.best, sites.most, *p = true, i, got.Executors, after
		}
	}
	return sites, nil
}

// limitByWorkers lifts one limit at a time, and names the first whose lifting gets the job more.
func (j *job) limitByWorkers(p pass, got Placement, coresMax value, wantedLimit Limit) {
	more := func(change func(*spec.App)) bool { return p.with(change).Cores > got.Cores }
	noCap := func(app *spec.App) { app.CoresLeft = nil }
	heap := p.App.MemoryPerExecutorMB
	switch uncapped := p.with(noCap); {
	case more(func(app *spec.App) { app.ExecutorLimit = nil }):
		j.Limit = &wantedLimit
	case uncapped.Cores > got.Cores:
		j.limit("cores_max", "%s caps the job at %s.", coresMax.cite(), count(coresMax.n, "core"))
		if short, ok := largest(coresMax.n, uncapped.Cores-1, func(n int32) bool { return !more(func(app *spec.App) { app.CoresLeft = &n }) }); ok {
			next := p.with(func(app *spec.App) { app.CoresLeft = new(short + 1) })
			if next.Executors > got.Executors {
				j.suggest(goalMoreExecutors, keyCoresMax, strconv.Itoa(int(short+1)), "the job gets %s", count(next.Executors, "executor"))
			}
		}
	case more(func(app *spec.App) { app.MemoryPerExecutorMB = 0 }):
		j.limit("worker_memory", "The workers' memory: none with cores to spare has %d MiB left for an executor.", heap)
	case p.App.CoresPerExecutor != nil:
		j.limit("worker_cores", "The workers' cores: none has %s left for an executor.", count(*p.App.CoresPerExecutor, "core"))
	default:
		j.limit("worker_cores", "The workers' cores: with %s unset, one executor takes all that a worker has free.", keyExecutorCores)
	}

	var roomiest int32
	for _, w := range p.Workers {
		roomiest = max(roomiest, w.MemoryFreeMB)
	}
	withHeap := func(mb int32) Placement { return p.with(func(app *spec.App) { app.MemoryPerExecutorMB = mb }) }
	if mb, ok := largest(heap+1, roomiest, func(mb int32) bool {
		next := withHeap(mb)
		return got.Executors > 0 && next.Executors >= got.Executors && next.Cores >= got.Cores
	}); ok {
		j.suggest(goalSameGrant, keyExecutorMemory, megabytes(mb), "the largest heap with as many executors and cores")
	}
	if mb, ok := largest(leastHeapMB, heap, func(mb int32) bool { return withHeap(mb).Executors > got.Executors }); ok {
		j.suggest(goalMoreExecutors, keyExecutorMemory, megabytes(mb), "the job gets %s", count(withHeap(mb).Executors, "executor"))
	}
	if cores := p.App.CoresPerExecutor; cores != nil {
		withCores := func(n int32) Placement { return p.with(func(app *spec.App) { app.CoresPerExecutor = &n }) }
		if n, ok := largest(j.values[keyTaskCPUs].n, *cores, func(n int32) bool { return withCores(n).Executors > got.Executors }); ok {
			j.suggest(goalMoreExecutors, keyExecutorCores, strconv.Itoa(int(n)), "the job gets %s", count(withCores(n).Executors, "executor"))
		}
	}
}
