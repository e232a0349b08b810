package props

import (
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var stagesClasses = []subject.Class[spec.StagesInput, spec.StagesOutput]{
	{
		Name: "single-stage", Says: "The job needs no shuffle.",
		Is: func(_ spec.StagesInput, want spec.StagesOutput) bool { return len(want.Stages) == 1 },
	},
	{
		Name: "unneeded-rdd", Says: "An RDD is not an ancestor of the last.",
		Is: func(in spec.StagesInput, _ spec.StagesOutput) bool { return slices.Contains(neededRDDs(in), false) },
	},
	{
		Name: "rdd-in-two-stages", Says: "An RDD is computed in more than one stage.",
		Is: inTwoStages(func(s spec.Stage) []int32 { return s.RDDs }),
	},
	{
		Name: "rdd-shuffled-twice", Says: "Two map stages compute the same RDD.",
		Is: inTwoStages(func(s spec.Stage) []int32 { return s.RDDs[len(s.RDDs)-1:] }),
	},
	{
		Name: "shared-parent", Says: "Two stages read the same shuffle.",
		Is: inTwoStages(func(s spec.Stage) []int32 { return s.Parents }),
	},
	{Name: "failure-free", Says: "The input lists no failure.", Is: hasNoFetchFailures},
	{
		Name: "unmatched-failure", Says: "A failure names a task that is in no attempt.",
		Is: func(in spec.StagesInput, want spec.StagesOutput) bool {
			return slices.ContainsFunc(in.Failures, func(f spec.FetchFailure) bool { return !namesSubmittedTask(f, want) })
		},
	},
	{
		Name: "rival-failures", Says: "Two neighbouring failures name tasks of the same attempt.",
		Is: func(in spec.StagesInput, want spec.StagesOutput) bool {
			for i := 1; i < len(in.Failures); i++ {
				a, b := in.Failures[i-1], in.Failures[i]
				if a.Stage == b.Stage && a.Attempt == b.Attempt && namesSubmittedTask(a, want) && namesSubmittedTask(b, want) {
					return true
				}
			}
			return false
		},
	},
	{Name: "rerun", Says: "A stage has more than one attempt.", Is: anyStage(stageIsRerun)},
	{
		Name: "join-rerun", Says: "A stage with several parents has more than one attempt.",
		Is: anyStage(func(s spec.Stage) bool { return len(s.Parents) > 1 && stageIsRerun(s) }),
	},
	{
		Name: "executor-loss", Says: "Tasks share executors, and a stage is rerun.",
		Is: func(in spec.StagesInput, want spec.StagesOutput) bool {
			return in.Executors != nil && slices.ContainsFunc(want.Stages, stageIsRerun)
		},
	},
	{
		Name: "bystander-rerun", Says: "A stage that no failure names is rerun.",
		Is: func(in spec.StagesInput, want spec.StagesOutput) bool {
			named := make([]bool, len(want.Stages))
			for _, f := range in.Failures {
				named[f.Stage], named[f.Parent] = true, true
			}
			for id, s := range want.Stages {
				if !named[id] && stageIsRerun(s) {
					return true
				}
			}
			return false
		},
	},
	{Name: "aborted", Says: "The job is aborted.", Is: jobAborted},
	{
		Name: "more-attempts-than-the-limit", Says: "A stage with parents has more than max_stage_attempts attempts.",
		Is: func(in spec.StagesInput, want spec.StagesOutput) bool {
			return slices.ContainsFunc(want.Stages, func(s spec.Stage) bool {
				return len(s.Parents) > 0 && len(s.Attempts) > int(stageAttemptLimit(in))
			})
		},
	},
	{
		Name: "many-rdds", Says: "There are 150 RDDs or more.",
		Is: func(in spec.StagesInput, _ spec.StagesOutput) bool { return len(in.RDDs) >= 150 },
	},
	{
		Name: "many-parents", Says: "A stage has more than 16 parents.",
		Is: anyStage(func(s spec.Stage) bool { return len(s.Parents) > 16 }),
	},
	{
		Name: "many-attempts", Says: "A stage has more than 16 attempts.",
		Is: anyStage(func(s spec.Stage) bool { return len(s.Attempts) > 16 }),
	},
	{
		Name: "large-rerun", Says: "A stage of more than 64 tasks is rerun.",
		Is: anyStage(func(s spec.Stage) bool { return s.Tasks > 64 && stageIsRerun(s) }),
	},
	{
		Name: "many-partitions", Says: "A stage has 2,500 tasks or more.",
		Is: anyStage(func(s spec.Stage) bool { return s.Tasks >= 2500 }),
	},
}

func stageIsRerun(s spec.Stage) bool { return len(s.Attempts) > 1 }

func anyStage(test func(spec.Stage) bool) func(spec.StagesInput, spec.StagesOutput) bool {
	return func(_ spec.StagesInput, want spec.StagesOutput) bool { return slices.ContainsFunc(want.Stages, test) }
}

// inTwoStages is the class in which the lists of two stages share a number.
func inTwoStages(list func(spec.Stage) []int32) func(spec.StagesInput, spec.StagesOutput) bool {
	return func(in spec.StagesInput, want spec.StagesOutput) bool {
		seen := make([]bool, max(len(in.RDDs), len(want.Stages)))
		for _, s := range want.Stages {
			for _, number := range list(s) {
				if seen[number] {
					return true
				}
				seen[number] = true
			}
		}
		return false
	}
}

func namesSubmittedTask(f spec.FetchFailure, want spec.StagesOutput) bool {
	attempts := want.Stages[f.Stage].Attempts
	return int(f.Attempt) < len(attempts) && slices.Contains(attempts[f.Attempt], f.Partition)
}
