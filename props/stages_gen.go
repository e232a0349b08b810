package props

import (
	"slices"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// jobSize bounds one generated job. A job is large in one or two ways at a time, to stay cheap.
type jobSize struct {
	rdds, partitions, fanIn, failures int
	// Settings drawn one by one seldom make several stages rerun at once. A
	// tangled job gets all that it takes: joins, a few shared executors and a high limit.
	tangled bool
}

var jobSizes = []jobSize{
	{rdds: 5, partitions: 3, fanIn: 2, failures: 6},
	{rdds: 9, partitions: 6, fanIn: 2, failures: 12},
	{rdds: 13, partitions: 5, fanIn: 2, failures: 8, tangled: true},
	{rdds: 24, partitions: 12, fanIn: 3, failures: 24},
	{rdds: 6, partitions: 300, fanIn: 2, failures: 8},
	{rdds: 4, partitions: 4, fanIn: 2, failures: 200},
	{rdds: 4, partitions: 3, fanIn: 140, failures: 4},
	{rdds: 270, partitions: 4, fanIn: 2, failures: 6},
	{rdds: 4, partitions: 6_000, fanIn: 1, failures: 4},
	{rdds: 200, partitions: 3_000, fanIn: 1, failures: 4},
	{rdds: 1_200, partitions: 2, fanIn: 1, failures: 4},
	{rdds: 3, partitions: 140_000, fanIn: 1, failures: 3},
}

func generateStages(g *draw.Gen, release spec.Release) spec.StagesInput {
	size := jobSizes[g.Pick(0, 3900, 3000, 1700, 300, 500, 130, 70, 80, 100, 2, 1, 3)]
	in := spec.StagesInput{Spark: sparkKey(g, release), RDDs: generateLineage(g, size)}
	g.Maybe(55, func() {
		limit := draw.OneOf[int32](g, 0, 2, 1, 3, 4, 5, 100)
		g.Sometimes(30, func() { limit = g.Amount(1, 1, 10, 100) })
		in.MaxStageAttempts = &limit
	})
	if size.failures > 100 || size.tangled {
		g.Sometimes(80, func() { in.MaxStageAttempts = new(100 - g.Wide(0, 0, 80)) })
	}
	g.Maybe(55, func() {
		partitions := int64(in.RDDs[g.Index(0, len(in.RDDs))].Partitions)
		in.Executors = new(g.Amount(1, 1, 3, top, 2, partitions/2, partitions))
	})
	if size.tangled {
		g.Sometimes(90, func() { in.Executors = new(g.Int(2, 2, 4)) })
	}

	plan := failurePlan{g: g, in: in}
	plan.addFailures(size)
	return trimJob(g, plan.in)
}

// trimJob now and then ends a job soon after the last RDD that its failures need.
// It is there for the shrinker, which cannot drop a late RDD without moving every failure.
func trimJob(g *draw.Gen, in spec.StagesInput) spec.StagesInput {
	const shortest, longest, whole = 3, 24, 3
	spare := g.Pick(0, 1, 1, 1, 300)
	for length := shortest; spare < whole && length < min(len(in.RDDs), longest); length++ {
		trimmed := in
		trimmed.RDDs = in.RDDs[:length:length]
		if _, err := model.Stages(trimmed); err == nil {
			if spare--; spare < 0 {
				return trimmed
			}
		}
	}
	return in
}

func generateLineage(g *draw.Gen, size jobSize) []spec.RDD {
	// These keep the cut well inside the limits, however the choices fall.
	shufflesLeft, dependenciesLeft, tasksLeft := 600, 4_000, int32(400_000)
	usual := g.Int(1, 2, int32(size.partitions))
	varied, wide := draw.OneOf(g, 0, 0, 30, 100), draw.OneOf(g, 0, 60, 35, 60, 80, 80, 99, 10)
	branching, detached := draw.OneOf(g, 0, 50, 90, 10), draw.OneOf(g, 0, 0, 0, 2, 20)
	if size.tangled {
		usual, varied, wide, branching = max(usual, 3), max(varied, 30), 85, 90
	}

	var rdds []spec.RDD
	shuffled := map[int]bool{}
	g.Repeat(max(fewestOf(g, 1, size.rdds), draw.OneOf(g, 0, 1, 2, 3, 3)), 3, size.rdds, func() {
		rdd := spec.RDD{Partitions: usual}
		g.Sometimes(varied, func() { rdd.Partitions = g.Amount(1, 1, int32(size.partitions), int32(size.partitions), int64(usual)) })
		// A dependency counts backwards, so that it survives the removal of earlier RDDs.
		dependOn := func(back int) {
			target := len(rdds) - 1 - back
			if g.Flip(wide) && shufflesLeft > 0 && tasksLeft > 0 {
				rdd.Wide, shuffled[target] = append(rdd.Wide, int32(target)), true
				shufflesLeft, tasksLeft = shufflesLeft-1, tasksLeft-rdds[target].Partitions
			} else if dependenciesLeft--; dependenciesLeft > 0 {
				rdd.Narrow = append(rdd.Narrow, int32(target))
			}
		}
		if len(rdds) > 0 {
			previousLast := g.Chance(30)
			g.Maybe(branching, func() {
				g.Repeat(1, 1, size.fanIn, func() { dependOn(int(g.Wide(0, 1, int32(len(rdds)-1)))) })
			})
			if !g.Chance(detached) {
				dependOn(0)
			}
			if !previousLast {
				slices.Reverse(rdd.Wide)
				slices.Reverse(rdd.Narrow)
			}
		}
		rdds = append(rdds, rdd)
	})
	// The count of an RDD that no stage ends in is never used, so any will do.
	g.Sometimes(3, func() {
		if id := g.Index(0, len(rdds)); id < len(rdds)-1 && !shuffled[id] {
			rdds[id].Partitions = g.Wide(1, 1, spec.MaxEvents)
		}
	})
	return rdds
}

// failurePlan adds failures to a job. A failure drawn blindly would hardly ever
// happen, so it asks the model which attempts the job has so far.
type failurePlan struct {
	g       *draw.Gen
	in      spec.StagesInput
	stages  []spec.Stage
	readers []int32 // the stages that have parents, the result first
	known   int     // how many failures the stages reflect
	last    spec.FetchFailure
}

func (p *failurePlan) consultModel() {
	if out, err := model.Stages(p.in); err == nil {
		p.stages, p.known = out.Stages, len(p.in.Failures)
	}
}

func (p *failurePlan) addFailures(size jobSize) {
	g, longest := p.g, size.failures
	p.consultModel()
	pass := 1 // what one run of every stage costs
	for id, s := range slices.Backward(p.stages) {
		pass += int(s.Tasks) + len(s.Parents)*(len(s.Parents)+1)
		if len(s.Parents) > 0 {
			p.readers = append(p.readers, int32(id))
		}
	}
	if len(p.readers) == 0 {
		return
	}
	room := 2_000_000 / pass
	const fresh, again, upstream, rival, stray, rerun = 0, 1, 2, 3, 4, 5
	odds := []int{4, draw.OneOf(g, 0, 2, 0, 12), draw.OneOf(g, 0, 3, 0), draw.OneOf(g, 0, 0, 2), draw.OneOf(g, 0, 0, 1), 1}
	if longest > 100 {
		odds[again] *= 20
	}
	fewest := 0
	if size.tangled {
		odds, fewest = []int{fresh: 2, upstream: 2, rerun: 8}, fewestOf(g, 0, longest)
	}
	disorder := draw.OneOf(g, 0, 0, 0, 50)

	g.Repeat(fewest, 2, longest, func() {
		way := g.Pick(0, odds...)
		if len(p.in.Failures) >= room {
			return
		}
		f := p.last
		switch {
		case way == fresh || len(p.in.Failures) == 0:
			f = p.aimAt(p.readers[g.Index(2, len(p.readers))])
		case way == rerun:
			f = p.aimAt(p.rerunReader())
		case way == upstream && len(p.stages[f.Parent].Parents) > 0:
			f = p.aimAt(f.Parent)
		case way == again || way == upstream: // the task that failed is sure to be in the next attempt
			f.Attempt = saturated(int64(f.Attempt) + 1)
			f.Partition = min(f.Partition+g.Int(0, 0, 1), p.stages[f.Stage].Tasks-1)
		case way == rival:
			f.Partition = g.Amount(0, 0, 3, p.stages[f.Stage].Tasks-1, int64(f.Partition))
		case way == stray:
			f.Stage = p.readers[g.Index(0, len(p.readers))]
			f.Attempt, f.Partition = g.Amount(0, 0, 3, top, 256, 65536), g.Int(0, 0, p.stages[f.Stage].Tasks-1)
		}
		g.Group(func() { p.chooseLoss(&f) })
		place := len(p.in.Failures)
		g.Sometimes(disorder, func() { place -= g.Index(0, place+1) })
		p.in.Failures, p.last = slices.Insert(p.in.Failures, place, f), f
	})
}

// catchUp consults the model again. Each look costs a whole run, so in a long list an older one will do.
func (p *failurePlan) catchUp() {
	if len(p.in.Failures) > p.known+p.known/4 {
		p.consultModel()
	}
}

// rerunReader draws a stage that has parents and, if any has, more than one attempt.
func (p *failurePlan) rerunReader() int32 {
	p.catchUp()
	reruns := slices.DeleteFunc(slices.Clone(p.readers), func(id int32) bool { return !stageIsRerun(p.stages[id]) })
	if len(reruns) == 0 {
		reruns = p.readers
	}
	return reruns[p.g.Index(0, len(reruns))]
}

// aimAt names a task in the stage's latest attempt, or now and then in an earlier one.
func (p *failurePlan) aimAt(stage int32) spec.FetchFailure {
	p.catchUp()
	f := spec.FetchFailure{Stage: stage}
	attempts := p.stages[stage].Attempts
	if len(attempts) == 0 {
		return f
	}
	f.Attempt = int32(len(attempts) - 1)
	p.g.Sometimes(12, func() { f.Attempt -= p.g.Int(0, 0, f.Attempt) })
	if partitions := attempts[f.Attempt]; len(partitions) > 0 {
		last := int32(len(partitions) - 1)
		f.Partition = partitions[p.g.Amount(0, 1, last, last, int64(last))]
	}
	return f
}

// chooseLoss often names the output that the failure before lost, or one on the same executor.
func (p *failurePlan) chooseLoss(f *spec.FetchFailure) {
	parents := p.stages[f.Stage].Parents
	f.Parent = parents[p.g.Index(1, len(parents))]
	if p.g.Chance(25) && slices.Contains(parents, p.last.Parent) {
		f.Parent = p.last.Parent
	}
	last, before := p.stages[f.Parent].Tasks-1, int64(p.last.Lost)
	f.Lost = p.g.Amount(0, 1, last, last, before, before+int64(given(p.in.Executors, 0)), int64(f.Partition), int64(last))
}
