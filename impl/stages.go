package impl

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/allot/allot/model/spec"
)

// Stages cuts one job into stages and runs it through its fetch failures. It
// never recurses, so the depth of a lineage costs no stack.
func Stages(in spec.StagesInput) (spec.StagesOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.StagesOutput{}, err
	}
	stages, err := cutJob(in.RDDs)
	if err != nil {
		return spec.StagesOutput{}, err
	}
	for i, f := range in.Failures {
		if problem := misnamedFailure(f, stages); problem != "" {
			return spec.StagesOutput{}, fmt.Errorf("%w: failures[%d].%s", spec.ErrInvalid, i, problem)
		}
	}

	j := newJobRun(in, stages)
	j.toSubmit = append(j.toSubmit, j.result)
	for {
		j.submitAll()
		if j.steps > spec.MaxStageSteps || j.listed > spec.MaxExpansion {
			return spec.StagesOutput{}, fmt.Errorf("%w: rdds: running the job lists more than %d partitions or takes more than %d steps",
				spec.ErrInvalid, spec.MaxExpansion, spec.MaxStageSteps)
		}
		if status := j.runAttempt(j.running.pop()); status != "" {
			return spec.StagesOutput{Stages: stages, Status: status}, nil
		}
	}
}

type jobRun struct {
	stages   []spec.Stage
	states   []stageRun
	result   int32
	children groupedLists
	failures []spec.FetchFailure // by stage, attempt, partition and place in the input
	done     []uint64            // a bit for each partition; each stage starts a new word
	running  lowestFirst
	toSubmit []int32
	lists    listArena

	limit     int32
	executors int64 // 0 if each task has its own
	// era counts from 1, and rises whenever output is lost.
	era                     int32
	mapTasks, steps, listed int
}

type stagePhase uint8

const (
	stageIdle stagePhase = iota
	stageWaiting
	stageRunning
)

type stageRun struct {
	phase       stagePhase
	strikes     int32
	undone      int32
	firstWord   int32 // in done
	nextFailure int32 // the first in failures that can still match
	// As of checkedIn, the parents before blocker are complete and every other
	// incomplete one is under way.
	checkedIn, blocker int32
}

func newJobRun(in spec.StagesInput, stages []spec.Stage) *jobRun {
	j := &jobRun{
		stages: stages, states: make([]stageRun, len(stages)), result: int32(len(stages) - 1),
		failures: slices.Clone(in.Failures), era: 1,
		limit: orDefault(in.MaxStageAttempts, 4), executors: int64(orDefault(in.Executors, 0)),
	}
	j.children = invertLists(len(stages), len(stages), func(id int) []int32 { return stages[id].Parents })
	slices.SortStableFunc(j.failures, func(a, b spec.FetchFailure) int {
		return cmp.Or(cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.Attempt, b.Attempt), cmp.Compare(a.Partition, b.Partition))
	})
	for i, f := range slices.Backward(j.failures) {
		j.states[f.Stage].nextFailure = int32(i)
	}

	var words int32
	firstAttempts := make([][]int32, len(stages))
	for id := range stages {
		tasks := stages[id].Tasks
		stages[id].Attempts = firstAttempts[id : id : id+1]
		j.states[id].undone, j.states[id].firstWord = tasks, words
		words += (tasks + 63) / 64
		j.mapTasks += int(tasks)
	}
	j.mapTasks -= int(stages[j.result].Tasks)
	j.done = make([]uint64, words)
	return j
}

