package faults

import (
	"slices"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func smallJob(rdds, failures int) func(spec.StagesInput) bool {
	return func(in spec.StagesInput) bool { return len(in.RDDs) <= rdds && len(in.Failures) <= failures }
}

func eachStage(change func(spec.StagesInput, *spec.Stage)) func(spec.StagesInput) (spec.StagesOutput, error) {
	return tampered(impl.Stages, func(in spec.StagesInput, out *spec.StagesOutput) {
		for id := range out.Stages {
			change(in, &out.Stages[id])
		}
	})
}

var _ = plant(props.Stages(), smallJob(6, 6), []fault[spec.StagesInput, spec.StagesOutput]{
	{name: "a stage's strikes survive its success", origin: listed, answer: jobFlaws{keepsStrikes: true}.run},
	{
		name: "a shared parent is cut into one stage for two shuffles", origin: listed, breaks: []string{"one-stage-per-shuffle"},
		answer: jobFlaws{mergesShuffles: true}.run,
	},
	{
		name: "a failure loses the whole parent", origin: misremembered, breaks: []string{"reruns-only-what-was-lost"},
		answer: jobFlaws{losesWholeParent: true}.run,
	},
	{name: "progress clears strikes", origin: misremembered, answer: jobFlaws{progressClearsStrikes: true}.run},
	{name: "output that is already lost takes its executor again", origin: misremembered, answer: jobFlaws{losesTwice: true}.run},
	{
		name: "an executor takes results with it", origin: misremembered, breaks: []string{"result-attempts-are-tails"},
		answer: jobFlaws{losesResults: true}.run,
	},
	{
		name: "the last of several failures counts", origin: misremembered,
		answer: misread(impl.Stages, func(in *spec.StagesInput) {
			in.Failures = slices.Clone(in.Failures)
			slices.Reverse(in.Failures)
		}),
	},
	{
		name: "the job aborts one failure early", origin: misremembered, breaks: []string{"abort-needs-enough-failures"},
		answer: misread(impl.Stages, func(in *spec.StagesInput) {
			if in.MaxStageAttempts == nil {
				in.MaxStageAttempts = new(int32(3))
			}
		}),
	},

	{name: "a child is woken only when no parent is under way", origin: optimizing, answer: jobFlaws{wakesLate: true}.run},
	{name: "an attempt without a failure is taken to complete its stage", origin: optimizing, answer: jobFlaws{trustsAttempt: true}.run},
	// It takes about seven stages, and the shrinker cannot always fold them into fewer RDDs.
	{name: "a stage that ends incomplete wakes its children", origin: optimizing, answer: jobFlaws{wakesEarly: true}.run, small: smallJob(7, 4)},
	{name: "an executor's loss stops at partition 64", origin: optimizing, answer: jobFlaws{oneWord: true}.run},
	{
		name: "attempt numbers are 8 bits", origin: optimizing,
		answer: misread(impl.Stages, func(in *spec.StagesInput) {
			in.Failures = slices.Clone(in.Failures)
			for i := range in.Failures {
				in.Failures[i].Attempt &= 0xff
			}
		}),
	},
	{
		name: "task counts are 16 bits", origin: optimizing, slow: true,
		answer: eachStage(func(_ spec.StagesInput, s *spec.Stage) { s.Tasks &= 0xffff }),
	},
	{
		name: "a stage holds at most 64 RDDs", origin: optimizing, small: smallJob(70, 0),
		answer: eachStage(func(_ spec.StagesInput, s *spec.Stage) { s.RDDs = s.RDDs[max(len(s.RDDs)-64, 0):] }),
	},
	{
		name: "an attempt holds at most 2,048 partitions", origin: optimizing, breaks: []string{"first-attempt-is-whole"},
		answer: eachStage(func(_ spec.StagesInput, s *spec.Stage) {
			for number, attempt := range s.Attempts {
				s.Attempts[number] = attempt[:min(len(attempt), 2048)]
			}
		}),
	},

	{
		name: "a stage lists only its first RDD", origin: lawBreaking, breaks: []string{"stages-cover-the-lineage", "one-task-per-partition"},
		answer: eachStage(func(_ spec.StagesInput, s *spec.Stage) { s.RDDs = s.RDDs[:1] }),
	},
	{
		name: "parents are listed latest first", origin: lawBreaking, breaks: []string{"parents-come-first"},
		answer: eachStage(func(_ spec.StagesInput, s *spec.Stage) { slices.Reverse(s.Parents) }),
	},
	{
		name: "a complete stage gets an empty attempt", origin: lawBreaking, breaks: []string{"no-empty-attempt", "one-attempt-without-failures"},
		answer: eachStage(func(_ spec.StagesInput, s *spec.Stage) { s.Attempts = append(s.Attempts, nil) }),
	},
	{
		name: "an abort is reported as a success", origin: lawBreaking, breaks: []string{"success-runs-every-stage"},
		answer: tampered(impl.Stages, func(_ spec.StagesInput, out *spec.StagesOutput) { out.Status = spec.StagesSucceeded }),
	},
})
