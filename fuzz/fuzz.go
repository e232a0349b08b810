// Package fuzz runs a subject under Go's native fuzzer.
package fuzz

import (
	"testing"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/props"
)

const seedInputs = 32

// Run is the body of a fuzz target. It replays the recorded corpus, and then
// checks candidate on the inputs that the fuzzer's bytes stand for. A failure is
// shrunk, reported as by the verify command, and saved as a case file.
func Run[In, Out any](f *testing.F, subject props.Subject[In, Out], candidate func(In) (Out, error), opts ...props.Option) {
	f.Helper()
	def, settings := catalog.Def(subject), gate.Settings(opts)
	options, err := gate.Options(settings)
	if err != nil {
		f.Fatalf("fuzz: %v", err)
	}
	generate := def.Generator(options.Releases)
	if generate == nil {
		f.Fatalf("fuzz: %s is not in Spark %v", def.Name, options.Releases)
	}
	job := engine.NewJob(def, candidate)

	replay := options
	replay.NoScope, replay.NoRandom = true, true
	result := gate.Plan{
		Verb: "replay", Candidate: f.Name(), Jobs: []engine.Job{job}, Options: replay, Out: settings.Out,
		Replay: func(string) string { return "go test -run " + f.Name() },
	}.Run(f.Context())
	if result.Verdict != report.Passed {
		f.Fatal("\n" + result.Text(term.Style{}))
	}

	random := draw.NewRandom(uint64(options.Seed), def.Name)
	for number := range int64(seedInputs) {
		random.Start(number)
		seed := &draw.Transcriber{Random: random}
		generate(draw.New(seed))
		f.Add(seed.Data)
	}
	judge := verdict.New(def, options.Leniency(def.Name))
	f.Fuzz(func(t *testing.T, data []byte) {
		var trial verdict.Trial[In, Out]
		if judge.Open(&trial, generate(draw.New(draw.NewBytes(data))), nil); trial.Abort == nil {
			judge.Close(&trial, verdict.CallWithin(options.Timeout, candidate, trial.Copy))
		}
		if trial.Abort == nil && trial.Failure == nil {
			return
		}
		finding, err := job.Investigate(t.Context(), options, data)
		if finding == nil {
			t.Fatalf("the case failed once, and then gave: %v", err)
		}
		if err := finding.Save(def.Name, settings.Out); err != nil {
			t.Error(err)
		}
		t.Fatal("\n" + finding.Text(def.Name, term.Style{}))
	})
}
