package faults

import (
	"cmp"
	"slices"
	"testing"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// taskFlaws are the mistakes that a [flawedSet] can make. With none it is right.
type taskFlaws struct {
	keepsFailures, sparesDoneTasks, retriesLast, relaunchesDone, ignoresPartial, lateWait, neverIgnoresOffers bool
	noFloor, inclusiveThreshold, narrowSum, singlePrecision, staleMedian, countsLosers                        bool
	onlyCurrentHost, thirdAttempt, copyNeedsMark, failureClearsMark, shallowStack, dropsBarred                bool
}

func TestTaskSetWithoutFlawsPasses(t *testing.T) {
	t.Parallel()
	job := engine.NewJob(catalog.Def(props.TaskSet()), taskFlaws{}.run)
	if finding := firstFinding(t, job, engine.Options{Cases: new(int64(5000))}); finding != nil {
		t.Fatal(finding.Text("taskset", term.Style{}))
	}
}

type setTask struct {
	id, failures int32
	prefers      []string
	tried        []string
	running      []spec.TaskLaunch
	done, marked bool
}

// classes names the classes that have the task. A host names the class that prefers it.
func (t *setTask) classes() []string {
	if len(t.prefers) == 0 {
		return []string{freeClass, anyClass}
	}
	return append(slices.Clip(t.prefers), anyClass)
}

const freeClass, anyClass = "(free tasks)", "(all tasks)"

type flawedSet struct {
	taskFlaws
	in                         spec.TaskSetInput
	out                        spec.TaskSetOutput
	old                        bool
	tasks, queue               []*setTask
	stacks                     map[string][]*setTask
	durations                  []int32
	done                       int
	median                     *float64
	canBeStrict, strict, balks bool
	timer, now                 int32
}

func (flaws taskFlaws) run(in spec.TaskSetInput) (spec.TaskSetOutput, error) {
	s := flawedSet{taskFlaws: flaws, in: in, old: in.Spark == spec.Spark24, stacks: map[string][]*setTask{}}
	for id, prefers := range in.Tasks {
		s.tasks = append(s.tasks, &setTask{id: int32(id), prefers: prefers})
		s.canBeStrict = s.canBeStrict || slices.ContainsFunc(prefers, func(host string) bool { return slices.Contains(in.Hosts, host) })
	}
	s.queue, s.strict, s.out.Status = slices.Clone(s.tasks), s.canBeStrict, spec.TaskSetRunning
	for ; int(s.out.EventsUsed) < len(in.Events) && s.out.Status == spec.TaskSetRunning; s.out.EventsUsed++ {
		e := in.Events[s.out.EventsUsed]
		switch s.now = e.AtMS; e.Kind {
		case spec.TaskSetOffer:
			s.offer(e)
		case spec.TaskSetCheck:
			s.check()
		default:
			s.report(e)
		}
	}
	return s.out, nil
}

func (s *flawedSet) ready(t *setTask) bool {
	return len(t.running) == 0 && (!t.done || s.relaunchesDone)
}
func (s *flawedSet) pending() bool               { return len(s.queue)+len(s.stacks[anyClass]) > 0 }
func (s *flawedSet) age(l spec.TaskLaunch) int32 { return s.now - s.in.Events[l.Event].AtMS }

func (s *flawedSet) offer(e spec.TaskSetEvent) {
	if !s.old && !s.pending() && !s.neverIgnoresOffers {
		return
	}
	waited, wait := s.now-s.timer, settingOr(s.in.LocalityWaitMS, 3000)
	if waited > wait || waited == wait && !s.lateWait ||
		!slices.ContainsFunc(s.tasks, func(t *setTask) bool { return s.ready(t) && len(t.prefers) > 0 }) {
		s.strict = false
	}
	for i, class := range []string{e.Host, freeClass, anyClass} {
		if class == anyClass && s.strict {
			break
		}
		t := s.find(class, e.Host)
		if t == nil {
			continue
		}
		launch := spec.TaskLaunch{
			Event: s.out.EventsUsed, Task: t.id, Attempt: int32(len(t.tried)), Speculative: len(t.running) > 0,
			Locality: []spec.TaskLocality{spec.LocalityNode, spec.LocalityProcess, spec.LocalityAny}[i],
		}
		t.tried, t.running, t.marked = append(t.tried, e.Host), append(t.running, launch), t.marked && !launch.Speculative
		s.out.Launches = append(s.out.Launches, launch)
		if s.old && class != freeClass || !s.old && (!e.Partial || !s.balks || s.ignoresPartial) {
			s.timer, s.balks, s.strict = s.now, false, s.canBeStrict && class != anyClass
		}
		return
	}
	s.balks = s.balks || s.pending()
}

func (s *flawedSet) find(class, host string) *setTask {
	for _, t := range s.queue {
		if class == anyClass {
			s.queue = s.queue[1:]
		}
		if s.ready(t) && slices.Contains(t.classes(), class) {
			return t
		}
	}
	barred := func(t *setTask) bool {
		return slices.Contains(t.tried, host) && (!s.onlyCurrentHost || t.tried[len(t.tried)-1] == host)
	}
	for _, t := range s.tasks {
		if s.old && t.marked && !t.done && !barred(t) && slices.Contains(t.classes(), class) {
			return t
		}
	}
	if !slices.ContainsFunc(s.tasks, func(t *setTask) bool { return t.marked }) {
		return nil
	}
	for i, t := range slices.Backward(s.stacks[class]) {
		if barred(t) && !s.dropsBarred {
			continue
		}
		s.stacks[class] = slices.Delete(s.stacks[class], i, i+1)
		if !barred(t) && !t.done && (len(t.running) < 2 || s.thirdAttempt) && (t.marked || !s.copyNeedsMark) {
			return t
		}
	}
	return nil
}

func (s *flawedSet) report(e spec.TaskSetEvent) {
	t := s.tasks[e.Task]
	place := slices.IndexFunc(t.running, func(l spec.TaskLaunch) bool { return l.Attempt == e.Attempt })
	if place < 0 {
		return
	}
	duration := s.age(t.running[place])
	t.running = slices.Delete(t.running, place, place+1)
	switch {
	case e.Kind == spec.TaskSetTaskFailed:
		s.fail(t)
	case !t.done:
		t.done, s.durations = true, append(s.durations, duration)
		for _, rival := range t.running {
			s.out.Kills = append(s.out.Kills, spec.TaskKill{Event: s.out.EventsUsed, Task: t.id, Attempt: rival.Attempt})
		}
		if !s.old && !s.keepsFailures {
			t.failures = 0
		}
		if s.done++; s.done == len(s.tasks) {
			s.out.Status = spec.TaskSetFinished
		}
	case s.countsLosers:
		s.durations = append(s.durations, duration)
	}
}

func (s *flawedSet) fail(t *setTask) {
	if t.done && s.sparesDoneTasks {
		return
	}
	t.marked = t.marked && !s.failureClearsMark
	switch t.failures++; {
	case t.failures == settingOr(s.in.MaxTaskFailures, 4):
		s.out.Status = spec.TaskSetAborted
	case t.done:
	case s.retriesLast:
		s.queue = append(s.queue, t)
	default:
		s.queue = slices.Insert(s.queue, 0, t)
	}
}

func (s *flawedSet) threshold() (ms float64, due bool) {
	quantile, multiplier := 0.75, 1.5
	if cmp.Or(s.in.Spark, spec.Spark41) == spec.Spark41 {
		quantile, multiplier = 0.9, 3
	}
	quorum := settingOr(s.in.SpeculationQuantile, quantile) * float64(len(s.tasks))
	if s.singlePrecision {
		quorum = float64(float32(quorum))
	}
	if s.done < max(int(quorum), 1) {
		return 0, false
	}
	slices.Sort(s.durations)
	lower, upper := s.durations[(len(s.durations)-1)/2], s.durations[len(s.durations)/2]
	if !s.old {
		lower = upper
	}
	if s.median == nil || !s.staleMedian {
		s.median = new((float64(lower) + float64(upper)) / 2)
	}
	if s.narrowSum {
		s.median = new(float64(lower+upper) / 2)
	}
	if ms = settingOr(s.in.SpeculationMultiplier, multiplier) * *s.median; s.noFloor {
		return ms, true
	}
	return max(ms, 100), true
}

func (s *flawedSet) check() {
	threshold, due := s.threshold()
	var slow []*setTask
	for _, t := range s.tasks {
		if !due || t.done || t.marked || len(t.running) != 1 {
			continue
		}
		if age := float64(s.age(t.running[0])); age > threshold || age == threshold && s.inclusiveThreshold {
			t.marked, slow = true, append(slow, t)
			s.out.Speculatable = append(s.out.Speculatable, spec.TaskMark{Event: s.out.EventsUsed, Task: t.id})
		}
	}
	slices.SortFunc(slow, func(a, b *setTask) int { return cmp.Compare(a.running[0].Event, b.running[0].Event) })
	for _, t := range slow {
		for _, class := range t.classes() {
			if !s.old && (len(s.stacks[class]) < 8 || !s.shallowStack) {
				s.stacks[class] = append(s.stacks[class], t)
			}
		}
	}
}
