package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/allot/allot/model/spec"
)

// checkSpeculatable marks the stragglers. Only the launch of a copy removes a
// mark: the task's failure or success does not.
//
// The arithmetic is Spark's, in floating point: 0.58 of 50 tasks is 28.
func (m *taskSetManager) checkSpeculatable() {
	if float64(len(m.durations)) < max(math.Floor(m.quantile*float64(len(m.tasks))), 1) {
		return
	}
	threshold := max(m.multiplier*m.medianDuration(), 100)

	var stragglers []*managedTask
	for i := range m.tasks {
		t := &m.tasks[i]
		if !t.done && !t.marked && len(t.running) == 1 && float64(m.now-t.running[0].launchedAt) > threshold {
			t.marked = true
			stragglers = append(stragglers, t)
			m.out.Speculatable = append(m.out.Speculatable, spec.TaskMark{Event: m.event, Task: t.index})
		}
	}
	if m.legacy {
		return
	}

	// Spark walks a hash set here. The order of launch is this project's convention.
	slices.SortFunc(stragglers, func(a, b *managedTask) int {
		return cmp.Compare(a.running[0].launchEvent, b.running[0].launchEvent)
	})
	for _, t := range stragglers {
		for _, host := range t.preferred {
			m.pushCopy(tasksPreferring(host), t)
		}
		if freeTasks.has(t) {
			m.pushCopy(freeTasks, t)
		}
		m.pushCopy(allTasks, t)
	}
}

func (m *taskSetManager) pushCopy(class taskClass, t *managedTask) {
	m.copies[class] = append(m.copies[class], t)
}

// medianDuration of an even count is the mean of the middle two in 2.4, and later the upper one.
func (m *taskSetManager) medianDuration() float64 {
	slices.Sort(m.durations)
	middle := len(m.durations) / 2
	if m.legacy && len(m.durations)%2 == 0 {
		return (float64(m.durations[middle-1]) + float64(m.durations[middle])) / 2
	}
	return float64(m.durations[middle])
}

// findCopy returns a task of the class to run a second time. A copy never goes
// to a host that the task has tried.
func (m *taskSetManager) findCopy(class taskClass, host string) *managedTask {
	if m.legacy {
		return m.lowestMarked(class, host)
	}
	return m.popCopy(class, host)
}

// lowestMarked is the search of 2.4. Spark walks a hash set; the lowest index is this project's convention.
func (m *taskSetManager) lowestMarked(class taskClass, host string) *managedTask {
	for i := range m.tasks {
		if t := &m.tasks[i]; t.marked && !t.done && class.has(t) && !slices.Contains(t.tried, host) {
			return t
		}
	}
	return nil
}

// popCopy is the search of later releases. A launch leaves the task's entries on
// the other stacks, so the find need not be marked, as long as some task is.
func (m *taskSetManager) popCopy(class taskClass, host string) *managedTask {
	if len(m.copies[class]) == 0 || !slices.ContainsFunc(m.tasks, func(t managedTask) bool { return t.marked }) {
		return nil
	}
	for i, t := range slices.Backward(m.copies[class]) {
		if slices.Contains(t.tried, host) {
			continue
		}
		m.copies[class] = slices.Delete(m.copies[class], i, i+1)
		if !t.done && len(t.running) < 2 {
			return t
		}
	}
	return nil
}
