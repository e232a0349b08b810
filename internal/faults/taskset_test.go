package faults

import (
	"slices"
	"strings"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func smallTaskSet(tasks, events int) func(spec.TaskSetInput) bool {
	return func(in spec.TaskSetInput) bool { return len(in.Tasks) <= tasks && len(in.Events) <= events }
}

func eachTaskLaunch(change func(*spec.TaskLaunch)) func(spec.TaskSetInput) (spec.TaskSetOutput, error) {
	return tampered(impl.TaskSet, func(_ spec.TaskSetInput, out *spec.TaskSetOutput) {
		for i := range out.Launches {
			change(&out.Launches[i])
		}
	})
}

func tamperedTaskSet(change func(*spec.TaskSetOutput)) func(spec.TaskSetInput) (spec.TaskSetOutput, error) {
	return tampered(impl.TaskSet, func(_ spec.TaskSetInput, out *spec.TaskSetOutput) { change(out) })
}

var _ = plant(props.TaskSet(), smallTaskSet(5, 16), []fault[spec.TaskSetInput, spec.TaskSetOutput]{
	{name: "SPARK-37580 a success does not clear the task's failure count", origin: listed, answer: taskFlaws{keepsFailures: true}.run},
	{name: "the failure of a done task does not count", origin: misremembered, answer: taskFlaws{sparesDoneTasks: true}.run},
	{name: "a retry goes to the back of the queue", origin: misremembered, answer: taskFlaws{retriesLast: true}.run},
	{name: "a partial offer always restarts the wait", origin: misremembered, answer: taskFlaws{ignoresPartial: true}.run},
	{name: "the wait must be exceeded", origin: misremembered, breaks: []string{"no-offer-wasted"}, answer: taskFlaws{lateWait: true}.run},
	{name: "no offer is ignored", origin: misremembered, answer: taskFlaws{neverIgnoresOffers: true}.run},
	{name: "the threshold has no floor", origin: misremembered, breaks: []string{"marked-after-100-ms"}, answer: taskFlaws{noFloor: true}.run},
	{name: "reaching the threshold is enough", origin: misremembered, answer: taskFlaws{inclusiveThreshold: true}.run},
	{name: "a loser's duration counts", origin: misremembered, answer: taskFlaws{countsLosers: true}.run},
	{name: "a failure removes the mark", origin: misremembered, answer: taskFlaws{failureClearsMark: true}.run},
	{name: "each copy needs a mark of its own", origin: misremembered, answer: taskFlaws{copyNeedsMark: true}.run},
	{name: "a stale entry launches a third attempt", origin: misremembered, breaks: []string{"two-attempts-at-most"}, answer: taskFlaws{thirdAttempt: true}.run},
	{name: "a stale entry launches a done task", origin: misremembered, breaks: []string{"done-task-never-launched"}, answer: taskFlaws{relaunchesDone: true}.run},
	{
		name: "three retries are taken for three runs", origin: misremembered, breaks: []string{"abort-needs-enough-failures"},
		answer: misread(impl.TaskSet, func(in *spec.TaskSetInput) { in.MaxTaskFailures = new(settingOr(in.MaxTaskFailures, 3)) }),
	},
	{
		name: "4.1 keeps the old multiplier", origin: misremembered,
		answer: misread(impl.TaskSet, func(in *spec.TaskSetInput) { in.SpeculationMultiplier = new(settingOr(in.SpeculationMultiplier, 1.5)) }),
	},

	{name: "the median is computed once", origin: optimizing, answer: taskFlaws{staleMedian: true}.run},
	{name: "the middle durations are added in 32 bits", origin: optimizing, answer: taskFlaws{narrowSum: true}.run},
	{name: "the quorum is computed in single precision", origin: optimizing, answer: taskFlaws{singlePrecision: true}.run},
	{name: "a search drops the entries that it may not use", origin: optimizing, answer: taskFlaws{dropsBarred: true}.run},
	{name: "a stack holds 8 entries", origin: optimizing, answer: taskFlaws{shallowStack: true}.run, small: smallTaskSet(14, 24)},
	{
		name: "only a task's latest host is remembered", origin: optimizing, breaks: []string{"copy-on-a-new-host"},
		answer: taskFlaws{onlyCurrentHost: true}.run,
	},
	{
		name: "task numbers wrap at 64", origin: optimizing, small: smallTaskSet(70, 66),
		answer: eachTaskLaunch(func(l *spec.TaskLaunch) { l.Task %= 64 }),
	},
	{
		name: "an offered host is looked up without regard to case", origin: optimizing,
		answer: misread(impl.TaskSet, func(in *spec.TaskSetInput) {
			in.Events = slices.Clone(in.Events)
			for i, e := range in.Events {
				if first := slices.IndexFunc(in.Hosts, func(host string) bool { return strings.EqualFold(host, e.Host) }); first >= 0 {
					in.Events[i].Host = in.Hosts[first]
				}
			}
		}),
	},

	{
		name: "the last event is not counted", origin: lawBreaking, breaks: []string{"reads-until-the-end"},
		answer: tamperedTaskSet(func(out *spec.TaskSetOutput) { out.EventsUsed = max(out.EventsUsed-1, 0) }),
	},
	{
		name: "events count from 1", origin: lawBreaking, breaks: []string{"one-launch-per-offer"},
		answer: eachTaskLaunch(func(l *spec.TaskLaunch) { l.Event++ }),
	},
	{
		name: "marks are listed latest first", origin: lawBreaking, breaks: []string{"marks-come-from-checks"},
		answer: tamperedTaskSet(func(out *spec.TaskSetOutput) { slices.Reverse(out.Speculatable) }),
	},
	{
		name: "marks are not listed", origin: lawBreaking, breaks: []string{"copy-follows-a-mark"},
		answer: tamperedTaskSet(func(out *spec.TaskSetOutput) { out.Speculatable = nil }),
	},
	{
		name: "every attempt is number 0", origin: lawBreaking, breaks: []string{"attempts-count-up"},
		answer: eachTaskLaunch(func(l *spec.TaskLaunch) { l.Attempt = 0 }),
	},
	{
		name: "a retry is called speculative", origin: lawBreaking, breaks: []string{"speculative-means-second"},
		answer: eachTaskLaunch(func(l *spec.TaskLaunch) { l.Speculative = l.Attempt > 0 }),
	},
	{
		name: "every launch is called NODE_LOCAL", origin: lawBreaking, breaks: []string{"process-local-means-free", "node-local-means-preferred"},
		answer: eachTaskLaunch(func(l *spec.TaskLaunch) { l.Locality = spec.LocalityNode }),
	},
	{
		name: "the loser is left running", origin: lawBreaking, breaks: []string{"winner-kills-its-rival"},
		answer: tamperedTaskSet(func(out *spec.TaskSetOutput) { out.Kills = nil }),
	},
	{
		name: "an abort is reported as a finish", origin: lawBreaking, breaks: []string{"finished-means-all-succeeded"},
		answer: tamperedTaskSet(func(out *spec.TaskSetOutput) {
			if out.Status == spec.TaskSetAborted {
				out.Status = spec.TaskSetFinished
			}
		}),
	},
})
