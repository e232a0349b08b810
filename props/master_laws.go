package props

import (
	"errors"
	"fmt"
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

// A law that keeps a ledger reads all of every outcome.
var masterLedgerReads = []string{"events"}

var masterLaws = []subject.Law[spec.MasterInput, spec.MasterOutput]{
	{
		Name: "one-outcome-per-event", AnyPolicy: true, Reads: []string{"events"},
		Says: "The answer has one entry for each event.",
		Check: func(in spec.MasterInput, out spec.MasterOutput) error {
			if len(out.Events) != len(in.Events) {
				return fmt.Errorf("%d entries for %d events", len(out.Events), len(in.Events))
			}
			return nil
		},
	},
	{
		Name: "refusal-changes-nothing", AnyPolicy: true, Reads: []string{"events"},
		Says: "An event that is refused launches and removes nothing.",
		Check: func(_ spec.MasterInput, out spec.MasterOutput) error {
			for i := range out.Events {
				if o := &out.Events[i]; o.Refused && masterLaunches(o)+masterRemovals(o) > 0 {
					return fmt.Errorf("event %d is refused, yet has %d launches and %d removals", i, masterLaunches(o), masterRemovals(o))
				}
			}
			return nil
		},
	},
	{
		Name: "standby-refuses", AnyPolicy: true, Reads: []string{"events.refused"},
		Says: "Until it is elected, the Master refuses every worker, driver and app.",
		When: "the Master starts as a standby", Applies: func(in spec.MasterInput, _ spec.MasterOutput) bool { return in.Standby },
		Check: func(in spec.MasterInput, out spec.MasterOutput) error {
			for i := range min(len(in.Events), len(out.Events)) {
				if kind := in.Events[i].Kind; kind == spec.MasterElected {
					break
				} else if isMasterArrival(kind) && !out.Events[i].Refused {
					return fmt.Errorf("event %d, %s, is accepted before the election", i, kind)
				}
			}
			return nil
		},
	},
	{
		Name: "names-what-exists", AnyPolicy: true, Reads: masterLedgerReads,
		Says:  "Launches and removals name only live workers, and drivers, apps and executors that are present.",
		Check: masterEntersWithout(errMasterAbsent),
	},
	{
		Name: "launched-once", AnyPolicy: true, Reads: masterLedgerReads,
		Says:  "No number is launched twice: a driver is launched once, and an app's executors count up from 0.",
		Check: masterEntersWithout(errMasterLaunched),
	},
	{
		Name: "nothing-left-behind", AnyPolicy: true, Reads: masterLedgerReads,
		Says: "A lost worker takes its drivers and executors with it, and a removed app its executors.",
		Check: afterEachMasterEvent(func(l *masterLedger, o *spec.MasterOutcome) error {
			if l.lost >= 0 && l.workers[l.lost].tenants > 0 {
				return fmt.Errorf("lost worker %.40q still holds %d drivers and executors", l.workers[l.lost].id, l.workers[l.lost].tenants)
			}
			for _, number := range o.AppsRemoved {
				if count := l.apps[number].count; count > 0 {
					return fmt.Errorf("removed app %d still has %d executors", number, count)
				}
			}
			return nil
		}),
	},
	{
		Name: "executor-has-its-cores", AnyPolicy: true, Reads: masterLedgerReads,
		Says: "An executor has its app's cores per executor or, if that is not set, at least one.",
		Check: afterEachMasterEvent(func(l *masterLedger, o *spec.MasterOutcome) error {
			for _, x := range o.ExecutorsLaunched {
				if app := &l.apps[x.App]; x.Cores < app.step || app.fixed && x.Cores > app.step {
					return fmt.Errorf("executor %d of app %d has %d cores and needs %d", x.Executor, x.App, x.Cores, app.step)
				}
			}
			return nil
		}),
	},
	{
		Name: "within-worker-size", AnyPolicy: true, Reads: masterLedgerReads,
		Says: "A worker's drivers and executors never take more cores or memory than it has.",
		Check: afterEachMasterEvent(func(l *masterLedger, o *spec.MasterOutcome) error {
			overdrawn := func(worker int) error {
				if w := &l.workers[worker]; w.coresFree < 0 || w.memoryFree < 0 {
					return fmt.Errorf("worker %.40q is left with %d cores and %d MiB", w.id, w.coresFree, w.memoryFree)
				}
				return nil
			}
			for _, d := range o.DriversLaunched {
				if err := overdrawn(l.drivers[d.Driver].worker); err != nil {
					return err
				}
			}
			for _, x := range o.ExecutorsLaunched {
				if err := overdrawn(l.apps[x.App].executors[x.Executor].worker); err != nil {
					return err
				}
			}
			return nil
		}),
	},
	{
		Name: "app-within-max-cores", AnyPolicy: true, Reads: masterLedgerReads,
		Says: "No app holds more cores than its max_cores.",
		When: "an app sets max_cores", Applies: anyMasterEvent(func(e *spec.MasterEvent, _ *spec.MasterOutcome) bool { return e.MaxCores != nil }),
		Check: afterEachMasterEvent(func(l *masterLedger, o *spec.MasterOutcome) error {
			for _, x := range o.ExecutorsLaunched {
				if app := &l.apps[x.App]; app.cores > int64(app.maxCores) {
					return fmt.Errorf("app %d holds %d cores and may have %d", x.App, app.cores, app.maxCores)
				}
			}
			return nil
		}),
	},
	{
		Name: "launch-within-limit", AnyPolicy: true, Reads: masterLedgerReads,
		Says: "No launch takes an app over its executor limit.",
		When: "an app has a limit", Applies: anyMasterEvent(func(e *spec.MasterEvent, _ *spec.MasterOutcome) bool { return e.ExecutorLimit != nil }),
		Check: afterEachMasterEvent(func(l *masterLedger, o *spec.MasterOutcome) error {
			for _, x := range o.ExecutorsLaunched {
				if app := &l.apps[x.App]; app.count > app.limit {
					return fmt.Errorf("a launch leaves app %d with %d executors and a limit of %d", x.App, app.count, app.limit)
				}
			}
			return nil
		}),
	},
	{
		Name: "free-amounts-add-up", AnyPolicy: true, Reads: []string{"events", "workers"},
		Says: "At the end the live workers are listed in id order, and each has free its size minus its drivers and executors.",
		Check: atMasterEnd(func(l *masterLedger, out spec.MasterOutput) error {
			if len(out.Workers) != len(l.live) {
				return fmt.Errorf("%d workers are listed and %d are live", len(out.Workers), len(l.live))
			}
			for i, got := range out.Workers {
				if w := &l.workers[l.live[i]]; got.Worker != w.id || int64(got.CoresFree) != w.coresFree || int64(got.MemoryFreeMB) != w.memoryFree {
					return fmt.Errorf("entry %d is %.40q with %d cores and %d MiB, where the events leave %.40q with %d and %d",
						i, got.Worker, got.CoresFree, got.MemoryFreeMB, w.id, w.coresFree, w.memoryFree)
				}
			}
			return nil
		}),
	},
	{
		Name: "queues-add-up", Reads: []string{"events", "waiting_drivers", "waiting_apps"},
		Says: "At the end the queues hold, in order of arrival, the drivers neither launched nor removed and the apps not removed.",
		Check: atMasterEnd(func(l *masterLedger, out spec.MasterOutput) error {
			if !slices.Equal(out.WaitingDrivers, l.waiting) {
				return wrongMasterQueue("drivers", out.WaitingDrivers, l.waiting)
			}
			if apps := l.liveApps(make([]int32, 0, 32)); !slices.Equal(out.WaitingApps, apps) {
				return wrongMasterQueue("apps", out.WaitingApps, apps)
			}
			return nil
		}),
	},
	{
		Name: "no-waiting-driver-fits", Reads: masterLedgerReads,
		Says: "After every event, no waiting driver fits on any live worker.",
		Check: afterEachMasterEvent(func(l *masterLedger, _ *spec.MasterOutcome) error {
			for _, number := range l.waiting {
				d := &l.drivers[number]
				if w := l.roomFor(d.cores, d.memory); w != nil {
					return fmt.Errorf("driver %d waits for %d cores and %d MiB, and worker %.40q has %d and %d free",
						number, d.cores, d.memory, w.id, w.coresFree, w.memoryFree)
				}
			}
			return nil
		}),
	},
	{
		Name: "no-executor-left-to-launch", Reads: masterLedgerReads,
		Says: "After every event, no app could launch another executor.",
		When: "the release is not 2.4", Applies: func(in spec.MasterInput, _ spec.MasterOutput) bool { return in.Spark != spec.Spark24 },
		Check: afterEachMasterEvent(func(l *masterLedger, _ *spec.MasterOutcome) error {
			if number, w := l.launchable(); w != nil {
				return fmt.Errorf("app %d wants %d cores and %d MiB, and worker %.40q has %d and %d free",
					number, l.apps[number].step, l.apps[number].memory, w.id, w.coresFree, w.memoryFree)
			}
			return nil
		}),
	},
}

// masterEntersWithout is the law that the ledger never fails in this way.
func masterEntersWithout(kind error) func(spec.MasterInput, spec.MasterOutput) error {
	return func(in spec.MasterInput, out spec.MasterOutput) error {
		if err := walkMaster(in, out, func(*masterLedger, int) bool { return true }); errors.Is(err, kind) {
			return err
		}
		return nil
	}
}

// afterEachMasterEvent makes a law of a check. It goes as far as the answer can be entered: the rest is another law's to report.
func afterEachMasterEvent(check func(*masterLedger, *spec.MasterOutcome) error) func(spec.MasterInput, spec.MasterOutput) error {
	return func(in spec.MasterInput, out spec.MasterOutput) (broken error) {
		_ = walkMaster(in, out, func(l *masterLedger, i int) bool {
			if err := check(l, &out.Events[i]); err != nil {
				broken = fmt.Errorf("after event %d, %w", i, err)
			}
			return broken == nil
		})
		return broken
	}
}

func atMasterEnd(check func(*masterLedger, spec.MasterOutput) error) func(spec.MasterInput, spec.MasterOutput) error {
	return func(in spec.MasterInput, out spec.MasterOutput) (broken error) {
		if len(in.Events) == 0 {
			return check(&masterLedger{}, out)
		}
		_ = walkMaster(in, out, func(l *masterLedger, i int) bool {
			if i == len(in.Events)-1 {
				broken = check(l, out)
			}
			return true
		})
		return broken
	}
}

func wrongMasterQueue(what string, got, left []int32) error {
	return fmt.Errorf("%s %s wait, where the events leave %s",
		what, masterList(got, left, tellMasterNumber), masterList(left, got, tellMasterNumber))
}

func (l *masterLedger) liveApps(numbers []int32) []int32 {
	for number := range l.apps {
		if !l.apps[number].gone {
			numbers = append(numbers, int32(number))
		}
	}
	return numbers
}

func isMasterArrival(kind spec.MasterEventKind) bool {
	return kind == spec.MasterWorkerRegistered || kind == spec.MasterDriverSubmitted || kind == spec.MasterAppRegistered
}

func masterLaunches(o *spec.MasterOutcome) int {
	return len(o.DriversLaunched) + len(o.ExecutorsLaunched)
}

func masterRemovals(o *spec.MasterOutcome) int {
	return len(o.DriversRemoved) + len(o.ExecutorsRemoved) + len(o.AppsRemoved)
}
