package props

import (
	"fmt"
	"slices"
	"strings"

	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/model/spec"
)

// masterPicture tells the history up to the first event at which the answers part, and then both sides of it.
func masterPicture(in spec.MasterInput, want, got spec.MasterOutput) string {
	const mostEvents = 10
	parts := 0
	for parts < min(len(in.Events), len(want.Events), len(got.Events)) && sameMasterOutcome(want.Events[parts], got.Events[parts]) {
		parts++
	}

	var text strings.Builder
	first := max(parts-mostEvents, 0)
	if first > 0 {
		fmt.Fprintf(&text, "      after %s on which the answers agree\n", term.Count(first, "event"))
	}
	for i := first; i < parts; i++ {
		fmt.Fprintf(&text, "%4d  %s\n", i, tellMasterEvent(&in.Events[i]))
		if o := &want.Events[i]; o.Refused || masterLaunches(o)+masterRemovals(o) > 0 {
			fmt.Fprintf(&text, "        %s\n", tellMasterOutcome(*o, *o))
		}
	}
	switch {
	case parts < len(in.Events):
		fmt.Fprintf(&text, "%4d  %s   <-- the answers part here\n", parts, tellMasterEvent(&in.Events[parts]))
		wanted, actual := tellMasterOutcomes(want.Events, got.Events, parts)
		fmt.Fprintf(&text, "        want: %s\n        got:  %s\n", wanted, actual)
	case len(got.Events) != len(want.Events):
		fmt.Fprintf(&text, " end  <-- the answers part here\n        want: %d entries\n        got:  %d\n", len(want.Events), len(got.Events))
	case !sameMasterOutput(want, got):
		fmt.Fprintf(&text, " end  <-- the answers part here\n        want: %s\n        got:  %s\n", tellMasterEnd(want, got), tellMasterEnd(got, want))
	}
	return text.String()
}

func tellMasterEvent(e *spec.MasterEvent) string {
	text := string(e.Kind)
	optional := func(format string, field *int32) {
		if field != nil {
			text += fmt.Sprintf(format, *field)
		}
	}
	switch e.Kind {
	case spec.MasterElected:
	case spec.MasterWorkerRegistered:
		text += fmt.Sprintf(" %.60q at address %d, %s, %d MiB", e.Worker, e.Address, term.Count(e.Cores, "core"), e.MemoryMB)
	case spec.MasterWorkerLost:
		text += fmt.Sprintf(" %.60q", e.Worker)
	case spec.MasterDriverSubmitted:
		if text += fmt.Sprintf(" %s, %d MiB", term.Count(e.Cores, "core"), e.MemoryMB); e.Supervise {
			text += ", supervised"
		}
	case spec.MasterDriverFinished:
		text += fmt.Sprintf(" driver %d", e.Driver)
	case spec.MasterAppRegistered:
		text += fmt.Sprintf(" executors of %d MiB", e.MemoryPerExecutorMB)
		optional(", cores_per_executor %d", e.CoresPerExecutor)
		optional(", max_cores %d", e.MaxCores)
	case spec.MasterAppFinished, spec.MasterLimitChanged:
		text += fmt.Sprintf(" app %d", e.App)
	case spec.MasterExecutorsKilled:
		text += fmt.Sprintf(" app %d, executors %s", e.App, masterList(e.Executors, nil, tellMasterNumber))
	case spec.MasterExecutorRunning:
		text += fmt.Sprintf(" executor %d/%d", e.App, e.Executor)
	case spec.MasterExecutorExited:
		text += fmt.Sprintf(" executor %d/%d, status %d", e.App, e.Executor, e.ExitStatus)
	}
	optional(", limit %d", e.ExecutorLimit)
	if len(e.Shuffle) > 0 {
		text += ", shuffle " + masterList(e.Shuffle, nil, func(id string) string { return fmt.Sprintf("%.60q", id) })
	}
	return text
}

// tellMasterOutcomes tells both sides of one event, with long lists cut to where they differ.
func tellMasterOutcomes(want, got []spec.MasterOutcome, event int) (wanted, actual string) {
	tell := func(own, other []spec.MasterOutcome) string {
		switch {
		case event >= len(own):
			return "no entry"
		case event >= len(other):
			return tellMasterOutcome(own[event], spec.MasterOutcome{})
		}
		return tellMasterOutcome(own[event], other[event])
	}
	return tell(want, got), tell(got, want)
}

func tellMasterOutcome(o, other spec.MasterOutcome) string {
	var parts []string
	add := func(verb, list string) {
		if list != "[]" {
			parts = append(parts, verb+" "+list)
		}
	}
	if o.Refused {
		parts = append(parts, "refused")
	}
	add("removes drivers", masterList(o.DriversRemoved, other.DriversRemoved, tellMasterNumber))
	add("removes executors", masterList(o.ExecutorsRemoved, other.ExecutorsRemoved, func(x spec.MasterExecutor) string {
		return fmt.Sprintf("%d/%d", x.App, x.Executor)
	}))
	add("removes apps", masterList(o.AppsRemoved, other.AppsRemoved, tellMasterNumber))
	add("launches drivers", masterList(o.DriversLaunched, other.DriversLaunched, func(d spec.MasterDriverLaunch) string {
		return fmt.Sprintf("%d on %.60q", d.Driver, d.Worker)
	}))
	add("launches executors", masterList(o.ExecutorsLaunched, other.ExecutorsLaunched, func(x spec.MasterExecutorLaunch) string {
		return fmt.Sprintf("%d/%d on %.60q with %s", x.App, x.Executor, x.Worker, term.Count(x.Cores, "core"))
	}))
	if len(parts) == 0 {
		return "nothing happens"
	}
	return strings.Join(parts, "; ")
}

// tellMasterEnd tells the first of the final lists in which out differs from other.
func tellMasterEnd(out, other spec.MasterOutput) string {
	switch {
	case !slices.Equal(out.Workers, other.Workers):
		return "workers " + masterList(out.Workers, other.Workers, func(w spec.MasterWorker) string {
			return fmt.Sprintf("%.60q with %s and %d MiB free", w.Worker, term.Count(w.CoresFree, "core"), w.MemoryFreeMB)
		})
	case !slices.Equal(out.WaitingDrivers, other.WaitingDrivers):
		return "waiting drivers " + masterList(out.WaitingDrivers, other.WaitingDrivers, tellMasterNumber)
	default:
		return "waiting apps " + masterList(out.WaitingApps, other.WaitingApps, tellMasterNumber)
	}
}

// masterList tells a few items of a list: of a long one, those from where it first differs from other.
func masterList[T comparable](list, other []T, tell func(T) string) string {
	const most = 4
	var items []string
	from := 0
	if max(len(list), len(other)) > most && !slices.Equal(list, other) {
		for from < min(len(list), len(other)) && list[from] == other[from] {
			from++
		}
	}
	if from > 0 {
		items = append(items, fmt.Sprintf("%d alike", from))
	}
	for _, item := range list[from:min(from+most, len(list))] {
		items = append(items, tell(item))
	}
	if rest := len(list) - from - most; rest > 0 {
		items = append(items, fmt.Sprintf("and %d more", rest))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func tellMasterNumber(number int32) string { return fmt.Sprint(number) }
