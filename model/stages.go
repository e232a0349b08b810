package model

import (
	"fmt"
	"slices"

	"github.com/allot/allot/model/spec"
)

// Stages is Spark's DAGScheduler on one job: it cuts the graph of RDDs into
// stages, and runs them through fetch failures until the job succeeds or aborts.
//
// A cluster would run stages side by side. Here the lowest-numbered running
// stage always goes next, and its tasks end in the order of their partitions.
func Stages(in spec.StagesInput) (spec.StagesOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.StagesOutput{}, err
	}
	stages, err := cutStages(in.RDDs)
	if err != nil {
		return spec.StagesOutput{}, err
	}
	if err := checkFetchFailures(in.Failures, stages); err != nil {
		return spec.StagesOutput{}, err
	}

	d := newDAGScheduler(in, stages)
	d.submit(d.resultStage())
	for d.status == "" && d.pastLimit == nil {
		next := d.running[0]
		d.running = d.running[1:]
		d.run(next)
	}
	if d.pastLimit != nil {
		return spec.StagesOutput{}, d.pastLimit
	}
	return spec.StagesOutput{Stages: stages, Status: d.status}, nil
}

type dagScheduler struct {
	stages      []dagStage
	running     []int32 // ascending
	failures    map[dagTask]spec.FetchFailure
	maxAttempts int32
	executors   *int32
	status      spec.StagesStatus

	listed, steps int
	pastLimit     error
}

type dagStage struct {
	*spec.Stage
	children []int32
	active   bool // waiting or running
	waiting  bool
	done     []bool // by partition
	missing  int    // how many are not done
	strikes  int32  // failed attempts since the last that succeeded
}

type dagTask struct{ stage, attempt, partition int32 }

func newDAGScheduler(in spec.StagesInput, stages []spec.Stage) *dagScheduler {
	d := &dagScheduler{
		stages:      make([]dagStage, len(stages)),
		failures:    map[dagTask]spec.FetchFailure{},
		maxAttempts: valueOr(in.MaxStageAttempts, 4),
		executors:   in.Executors,
	}
	for id, s := range stages {
		d.stages[id] = dagStage{Stage: &stages[id], done: make([]bool, s.Tasks), missing: int(s.Tasks)}
		for _, parent := range s.Parents {
			d.stages[parent].children = append(d.stages[parent].children, int32(id))
		}
	}
	// Of several failures for one task, the first listed is written last.
	for _, f := range slices.Backward(in.Failures) {
		d.failures[dagTask{f.Stage, f.Attempt, f.Partition}] = f
	}
	return d
}

func (d *dagScheduler) resultStage() int32 { return int32(len(d.stages) - 1) }

// submit is submitStage: a stage waits for its incomplete parents, or starts an attempt.
func (d *dagScheduler) submit(id int32) {
	s := &d.stages[id]
	if s.active {
		return
	}
	s.active = true
	d.spend(len(s.Parents), 0)
	for _, parent := range s.Parents {
		if d.stages[parent].missing > 0 {
			s.waiting = true
			d.submit(parent)
		}
	}
	if s.waiting {
		return
	}

	attempt := make([]int32, 0, s.missing)
	for partition, done := range s.done {
		if !done {
			attempt = append(attempt, int32(partition))
		}
	}
	s.Attempts = append(s.Attempts, attempt)
	d.spend(len(s.done), len(attempt))
	place, _ := slices.BinarySearch(d.running, id)
	d.running = slices.Insert(d.running, place, id)
}

// run takes a stage through its latest attempt. Tasks that were submitted still
// succeed if their input has been lost since: only a listed failure stops one.
func (d *dagScheduler) run(id int32) {
	s := &d.stages[id]
	s.active = false
	latest := len(s.Attempts) - 1
	for _, partition := range s.Attempts[latest] {
		if failure, fails := d.failures[dagTask{id, int32(latest), partition}]; fails {
			d.fetchFailed(failure)
			return
		}
		s.done[partition] = true
		s.missing--
	}

	s.strikes = 0
	switch {
	case id == d.resultStage():
		d.status = spec.StagesSucceeded
	case s.missing > 0: // it lost older output while it ran
		d.submit(id)
	default:
		d.submitWaitingChildren(s)
	}
}

// submitWaitingChildren wakes even a child that has other parents to wait for.
// That is when the child notices output lost in the meantime.
func (d *dagScheduler) submitWaitingChildren(s *dagStage) {
	var woken []int32
	for _, id := range s.children {
		if child := &d.stages[id]; child.waiting {
			child.active, child.waiting = false, false
			woken = append(woken, id)
		}
	}
	for _, id := range woken {
		d.submit(id)
	}
}

// fetchFailed resubmits only the stage that failed. Any other stage that lost
// output reruns when, and if, a submission finds it incomplete.
func (d *dagScheduler) fetchFailed(f spec.FetchFailure) {
	s := &d.stages[f.Stage]
	if s.strikes++; s.strikes == d.maxAttempts {
		d.status = spec.StagesAborted
		return
	}
	// If the output is gone already, so is its executor, and the replacement is not to blame.
	if parent := &d.stages[f.Parent]; parent.done[f.Lost] {
		parent.lose(int(f.Lost))
		if d.executors != nil {
			d.loseExecutor(f.Lost % *d.executors)
		}
	}
	d.submit(f.Stage)
}

// loseExecutor forgets every map output on it. Results have gone to the driver, and are safe.
func (d *dagScheduler) loseExecutor(executor int32) {
	for id := range d.resultStage() {
		s := &d.stages[id]
		for partition := int64(executor); partition < int64(s.Tasks); partition += int64(*d.executors) {
			s.lose(int(partition))
		}
		d.spend(len(s.done), 0)
	}
}

func (s *dagStage) lose(partition int) {
	if s.done[partition] {
		s.done[partition] = false
		s.missing++
	}
}

// spend counts steps taken and partitions listed against this project's limits. Spark has none.
func (d *dagScheduler) spend(steps, listed int) {
	d.steps += steps
	d.listed += listed
	if d.pastLimit == nil && (d.steps > spec.MaxStageSteps || d.listed > spec.MaxExpansion) {
		d.pastLimit = fmt.Errorf("%w: rdds: running the job lists more than %d partitions or takes more than %d steps",
			spec.ErrInvalid, spec.MaxExpansion, spec.MaxStageSteps)
	}
}
