package engine

import (
	"context"
	"time"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/shrink"
	"github.com/allot/allot/internal/verdict"
)

// Fuzzer judges the cases that a native fuzzer's bytes stand for. It is not safe for concurrent use.
type Fuzzer interface {
	// Seeds gives the bytes of the first random cases.
	Seeds(count int) [][]byte
	// Classes are those of the case. It does not call the candidate.
	Classes(data []byte) verdict.Set
	// Try judges and counts the case, unless skip accepts its classes. It returns a
	// failure, not shrunk, only if that is unlike those before it or is a hang.
	// If the candidate outlasts the hurried timeout it calls slow, and when the wait is over, what slow returned.
	Try(data []byte, skip func(verdict.Set) bool, slow func() (over func())) (*report.Finding, error)
	// Counts reports the cases tried so far.
	Counts() report.Subject
	// Shrink judges the case afresh and, if it fails, gives the finding. A likely repeat gets less effort.
	Shrink(data []byte, likelyRepeat bool) (*report.Finding, error)
}

type fuzzer[In, Out any] struct {
	*run[In, Out]
	trial verdict.Trial[In, Out]
	tally tally[In, Out]
}

func (j *job[In, Out]) Fuzzer(ctx context.Context, opts Options) Fuzzer {
	opts.NoRandom = true // so that no known difference is taken for stale
	r := j.newRun(ctx, opts)
	if r.generate == nil {
		return nil
	}
	return &fuzzer[In, Out]{run: r}
}

func (f *fuzzer[In, Out]) Seeds(count int) (seeds [][]byte) {
	random := draw.NewRandom(uint64(f.opts.Seed), f.info.Name)
	for place := range count {
		random.Start(int64(place*f.opts.Shard.Count + f.opts.Shard.Index - 1))
		seed := &draw.Transcriber{Random: random}
		f.generate(draw.New(seed))
		seeds = append(seeds, seed.Data)
	}
	return seeds
}

func (f *fuzzer[In, Out]) open(data []byte) In {
	in := f.generate(draw.New(draw.NewBytes(data)))
	f.judge.Open(&f.trial, in, nil)
	return in
}

func (f *fuzzer[In, Out]) Classes(data []byte) verdict.Set {
	f.open(data)
	return f.trial.Classes
}

func (f *fuzzer[In, Out]) Try(data []byte, skip func(verdict.Set) bool, slow func() func()) (finding *report.Finding, err error) {
	in, result := f.open(data), &f.trial.Result
	if result.Abort != nil {
		return nil, result.Abort
	}
	if skip(result.Classes) {
		return finding, nil
	}
	if f.judge.Close(&f.trial, f.answer(slow)); result.Abort != nil {
		return nil, result.Abort
	}
	if f.tally.count(result); result.Breakdown != nil {
		f.breakdowns.note(result.Breakdown, result.KnownClasses, false)
	}
	if result.Failure != nil && f.tally.isNovel(result, result.Failure.Check == verdict.Hang) {
		finding = new(describe(f.def, f.judge, suspect[In, Out]{testCase: testCase[In, Out]{in: in}, engine: report.EngineFuzz, result: *result}))
	}
	return finding, nil
}

func (f *fuzzer[In, Out]) answer(slow func() func()) verdict.Answer[Out] {
	if excused := f.breakdowns.excusedFor(f.trial.Classes); excused != nil {
		return verdict.Answer[Out]{Err: excused}
	}
	over := make(chan func(), 1)
	alarm := time.AfterFunc(Hurried(f.opts.Timeout), func() { over <- slow() })
	answer := f.ask(f.trial.Copy, f.opts.Timeout)
	if !alarm.Stop() {
		(<-over)()
	}
	return answer
}

func (f *fuzzer[In, Out]) Counts() report.Subject {
	result := report.Subject{Name: f.info.Name, Ignored: f.leniency.Ignore, Releases: f.releases(), Engines: []report.Engine{{Name: report.EngineFuzz}}}
	var total tally[In, Out]
	total.add(&f.tally, &result.Engines[0])
	f.count(&result, &total)
	if f.tally.cases == 0 {
		result.Verdict = report.Skipped
		return result
	}
	return f.settle(result, total.unexcused)
}

func (f *fuzzer[In, Out]) Shrink(data []byte, likelyRepeat bool) (finding *report.Finding, err error) {
	s := suspect[In, Out]{engine: report.EngineFuzz}
	s.in, s.tape = draw.Record(draw.NewBytes(data), f.generate)
	if f.opts.Program != nil {
		// A first reply gets time for the program's start, which a hang must not be given.
		plainest := f.generate(draw.New(draw.NewBytes(nil)))
		f.ask(plainest, f.opts.Timeout)
	}
	if f.try(&f.trial, s.testCase, f.opts.Timeout); f.trial.Abort != nil {
		return nil, f.trial.Abort
	}
	if f.trial.Failure != nil {
		budget := &shrink.Budget{Left: firstBudget / f.discount()}
		if likelyRepeat {
			budget.Left = laterBudget / f.discount()
		}
		s.result = f.judge.Detach(&f.trial.Result)
		finding = new(f.minimize(s, budget))
	}
	return finding, nil
}
