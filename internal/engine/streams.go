package engine

import (
	"cmp"
	"math"
	"slices"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/model/spec"
)

// A pipe carries some thousands of cases a second, so a program gets fewer by default.
const (
	pipeScopeCases  = 10_000
	pipeLeastScope  = 200
	pipeRandomShare = 10
	pipeLeastRandom = 2_000
	pipeMostRandom  = 20_000
)

// endless is the size of a stream that only a deadline ends.
const endless = math.MaxInt64 / 2

// testCase is an input and, if it was recorded, its right answer.
type testCase[In, Out any] struct {
	in     In
	want   *verdict.Answer[Out]
	stored *casefile.Stored
}

// stream is the numbered cases of one engine.
type stream[In, Out any] struct {
	name string
	size int64
	// whole is the size of the engine's full set of cases, or 0 if it has no end.
	whole int64
	// open gives each worker a cursor of its own.
	open func() cursor[In, Out]
}

// cursor makes cases by number. The numbers must not decrease.
type cursor[In, Out any] struct {
	at func(number int64) testCase[In, Out]
	// tape gives the choices of the case last made. It is nil for recorded cases.
	tape func(number int64) *draw.Tape
}

func (r *run[In, Out]) streams() (all []stream[In, Out]) {
	if s := r.corpus(); s.size > 0 {
		all = append(all, s)
	}
	if r.generate == nil {
		return all
	}
	if !r.opts.NoScope {
		all = append(all, r.smallScope())
	}
	if !r.opts.NoRandom {
		all = append(all, r.random())
	}
	for _, driver := range r.opts.Drivers {
		all = append(all, r.driven(driver))
	}
	return all
}

func (r *run[In, Out]) corpus() stream[In, Out] {
	var cases []testCase[In, Out]
	releases := r.def.Among(r.opts.Releases)
	all := slices.Concat(r.opts.Own, r.opts.Corpus)
	for i := range all {
		stored := &all[i]
		if stored.Subject != r.info.Name {
			continue
		}
		in, want, err := r.decode(stored.Case)
		if err != nil {
			r.stop(&verdict.Abort{Reason: stored.Place() + ": " + err.Error()})
		}
		if i < len(r.opts.Own) || r.def.ReleaseOf == nil || slices.Contains(releases, cmp.Or(r.def.ReleaseOf(in), spec.Spark41)) {
			cases = append(cases, testCase[In, Out]{in: in, want: &want, stored: stored})
		}
	}
	size := int64(len(cases))
	return stream[In, Out]{name: report.EngineCorpus, size: size, whole: size, open: func() cursor[In, Out] {
		return cursor[In, Out]{at: func(number int64) testCase[In, Out] { return cases[number] }}
	}}
}

func (r *run[In, Out]) smallScope() stream[In, Out] {
	// Counting the scope leaves bookmarks, so that no worker or shard has to walk through the others' cases.
	const bookmarkEvery = 32
	var whole int64
	var bookmarks []draw.Odometer
	counter := &draw.Odometer{}
	for g, more := draw.New(counter), true; more; more = counter.Advance() {
		if whole%bookmarkEvery == 0 {
			bookmarks = append(bookmarks, counter.Clone())
		}
		r.generate(g)
		whole++
	}
	size := whole
	if r.opts.Program != nil && r.opts.Cases != nil {
		size = min(size, max(*r.opts.Cases, pipeLeastScope))
	} else if r.opts.Program != nil {
		size = min(size, pipeScopeCases)
	}
	// A partial run takes one case from each of equal stretches, at a varying place so that no wheel stays still.
	position := func(number int64) int64 {
		start, end := number*whole/size, (number+1)*whole/size
		return start + number*7919%(end-start)
	}

	return stream[In, Out]{name: report.EngineScope, size: size, whole: whole, open: func() cursor[In, Out] {
		odometer, reached := &draw.Odometer{}, int64(0)
		g := draw.New(odometer)
		in := r.generate(g)
		return cursor[In, Out]{
			at: func(number int64) testCase[In, Out] {
				goal := position(number)
				if marked := goal - goal%bookmarkEvery; marked > reached+1 {
					*odometer, reached = bookmarks[marked/bookmarkEvery].Clone(), marked
					in = r.generate(g)
				}
				for ; reached < goal; reached++ {
					odometer.Advance()
					in = r.generate(g)
				}
				return testCase[In, Out]{in: in}
			},
			tape: func(int64) *draw.Tape {
				odometer.Rewind()
				_, tape := draw.Record(odometer, r.generate)
				return tape
			},
		}
	}}
}

func (r *run[In, Out]) randomCases() int64 {
	switch {
	case r.opts.Cases != nil:
		return *r.opts.Cases
	case !r.opts.Deadline.IsZero():
		return endless
	case r.opts.Program != nil:
		return min(max(r.def.Cases/pipeRandomShare, pipeLeastRandom), pipeMostRandom)
	}
	return r.def.Cases
}

func (r *run[In, Out]) random() stream[In, Out] {
	s := stream[In, Out]{name: report.EngineRandom, size: r.randomCases()}
	if s.size != endless {
		s.whole = s.size
	}
	s.open = func() cursor[In, Out] {
		source := draw.NewRandom(uint64(r.opts.Seed), r.info.Name)
		g := draw.New(source)
		return cursor[In, Out]{
			at: func(number int64) testCase[In, Out] {
				source.Start(number)
				return testCase[In, Out]{in: r.generate(g)}
			},
			tape: func(number int64) *draw.Tape {
				source.Start(number)
				_, tape := draw.Record(source, r.generate)
				return tape
			},
		}
	}
	return s
}

func (r *run[In, Out]) driven(driver Driver) stream[In, Out] {
	return stream[In, Out]{name: driver.Name, size: driver.Cases, whole: driver.Cases, open: func() cursor[In, Out] {
		seeds := draw.NewRandom(uint64(r.opts.Seed), r.info.Name+"/"+driver.Name)
		var last *draw.Tape
		return cursor[In, Out]{
			at: func(number int64) (c testCase[In, Out]) {
				seeds.Start(number)
				driver.Draw(seeds.Uint64(), func(source draw.Source) { c.in, last = draw.Record(source, r.generate) })
				return c
			},
			tape: func(int64) *draw.Tape { return last },
		}
	}}
}
