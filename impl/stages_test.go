package impl_test

import (
	"errors"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// checkTaskSides wants both sides to give one answer or, if problem is not empty, one error that says so.
func checkTaskSides[In, Out any](t *testing.T, slow, fast func(In) (Out, error), in In, problem string) {
	t.Helper()
	want, wantErr := slow(in)
	got, gotErr := fast(in)
	for _, err := range []error{wantErr, gotErr} {
		if problem == "" && err != nil || problem != "" && (!errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), problem)) {
			t.Fatalf("errors %v from the model and %v from impl, want %q", wantErr, gotErr, problem)
		}
	}
	if field, differs := value.FirstDifference(want, got); differs {
		t.Errorf("the answers differ at %s", field)
	}
}

func oneShuffle(failures ...spec.FetchFailure) spec.StagesInput {
	return spec.StagesInput{RDDs: []spec.RDD{{Partitions: 2}, {Partitions: 3, Wide: []int32{0}}}, Failures: failures}
}

func TestStagesNamesWhatIsInvalid(t *testing.T) {
	one := []spec.RDD{{Partitions: 1}}
	after := func(rdd spec.RDD) spec.StagesInput { return spec.StagesInput{RDDs: []spec.RDD{one[0], rdd}} }
	for problem, in := range map[string]spec.StagesInput{
		"spark:":                         {Spark: "3.0", RDDs: one},
		"rdds: the list is empty":        {},
		"rdds: 100001 items":             {RDDs: slices.Repeat(one, spec.MaxRDDs+1)},
		"failures: 1000001 items":        {RDDs: one, Failures: make([]spec.FetchFailure, spec.MaxEvents+1)},
		"max_stage_attempts: 0":          {RDDs: one, MaxStageAttempts: new(int32(0))},
		"max_stage_attempts: 101":        {RDDs: one, MaxStageAttempts: new(int32(101))},
		"executors: 0":                   {RDDs: one, Executors: new(int32(0))},
		"rdds[1].partitions: 0":          after(spec.RDD{}),
		"rdds[1].partitions: 1000001":    after(spec.RDD{Partitions: spec.MaxEvents + 1}),
		"rdds[1].narrow[1]: 1":           after(spec.RDD{Partitions: 1, Narrow: []int32{0, 1}}),
		"rdds[1].wide[0]: -1":            after(spec.RDD{Partitions: 1, Wide: []int32{-1}}),
		"rdds[1]: takes the number":      after(spec.RDD{Partitions: 1, Narrow: make([]int32, spec.MaxEvents), Wide: []int32{0}}),
		"failures[0].stage: -1":          oneShuffle(spec.FetchFailure{Stage: -1}),
		"failures[0].attempt: -1":        oneShuffle(spec.FetchFailure{Stage: 1, Attempt: -1}),
		"failures[0].partition: -1":      oneShuffle(spec.FetchFailure{Stage: 1, Partition: -1}),
		"failures[0].parent: -1":         oneShuffle(spec.FetchFailure{Stage: 1, Parent: -1}),
		"failures[1].lost: -1":           oneShuffle(spec.FetchFailure{Stage: 1}, spec.FetchFailure{Stage: 1, Lost: -1}),
		"failures[0].lost: -1":           oneShuffle(spec.FetchFailure{Stage: 1, Lost: -1}),
		"failures[1].stage: the job":     oneShuffle(spec.FetchFailure{Stage: 1}, spec.FetchFailure{Stage: 2}),
		"failures[0].partition: stage 1": oneShuffle(spec.FetchFailure{Stage: 1, Partition: 3}),
		"failures[0].parent: stage 1":    oneShuffle(spec.FetchFailure{Stage: 1, Parent: 1}),
		"failures[0].lost: stage 0":      oneShuffle(spec.FetchFailure{Stage: 1, Lost: 2}),
	} {
		t.Run(problem, func(t *testing.T) { checkTaskSides(t, model.Stages, impl.Stages, in, problem) })
	}
}

