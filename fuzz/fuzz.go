// Package fuzz runs a subject under Go's native fuzzer.
//
// A target is one line:
//
//	func FuzzPod(f *testing.F) { fuzz.Run(f, props.Pod(), podSize) }
//
// "go test" runs its recorded cases and seeds, and "go test -fuzz" fuzzes it up to
// the first failure. "verify fuzz --package PATH" runs all of a package's targets
// in one campaign, which goes on after a failure and reports a hang.
package fuzz

import (
	"cmp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/allot/allot/internal/campaign/target"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/props"
)

// Run is the body of a fuzz target. It replays the recorded corpus, and then
// checks candidate on the inputs that the fuzzer's bytes stand for. A failure is
// shrunk, reported as by the verify command, and saved as a case file.
//
// The fuzzer has its own budget, so the options Cases and Time have no effect.
func Run[In, Out any](f *testing.F, subject props.Subject[In, Out], candidate func(In) (Out, error), opts ...props.Option) {
	f.Helper()
	job, settings := engine.NewJob(catalog.Def(subject), candidate), gate.Settings(opts)
	if target.Obey(f, job, settings) {
		return
	}
	options, err := gate.Options(settings)
	if err != nil {
		f.Fatalf("fuzz: %v", err)
	}
	fuzzer := job.Fuzzer(f.Context(), options)
	if fuzzer == nil {
		f.Fatalf("fuzz: %s is not in Spark %v", subject.Name(), options.Releases)
	}

	options.NoScope, options.NoRandom = true, true
	plan := gate.Plan{
		Verb: "replay", Candidate: f.Name(), Jobs: []engine.Job{job}, Options: options, Out: cmp.Or(settings.Out, "."),
		Replay: func(file string) string { return shellquote.Join("verify", "replay", file, "--package", ".") },
	}
	result := plan.Run(f.Context())
	if result.Verdict != report.Passed {
		f.Fatal("\n" + result.Text(term.Style{}))
	}

	for _, seed := range fuzzer.Seeds(target.Seeds) {
		f.Add(seed)
	}
	failed := false
	f.Fuzz(func(t *testing.T, data []byte) {
		if failed {
			t.Skip("an earlier input failed")
		}
		finding, err := judge(fuzzer, data)
		if failed = finding != nil || err != nil; err != nil {
			t.Fatal(err)
		} else if failed {
			result.Keep(subject.Name(), finding, plan.Out, plan.Replay)
			t.Fatal("\n" + finding.Text(subject.Name(), term.Style{}) + strings.Join(result.Notices, "\n"))
		}
	})
}

// judge gives the finding for an input that fails.
func judge(fuzzer engine.Fuzzer, data []byte) (*report.Finding, error) {
	seen, err := fuzzer.Try(data, func(verdict.Set) bool { return false }, func() func() { return func() {} })
	if seen == nil {
		return nil, err
	}
	if seen.Check == verdict.Hang {
		seen.Caveat = `Go's fuzzer leaves no time to shrink a hang; "verify fuzz" does it`
		return seen, nil
	}
	seen.Caveat = engine.Flaky
	shrunk, err := fuzzer.Shrink(data, false)
	return cmp.Or(shrunk, seen), err
}
