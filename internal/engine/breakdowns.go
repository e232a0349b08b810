package engine

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/allot/allot/internal/verdict"
)

// A breakdown costs a program's restart, a timeout or a goroutine that spins for good, so a run puts up with only so many.
const (
	mostRestarts      = 300
	mostProgramHangs  = 40
	mostFunctionHangs = 4
)

// breakdowns keeps the cost of a candidate's crashes and hangs within bounds.
type breakdowns struct {
	restarts, costly atomic.Int64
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
	if b.costly.Load() > 0 {
		return hurried(timeout)
	}
	return timeout
}

func hurried(timeout time.Duration) time.Duration {
	return min(timeout, max(timeout/25, 100*time.Millisecond))
}

// note counts a breakdown, and returns an abort if that was one too many.
func (b *breakdowns) note(breakdown *verdict.Breakdown, knownClasses verdict.Set, program bool) *verdict.Abort {
	switch {
	case breakdown == errAvoided || !program && !breakdown.Costly:
	case knownClasses != 0:
		b.avoided.Or(uint64(knownClasses))
	case breakdown.Costly:
		if count := b.costly.Add(1); count >= mostProgramHangs || !program && count >= mostFunctionHangs {
			return &verdict.Abort{Reason: fmt.Sprintf("cut short after %d hangs or floods", count)}
		}
	case b.restarts.Add(1) >= mostRestarts:
		return &verdict.Abort{Reason: fmt.Sprintf("cut short after %d restarts", mostRestarts)}
	}
	return nil
}
