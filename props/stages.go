package props

import (
	"fmt"
	"slices"
	"strings"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Stages is the subject "stages": how a job is cut into stages and run through fetch failures.
func Stages() Subject[spec.StagesInput, spec.StagesOutput] {
	return publish(&subject.Def[spec.StagesInput, spec.StagesOutput]{
		Name:      "stages",
		Summary:   "How a job is cut into stages and rerun after fetch failures",
		Releases:  subject.AllReleases,
		ReleaseOf: func(in spec.StagesInput) spec.Release { return in.Spark },
		Model:     model.Stages,
		Generate:  generateStages,
		Scope: "a chain of up to 3 RDDs, all of 1 or all of 2 partitions, each with up to one more dependency; " +
			"up to 2 failures; a limit of 2 attempts or the default; one executor or one a task",
		Cases:   20_000,
		Laws:    stagesLaws,
		Classes: stagesClasses,
		Picture: stagesPicture,
		SameOutput: func(a, b spec.StagesOutput) bool {
			return a.Status == b.Status && slices.EqualFunc(a.Stages, b.Stages, sameStage)
		},
	})
}

func sameStage(a, b spec.Stage) bool {
	return a.Tasks == b.Tasks && slices.Equal(a.RDDs, b.RDDs) && slices.Equal(a.Parents, b.Parents) &&
		slices.EqualFunc(a.Attempts, b.Attempts, slices.Equal)
}

// stagesPicture draws the wanted graph from the result stage down, with each
// stage's parents indented below it, and the candidate's stage where it differs.
func stagesPicture(_ spec.StagesInput, want, got spec.StagesOutput) string {
	const mostLines, deepest = 24, 12
	differs := func(id int) bool { return id >= len(got.Stages) || !sameStage(want.Stages[id], got.Stages[id]) }

	var lines []string
	firstDifference := -1
	drawn := make([]bool, len(want.Stages))
	var drawStage func(id, depth int)
	drawStage = func(id, depth int) {
		if id < 0 || id >= len(want.Stages) {
			return
		}
		label := fmt.Sprintf("%sstage %d", strings.Repeat("  ", min(depth, deepest)), id)
		if drawn[id] {
			lines = append(lines, label+", as above")
			return
		}
		drawn[id] = true
		lines = append(lines, label+": "+describeStage(want, id))
		if differs(id) {
			if firstDifference < 0 {
				firstDifference = len(lines)
			}
			lines = append(lines, fmt.Sprintf("%*s: %s   <--", len(label), "got", describeStage(got, id)))
		}
		for _, parent := range want.Stages[id].Parents {
			drawStage(int(parent), depth+1)
		}
	}
	drawStage(len(want.Stages)-1, 0)

	// A long drawing is cut to the part around the first difference.
	from := max(min(firstDifference-mostLines/3, len(lines)-mostLines), 0)
	to := min(from+mostLines, len(lines))
	var text strings.Builder
	if from > 0 {
		fmt.Fprintf(&text, "(%d lines above)\n", from)
	}
	for _, line := range lines[from:to] {
		fmt.Fprintln(&text, line)
	}
	if to < len(lines) {
		fmt.Fprintf(&text, "(%d lines below)\n", len(lines)-to)
	}
	if len(got.Stages) > len(want.Stages) {
		fmt.Fprintf(&text, "stages: want %d, got %d   <--\n", len(want.Stages), len(got.Stages))
	}
	if got.Status != want.Status {
		fmt.Fprintf(&text, "status: want %.20q, got %.20q   <--\n", want.Status, got.Status)
	}
	return text.String()
}

func describeStage(out spec.StagesOutput, id int) string {
	if id >= len(out.Stages) {
		return "missing"
	}
	const mostAttempts = 6
	s := out.Stages[id]
	attempts := "none"
	if len(s.Attempts) > 0 {
		var shown []string
		for _, attempt := range s.Attempts[:min(len(s.Attempts), mostAttempts)] {
			shown = append(shown, numberRuns(attempt))
		}
		attempts = strings.Join(shown, " ")
	}
	if hidden := len(s.Attempts) - mostAttempts; hidden > 0 {
		attempts += fmt.Sprintf(" and %d more", hidden)
	}
	return fmt.Sprintf("rdds %s, parents %s, tasks %d, attempts %s", numberRuns(s.RDDs), numberRuns(s.Parents), s.Tasks, attempts)
}

// numberRuns writes a list briefly, as in [0..3 7].
func numberRuns(numbers []int32) string {
	const mostRuns = 5
	var runs []string
	for len(numbers) > 0 && len(runs) < mostRuns {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[length-1]+1 {
			length++
		}
		if length < 3 {
			runs, numbers = append(runs, fmt.Sprint(numbers[0])), numbers[1:]
		} else {
			runs, numbers = append(runs, fmt.Sprintf("%d..%d", numbers[0], numbers[length-1])), numbers[length:]
		}
	}
	if len(numbers) > 0 {
		runs = append(runs, fmt.Sprintf("and %d more", len(numbers)))
	}
	return "[" + strings.Join(runs, " ") + "]"
}
