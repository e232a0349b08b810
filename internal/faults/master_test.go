package faults

import (
	"math"
	"slices"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
	"github.com/allot/allot/props/proptest"
)

type masterAnswer = func(spec.MasterInput) (spec.MasterOutput, error)

func masterEventsAtMost(n int) func(spec.MasterInput) bool {
	return func(in spec.MasterInput) bool { return len(in.Events) <= n }
}

func masterMisreads(change func(*spec.MasterEvent)) masterAnswer {
	return misread(impl.Master, func(in *spec.MasterInput) {
		in.Events = slices.Clone(in.Events)
		for i := range in.Events {
			change(&in.Events[i])
		}
	})
}

func masterMisreports(change func(spec.MasterEvent, *spec.MasterOutcome)) masterAnswer {
	return tampered(impl.Master, func(in spec.MasterInput, out *spec.MasterOutput) {
		for i, e := range in.Events {
			change(e, &out.Events[i])
		}
	})
}

// Without this, a fault could be found for a mistake that nobody planted.
func TestFlawlessMasterPasses(t *testing.T) {
	t.Parallel()
	proptest.Check(t, props.Master(), masterWith(masterFlawless),
		props.Spark(spec.Spark24, spec.Spark35, spec.Spark41), props.Cases(3000), props.Out(t.TempDir()))
}

