package impl

import "math/bits"

// runningMedian keeps the lower and the upper half of a growing list of
// durations in two heaps. The upper half has the odd one.
type runningMedian struct {
	negatedLower, upper lowestFirst
}

func (m *runningMedian) add(duration int32) {
	if len(m.upper) > 0 && duration < m.upper[0] {
		m.negatedLower.push(-duration)
	} else {
		m.upper.push(duration)
	}
	if surplus := len(m.upper) - len(m.negatedLower); surplus > 1 {
		m.negatedLower.push(-m.upper.pop())
	} else if surplus < 0 {
		m.upper.push(-m.negatedLower.pop())
	}
}

// middle returns the middle two durations, which are the same one if their number is odd.
func (m *runningMedian) middle() (lower, upper float64) {
	upper = float64(m.upper[0])
	if len(m.upper) > len(m.negatedLower) {
		return upper, upper
	}
	return float64(-m.negatedLower[0]), upper
}

// copyStack is a stack of tasks that hosts read from the top, each removing some
// entries and leaving those of tasks that have tried it. A task never untries a
// host, so no host needs to read an entry twice.
type copyStack struct {
	entries []copyEntry // removed ones stay, so that places are stable
	size    int
	readers map[int32]*stackReader
}

type copyEntry struct {
	task int32
	// live is the entry's own place until it is removed, and then a lower one to try.
	live int32
}

// stackReader is what one host has yet to read: the spans, and all from known up.
type stackReader struct {
	unread []stackSpan
	known  int32
}

type stackSpan struct{ bottom, top int32 }

func (s *copyStack) push(task int32) {
	s.entries = append(s.entries, copyEntry{task: task, live: int32(len(s.entries))})
	s.size++
}

func (s *copyStack) remove(place int32) {
	s.entries[place].live--
	s.size--
}

func (s *copyStack) readerFor(host int32) *stackReader {
	r := s.readers[host]
	if r == nil {
		if s.readers == nil {
			s.readers = map[int32]*stackReader{}
		}
		r = &stackReader{}
		s.readers[host] = r
	}
	if height := int32(len(s.entries)); r.known < height {
		r.unread, r.known = append(r.unread, stackSpan{bottom: r.known, top: height - 1}), height
	}
	return r
}

// next returns the place of the highest entry that the reader has not had, or noTask.
func (s *copyStack) next(r *stackReader) int32 {
	for ; len(r.unread) > 0; r.unread = r.unread[:len(r.unread)-1] {
		span := &r.unread[len(r.unread)-1]
		if place := s.liveFrom(span.top); place >= span.bottom {
			span.top = place - 1
			return place
		}
	}
	return noTask
}

// liveFrom skips down over removed entries, and leaves a short cut for the next reader.
func (s *copyStack) liveFrom(start int32) int32 {
	live := start
	for live != noTask && s.entries[live].live != live {
		live = s.entries[live].live
	}
	for start != live {
		entry := &s.entries[start]
		start, entry.live = entry.live, live
	}
	return live
}

// markedTree finds the lowest task of a set that has not tried a given host. It
// is a binary tree over task numbers, rooted at node 1. A subtree has such a task
// if it holds more tasks than it holds tasks barred from the host.
type markedTree struct {
	firstLeaf int32
	held      []int32
	barred    map[barredKey]int32
}

type barredKey struct{ host, node int32 }

func newMarkedTree(tasks int) markedTree {
	leaves := int32(1) << bits.Len(uint(tasks-1))
	return markedTree{firstLeaf: leaves, held: make([]int32, 2*leaves), barred: map[barredKey]int32{}}
}

func (t *markedTree) count(task, change int32) {
	for node := t.firstLeaf + task; node > 0; node /= 2 {
		t.held[node] += change
	}
}

func (t *markedTree) bar(task, host, change int32) {
	for node := t.firstLeaf + task; node > 0; node /= 2 {
		t.barred[barredKey{host, node}] += change
	}
}

func (t *markedTree) lowestFor(host int32) int32 {
	open := func(node int32) bool { return t.held[node] > 0 && t.held[node] > t.barred[barredKey{host, node}] }
	if !open(1) {
		return noTask
	}
	node := int32(1)
	for node < t.firstLeaf {
		if node *= 2; !open(node) {
			node++
		}
	}
	return node - t.firstLeaf
}
