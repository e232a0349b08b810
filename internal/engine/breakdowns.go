package engine

import (
	"sync/atomic"
	"time"

	"github.com/allot/allot/internal/verdict"
)

// A breakdown costs a program's restart, a timeout or a goroutine that spins for good, so an
// engine is cut short after so many. The next engine still runs.
const (
	mostRestarts      = 100
	mostProgramHangs  = 10
	mostFunctionHangs = 2
)

// breakdowns keeps the cost of a candidate's crashes and hangs within bounds.
type breakdowns struct {
	restarts, costly atomic.Int64 // in the current engine
	cutShort, hung   atomic.Bool
	// avoided holds the known classes on which the candidate has broken down at a cost.
	avoided atomic.Uint64
}

var errAvoided = &verdict.Breakdown{Check: verdict.Crash, Cause: "not asked: the candidate broke down on this known class before"}

// excusedFor returns a stand-in for the answer to an input that is not worth asking about again.
func (b *breakdowns) excusedFor(classes verdict.Set) *verdict.Breakdown {
	if verdict.Set(b.avoided.Load())&classes != 0 {
		return errAvoided
	}
	return nil
}

// patience is the timeout for the next case. Once a hang has failed the run, further ones need not be waited out.
func (b *breakdowns) patience(timeout time.Duration) time.Duration {
	if b.hung.Load() {
		return Hurried(timeout)
	}
	return timeout
}

// Hurried is the short timeout that serves where a hang is expected.
func Hurried(timeout time.Duration) time.Duration {
	return min(timeout, max(timeout/25, 100*time.Millisecond))
}

func (b *breakdowns) nextEngine() {
	b.restarts.Store(0)
	b.costly.Store(0)
	b.cutShort.Store(false)
}

// note counts a breakdown. One that no known class excuses has failed the run, so cutting the engine short hides nothing.
func (b *breakdowns) note(breakdown *verdict.Breakdown, knownClasses verdict.Set, program bool) {
	switch {
	case breakdown == errAvoided || !program && !breakdown.Costly:
	case knownClasses != 0:
		b.avoided.Or(uint64(knownClasses))
	case breakdown.Costly:
		b.hung.Store(b.hung.Load() || breakdown.Check == verdict.Hang)
		if count := b.costly.Add(1); count >= mostProgramHangs || !program && count >= mostFunctionHangs {
			b.cutShort.Store(true)
		}
	case b.restarts.Add(1) >= mostRestarts:
		b.cutShort.Store(true)
	}
}
