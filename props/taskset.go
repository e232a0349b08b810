package props

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// TaskSet is the subject "taskset": locality, retries and speculation for the tasks of one stage attempt.
func TaskSet() Subject[spec.TaskSetInput, spec.TaskSetOutput] {
	return publish(&subject.Def[spec.TaskSetInput, spec.TaskSetOutput]{
		Name:      "taskset",
		Summary:   "Which task an offer launches: locality, retries and speculation",
		Releases:  subject.AllReleases,
		ReleaseOf: func(in spec.TaskSetInput) spec.Release { return in.Spark },
		Model:     model.TaskSet,
		Generate:  generateTaskSet,
		Scope: "2 hosts, up to 2 tasks that are free or prefer the first host, default settings, and up to 5 events: " +
			"an offer, the end of the oldest attempt, or a check 3 seconds later",
		Cases:      16_000,
		Laws:       taskSetLaws,
		Classes:    taskSetClasses,
		Picture:    taskSetPicture,
		CloneInput: cloneTaskSetInput,
		SameInput:  sameTaskSetInput,
		SameOutput: func(a, b spec.TaskSetOutput) bool {
			return a.Status == b.Status && a.EventsUsed == b.EventsUsed && slices.Equal(a.Launches, b.Launches) &&
				slices.Equal(a.Speculatable, b.Speculatable) && slices.Equal(a.Kills, b.Kills)
		},
	})
}

func cloneTaskSetInput(in spec.TaskSetInput) spec.TaskSetInput {
	in.Hosts, in.Tasks, in.Events = slices.Clone(in.Hosts), slices.Clone(in.Tasks), slices.Clone(in.Events)
	for task, preferred := range in.Tasks {
		in.Tasks[task] = slices.Clone(preferred)
	}
	in.LocalityWaitMS, in.MaxTaskFailures = clonePointer(in.LocalityWaitMS), clonePointer(in.MaxTaskFailures)
	in.SpeculationQuantile, in.SpeculationMultiplier = clonePointer(in.SpeculationQuantile), clonePointer(in.SpeculationMultiplier)
	return in
}

// sameTaskSetInput compares what a candidate can reach through its copy of the input.
func sameTaskSetInput(a, b spec.TaskSetInput) bool {
	return slices.Equal(a.Hosts, b.Hosts) && slices.EqualFunc(a.Tasks, b.Tasks, slices.Equal) && slices.Equal(a.Events, b.Events) &&
		samePointee(a.LocalityWaitMS, b.LocalityWaitMS) && samePointee(a.MaxTaskFailures, b.MaxTaskFailures) &&
		samePointee(a.SpeculationQuantile, b.SpeculationQuantile) && samePointee(a.SpeculationMultiplier, b.SpeculationMultiplier)
}

// taskSetPicture is a table of the events that lead up to the first one where the answers part.
func taskSetPicture(in spec.TaskSetInput, want, got spec.TaskSetOutput) string {
	const mostRows = 20
	wanted, actual := taskSetEffects(want), taskSetEffects(got)
	parting := 0
	for parting < len(in.Events) && slices.Equal(wanted[parting], actual[parting]) {
		parting++
	}
	end := min(parting+1, len(in.Events))
	start := max(end-mostRows, 0)

	var text strings.Builder
	if start > 0 {
		fmt.Fprintf(&text, "(%d earlier events agree)\n", start)
	}
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "event\tat ms\twhat happens\twant\tgot")
	for i := start; i < end; i++ {
		outcome := "same"
		if i == parting {
			outcome = joinEffects(actual[i]) + "   <--"
		}
		fmt.Fprintf(table, "%d\t%d\t%s\t%s\t%s\n", i, in.Events[i].AtMS, describeTaskSetEvent(in.Events[i]), joinEffects(wanted[i]), outcome)
	}
	_ = table.Flush() // a strings.Builder never fails
	if parting == len(in.Events) {
		text.WriteString("The answers agree at each event: they differ in order, or outside the events.\n")
	} else if end < len(in.Events) {
		fmt.Fprintf(&text, "(%d more after that)\n", len(in.Events)-end)
	}
	return text.String()
}

// taskSetEffects puts in words what an answer says of each event.
func taskSetEffects(out spec.TaskSetOutput) map[int][]string {
	effects := map[int][]string{}
	add := func(event int32, format string, args ...any) {
		effects[int(event)] = append(effects[int(event)], fmt.Sprintf(format, args...))
	}
	for _, l := range out.Launches {
		verb := "launch"
		if l.Speculative {
			verb = "copy"
		}
		add(l.Event, "%s task %d attempt %d %.20q", verb, l.Task, l.Attempt, l.Locality)
	}
	for _, m := range out.Speculatable {
		add(m.Event, "mark task %d", m.Task)
	}
	for _, k := range out.Kills {
		add(k.Event, "kill task %d attempt %d", k.Task, k.Attempt)
	}
	if out.Status != spec.TaskSetRunning {
		add(out.EventsUsed-1, "end %.20q", out.Status)
	}
	return effects
}

func joinEffects(effects []string) string {
	const most = 3
	switch {
	case len(effects) == 0:
		return "nothing"
	case len(effects) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(effects[:most], ", "), len(effects)-most)
	default:
		return strings.Join(effects, ", ")
	}
}

func describeTaskSetEvent(e spec.TaskSetEvent) string {
	switch {
	case e.Kind == spec.TaskSetCheck:
		return "check"
	case e.Kind == spec.TaskSetTaskSucceeded:
		return fmt.Sprintf("task %d attempt %d succeeds", e.Task, e.Attempt)
	case e.Kind == spec.TaskSetTaskFailed:
		return fmt.Sprintf("task %d attempt %d fails", e.Task, e.Attempt)
	case e.Partial:
		return fmt.Sprintf("partial offer on %.80q", e.Host)
	default:
		return fmt.Sprintf("offer on %.80q", e.Host)
	}
}
