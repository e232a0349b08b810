package props_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestStages(t *testing.T) { suite(t, props.Stages(), impl.Stages) }

type jobRunner func(spec.StagesInput) spec.StagesOutput

// shuffledJobs are chains of up to 6 RDDs with extra edges, whose first link is a shuffle.
func shuffledJobs(run jobRunner) gopter.Gen {
	return gopter.CombineGens(gen.IntRange(1, 5), gen.SliceOfN(5, gen.Int32Range(0, 999)), gen.SliceOfN(5, gen.Int32Range(0, 99_999))).
		Map(func(v []any) spec.StagesInput {
			in := spec.StagesInput{RDDs: []spec.RDD{{Partitions: 3}}}
			for previous, code := range v[1].([]int32)[:v[0].(int)] {
				rdd := spec.RDD{Partitions: 1 + code%3, Narrow: []int32{code / 10 % int32(previous+1)}}
				if previous == 0 || code < 600 {
					rdd.Wide = []int32{int32(previous)}
				} else {
					rdd.Narrow = append(rdd.Narrow, int32(previous))
				}
				in.RDDs = append(in.RDDs, rdd)
			}
			stages := run(in).Stages
			for _, code := range v[2].([]int32) {
				id := code % int32(len(stages))
				if s := stages[id]; len(s.Parents) > 0 {
					parent := s.Parents[int(code/7)%len(s.Parents)]
					in.Failures = append(in.Failures, spec.FetchFailure{
						Stage: id, Attempt: code / 100 % 2, Partition: code / 1000 % s.Tasks, Parent: parent, Lost: code / 10_000 % stages[parent].Tasks,
					})
				}
			}
			return in
		})
}

func TestStagesRelations(t *testing.T) {
	right := jobRunner(func(in spec.StagesInput) spec.StagesOutput {
		out, err := model.Stages(in)
		if err != nil {
			t.Fatal(err)
		}
		return out
	})
	holds := func(name string, faulty jobRunner, test func(jobRunner, spec.StagesInput) bool) {
		relation(t, name, right, faulty, func(f jobRunner) gopter.Prop {
			return prop.ForAll(func(in spec.StagesInput) bool { return test(f, in) }, shuffledJobs(right))
		})
	}

	holds("failures never change the cut", func(in spec.StagesInput) spec.StagesOutput {
		out := right(in)
		for id, s := range out.Stages {
			out.Stages[id].Tasks = int32(len(slices.Concat(s.Attempts...))) // counts reruns
		}
		return out
	}, func(f jobRunner, in spec.StagesInput) bool {
		run := []string{"stages.attempts", "status"}
		return value.Equal(value.Without(f(in), run), value.Without(f(spec.StagesInput{RDDs: in.RDDs}), run))
	})

	holds("a higher limit only lets the job go further", func(in spec.StagesInput) spec.StagesOutput {
		in.Failures = in.Failures[:min(len(in.Failures), int(*in.MaxStageAttempts))] // a buffer sized by the limit
		return right(in)
	}, func(f jobRunner, in spec.StagesInput) bool {
		in.MaxStageAttempts = new(int32(2))
		low := f(in)
		in.MaxStageAttempts = new(int32(3))
		high := f(in)
		if low.Status == spec.StagesSucceeded {
			return value.Equal(low, high)
		}
		return slices.EqualFunc(low.Stages, high.Stages, func(a, b spec.Stage) bool {
			return value.Equal(a.Attempts, b.Attempts[:min(len(a.Attempts), len(b.Attempts))])
		})
	})

	holds("the order of failures of different tasks does not matter", func(in spec.StagesInput) spec.StagesOutput {
		in.Failures = slices.CompactFunc(slices.Clone(in.Failures), func(a, b spec.FetchFailure) bool { return a.Stage == b.Stage })
		return right(in)
	}, func(f jobRunner, in spec.StagesInput) bool {
		before := f(in)
		in.Failures = slices.SortedStableFunc(slices.Values(in.Failures), func(a, b spec.FetchFailure) int { return int(b.Partition - a.Partition) })
		return value.Equal(before, f(in))
	})

	holds("one more narrow step changes no attempt", func(in spec.StagesInput) spec.StagesOutput {
		in.MaxStageAttempts = new(int32(len(in.RDDs) - 1))
		return right(in)
	}, func(f jobRunner, in spec.StagesInput) bool {
		before, last := f(in), len(in.RDDs)-1
		in.RDDs = append(slices.Clip(in.RDDs), spec.RDD{Partitions: in.RDDs[last].Partitions, Narrow: []int32{int32(last)}})
		rdds := []string{"stages.rdds"}
		return value.Equal(value.Without(before, rdds), value.Without(f(in), rdds))
	})
}

func TestStagesPicture(t *testing.T) {
	picture := catalog.Def(props.Stages()).Picture
	in := spec.StagesInput{RDDs: []spec.RDD{
		{Partitions: 4}, {Partitions: 2, Wide: []int32{0}}, {Partitions: 1, Narrow: []int32{1}, Wide: []int32{1}},
	}}
	want, _ := model.Stages(in)
	got := value.Clone(want)
	got.Stages[1].Attempts, got.Status = [][]int32{{0, 1}, {1}}, spec.StagesAborted
	const drawing = `stage 2: rdds [1 2], parents [0 1], tasks 1, attempts [0]
  stage 0: rdds [0], parents [], tasks 4, attempts [0..3]
  stage 1: rdds [1], parents [0], tasks 2, attempts [0 1]
      got: rdds [1], parents [0], tasks 2, attempts [0 1] [1]   <--
    stage 0, as above
status: want "succeeded", got "aborted"   <--
`
	if text := picture(in, want, got); text != drawing {
		t.Errorf("got\n%swant\n%s", text, drawing)
	}

	in = workload.StagesLineage(400)
	want, _ = model.Stages(in)
	got = value.Clone(want)
	got.Stages[17].Parents = []int32{-5, 900}
	for _, got := range []spec.StagesOutput{got, {}} {
		if text := picture(in, want, got); strings.Count(text, "\n") > 30 || !strings.Contains(text, "<--") {
			t.Errorf("the drawing is long or hides the difference:\n%s", text)
		}
	}
}