var _ = plant(props.Master(), masterEventsAtMost(10), []fault[spec.MasterInput, spec.MasterOutput]{
	{name: "SPARK-3411 waiting drivers pile on the first worker with room", origin: listed, answer: masterWith(masterPilesDrivers)},
	{name: "the cursor carries over from pass to pass", origin: misremembered, answer: masterWith(masterKeepsCursor)},
	{name: "a driver that fits nowhere moves the cursor", origin: misremembered, answer: masterWith(masterCursorSkipsMisfit)},
	{name: "a large driver blocks the queue", origin: misremembered, answer: masterWith(masterDriverBlocks), breaks: []string{"no-waiting-driver-fits"}},
	{name: "a large app blocks the queue", origin: misremembered, answer: masterWith(masterAppBlocks), breaks: []string{"no-executor-left-to-launch"}},
	{name: "apps go before drivers", origin: misremembered, answer: masterWith(masterAppsBeforeDrivers)},
	{name: "no pass comes between a driver's loss and its relaunch", origin: misremembered, answer: masterWith(masterRelaunchesAtOnce)},
	{name: "a lost worker's drivers are taken in order of launch", origin: misremembered, answer: masterWith(masterLosesInLaunchOrder)},
	{name: "a relaunched driver is no longer supervised", origin: misremembered, answer: masterWith(masterCopyUnsupervised)},
	{name: "ids are in numeric order", origin: misremembered, answer: masterWith(masterOrdersIDsByLength)},
	{name: "ids are compared without case", origin: misremembered, answer: masterWith(masterFoldsIDs)},
	{name: "a lost worker keeps its address", origin: misremembered, answer: masterWith(masterKeepsAddress)},
	{name: "a lost executor counts as a failure", origin: misremembered, answer: masterWith(masterLossIsFailure)},
	{name: "a kill counts as a failure", origin: misremembered, answer: masterWith(masterKillIsFailure)},
	{name: "a running executor does not clear the failures", origin: misremembered, answer: masterWith(masterRunningKeepsFailures)},
	{name: "a second running report clears the failures", origin: misremembered, answer: masterWith(masterRepeatClearsFailures)},
	{name: "a running executor does not save its app", origin: misremembered, answer: masterWith(masterRunningProtectsNothing)},
	{name: "a lower limit kills executors", origin: misremembered, answer: masterWith(masterKillsOverLimit)},
	{
		name: "2.4 is taken for a later release", origin: misremembered,
		answer: misread(impl.Master, func(in *spec.MasterInput) { in.Spark = "" }),
	},
	{
		name: "the default of retries is 11", origin: misremembered, small: masterEventsAtMost(16),
		answer: misread(impl.Master, func(in *spec.MasterInput) {
			if in.MaxExecutorRetries == nil {
				in.MaxExecutorRetries = new(int32(11))
			}
		}),
	},
	{
		name: "a negative exit status is a clean exit", origin: misremembered,
		answer: masterMisreads(func(e *spec.MasterEvent) { e.ExitStatus = max(e.ExitStatus, 0) }),
	},
	{name: "the shuffle is ignored", origin: misremembered, answer: masterMisreads(func(e *spec.MasterEvent) { e.Shuffle = nil })},

	{name: "a flag for running executors is never cleared", origin: optimizing, answer: masterWith(masterDeadStillRunning)},
	{name: "a running report skips its pass", origin: optimizing, answer: masterWith(masterSkipsPassOnRunning)},
	{name: "a kill of nothing skips its pass", origin: optimizing, answer: masterWith(masterSkipsPassOnEmptyKill)},
	{name: "a lost worker does not wake a satisfied app", origin: optimizing, answer: masterWith(masterForgetsSatisfiedApps)},
	{name: "apps see only 64 workers", origin: optimizing, slow: true, answer: masterWith(masterSees64Workers), small: masterEventsAtMost(70)},
	{name: "a pass serves only 64 apps", origin: optimizing, slow: true, answer: masterWith(masterServes64Apps), small: masterEventsAtMost(70)},
	{name: "executors are numbered in a byte", origin: optimizing, answer: masterWith(masterNumbersInAByte), breaks: []string{"launched-once"}},
	{
		name: "an exit status is kept in a byte", origin: optimizing,
		answer: masterMisreads(func(e *spec.MasterEvent) { e.ExitStatus = int32(uint8(e.ExitStatus)) }),
	},
	{
		name: "an app's number is read in 16 bits", origin: optimizing,
		answer: masterMisreads(func(e *spec.MasterEvent) { e.App = int32(uint16(e.App)) }),
	},
	{
		name: "memory goes through a float32", origin: optimizing, breaks: []string{"free-amounts-add-up"},
		answer: masterMisreads(func(e *spec.MasterEvent) { e.MemoryMB = int32(min(int64(float32(e.MemoryMB)), math.MaxInt32)) }),
	},
	{
		name: "a shuffle is kept in four places", origin: optimizing, small: masterEventsAtMost(16),
		answer: masterMisreads(func(e *spec.MasterEvent) { e.Shuffle = e.Shuffle[:min(len(e.Shuffle), 4)] }),
	},

	{
		name: "an election gets no entry", origin: lawBreaking, breaks: []string{"one-outcome-per-event"},
		answer: tampered(impl.Master, func(in spec.MasterInput, out *spec.MasterOutput) {
			if i := slices.IndexFunc(in.Events, func(e spec.MasterEvent) bool { return e.Kind == spec.MasterElected }); i >= 0 {
				out.Events = slices.Delete(out.Events, i, i+1)
			}
		}),
	},
	{
		name: "a kill is done and refused", origin: lawBreaking, breaks: []string{"refusal-changes-nothing"},
		answer: masterMisreports(func(e spec.MasterEvent, o *spec.MasterOutcome) { o.Refused = o.Refused || len(e.Executors) > 0 }),
	},
	{
		name: "a standby acts as if elected", origin: lawBreaking, breaks: []string{"standby-refuses"},
		answer: misread(impl.Master, func(in *spec.MasterInput) { in.Standby = false }),
	},
	{
		name: "a driver that is gone is removed again", origin: lawBreaking, breaks: []string{"names-what-exists"},
		answer: masterMisreports(func(e spec.MasterEvent, o *spec.MasterOutcome) {
			if e.Kind == spec.MasterDriverFinished {
				o.DriversRemoved = []int32{e.Driver}
			}
		}),
	},
	{
		name: "a finished app's executors are not reported", origin: lawBreaking, breaks: []string{"nothing-left-behind"},
		answer: masterMisreports(func(e spec.MasterEvent, o *spec.MasterOutcome) {
			if e.Kind == spec.MasterAppFinished {
				o.ExecutorsRemoved = nil
			}
		}),
	},
	{
		name: "every executor reports one core", origin: lawBreaking, breaks: []string{"executor-has-its-cores"},
		answer: masterMisreports(func(_ spec.MasterEvent, o *spec.MasterOutcome) {
			for i := range o.ExecutorsLaunched {
				o.ExecutorsLaunched[i].Cores = 1
			}
		}),
	},
	{
		name: "executors take no memory", origin: lawBreaking, breaks: []string{"within-worker-size"},
		answer: masterMisreads(func(e *spec.MasterEvent) { e.MemoryPerExecutorMB = 0 }),
	},
	{
		name: "max_cores of 0 means 1", origin: lawBreaking, breaks: []string{"app-within-max-cores"},
		answer: masterMisreads(func(e *spec.MasterEvent) {
			if e.MaxCores != nil {
				e.MaxCores = new(max(*e.MaxCores, 1))
			}
		}),
	},
	{
		name: "a registration's limit is ignored", origin: lawBreaking, breaks: []string{"launch-within-limit"},
		answer: masterMisreads(func(e *spec.MasterEvent) {
			if e.Kind == spec.MasterAppRegistered {
				e.ExecutorLimit = nil
			}
		}),
	},
	{
		name: "the queue of drivers is listed newest first", origin: lawBreaking, breaks: []string{"queues-add-up"},
		answer: tampered(impl.Master, func(_ spec.MasterInput, out *spec.MasterOutput) { slices.Reverse(out.WaitingDrivers) }),
	},
})
