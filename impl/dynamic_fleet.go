package impl

import (
	"slices"
	"strconv"
	"strings"
)

// timelineFleet is a timeline's executors and their idle deadlines.
//
// A deadline is a ticket in a queue, which stays in order of time because all
// executors share one timeout. Nothing is taken out of its middle: a ticket is
// void once its executor has moved on to another spell, and is dropped when met.
type timelineFleet struct {
	timeout        int64
	present, alive int32              // the alive are present and not dying
	executors      []timelineExecutor // by place, from 1

	// Spark numbers its executors from 0 or 1, so most ids index an array, which grows to at most
	// mostNumbered places. Other ids, and those with a leading zero, go by name.
	numbered     []int32
	mostNumbered int
	named        map[string]int32

	queue   []idleTicket // those from head on are not yet due
	head    int
	expired []idleTicket
	shelved []idleTicket // what 2.4 let expire, until a newcomer queues them again
}

type timelineExecutor struct {
	id           string
	tasks, spell int32
	gone, dying  bool
}

type idleTicket struct {
	place, spell, since int32
}

func newTimelineFleet(events int, timeout int64) timelineFleet {
	return timelineFleet{timeout: timeout, mostNumbered: 2 * events, executors: []timelineExecutor{{gone: true}}}
}

// number reads an id that has a place in the array, and gives -1 for any other.
func (f *timelineFleet) number(id string) int {
	number, err := strconv.Atoi(id)
	if err != nil || id[0] == '0' || number > f.mostNumbered {
		return -1
	}
	return number
}

// find gives an id that was never added the place 0, whose executor is gone.
func (f *timelineFleet) find(id string) int32 {
	switch number := f.number(id); {
	case number < 0:
		return f.named[id]
	case number < len(f.numbered):
		return f.numbered[number]
	default:
		return 0
	}
}

// add reports whether the id is new.
func (f *timelineFleet) add(id string, now int32) bool {
	if f.find(id) != 0 {
		return false
	}
	place := int32(len(f.executors))
	f.executors = append(f.executors, timelineExecutor{id: id})
	if number := f.number(id); number >= 0 {
		f.numbered = append(f.numbered, make([]int32, max(number+1-len(f.numbered), 0))...)
		f.numbered[number] = place
	} else {
		if f.named == nil {
			f.named = map[string]int32{}
		}
		f.named[id] = place
	}
	f.present++
	f.alive++

	for _, ticket := range f.shelved {
		ticket.since = now
		f.enqueue(ticket)
	}
	f.shelved = f.shelved[:0]
	f.enqueue(idleTicket{place: place, since: now})
	return true
}

// remove reports whether the executor was present.
func (f *timelineFleet) remove(id string) bool {
	executor := &f.executors[f.find(id)]
	if executor.gone {
		return false
	}
	executor.gone = true
	executor.spell++
	f.present--
	if !executor.dying {
		f.alive--
	}
	return true
}

// occupy starts a task on the executor. It returns its place, or 0 if it is not present.
func (f *timelineFleet) occupy(id string) int32 {
	place := f.find(id)
	executor := &f.executors[place]
	if executor.gone {
		return 0
	}
	executor.tasks++
	executor.spell++
	return place
}

func (f *timelineFleet) release(place, now int32) {
	executor := &f.executors[place]
	if executor.tasks--; executor.tasks == 0 && !executor.gone && !executor.dying {
		f.enqueue(idleTicket{place: place, spell: executor.spell, since: now})
	}
}

// enqueue reuses the front of a full queue once half of it is spent, so a long history needs no more room than a short one.
func (f *timelineFleet) enqueue(ticket idleTicket) {
	if len(f.queue) == cap(f.queue) && 2*f.head > len(f.queue) {
		f.queue, f.head = slices.Delete(f.queue, 0, f.head), 0
	}
	f.queue = append(f.queue, ticket)
}

func (f *timelineFleet) void(ticket idleTicket) bool {
	return f.executors[ticket.place].spell != ticket.spell
}

// expire moves the tickets that are due to expired, and returns the next deadline.
func (f *timelineFleet) expire(now int64) int64 {
	for ; f.head < len(f.queue); f.head++ {
		ticket := f.queue[f.head]
		if f.void(ticket) {
			continue
		}
		if deadline := int64(ticket.since) + f.timeout; deadline > now {
			return deadline
		}
		f.expired = append(f.expired, ticket)
	}
	return dynamicNever
}

// sweep drops the void tickets from expired, and counts the rest.
func (f *timelineFleet) sweep() int {
	f.expired = slices.DeleteFunc(f.expired, f.void)
	return len(f.expired)
}

// choose lists the first of the swept executors in text order, and marks them as dying if the kill takes.
func (f *timelineFleet) choose(count int, takes bool) []string {
	slices.SortFunc(f.expired, func(a, b idleTicket) int {
		return strings.Compare(f.executors[a.place].id, f.executors[b.place].id)
	})
	ids := make([]string, count)
	for i := range ids {
		executor := &f.executors[f.expired[i].place]
		ids[i] = executor.id
		if takes {
			executor.dying = true
			executor.spell++
			f.alive--
		}
	}
	return ids
}

func (f *timelineFleet) shelve() {
	f.shelved = append(f.shelved, f.expired...)
	f.expired = f.expired[:0]
}