// submitAll submits the stages in toSubmit, and the ancestors that they need.
func (j *jobRun) submitAll() {
	for len(j.toSubmit) > 0 {
		id := j.toSubmit[len(j.toSubmit)-1]
		j.toSubmit = j.toSubmit[:len(j.toSubmit)-1]
		s, parents := &j.states[id], j.stages[id].Parents
		if s.phase != stageIdle {
			continue
		}
		j.steps += len(parents)

		// Only a loss makes a stage both idle and incomplete. So between losses, a
		// stage that is woken by each of many parents goes through them just once.
		if s.checkedIn != j.era {
			s.checkedIn, s.blocker = j.era, 0
			for _, parent := range parents {
				if j.states[parent].undone > 0 {
					j.toSubmit = append(j.toSubmit, parent)
				}
			}
		}
		for int(s.blocker) < len(parents) && j.states[parents[s.blocker]].undone == 0 {
			s.blocker++
		}
		if int(s.blocker) < len(parents) {
			s.phase = stageWaiting
		} else {
			j.startAttempt(id)
		}
	}
}

// startAttempt lists the partitions that are not done, skipping 64 done ones at a time.
func (j *jobRun) startAttempt(id int32) {
	s, stage := &j.states[id], &j.stages[id]
	attempt := j.lists.take(int(s.undone))
	for filled, word := 0, int32(0); filled < len(attempt); word++ {
		for open := ^j.done[s.firstWord+word]; open != 0 && filled < len(attempt); open &= open - 1 {
			attempt[filled] = word*64 + int32(bits.TrailingZeros64(open))
			filled++
		}
	}
	stage.Attempts = append(stage.Attempts, attempt)
	j.steps += int(stage.Tasks)
	j.listed += len(attempt)
	s.phase = stageRunning
	j.running.push(id)
}

// runAttempt ends the stage's latest attempt, and returns the job's status if that ends the job.
func (j *jobRun) runAttempt(id int32) spec.StagesStatus {
	s := &j.states[id]
	s.phase = stageIdle
	finished, failure := j.splitAttempt(id)
	for _, partition := range finished {
		j.done[s.firstWord+partition/64] |= 1 << (partition % 64)
	}
	s.undone -= int32(len(finished))

	if failure != nil {
		if s.strikes++; s.strikes == j.limit {
			return spec.StagesAborted
		}
		j.loseOutput(failure)
	} else {
		s.strikes = 0
	}
	if s.undone > 0 {
		j.toSubmit = append(j.toSubmit, id)
		return ""
	}
	if id == j.result {
		return spec.StagesSucceeded
	}
	for _, child := range j.children.of(id) {
		if j.states[child].phase == stageWaiting {
			j.states[child].phase = stageIdle
			j.toSubmit = append(j.toSubmit, child)
		}
	}
	return ""
}

// splitAttempt returns the partitions of the latest attempt that finish, and the
// failure, if any, that stops the rest. Attempts run in order, so each failure is looked at once.
func (j *jobRun) splitAttempt(id int32) ([]int32, *spec.FetchFailure) {
	s, attempts := &j.states[id], j.stages[id].Attempts
	latest := int32(len(attempts) - 1)
	for ; int(s.nextFailure) < len(j.failures); s.nextFailure++ {
		f := &j.failures[s.nextFailure]
		if f.Stage != id || f.Attempt > latest {
			break
		}
		if place, found := slices.BinarySearch(attempts[latest], f.Partition); found && f.Attempt == latest {
			return attempts[latest][:place], f
		}
	}
	return attempts[latest], nil
}

// loseOutput undoes the output that a failure names, and all else on its executor.
func (j *jobRun) loseOutput(f *spec.FetchFailure) {
	if !j.undo(f.Parent, int64(f.Lost)) {
		return
	}
	j.era++
	if j.executors == 0 {
		return
	}
	j.steps += j.mapTasks
	first := int64(f.Lost) % j.executors
	for id := range j.result {
		for partition := first; partition < int64(j.stages[id].Tasks); partition += j.executors {
			j.undo(id, partition)
		}
	}
}

// undo reports whether the partition was done.
func (j *jobRun) undo(id int32, partition int64) bool {
	s := &j.states[id]
	word, bit := &j.done[int64(s.firstWord)+partition/64], uint64(1)<<(partition%64)
	if *word&bit == 0 {
		return false
	}
	*word &^= bit
	s.undone++
	return true
}
