package faults

import (
	"maps"
	"slices"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// jobFlaws are the mistakes that a [flawedJob] can make. With none it is right.
type jobFlaws struct {
	mergesShuffles, keepsStrikes, progressClearsStrikes bool
	losesWholeParent, losesTwice, losesResults, oneWord bool
	wakesLate, trustsAttempt, wakesEarly                bool
}

func TestStagesWithoutFlawsPasses(t *testing.T) {
	t.Parallel()
	job := engine.NewJob(catalog.Def(props.Stages()), jobFlaws{}.run)
	if finding := firstFinding(t, job, engine.Options{Cases: new(int64(5000))}); finding != nil {
		t.Fatal(finding.Text("stages", term.Style{}))
	}
}

type flawedJob struct {
	jobFlaws
	in               spec.StagesInput
	stages           []spec.Stage
	done             []map[int32]bool
	waiting, running map[int32]bool
	strikes          map[int32]int32
}

func (flaws jobFlaws) run(in spec.StagesInput) (spec.StagesOutput, error) {
	out, err := impl.Stages(in)
	if err != nil {
		return out, err
	}
	j := flawedJob{jobFlaws: flaws, in: in, stages: out.Stages, waiting: map[int32]bool{}, running: map[int32]bool{}, strikes: map[int32]int32{}}
	if flaws.mergesShuffles {
		j.stages = mergeStagesByRDD(j.stages)
	}
	for id := range j.stages {
		j.stages[id].Attempts, j.done = nil, append(j.done, map[int32]bool{})
	}
	j.submit(int32(len(j.stages) - 1))
	var status spec.StagesStatus
	for status == "" && len(j.running) > 0 {
		status = j.step(slices.Min(slices.Collect(maps.Keys(j.running))))
	}
	return spec.StagesOutput{Stages: j.stages, Status: status}, nil
}

// mergeStagesByRDD is the cut of a scheduler that looks map stages up by their RDD, not by their shuffle.
func mergeStagesByRDD(stages []spec.Stage) (merged []spec.Stage) {
	byRDD := map[int32]int32{}
	rddOf := func(s spec.Stage) int32 { return s.RDDs[len(s.RDDs)-1] }
	for _, s := range stages {
		if _, seen := byRDD[rddOf(s)]; seen {
			continue
		}
		byRDD[rddOf(s)] = int32(len(merged))
		for i, parent := range s.Parents {
			s.Parents[i] = byRDD[rddOf(stages[parent])]
		}
		slices.Sort(s.Parents)
		s.Parents = slices.Compact(s.Parents)
		merged = append(merged, s)
	}
	return merged
}

func (j *flawedJob) incomplete(id int32) bool { return len(j.done[id]) < int(j.stages[id].Tasks) }

func (j *flawedJob) submit(id int32) {
	if j.waiting[id] || j.running[id] {
		return
	}
	s := &j.stages[id]
	for _, parent := range s.Parents {
		if j.incomplete(parent) {
			j.waiting[id] = true
			j.submit(parent)
		}
	}
	if j.waiting[id] {
		return
	}
	var attempt []int32
	for partition := range s.Tasks {
		if !j.done[id][partition] {
			attempt = append(attempt, partition)
		}
	}
	s.Attempts, j.running[id] = append(s.Attempts, attempt), true
}

func (j *flawedJob) step(id int32) spec.StagesStatus {
	delete(j.running, id)
	latest := len(j.stages[id].Attempts) - 1
	for _, partition := range j.stages[id].Attempts[latest] {
		for _, f := range j.in.Failures {
			if f.Stage == id && int(f.Attempt) == latest && f.Partition == partition && int(f.Parent) < len(j.stages) {
				return j.fail(f)
			}
		}
		if j.done[id][partition] = true; j.progressClearsStrikes {
			j.strikes[id] = 0
		}
	}
	if !j.keepsStrikes {
		j.strikes[id] = 0
	}
	if int(id) == len(j.stages)-1 {
		return spec.StagesSucceeded
	}
	for partition := int32(0); j.trustsAttempt && partition < j.stages[id].Tasks; partition++ {
		j.done[id][partition] = true
	}
	if j.incomplete(id) && !j.wakesEarly {
		j.submit(id)
		return ""
	}
	underWay := func(id int32) bool { return j.waiting[id] || j.running[id] }
	var woken []int32
	for child := range j.waiting {
		if parents := j.stages[child].Parents; slices.Contains(parents, id) && (!j.wakesLate || !slices.ContainsFunc(parents, underWay)) {
			woken = append(woken, child)
		}
	}
	for _, child := range woken {
		delete(j.waiting, child)
	}
	for _, child := range woken {
		j.submit(child)
	}
	return ""
}

func (j *flawedJob) fail(f spec.FetchFailure) spec.StagesStatus {
	limit := int32(4)
	if j.in.MaxStageAttempts != nil {
		limit = *j.in.MaxStageAttempts
	}
	if j.strikes[f.Stage]++; j.strikes[f.Stage] == limit {
		return spec.StagesAborted
	}
	if executors := j.in.Executors; executors != nil && (j.done[f.Parent][f.Lost] || j.losesTwice) {
		for id, done := range j.done {
			if id < len(j.stages)-1 || j.losesResults {
				maps.DeleteFunc(done, func(partition int32, _ bool) bool {
					return partition%*executors == f.Lost%*executors && (partition < 64 || !j.oneWord)
				})
			}
		}
	}
	if delete(j.done[f.Parent], f.Lost); j.losesWholeParent {
		clear(j.done[f.Parent])
	}
	j.submit(f.Stage)
	return ""
}
