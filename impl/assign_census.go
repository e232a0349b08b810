package impl

import (
	"math"

	"github.com/allot/allot/model/spec"
)

// A large cluster has many workers and few kinds of them. A kind is a number of free cores
// and a number of executors that the free memory holds. Counting the workers of each kind
// lets the whole deal be worked out on that table, with one pass before it and one after.

const (
	mostKinds = 1 << 12
	// Below this many workers, clearing the table costs more than the other route does.
	leastForCensus = 16
)

// census is a table with a row for each number of cores, and a column for each number of executors.
type census struct {
	size          executorSize
	rows, columns int32
	// cells hold the workers of each kind, and in the end the steps that each of them gets.
	cells [mostKinds]int32
}

// byCensus makes the shares final, unless the workers are too few or too various for it.
func (p *assignPass) byCensus(size executorSize, wanted int32, spread bool) (done bool) {
	rows, columns := int64(p.mostCores)+1, int64(min(p.mostCores/size.step, size.most))+1
	if len(p.workers) < leastForCensus || !p.narrow() || rows*columns > int64(min(mostKinds, len(p.workers))) {
		return false
	}
	if int64(wanted) >= int64(p.mostCores/size.step)*int64(len(p.workers)) {
		return false // every worker is filled, which takes no dealing
	}
	c := census{size: size, rows: int32(rows), columns: int32(columns)}
	c.count(p.shares, p.workers)

	// reaching is how many workers can take more than each number of steps.
	var reaching [256]int32
	var capacity int32
	for cores := range c.rows {
		most, steps := c.room(cores)
		for executors, workers := range c.row(cores) {
			reaching[uint8(min(int32(executors), most)*steps)] += workers
		}
	}
	for steps, above := c.rows-1, int32(0); steps >= 0; steps-- {
		reaching[steps], above = above, above+reaching[steps]
		capacity += reaching[steps]
	}
	if min(wanted, capacity) > spec.MaxExpansion {
		return false // the other route words the error
	}

	low, high := int32(0), int32(math.MaxInt32)
	if spread && wanted < capacity {
		for ; reaching[low] <= wanted; low++ {
			wanted -= reaching[low]
		}
		high = low + 1
	}
	cut, rest := c.deal(low, high, wanted)
	c.write(p.shares)

	// Among the workers at the cut the later ranks first.
	byMemory := reciprocalOf(size.memory)
	for i := len(p.workers) - 1; rest > 0 && cut >= 0; i-- {
		if w := p.workers[i]; w.CoresFree == cut {
			most, steps := c.room(cut)
			if more := min(topUp(min(byMemory.divide(w.MemoryFreeMB), most)*steps, low, high), rest); more > 0 {
				p.shares[i], rest = size.share(low+more), rest-more
			}
		}
	}
	return true
}

func (c *census) row(cores int32) []int32 { return c.cells[cores*c.columns:][:c.columns] }

// room gives what workers with so many cores can take: executors up to most, of so many steps each.
func (c *census) room(cores int32) (most, steps int32) {
	if c.size.most == 1 {
		return 1, cores
	}
	return cores / c.size.step, 1
}

// count fills the table, and leaves each worker's kind in its share.
func (c *census) count(shares []spec.Share, workers []spec.Worker) {
	byMemory, columns, last := reciprocalOf(c.size.memory), c.columns, c.columns-1
	shares = shares[:len(workers)]
	for i, w := range workers {
		// This is min by a mask. Go compiles min to a branch where an address depends on it.
		beyond := byMemory.divide(w.MemoryFreeMB) - last
		kind := w.CoresFree*columns + last + beyond&(beyond>>31)
		shares[i].Executors = kind
		c.cells[kind&(mostKinds-1)]++
	}
}

// deal gives every kind up to low steps, and tops up whole rows to high while the budget
// lasts. It returns the row at which that ran out, or -1, and what was then left.
func (c *census) deal(low, high, budget int32) (cut, rest int32) {
	cut = -1
	for cores := c.rows - 1; cores >= 0; cores-- {
		row, cost := c.row(cores), int32(0)
		most, steps := c.room(cores)
		for executors, workers := range row {
			cost += workers * topUp(min(int32(executors), most)*steps, low, high)
		}
		if cost > budget {
			cut, high = cores, low
		} else {
			budget -= cost
		}
		for executors := range row {
			row[executors] = min(min(int32(executors), most)*steps, high)
		}
	}
	return cut, budget
}

func (c *census) write(shares []spec.Share) {
	size := c.size
	for i := range shares {
		shares[i] = size.share(c.cells[shares[i].Executors&(mostKinds-1)])
	}
}
