package explain

import (
	"errors"
	"math"
	"strings"

	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

const (
	// mostRises is how many doublings take a target to the top of 32 bits.
	mostRises   = 32
	longestRamp = 24 * 60 * 60 * 1000
)

// fieldKeys puts Spark's names into the model's refusals.
var fieldKeys = strings.NewReplacer(
	spec.ErrRefused.Error()+": ", "", "min is", keyMinExecutors+" is", "max is", keyMaxExecutors+" is", "the max of", keyMaxExecutors+" of",
	"backlog_timeout_ms is below 1000", keyBacklog+" is under a second", "sustained_timeout_ms is below 1000", keySustained+" is under a second",
	"idle_timeout_ms is -1000 or less", keyIdle+" is negative", "ratio is", keyRatio+" is",
)

func (j *job) ramp() error {
	if !j.dynamicOn() {
		if j.req.Tasks > 0 {
			j.warn(noteNoEffect, general, "--tasks has no effect: dynamic allocation is off. Add --conf %s=true.", keyDynamic)
		}
		return nil
	}
	j.use(keyDynamic)
	in := spec.DynamicInput{
		Spark: j.Spark, Min: j.use(keyMinExecutors).n, Max: new(j.use(keyMaxExecutors).n),
		Initial: j.use(keyInitial).n, Instances: j.use(keyInstances).n,
		TasksPerExecutor: new(max(1, j.use(keyExecutorCores).n/max(1, j.use(keyTaskCPUs).n))), Ratio: new(j.use(keyRatio).f),
		BacklogTimeoutMS: new(j.use(keyBacklog).n), SustainedTimeoutMS: j.use(keySustained).ifSet(), IdleTimeoutMS: j.values[keyIdle].ifSet(),
	}
	j.checkShuffle()
	start, err := model.Dynamic(in)
	if errors.Is(err, spec.ErrRefused) {
		j.problem(noteBadValue, general, "Dynamic allocation fails to start: %s.", fieldKeys.Replace(err.Error()))
		return nil
	} else if err != nil {
		return err
	}
	j.Dynamic = &Dynamic{Start: start.Target, Tasks: j.req.Tasks}
	if most := j.values[keyMaxExecutors]; start.Target > most.n && j.Manager != standalone {
		j.problem(noteBadValue, most.Setting, "is %d, below the starting target of %d (the largest of minExecutors, initialExecutors and %s), so Spark fails to start.",
			most.n, start.Target, keyInstances)
	}
	if j.req.Tasks == 0 {
		return nil
	}
	return j.rampUnderBacklog(in)
}

// rampUnderBacklog submits one stage, none of whose tasks ends.
func (j *job) rampUnderBacklog(in spec.DynamicInput) error {
	in.Events = []spec.DynamicEvent{{Kind: spec.DynamicStageSubmitted, Tasks: j.req.Tasks}}
	slowest := max(j.values[keyBacklog].n, j.values[keySustained].n)
	in.UntilMS = int32(min(mostRises*int64(slowest), longestRamp))
	timed, err := model.Dynamic(in)
	if err != nil {
		return err
	}
	d := j.Dynamic
	d.Ramp = []Step{}
	for _, request := range timed.Requests[1:] {
		d.Ramp = append(d.Ramp, Step{AtMS: request.AtMS, Target: request.Total})
	}

	// Where the ramp ends does not depend on its pace, so the shortest timeouts find the end of one that outlasts a day.
	in.BacklogTimeoutMS, in.SustainedTimeoutMS, in.UntilMS = nil, nil, mostRises*1000
	ended, err := model.Dynamic(in)
	if err != nil {
		return err
	}
	in.Max = nil
	uncapped, err := model.Dynamic(in)
	d.Final, d.capped = &ended.Target, uncapped.Target > ended.Target
	return err
}

// checkShuffle checks that shuffle data would outlive an executor that is given back.
func (j *job) checkShuffle() {
	enabled := func(name string) bool {
		s, _ := j.conf.Get(name)
		text, _ := j.conf.Expand(s, nil) // what does not expand or parse enables nothing
		on, _ := sparkvalue.Bool(text)
		return on
	}
	_, plugin := j.conf.Get("spark.shuffle.sort.io.plugin.class")
	migrated := enabled("spark.decommission.enabled") && enabled("spark.storage.decommission.shuffleBlocks.enabled")
	switch {
	case j.values[keyShuffleService].b:
	case j.Spark == spec.Spark24:
		j.problem(noteBadValue, j.values[keyDynamic].Setting, "needs %s=true in Spark 2.4, which otherwise fails to start.", keyShuffleService)
	case !j.values[keyShuffleTracking].b && !migrated && !plugin:
		j.problem(noteBadValue, j.values[keyShuffleTracking].Setting, "is false and so is %s. Dynamic allocation needs one of them, so Spark fails to start.", keyShuffleService)
	}
}

// wanted is the most executors that the job asks for, or nil for no bound, with the limit that says so.
func (j *job) wanted() (*int32, Limit) {
	most := j.values[keyMaxExecutors]
	switch d := j.Dynamic; {
	case d != nil && d.Final != nil && !d.capped:
		return d.Final, Limit{"tasks", "With " + count(d.Tasks, "task") + ", dynamic allocation asks for no more than " + count(*d.Final, "executor") + "."}
	case d != nil && most.n < math.MaxInt32:
		return new(max(most.n, d.Start)), Limit{"max_executors", most.cite() + " stops dynamic allocation at " + count(most.n, "executor") + "."}
	case j.dynamicOn(), j.Manager == standalone:
		return nil, Limit{}
	}
	if !j.values[keyInstances].set {
		j.values[keyInstances] = presetValue(keyInstances, "2", 2)
	}
	instances := j.use(keyInstances)
	return &instances.n, Limit{"executor_instances", "The job asks for " + count(instances.n, "executor") + ", by " + instances.cite() + "."}
}
