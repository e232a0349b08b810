package props

import (
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var masterClasses = []subject.Class[spec.MasterInput, spec.MasterOutput]{
	{
		Name: "packed-apps", Says: "Workers are filled one at a time.",
		Is: func(in spec.MasterInput, _ spec.MasterOutput) bool { return !given(in.SpreadOut, true) },
	},
	{
		Name: "standby", Says: "The Master starts as a standby.",
		Is: func(in spec.MasterInput, _ spec.MasterOutput) bool { return in.Standby },
	},
	{
		Name: "elastic-app", Says: "An app sets no cores per executor.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, _ *spec.MasterOutcome) bool {
			return e.Kind == spec.MasterAppRegistered && e.CoresPerExecutor == nil
		}),
	},
	{
		Name: "worker-refused", Says: "A worker's registration is refused.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind == spec.MasterWorkerRegistered && o.Refused
		}),
	},
	{
		Name: "worker-id-repeated", Says: "An id registers more than once, while it is live or after it was lost.",
		Is: func(in spec.MasterInput, _ spec.MasterOutput) bool {
			ids := make([]string, 0, 16)
			for i := range in.Events {
				if e := &in.Events[i]; e.Kind == spec.MasterWorkerRegistered {
					ids = append(ids, e.Worker)
				}
			}
			slices.Sort(ids)
			return len(slices.Compact(ids)) < len(ids)
		},
	},
	{
		Name: "executors-lost", Says: "A worker is lost with executors on it.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind == spec.MasterWorkerLost && len(o.ExecutorsRemoved) > 0
		}),
	},
	{
		Name: "several-drivers-lost", Says: "A worker is lost with two drivers or more on it.",
		Is: anyMasterEvent(func(_ *spec.MasterEvent, o *spec.MasterOutcome) bool { return len(o.DriversRemoved) > 1 }),
	},
	{
		Name: "driver-relaunched", Says: "A supervised driver is launched again as soon as its worker is lost.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind == spec.MasterWorkerLost && len(o.DriversLaunched) > 0
		}),
	},
	{
		Name: "drivers-round-robin", Says: "One pass places drivers on two workers or more.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind != spec.MasterWorkerLost &&
				slices.ContainsFunc(o.DriversLaunched, func(d spec.MasterDriverLaunch) bool { return d.Worker != o.DriversLaunched[0].Worker })
		}),
	},
	{
		Name: "shuffled-driver", Says: "A driver is launched by an event that has a shuffle.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return len(e.Shuffle) > 0 && len(o.DriversLaunched) > 0
		}),
	},
	{
		Name: "driver-woken", Says: "A driver that had to wait is launched when room comes free.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind != spec.MasterDriverSubmitted && e.Kind != spec.MasterWorkerLost && len(o.DriversLaunched) > 0
		}),
	},
	{
		Name: "app-woken", Says: "An app that had to wait gets room that another app or a driver gives up.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return (e.Kind == spec.MasterAppFinished || e.Kind == spec.MasterDriverFinished) && len(o.ExecutorsLaunched) > 0
		}),
	},
	{
		Name: "several-apps-served", Says: "One event launches executors for two apps or more.",
		Is: anyMasterEvent(func(_ *spec.MasterEvent, o *spec.MasterOutcome) bool {
			launched := o.ExecutorsLaunched
			return len(launched) > 1 && launched[0].App != launched[len(launched)-1].App
		}),
	},
	{
		Name: "limit-raised", Says: "A change of limit launches executors.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind == spec.MasterLimitChanged && len(o.ExecutorsLaunched) > 0
		}),
	},
	{
		Name: "executor-replaced", Says: "An executor exits or is killed, and its app gets another at once.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind != spec.MasterWorkerLost && len(o.ExecutorsRemoved) > 0 &&
				slices.ContainsFunc(o.ExecutorsLaunched, func(x spec.MasterExecutorLaunch) bool { return x.App == e.App })
		}),
	},
	{
		Name: "retries-exhausted", Says: "Failures of its executors remove an app.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return e.Kind == spec.MasterExecutorExited && len(o.AppsRemoved) > 0
		}),
	},
	{
		Name: "stale-name", Says: "An event ends a driver, an app or an executor that is not there.",
		Is: anyMasterEvent(func(e *spec.MasterEvent, o *spec.MasterOutcome) bool {
			ends := e.Kind == spec.MasterDriverFinished || e.Kind == spec.MasterAppFinished || e.Kind == spec.MasterExecutorExited
			return ends && masterRemovals(o) == 0
		}),
	},
	{
		Name: "limit-below-executors", Says: "An app's limit is lowered below the executors that it has.",
		Is: anyMasterState(spec.MasterLimitChanged, func(l *masterLedger, e *spec.MasterEvent, _ *spec.MasterOutcome) bool {
			app := l.app(e.App)
			return app != nil && app.count > app.limit
		}),
	},
	{
		Name: "launch-put-off", Says: "A lost worker's executors could be replaced, but Spark 2.4 runs no pass.",
		Is: func(in spec.MasterInput, want spec.MasterOutput) bool {
			return in.Spark == spec.Spark24 && isLaunchPutOff(in, want)
		},
	},
	{
		Name: "satisfied-early", Says: "A new app gets all that it wants, from fewer workers than are live.",
		Is: anyMasterState(spec.MasterAppRegistered, func(l *masterLedger, _ *spec.MasterEvent, o *spec.MasterOutcome) bool {
			launched := len(o.ExecutorsLaunched)
			return launched > 0 && launched < len(l.live) && !l.apps[len(l.apps)-1].wantsExecutor()
		}),
	},
	{
		Name: "fragmented-room", Says: "A new app waits although one worker has its cores free and another its memory.",
		Is: anyMasterState(spec.MasterAppRegistered, func(l *masterLedger, _ *spec.MasterEvent, o *spec.MasterOutcome) bool {
			if o.Refused {
				return false
			}
			app := &l.apps[len(l.apps)-1]
			return app.wantsExecutor() && l.roomFor(app.step, 0) != nil && l.roomFor(0, app.memory) != nil
		}),
	},
	{
		Name: "large-cluster", Says: "More than 64 workers are live at the end.",
		Is: func(_ spec.MasterInput, want spec.MasterOutput) bool { return len(want.Workers) > 64 },
	},
	{
		Name: "long-queue", Says: "More than 64 drivers, or more than 64 apps, are in the queue at the end.",
		Is: func(_ spec.MasterInput, want spec.MasterOutput) bool {
			return max(len(want.WaitingDrivers), len(want.WaitingApps)) > 64
		},
	},
	{
		Name: "long-history", Says: "There are more than 128 events.",
		Is: func(in spec.MasterInput, _ spec.MasterOutput) bool { return len(in.Events) > 128 },
	},
	{
		Name: "many-executors", Says: "One event launches more than 64 executors.",
		Is: anyMasterEvent(func(_ *spec.MasterEvent, o *spec.MasterOutcome) bool { return len(o.ExecutorsLaunched) > 64 }),
	},
	{
		Name: "large-executor", Says: "An executor of more than 65,535 cores is launched.",
		Is: anyMasterEvent(func(_ *spec.MasterEvent, o *spec.MasterOutcome) bool {
			return slices.ContainsFunc(o.ExecutorsLaunched, func(x spec.MasterExecutorLaunch) bool { return x.Cores > 65_535 })
		}),
	},
}

