package impl

import (
	"math/bits"

	"github.com/allot/allot/model/spec"
)

// Nothing is sorted. The fill level, and the rank at which the steps run out, are
// each found a byte at a time from a histogram on the stack: in one pass if no
// worker has 256 cores, and in four at worst. The one-pass case has loops of its
// own, which need no shift and no test of the higher bytes.

func (p *assignPass) narrow() bool { return p.mostCores < 256 }

// topShift is the place of the highest byte that any worker's cores use.
func (p *assignPass) topShift() int { return (bits.Len32(uint32(p.mostCores)) - 1) &^ 7 }

// fillLevel finds how many whole rounds the steps last, and how many steps are
// then left. The workers must be able to hold more than that many steps.
func (p *assignPass) fillLevel(steps int32) (level, rest int32) {
	// The workers that stop short of the level hold so many steps, and so many others reach it.
	held, reaching := int64(0), int64(len(p.shares))
	for shift := p.topShift(); shift >= 0; shift -= 8 {
		var buckets [256]int64
		p.countCapacities(&buckets, level, shift)
		for _, bucket := range &buckets {
			next, nextHeld, nextReaching := int64(level)+1<<shift, held+bucket>>32, reaching-int64(uint32(bucket))
			if nextHeld+next*nextReaching > int64(steps) {
				break
			}
			level, held, reaching = int32(next), nextHeld, nextReaching
		}
	}
	return level, steps - int32(held) - level*int32(reaching)
}

// countCapacities sorts the capacities that start with prefix by their next byte.
// A bucket has its workers in its low half and their steps in its high half, so one addition does both.
func (p *assignPass) countCapacities(buckets *[256]int64, prefix int32, shift int) {
	shares := p.shares
	if p.narrow() {
		for i := range shares {
			buckets[uint8(shares[i].Executors)] += int64(shares[i].Executors)<<32 | 1
		}
		return
	}
	for i := range shares {
		if digit := uint32(shares[i].Executors^prefix) >> (shift & 31); digit < 256 {
			buckets[digit] += int64(shares[i].Executors)<<32 | 1
		}
	}
}

// serveByRank makes the shares final. Each worker gets up to low steps. Then, in
// rank order and while the budget lasts, each is topped up to high. The workers
// must be able to take more than the budget.
func (p *assignPass) serveByRank(size executorSize, low, high, budget int32) {
	cut := int32(0) // the free cores at which the budget runs out
	for shift := p.topShift(); shift >= 0; shift -= 8 {
		var buckets [256]int32
		p.countTopUps(&buckets, cut, shift, low, high)
		digit := uint8(min(p.mostCores>>shift, 255))
		for ; buckets[digit] <= budget; digit-- {
			budget -= buckets[digit]
		}
		cut |= int32(digit) << shift
	}

	// Among the workers at the cut the later ranks first, so the last few of them are served.
	last := len(p.workers) - 1
	for ; ; last-- {
		if p.workers[last].CoresFree == cut {
			steps := topUp(p.shares[last].Executors, low, high)
			if steps > budget {
				break
			}
			budget -= steps
		}
	}
	topUpAbove(p.shares[:last], p.workers, size, low, high, cut)
	p.shares[last] = size.share(low + budget)
	topUpAbove(p.shares[last+1:], p.workers[last+1:], size, low, high, cut-1)
}

// countTopUps sorts the workers whose cores start with prefix by their next byte, and adds up the steps from low to high that they can take.
func (p *assignPass) countTopUps(buckets *[256]int32, prefix int32, shift int, low, high int32) {
	workers, shares := p.workers, p.shares[:len(p.workers)]
	if p.narrow() {
		for i := range workers {
			buckets[uint8(workers[i].CoresFree)] += topUp(shares[i].Executors, low, high)
		}
		return
	}
	for i := range workers {
		if digit := uint32(workers[i].CoresFree^prefix) >> (shift & 31); digit < 256 {
			buckets[digit] += topUp(shares[i].Executors, low, high)
		}
	}
}

// topUp is the steps from low to high that a capacity covers. A mask does the work of a second comparison.
func topUp(capacity, low, high int32) int32 {
	steps := min(capacity, high) - low
	return steps &^ (steps >> 31)
}

// topUpAbove fills the workers that have more cores than the cut to high, and the others to low.
// Inlined, its loop would run out of registers.
//
//go:noinline
func topUpAbove(shares []spec.Share, workers []spec.Worker, size executorSize, low, high, cut int32) {
	workers = workers[:len(shares)]
	for i := range shares {
		above := (cut - workers[i].CoresFree) >> 31
		shares[i] = size.share(min(shares[i].Executors, low+(high-low)&above))
	}
}
