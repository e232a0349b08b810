package props

import (
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

const dynamicTickMS = 100

// Dynamic is the subject "dynamic": dynamic allocation over a timeline.
func Dynamic() Subject[spec.DynamicInput, spec.DynamicOutput] {
	return publish(&subject.Def[spec.DynamicInput, spec.DynamicOutput]{
		Name:       "dynamic",
		Summary:    "Dynamic allocation over time",
		Releases:   subject.AllReleases,
		ReleaseOf:  func(in spec.DynamicInput) spec.Release { return in.Spark },
		Model:      model.Dynamic,
		Refuses:    true,
		Generate:   generateDynamic,
		Scope:      "up to 4 steps, each an event or a wait of 1 s (a task may bring its executor), stages of up to 2 tasks, min up to 1, an idle timeout of 1 s or 60 s",
		Cases:      20_000,
		Laws:       slices.Concat(dynamicShapeLaws, dynamicTargetLaws, dynamicKillLaws),
		Classes:    dynamicClasses,
		Picture:    dynamicPicture,
		CloneInput: cloneDynamicInput,
		SameInput:  sameDynamicInput,
		SameOutput: sameDynamicOutput,
	})
}

func cloneDynamicInput(in spec.DynamicInput) spec.DynamicInput {
	in.Events, in.Ratio = slices.Clone(in.Events), clonePointer(in.Ratio)
	in.Max, in.TasksPerExecutor = clonePointer(in.Max), clonePointer(in.TasksPerExecutor)
	in.BacklogTimeoutMS, in.SustainedTimeoutMS = clonePointer(in.BacklogTimeoutMS), clonePointer(in.SustainedTimeoutMS)
	in.IdleTimeoutMS = clonePointer(in.IdleTimeoutMS)
	return in
}

func sameDynamicInput(a, b spec.DynamicInput) bool {
	return a.Spark == b.Spark && a.Min == b.Min && a.Initial == b.Initial && a.Instances == b.Instances && a.UntilMS == b.UntilMS &&
		samePointee(a.Max, b.Max) && samePointee(a.TasksPerExecutor, b.TasksPerExecutor) && samePointee(a.Ratio, b.Ratio) &&
		samePointee(a.BacklogTimeoutMS, b.BacklogTimeoutMS) && samePointee(a.SustainedTimeoutMS, b.SustainedTimeoutMS) &&
		samePointee(a.IdleTimeoutMS, b.IdleTimeoutMS) && slices.Equal(a.Events, b.Events)
}

func sameDynamicOutput(a, b spec.DynamicOutput) bool {
	return a.Target == b.Target && a.ToAdd == b.ToAdd &&
		slices.Equal(a.Requests, b.Requests) && slices.EqualFunc(a.Kills, b.Kills, sameDynamicKill)
}

func sameDynamicKill(a, b spec.DynamicKill) bool {
	return a.AtMS == b.AtMS && a.Acknowledged == b.Acknowledged && slices.Equal(a.Executors, b.Executors)
}

// dynamicTimeouts are the three timeouts as Spark uses them: in milliseconds, cut to whole seconds.
func dynamicTimeouts(in spec.DynamicInput) (backlog, sustained, idle int64) {
	cut := func(ms int32) int64 { return int64(ms) / 1000 * 1000 }
	first := given(in.BacklogTimeoutMS, 1000)
	return cut(first), cut(given(in.SustainedTimeoutMS, first)), cut(given(in.IdleTimeoutMS, 60_000))
}

func dynamicStart(in spec.DynamicInput) int32 { return max(in.Min, in.Initial, in.Instances) }

// dynamicTickFrom is the first tick at or after a time.
func dynamicTickFrom(ms int64) int64 { return (ms + dynamicTickMS - 1) / dynamicTickMS * dynamicTickMS }