var isLaunchPutOff = anyMasterState(spec.MasterWorkerLost, func(l *masterLedger, _ *spec.MasterEvent, _ *spec.MasterOutcome) bool {
	_, w := l.launchable()
	return w != nil
})

func anyMasterEvent(test func(*spec.MasterEvent, *spec.MasterOutcome) bool) func(spec.MasterInput, spec.MasterOutput) bool {
	return func(in spec.MasterInput, out spec.MasterOutput) bool {
		for i := range min(len(in.Events), len(out.Events)) {
			if test(&in.Events[i], &out.Events[i]) {
				return true
			}
		}
		return false
	}
}

// anyMasterState tests the ledger after each event of one kind.
func anyMasterState(
	kind spec.MasterEventKind, test func(*masterLedger, *spec.MasterEvent, *spec.MasterOutcome) bool,
) func(spec.MasterInput, spec.MasterOutput) bool {
	return func(in spec.MasterInput, want spec.MasterOutput) (found bool) {
		for len(in.Events) > 0 && in.Events[len(in.Events)-1].Kind != kind {
			in.Events = in.Events[:len(in.Events)-1]
		}
		// The laws report an answer that cannot be entered.
		_ = walkMaster(in, want, func(l *masterLedger, i int) bool {
			found = in.Events[i].Kind == kind && test(l, &in.Events[i], &want.Events[i])
			return !found
		})
		return found
	}
}
