package engine

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/verdict"
)

// drain runs this shard's cases of one stream on all workers, and adds them to total.
func (r *run[In, Out]) drain(s stream[In, Out], total *tally[In, Out], progress func(cases int64, fraction float64)) report.Engine {
	// The shard has every Count-th case. Its workers claim them by their place in that share.
	share := (s.size + int64(r.opts.Shard.Count-r.opts.Shard.Index)) / int64(r.opts.Shard.Count)
	r.breakdowns.nextEngine()
	var claimed atomic.Int64
	workers := make([]*worker[In, Out], r.opts.Workers)
	var running sync.WaitGroup
	for i := range workers {
		w := &worker[In, Out]{run: r, engine: s.name, cursor: s.open(), claimed: &claimed, share: share}
		workers[i] = w
		running.Go(w.supervise)
	}

	done, started := make(chan struct{}), time.Now()
	go func() { running.Wait(); close(done) }()
	for ticks, waiting := time.Tick(100*time.Millisecond), true; waiting; {
		select {
		case <-done:
			waiting = false
		case <-ticks:
			cases := min(claimed.Load(), share)
			fraction := float64(cases) / float64(max(share, 1))
			if s.size == endless {
				fraction = min(1, float64(time.Since(started))/float64(r.opts.Deadline.Sub(started)))
			}
			progress(cases, fraction)
		}
	}

	engine := report.Engine{Name: s.name}
	var suspects []suspect[In, Out]
	for _, w := range workers {
		total.add(&w.tally, &engine)
		suspects = append(suspects, w.tally.suspects...)
	}
	total.suspects = append(total.suspects, earliest(suspects)...)
	if s.whole > 0 && (engine.Cases < share || s.size < s.whole) {
		engine.Partial, engine.Total = true, s.whole
	}
	return engine
}

// worker checks one case after another. Its state lives here, not on a stack,
// so that it can go on in a new goroutine when the candidate hangs in the old.
type worker[In, Out any] struct {
	*run[In, Out]
	engine  string
	cursor  cursor[In, Out]
	claimed *atomic.Int64
	share   int64

	next, end int64 // the places that this worker has claimed and not yet begun
	number    int64
	current   testCase[In, Out]
	trial     verdict.Trial[In, Out]
	tally     tally[In, Out]

	// beat is odd while a Go candidate runs. Whoever makes it even again owns the worker.
	beat atomic.Int64
}

// supervise runs the worker and watches for a Go candidate that hangs. A
// goroutine and a timer for each case would cost more than most cases do.
func (w *worker[In, Out]) supervise() {
	done := make(chan struct{})
	work := func() { w.work(); close(done) }
	go work()

	const looksPerTimeout = 8
	looks := time.Tick(max(w.opts.Timeout/looksPerTimeout, time.Millisecond))
	for seen, stuck := int64(0), 0; ; {
		select {
		case <-done:
			return
		case <-looks:
		}
		// Counting looks, not time, keeps a suspended machine from passing for a hang.
		if beat := w.beat.Load(); beat != seen || beat%2 == 0 {
			seen, stuck = beat, 0
		} else if stuck++; stuck >= looksPerTimeout && w.beat.CompareAndSwap(beat, beat+1) {
			w.conclude(verdict.Answer[Out]{Err: verdict.Hung(w.opts.Timeout)})
			go work()
		}
	}
}

func (w *worker[In, Out]) work() {
	for w.stopped.Load() == nil && !w.breakdowns.cutShort.Load() && (w.next < w.end || w.claim()) {
		w.number = w.next*int64(w.opts.Shard.Count) + int64(w.opts.Shard.Index-1)
		w.next++
		w.current = w.cursor.at(w.number)
		if w.judge.Open(&w.trial, w.current.in, w.current.want); w.trial.Abort != nil {
			w.stop(&verdict.Abort{Reason: fmt.Sprintf("%s case %d: %s", w.engine, w.number, w.trial.Abort.Reason)})
			return
		}
		w.conclude(w.answer())
	}
}

// claim takes the next cases of the share, unless the run is over.
func (w *worker[In, Out]) claim() bool {
	if w.ctx.Err() != nil || !w.opts.Deadline.IsZero() && time.Now().After(w.opts.Deadline) {
		return false
	}
	// Chunks grow, so that a slow candidate still notices the deadline and a quick one rarely touches the counter.
	chunk := min(1+w.tally.cases/64, 128)
	if w.opts.Program != nil {
		chunk = 1
	}
	w.end = w.claimed.Add(chunk)
	w.next, w.end = w.end-chunk, min(w.end, w.share)
	return w.next < w.end
}

func (w *worker[In, Out]) answer() verdict.Answer[Out] {
	if excused := w.breakdowns.excusedFor(w.trial.Classes); excused != nil {
		return verdict.Answer[Out]{Err: excused}
	}
	if w.opts.Program != nil && w.opts.NoRandom {
		return w.ask(w.trial.Copy, w.opts.Timeout) // a replay confirms nothing later, so it cannot hurry
	} else if w.opts.Program != nil {
		return w.ask(w.trial.Copy, w.breakdowns.patience(w.opts.Timeout))
	}
	in := w.trial.Copy
	beat := w.beat.Add(1)
	answer := verdict.Call(w.function, in)
	if !w.beat.CompareAndSwap(beat, beat+1) {
		runtime.Goexit() // the supervisor has given up on this call
	}
	return answer
}

func (w *worker[In, Out]) conclude(answer verdict.Answer[Out]) {
	w.judge.Close(&w.trial, answer)
	result := &w.trial.Result
	if result.Abort != nil {
		w.stop(result.Abort)
		return
	}
	w.tally.count(result)
	if result.Failure != nil && w.tally.isNovel(result, w.current.stored != nil) {
		s := suspect[In, Out]{testCase: w.current, engine: w.engine, number: w.number, result: w.judge.Detach(result)}
		if w.cursor.tape != nil {
			s.tape = w.cursor.tape(w.number)
		}
		w.tally.suspects = append(w.tally.suspects, s)
	}
	if result.Failure != nil && w.opts.FailFast {
		w.stop(&verdict.Abort{Reason: "stopped at the first failure"})
	}
	if result.Breakdown != nil {
		w.breakdowns.note(result.Breakdown, result.KnownClasses, w.opts.Program != nil)
	}
}
