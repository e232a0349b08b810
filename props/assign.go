package props

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Assign is the subject "assign": which workers get an app's executors.
func Assign() Subject[spec.AssignInput, spec.AssignOutput] {
	return publish(&subject.Def[spec.AssignInput, spec.AssignOutput]{
		Name:       "assign",
		Summary:    "Which workers get an app's executors",
		Releases:   subject.AllReleases,
		Model:      model.Assign,
		Generate:   generateAssign,
		Scope:      "up to 3 workers of up to 3 cores and 2 MiB, executors of up to 2 cores and 1 MiB, a cap of up to 3 cores, a limit of up to 1",
		Cases:      300_000,
		Laws:       assignLaws,
		Classes:    assignClasses,
		Picture:    assignPicture,
		CloneInput: cloneAssignInput,
		SameInput:  sameAssignInput,
		SameOutput: func(a, b spec.AssignOutput) bool { return slices.Equal(a.Workers, b.Workers) },
	})
}

func cloneAssignInput(in spec.AssignInput) spec.AssignInput {
	in.SpreadOut, in.Workers = clonePointer(in.SpreadOut), slices.Clone(in.Workers)
	app := &in.App
	app.CoresLeft, app.CoresPerExecutor = clonePointer(app.CoresLeft), clonePointer(app.CoresPerExecutor)
	app.ExecutorLimit = clonePointer(app.ExecutorLimit)
	return in
}

// sameAssignInput compares what a candidate can reach through its copy of the input.
func sameAssignInput(a, b spec.AssignInput) bool {
	return slices.Equal(a.Workers, b.Workers) && samePointee(a.SpreadOut, b.SpreadOut) &&
		samePointee(a.App.CoresLeft, b.App.CoresLeft) && samePointee(a.App.CoresPerExecutor, b.App.CoresPerExecutor) &&
		samePointee(a.App.ExecutorLimit, b.App.ExecutorLimit)
}

// assignPicture is a table by worker. In a long list it keeps the rows that differ.
func assignPicture(in spec.AssignInput, want, got spec.AssignOutput) string {
	const mostRows = 12
	share := func(out spec.AssignOutput, i int) string {
		if i >= len(out.Workers) {
			return "missing"
		}
		s := out.Workers[i]
		return fmt.Sprintf("%s, %s, %d MiB", term.Count(s.Executors, "executor"), term.Count(s.Cores, "core"), s.MemoryMB)
	}

	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintln(table, "worker\tfree\twant\tgot")
	shown := 0
	for i, w := range in.Workers {
		wanted, actual := share(want, i), share(got, i)
		if shown == mostRows || wanted == actual && len(in.Workers) > mostRows {
			continue
		}
		if wanted != actual {
			actual += "   <--"
		}
		fmt.Fprintf(table, "%d\t%s, %d MiB\t%s\t%s\n", i, term.Count(w.CoresFree, "core"), w.MemoryFreeMB, wanted, actual)
		shown++
	}
	_ = table.Flush() // a strings.Builder never fails
	if hidden := len(in.Workers) - shown; hidden > 0 {
		fmt.Fprintf(&text, "and %d more workers\n", hidden)
	}
	return text.String()
}
