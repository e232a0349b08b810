package impl

import (
	"math/bits"

	"github.com/allot/allot/model/spec"
)

// Nothing is sorted. The fill level and the rank at which the steps run out are
// each found a byte at a time, from a histogram on the stack. Workers of under
// 256 cores take one pass for each, and the largest possible take four.

// topShift is the place of the highest byte that any worker's cores use.
func (p *assignPass) topShift() int { return (bits.Len32(uint32(p.coreBits)) - 1) &^ 7 }

// fillLevel finds how many whole rounds the steps last, and how many steps are
// then left. The workers must be able to hold more than that many steps.
func (p *assignPass) fillLevel(steps int32) (level, rest int32) {
	// The workers that stop short of the level hold so many steps, and so many others reach it.
	held, reaching := int64(0), int64(len(p.shares))
	for shift := p.topShift(); shift >= 0; shift -= 8 {
		// A bucket counts workers in its low half and their steps in its high half, so that one addition does both.
		var buckets [256]int64
		for i := range p.shares {
			capacity := p.stepsOf(&p.shares[i])
			if digit := uint32(capacity^level) >> (shift & 31); digit < 256 {
				buckets[digit] += int64(capacity)<<32 | 1
			}
		}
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

// serveByRank cuts each share to the level, and then hands out a budget of steps
// in rank order, at most so many to a worker. The workers must be able to take
// more than the budget.
func (p *assignPass) serveByRank(level, most, budget int32) {
	cut, budget := p.rankCut(level, most, budget)
	workers, shares := p.workers, p.shares[:len(p.workers)]
	step, memory, elastic := p.step, p.memory, p.elastic
	// Backward, because among workers with equal cores the later ranks first.
	for i := len(workers) - 1; i >= 0; i-- {
		capacity, cores := p.stepsOf(&shares[i]), workers[i].CoresFree
		steps := min(capacity, level)
		extra := min(capacity-steps, most)
		if cores == cut {
			extra = min(extra, budget)
			budget -= extra
		}
		steps += extra &^ ((cores - cut) >> 31) // none below the cut, with no branch to mispredict
		executors := steps
		if elastic {
			executors = min(steps, 1)
		}
		shares[i] = spec.Share{Executors: executors, Cores: steps * step, MemoryMB: executors * memory}
	}
}

// rankCut finds the free cores at which the budget runs out, and what is left of it for the workers that have just that many.
func (p *assignPass) rankCut(level, most, budget int32) (cut, rest int32) {
	shares := p.shares[:len(p.workers)]
	for shift := p.topShift(); shift >= 0; shift -= 8 {
		var buckets [256]int32
		for i, w := range p.workers {
			if digit := uint32(w.CoresFree^cut) >> (shift & 31); digit < 256 {
				buckets[digit] += min(max(p.stepsOf(&shares[i])-level, 0), most)
			}
		}
		digit := uint8(p.coreBits >> shift) // no worker's byte is above the OR of them all
		for ; buckets[digit] <= budget; digit-- {
			budget -= buckets[digit]
		}
		cut |= int32(digit) << shift
	}
	return cut, budget
}
