package impl

import (
	"cmp"
	"slices"

	"github.com/allot/allot/model/spec"
)

// speculationIndex finds stragglers, and the task that an offer copies.
type speculationIndex struct {
	quorum     int
	multiplier float64
	durations  runningMedian

	// Time never runs backwards, so attempts grow overdue in the order of launch.
	// Checks have passed those before unseen. One of these can be marked later
	// only if its rival fails, which puts it in again.
	unseen int32
	again  lowestFirst
	marks  int

	// These are made at the first mark, which most sets never see.
	stacks      []copyStack   // by class, after 2.4
	local       []lowestFirst // in 2.4: the marked tasks that prefer each host, with stale entries
	free, picky markedTree    // in 2.4: the marked tasks that are not done
}

func (x *speculationIndex) configure(in spec.TaskSetInput) {
	quantile, multiplier := 0.75, 1.5
	if cmp.Or(in.Spark, spec.Spark41) == spec.Spark41 {
		quantile, multiplier = 0.9, 3
	}
	x.quorum = max(int(orDefault(in.SpeculationQuantile, quantile)*float64(len(in.Tasks))), 1)
	x.multiplier = orDefault(in.SpeculationMultiplier, multiplier)
}

func (x *speculationIndex) lookAgain(attempt int32) {
	if attempt < x.unseen {
		x.again.push(attempt)
	}
}

func (s *taskScheduler) markStragglers() {
	x := &s.speculation
	if len(s.tasks)-s.unfinished < x.quorum {
		return
	}
	lower, upper := x.durations.middle()
	if !s.old {
		lower = upper
	}
	threshold := max(x.multiplier*((lower+upper)/2), 100)
	overdue := func(attempt int32) bool { return float64(s.now-s.attempts[attempt].atMS) > threshold }

	before := len(s.out.Speculatable)
	for len(x.again) > 0 && overdue(x.again[0]) {
		s.markIfAlone(x.again.pop())
	}
	for ; int(x.unseen) < len(s.attempts) && overdue(x.unseen); x.unseen++ {
		s.markIfAlone(x.unseen)
	}
	slices.SortFunc(s.out.Speculatable[before:], func(a, b spec.TaskMark) int { return cmp.Compare(a.Task, b.Task) })
}

// markIfAlone marks the task of an overdue attempt, if that is its only one running.
func (s *taskScheduler) markIfAlone(attempt int32) {
	x, task := &s.speculation, s.out.Launches[attempt].Task
	t := &s.tasks[task]
	if !s.attempts[attempt].running || t.running > 1 || t.done || t.marked {
		return
	}
	if len(s.out.Speculatable) == 0 {
		s.makeCopyIndexes()
	}
	t.marked = true
	x.marks++
	s.out.Speculatable = append(s.out.Speculatable, spec.TaskMark{Event: s.out.EventsUsed, Task: task})
	if s.old {
		s.countMarked(task, 1)
	}
	for _, class := range s.classes.of(task) {
		if !s.old {
			x.stacks[class].push(task)
		} else if class < s.free {
			x.local[class].push(task)
		}
	}
}

func (s *taskScheduler) makeCopyIndexes() {
	x := &s.speculation
	if s.old {
		x.local, x.free, x.picky = make([]lowestFirst, s.free), newMarkedTree(len(s.tasks)), newMarkedTree(len(s.tasks))
	} else {
		x.stacks = make([]copyStack, len(s.pending))
	}
}

// launchingMarked is told of a marked task's launch before it is recorded. A copy
// takes the mark. A retry keeps it, and closes one more host to the copy.
func (s *taskScheduler) launchingMarked(task, host int32) {
	t := &s.tasks[task]
	if t.running > 0 {
		t.marked = false
		s.speculation.marks--
		if s.old {
			s.countMarked(task, -1)
		}
	} else if s.old && !s.hasTried(task, host) {
		s.treeOf(task).bar(task, host, 1)
	}
}

func (s *taskScheduler) treeOf(task int32) *markedTree {
	if s.tasks[task].picky {
		return &s.speculation.picky
	}
	return &s.speculation.free
}

// countMarked adds a task to its tree, or with a change of -1 takes it out.
func (s *taskScheduler) countMarked(task, change int32) {
	hosts := make([]int32, 0, 8)
	for attempt := s.tasks[task].latest; attempt != noTask; attempt = s.attempts[attempt].previous {
		hosts = append(hosts, s.attempts[attempt].host)
	}
	slices.Sort(hosts)
	tree := s.treeOf(task)
	tree.count(task, change)
	for _, host := range slices.Compact(hosts) {
		tree.bar(task, host, change)
	}
}

// takeCopy finds the task of the class to copy to the host.
func (s *taskScheduler) takeCopy(class, host int32) int32 {
	x := &s.speculation
	switch {
	case x.marks == 0:
		return noTask
	case !s.old:
		return s.takeStacked(&x.stacks[class], host)
	case class == s.free:
		return x.free.lowestFor(host)
	case class == s.all: // the free tasks were searched just before
		return x.picky.lowestFor(host)
	}
	// Only this host reads its heap, and a new mark pushes anew, so a misfit can be dropped.
	for heap := &x.local[host]; len(*heap) > 0; {
		if task := heap.pop(); s.tasks[task].marked && !s.tasks[task].done && !s.hasTried(task, host) {
			return task
		}
	}
	return noTask
}

func (s *taskScheduler) takeStacked(stack *copyStack, host int32) int32 {
	if stack.size == 0 {
		return noTask
	}
	reader := stack.readerFor(host)
	for place := stack.next(reader); place != noTask; place = stack.next(reader) {
		task := stack.entries[place].task
		if s.hasTried(task, host) {
			continue
		}
		stack.remove(place)
		if t := &s.tasks[task]; !t.done && t.running < 2 {
			return task
		}
	}
	return noTask
}