// failingJob reads several shuffles of one RDD, and its result stage fails in each of its first attempts.
func failingJob(shuffles int, mapTasks, resultTasks, failures int32) spec.StagesInput {
	in := spec.StagesInput{
		RDDs:             []spec.RDD{{Partitions: mapTasks}, {Partitions: resultTasks, Wide: make([]int32, shuffles)}},
		MaxStageAttempts: new(int32(100)),
	}
	for attempt := range failures {
		in.Failures = append(in.Failures, spec.FetchFailure{Stage: int32(shuffles), Attempt: attempt})
	}
	return in
}

func TestStagesAtItsLimits(t *testing.T) {
	const holds, runs = "the stages hold more than", "running the job lists more than"
	// Besides their tasks, the ten stages hold 11 RDDs and 10 dependencies.
	cut := func(size int32) spec.StagesInput {
		in := failingJob(9, 1_000_000, size-9_000_021, 1)
		in.RDDs[1].Narrow, in.MaxStageAttempts = []int32{0}, new(int32(1))
		return in
	}
	// Nine failures list the result stage ten times, and the map stage once and then nine partitions.
	listing := func(partitions int32) spec.StagesInput { return failingJob(1, partitions-9_999_009, 999_900, 9) }
	// The result stage is submitted once, and again for each of its parents. It fails
	// once, which costs two more submissions and an attempt of two stages.
	stepping := func(steps int32) spec.StagesInput {
		const parents = 22_357
		in := failingJob(parents, 1, 1, 1)
		in.RDDs = append(in.RDDs, spec.RDD{Partitions: (steps - parents*(parents+3) - parents - 1) / 2, Narrow: []int32{1}})
		return in
	}
	// Each failure costs nine million steps for the executor, and as many for the map stages' attempts.
	losing := func(failures int32) spec.StagesInput {
		in := failingJob(9, 1_000_000, 1, failures)
		in.Executors = new(int32(1_000_000))
		return in
	}
	for _, test := range []struct {
		name, problem string
		in            spec.StagesInput
	}{
		{"most RDDs", "", workload.StagesLineage(spec.MaxRDDs)},
		{"largest cut", "", cut(spec.MaxExpansion)},
		{"cut too large", holds, cut(spec.MaxExpansion + 1)},
		{"short input with a vast cut", holds, failingJob(2_000, 1_000_000, 1, 0)},
		{"most partitions listed", "", listing(spec.MaxExpansion)},
		{"too many partitions listed", runs, listing(spec.MaxExpansion + 1)},
		{"most executors lost", "", losing(27)},
		{"too many executors lost", runs, losing(28)},
		{"most steps", "", stepping(spec.MaxStageSteps)},
		{"too many steps", runs, stepping(spec.MaxStageSteps + 2)},
	} {
		t.Run(test.name, func(t *testing.T) {
			if testing.Short() {
				t.Skip("the model takes seconds at a limit")
			}
			checkTaskSides(t, model.Stages, impl.Stages, test.in, test.problem)
		})
	}
}

func TestStagesNeedsNoDeepStack(t *testing.T) {
	narrow := spec.StagesInput{RDDs: []spec.RDD{{Partitions: 1}}}
	for id := range int32(spec.MaxRDDs - 1) {
		narrow.RDDs = append(narrow.RDDs, spec.RDD{Partitions: 1, Narrow: []int32{id}})
	}
	// Recursion on either lineage would overflow this stack, and end the test binary.
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	for stages, in := range map[int]spec.StagesInput{1: narrow, spec.MaxRDDs / 2: workload.StagesLineage(spec.MaxRDDs)} {
		if out, err := impl.Stages(in); err != nil || len(out.Stages) != stages {
			t.Errorf("%d stages and error %v, want %d stages", len(out.Stages), err, stages)
		}
	}
}

func TestStagesListsAreIndependent(t *testing.T) {
	in := workload.StagesLineage(50)
	want, _ := model.Stages(in)
	got, _ := impl.Stages(in)
	for _, s := range got.Stages {
		_, _, _, _ = append(s.RDDs, -1), append(s.Parents, -1), append(s.Attempts[0], -1), append(s.Attempts, nil)
	}
	if field, differs := value.FirstDifference(want, got); differs || len(got.Stages) != 25 {
		t.Errorf("appending to the lists of %d stages changed %q", len(got.Stages), field)
	}
}
