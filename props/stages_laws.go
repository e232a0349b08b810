package props

import (
	"fmt"
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

var stagesLaws = []subject.Law[spec.StagesInput, spec.StagesOutput]{
	{
		// It only counts the stages. To name "stages" would skip it whenever any of their fields is ignored.
		Name: "one-stage-per-shuffle", AnyPolicy: true, Reads: []string{"stages.rdds"},
		Says: "There is one stage for each wide dependency that the job needs, and one for the result.",
		Check: func(in spec.StagesInput, out spec.StagesOutput) error {
			shuffles := 0
			for id, needed := range neededRDDs(in) {
				if needed {
					shuffles += len(in.RDDs[id].Wide)
				}
			}
			if len(out.Stages) != shuffles+1 {
				return fmt.Errorf("%d stages for %d shuffles", len(out.Stages), shuffles)
			}
			return nil
		},
	},
	{
		Name: "stages-cover-the-lineage", AnyPolicy: true, Reads: []string{"stages.rdds"},
		Says: "Each stage lists RDDs in ascending order, and together they list the last RDD, its ancestors and no others.",
		Check: func(in spec.StagesInput, out spec.StagesOutput) error {
			listed := make([]bool, len(in.RDDs))
			for id, s := range out.Stages {
				if len(s.RDDs) == 0 || !ascendsBelow(s.RDDs, len(in.RDDs)) {
					return fmt.Errorf("stage %d lists %s of %d RDDs", id, numberRuns(s.RDDs), len(in.RDDs))
				}
				for _, rdd := range s.RDDs {
					listed[rdd] = true
				}
			}
			for rdd, needed := range neededRDDs(in) {
				if needed && !listed[rdd] {
					return fmt.Errorf("RDD %d is needed and is in no stage", rdd)
				} else if !needed && listed[rdd] {
					return fmt.Errorf("RDD %d is in a stage and is not needed", rdd)
				}
			}
			return nil
		},
	},
	{
		Name: "parents-come-first", Reads: []string{"stages.parents"},
		Says: "A stage's parents ascend, and have lower numbers than it has.",
		Check: func(_ spec.StagesInput, out spec.StagesOutput) error {
			for id, s := range out.Stages {
				if !ascendsBelow(s.Parents, id) {
					return fmt.Errorf("stage %d has the parents %s", id, numberRuns(s.Parents))
				}
			}
			return nil
		},
	},
	{
		Name: "one-task-per-partition", AnyPolicy: true, Reads: []string{"stages.rdds", "stages.tasks"},
		Says: "A stage has as many tasks as its last RDD has partitions.",
		Check: func(in spec.StagesInput, out spec.StagesOutput) error {
			for id, s := range out.Stages {
				if len(s.RDDs) == 0 || !ascendsBelow(s.RDDs[len(s.RDDs)-1:], len(in.RDDs)) {
					return fmt.Errorf("stage %d does not end in an RDD of the job", id)
				}
				if last := s.RDDs[len(s.RDDs)-1]; s.Tasks != in.RDDs[last].Partitions {
					return fmt.Errorf("stage %d has %d tasks and RDD %d has %d partitions", id, s.Tasks, last, in.RDDs[last].Partitions)
				}
			}
			return nil
		},
	},
	{
		Name: "no-empty-attempt", AnyPolicy: true, Reads: []string{"stages.tasks", "stages.attempts"},
		Says: "Every attempt lists one or more of its stage's partitions, in ascending order.",
		Check: func(_ spec.StagesInput, out spec.StagesOutput) error {
			for id, s := range out.Stages {
				for number, attempt := range s.Attempts {
					if len(attempt) == 0 || !ascendsBelow(attempt, int(s.Tasks)) {
						return fmt.Errorf("attempt %d of stage %d lists %s of %d partitions", number, id, numberRuns(attempt), s.Tasks)
					}
				}
			}
			return nil
		},
	},
	{
		Name: "first-attempt-is-whole", AnyPolicy: true, Reads: []string{"stages.tasks", "stages.attempts"},
		Says: "A stage's first attempt holds every partition.",
		Check: func(_ spec.StagesInput, out spec.StagesOutput) error {
			for id, s := range out.Stages {
				if len(s.Attempts) > 0 && len(s.Attempts[0]) != int(s.Tasks) {
					return fmt.Errorf("the first attempt of stage %d holds %d of %d partitions", id, len(s.Attempts[0]), s.Tasks)
				}
			}
			return nil
		},
	},
	{
		Name: "one-attempt-without-failures", AnyPolicy: true, Reads: []string{"stages.attempts"},
		Says: "Every stage has exactly one attempt.",
		When: "there are no failures", Applies: hasNoFetchFailures,
		Check: func(_ spec.StagesInput, out spec.StagesOutput) error {
			for id, s := range out.Stages {
				if len(s.Attempts) != 1 {
					return fmt.Errorf("stage %d has %d attempts", id, len(s.Attempts))
				}
			}
			return nil
		},
	},
	{
		Name: "success-runs-every-stage", AnyPolicy: true, Reads: []string{"status", "stages.attempts"},
		Says: "The job has succeeded, and every stage has an attempt.",
		When: "the job is not aborted", Applies: func(in spec.StagesInput, out spec.StagesOutput) bool { return !jobAborted(in, out) },
		Check: func(_ spec.StagesInput, out spec.StagesOutput) error {
			if out.Status != spec.StagesSucceeded {
				return fmt.Errorf("the status is %.20q", out.Status)
			}
			if id := slices.IndexFunc(out.Stages, func(s spec.Stage) bool { return len(s.Attempts) == 0 }); id >= 0 {
				return fmt.Errorf("stage %d has no attempt", id)
			}
			return nil
		},
	},
	{
		Name: "result-attempts-are-tails", Reads: []string{"stages.attempts"},
		Says: "Each attempt of the result stage is a tail of the one before.",
		Check: func(_ spec.StagesInput, out spec.StagesOutput) error {
			for _, result := range out.Stages[max(len(out.Stages)-1, 0):] {
				for number := 1; number < len(result.Attempts); number++ {
					before, attempt := result.Attempts[number-1], result.Attempts[number]
					if !slices.Equal(before[max(len(before)-len(attempt), 0):], attempt) {
						return fmt.Errorf("attempt %d lists %s after %s", number, numberRuns(attempt), numberRuns(before))
					}
				}
			}
			return nil
		},
	},
	{
		Name: "abort-needs-enough-failures", AnyPolicy: true, Reads: []string{"status"},
		Says: "At least max_stage_attempts failures name one stage.",
		When: "the job is aborted", Applies: jobAborted,
		Check: func(in spec.StagesInput, _ spec.StagesOutput) error {
			var most int32
			failures := map[int32]int32{}
			for _, f := range in.Failures {
				failures[f.Stage]++
				most = max(most, failures[f.Stage])
			}
			if most < stageAttemptLimit(in) {
				return fmt.Errorf("no stage has more than %d failures, and the limit is %d", most, stageAttemptLimit(in))
			}
			return nil
		},
	},
	{
		Name: "reruns-only-what-was-lost", Reads: []string{"stages.parents", "stages.attempts"},
		Says: "A stage with no parents reruns only partitions that some failure names as lost.",
		When: "executors is not set", Applies: func(in spec.StagesInput, _ spec.StagesOutput) bool { return in.Executors == nil },
		Check: func(in spec.StagesInput, out spec.StagesOutput) error {
			lost := map[[2]int32]bool{}
			for _, f := range in.Failures {
				lost[[2]int32{f.Parent, f.Lost}] = true
			}
			for id, s := range out.Stages {
				for number := 1; number < len(s.Attempts) && len(s.Parents) == 0; number++ {
					for _, partition := range s.Attempts[number] {
						if !lost[[2]int32{int32(id), partition}] {
							return fmt.Errorf("attempt %d of stage %d reruns partition %d", number, id, partition)
						}
					}
				}
			}
			return nil
		},
	},
}

func hasNoFetchFailures(in spec.StagesInput, _ spec.StagesOutput) bool { return len(in.Failures) == 0 }
func jobAborted(_ spec.StagesInput, out spec.StagesOutput) bool {
	return out.Status == spec.StagesAborted
}
func stageAttemptLimit(in spec.StagesInput) int32 { return given(in.MaxStageAttempts, 4) }

// neededRDDs says of each RDD whether it is the last or one of its ancestors.
func neededRDDs(in spec.StagesInput) []bool {
	needed := make([]bool, len(in.RDDs))
	needed[len(needed)-1] = true
	for id, rdd := range slices.Backward(in.RDDs) {
		for _, dependencies := range [][]int32{rdd.Narrow, rdd.Wide} {
			for _, dependency := range dependencies {
				needed[dependency] = needed[dependency] || needed[id]
			}
		}
	}
	return needed
}

// ascendsBelow says that the numbers rise strictly, from 0 or more to less than end.
func ascendsBelow(numbers []int32, end int) bool {
	previous := int32(-1)
	for _, number := range numbers {
		if number <= previous {
			return false
		}
		previous = number
	}
	return int(previous) < end
}
