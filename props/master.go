package props

import (
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Master is the subject "master": the standalone Master over a history of events.
func Master() Subject[spec.MasterInput, spec.MasterOutput] {
	return publish(&subject.Def[spec.MasterInput, spec.MasterOutput]{
		Name:       "master",
		Summary:    "The standalone Master over a series of events",
		Releases:   subject.AllReleases,
		ReleaseOf:  func(in spec.MasterInput) spec.Release { return in.Spark },
		Model:      model.Master,
		Generate:   generateMaster,
		Scope:      "up to 3 events that name what exists: workers of up to 2 cores, drivers and executors of 1, caps of 1 core, 0 or 1 retries, no memory",
		Cases:      14_000,
		Laws:       masterLaws,
		Classes:    masterClasses,
		Picture:    masterPicture,
		CloneInput: cloneMasterInput,
		SameInput:  sameMasterInput,
		SameOutput: sameMasterOutput,
	})
}

func cloneMasterInput(in spec.MasterInput) spec.MasterInput {
	in.SpreadOut, in.MaxExecutorRetries = clonePointer(in.SpreadOut), clonePointer(in.MaxExecutorRetries)
	in.Events = slices.Clone(in.Events)
	for i := range in.Events {
		e := &in.Events[i]
		e.MaxCores, e.CoresPerExecutor, e.ExecutorLimit = clonePointer(e.MaxCores), clonePointer(e.CoresPerExecutor), clonePointer(e.ExecutorLimit)
		e.Executors, e.Shuffle = slices.Clone(e.Executors), slices.Clone(e.Shuffle)
	}
	return in
}

// sameMasterInput compares what a candidate can reach through its copy of the input.
func sameMasterInput(a, b spec.MasterInput) bool {
	return samePointee(a.SpreadOut, b.SpreadOut) && samePointee(a.MaxExecutorRetries, b.MaxExecutorRetries) &&
		slices.EqualFunc(a.Events, b.Events, sameMasterEvent)
}

func sameMasterEvent(a, b spec.MasterEvent) bool {
	return a.Kind == b.Kind && a.Worker == b.Worker && a.Address == b.Address && a.Cores == b.Cores && a.MemoryMB == b.MemoryMB &&
		a.Supervise == b.Supervise && a.Driver == b.Driver && a.App == b.App && a.MemoryPerExecutorMB == b.MemoryPerExecutorMB &&
		a.Executor == b.Executor && a.ExitStatus == b.ExitStatus && samePointee(a.MaxCores, b.MaxCores) &&
		samePointee(a.CoresPerExecutor, b.CoresPerExecutor) && samePointee(a.ExecutorLimit, b.ExecutorLimit) &&
		slices.Equal(a.Executors, b.Executors) && slices.Equal(a.Shuffle, b.Shuffle)
}

func sameMasterOutput(a, b spec.MasterOutput) bool {
	return slices.EqualFunc(a.Events, b.Events, sameMasterOutcome) && slices.Equal(a.Workers, b.Workers) &&
		slices.Equal(a.WaitingDrivers, b.WaitingDrivers) && slices.Equal(a.WaitingApps, b.WaitingApps)
}

func sameMasterOutcome(a, b spec.MasterOutcome) bool {
	return a.Refused == b.Refused && slices.Equal(a.DriversLaunched, b.DriversLaunched) &&
		slices.Equal(a.ExecutorsLaunched, b.ExecutorsLaunched) && slices.Equal(a.DriversRemoved, b.DriversRemoved) &&
		slices.Equal(a.ExecutorsRemoved, b.ExecutorsRemoved) && slices.Equal(a.AppsRemoved, b.AppsRemoved)
}
