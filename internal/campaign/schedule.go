package campaign

import (
	"math/bits"
	"time"
)

const (
	shortestTurn = 500 * time.Millisecond
	longestTurn  = 30 * time.Second
	// turnsEach is how many turns a target would get if the time were shared equally.
	turnsEach = 4
	// A turn starts by running every kept input again. It lasts at least this many times as long as that.
	turnsPerWarmUp = 5
	mostWeight     = 6
)

// account is the time that a target has had.
type account struct {
	// charged is that time, discounted for the turns that found new coverage. The target with the least goes next.
	charged time.Duration
	turns   int
	warmUp  time.Duration
}

// charge books a turn in which the fuzzer kept so many new inputs.
func (a *account) charge(lasted, warmUp time.Duration, newInputs int64) {
	weight := min(1+bits.Len64(uint64(max(newInputs, 0))), mostWeight)
	a.charged, a.turns, a.warmUp = a.charged+lasted/time.Duration(weight), a.turns+1, warmUp
}

// nextTurn picks the account to go next and the length of its turn, or -1 if it is too late for one.
func nextTurn(accounts []*account, budget, left time.Duration) (next int, length time.Duration) {
	next, untried := -1, 0
	for i, a := range accounts {
		if a.turns == 0 {
			untried++
		}
		worthwhile := a.turns == 0 && left > 0 || left >= max(shortestTurn, 2*a.warmUp)
		if worthwhile && (next < 0 || a.charged < accounts[next].charged) {
			next = i
		}
	}
	if next < 0 {
		return -1, 0
	}
	length = max(min(budget/time.Duration(turnsEach*len(accounts)), longestTurn), 2*shortestTurn, turnsPerWarmUp*accounts[next].warmUp)
	return next, max(min(length, left/time.Duration(max(untried, 1))), shortestTurn)
}
