package spec

import (
	"cmp"
	"fmt"
)

// Limits on a [StagesInput]. A later release may raise them.
const (
	// MaxRDDs bounds the list of RDDs.
	MaxRDDs = 100_000
	// MaxStageSteps bounds the bookkeeping of one job. Submitting an idle stage
	// takes a step for each of its parents, and an attempt takes one for each task
	// of its stage. With Executors set, losing one takes a step for each map task.
	MaxStageSteps = 500_000_000
)

// StagesInput is one job: its graph of RDDs and the fetch failures that it
// meets. Nothing is cached, and every RDD is deterministic.
type StagesInput struct {
	_ struct{}
	// Spark changes nothing: every release answers alike.
	Spark Release `json:"spark,omitzero"`
	// RDDs has at least one item. The job computes every partition of the last.
	RDDs     []RDD          `json:"rdds"`
	Failures []FetchFailure `json:"failures,omitzero"`
	// MaxStageAttempts is spark.stage.maxConsecutiveAttempts, from 1 to 100. Nil means 4.
	MaxStageAttempts *int32 `json:"max_stage_attempts,omitzero"`
	// Executors puts partition p of every stage on executor p modulo this number.
	// Nil gives every task an executor of its own.
	Executors *int32 `json:"executors,omitzero"`
}

// RDD is a data set and what it is computed from. Dependencies are indexes of
// earlier RDDs, and may repeat.
type RDD struct {
	_          struct{}
	Partitions int32 `json:"partitions"`
	// Narrow dependencies are computed in the same task.
	Narrow []int32 `json:"narrow,omitzero"`
	// Wide dependencies are read through a shuffle, one for each entry.
	Wide []int32 `json:"wide,omitzero"`
}

// FetchFailure says that in one attempt of a stage, the task for Partition cannot
// fetch the output of partition Lost of the stage Parent. If that task never
// runs, nothing happens. Of several failures for one task, the first counts.
type FetchFailure struct {
	_         struct{}
	Stage     int32 `json:"stage"`
	Attempt   int32 `json:"attempt"`
	Partition int32 `json:"partition"`
	Parent    int32 `json:"parent"`
	Lost      int32 `json:"lost"`
}

// StagesOutput is how the job was cut and run.
type StagesOutput struct {
	_ struct{}
	// Stages has a map stage for each wide dependency that the job needs, in the
	// order of the input, and then the result stage.
	Stages []Stage      `json:"stages"`
	Status StagesStatus `json:"status"`
}

// Stage is the work between shuffles. All its lists of numbers ascend without repeats.
type Stage struct {
	_ struct{}
	// RDDs are the one that the stage computes, and all that it reaches by narrow dependencies.
	RDDs []int32 `json:"rdds"`
	// Parents are the stages whose output it reads.
	Parents []int32 `json:"parents"`
	Tasks   int32   `json:"tasks"`
	// Attempts lists the partitions of each attempt submitted.
	Attempts [][]int32 `json:"attempts"`
}

// StagesStatus is how a job ends.
type StagesStatus string

// The ways for a job to end.
const (
	StagesSucceeded StagesStatus = "succeeded"
	StagesAborted   StagesStatus = "aborted"
)

// mostTries bounds the settings for how often a stage or a task may fail.
const mostTries = 100

// Validate returns an [ErrInvalid] if the input is outside the format. These are
// invalid too, but it takes cutting or running the job to tell:
//   - a failure that names a stage, parent or partition that the job lacks;
//   - stages that hold more than [MaxExpansion] tasks, RDDs and dependencies in all;
//   - attempts that list more than [MaxExpansion] partitions in all;
//   - more than [MaxStageSteps] steps.
func (in StagesInput) Validate() error {
	if err := cmp.Or(
		in.Spark.validate(),
		notEmpty("rdds", len(in.RDDs)),
		noLongerThan("rdds", len(in.RDDs), MaxRDDs),
		noLongerThan("failures", len(in.Failures), MaxEvents),
		optionalTries("max_stage_attempts", in.MaxStageAttempts),
		optionalAtLeast("executors", in.Executors, 1),
	); err != nil {
		return err
	}
	dependencies := 0
	for i, rdd := range in.RDDs {
		if rdd.Partitions < 1 || rdd.Partitions > MaxEvents {
			return invalid(item("rdds", i, "partitions"), "%d is not from 1 to %d", rdd.Partitions, MaxEvents)
		}
		if dependencies += len(rdd.Narrow) + len(rdd.Wide); dependencies > MaxEvents {
			return invalid(fmt.Sprintf("rdds[%d]", i), "takes the number of dependencies past %d", MaxEvents)
		}
		if err := cmp.Or(earlierRDDs(i, "narrow", rdd.Narrow), earlierRDDs(i, "wide", rdd.Wide)); err != nil {
			return err
		}
	}
	for i, f := range in.Failures {
		if min(f.Stage, f.Attempt, f.Partition, f.Parent, f.Lost) < 0 {
			return cmp.Or(
				atLeast(item("failures", i, "stage"), f.Stage, 0),
				atLeast(item("failures", i, "attempt"), f.Attempt, 0),
				atLeast(item("failures", i, "partition"), f.Partition, 0),
				atLeast(item("failures", i, "parent"), f.Parent, 0),
				atLeast(item("failures", i, "lost"), f.Lost, 0),
			)
		}
	}
	return nil
}

func earlierRDDs(holder int, field string, dependencies []int32) error {
	for i, rdd := range dependencies {
		if rdd < 0 || int(rdd) >= holder {
			return invalid(fmt.Sprintf("rdds[%d].%s[%d]", holder, field, i), "%d is not an earlier RDD", rdd)
		}
	}
	return nil
}

func notEmpty(field string, length int) error {
	if length == 0 {
		return invalid(field, "the list is empty")
	}
	return nil
}

func optionalTries(field string, value *int32) error {
	if value != nil && (*value < 1 || *value > mostTries) {
		return invalid(field, "%d is not from 1 to %d", *value, mostTries)
	}
	return nil
}
