// Package proptest checks a Go function in an ordinary test, with the same
// corpus, laws, shrinking and report as the verify command.
package proptest

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/rapiddraw"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/props"
)

// rapidShare is how many seeded cases there are for each from rapid, whose choices cost that much more.
const rapidShare = 50

// Check runs candidate on the recorded corpus, on the whole small scope, and on
// random cases from the seeded driver and from rapid. It fails t with every
// distinct finding, shrunk and saved as a case file, and also if the run is
// inconclusive. The same options give the same cases.
//
// candidate is called from one goroutine at a time, unless an earlier call
// hangs. It returns an error for an input that Spark refuses, and
// errors.ErrUnsupported for one that it does not cover.
func Check[In, Out any](t testing.TB, subject props.Subject[In, Out], candidate func(In) (Out, error), opts ...props.Option) {
	t.Helper()
	def, settings := catalog.Def(subject), gate.Settings(opts)
	options, err := gate.Options(settings)
	if err != nil {
		t.Fatalf("proptest: %v", err)
	}
	cases := def.Cases
	if settings.Cases != nil {
		cases = *settings.Cases
	}
	options.Named, options.Drivers = true, []engine.Driver{rapiddraw.Driver((cases + rapidShare - 1) / rapidShare)}

	result := gate.Plan{
		Verb: "check", Candidate: t.Name(), Jobs: []engine.Job{engine.NewJob(def, candidate)},
		Options: options, Time: settings.Time, Out: cmp.Or(settings.Out, "."),
		Replay: func(file string) string {
			return fmt.Sprintf("%s  # to keep the case, add props.Corpus(%q)", rerun(t), file)
		},
	}.Run(t.Context())
	if text := "\n" + result.Text(term.Style{}); result.Verdict == report.Passed {
		t.Log(text)
	} else {
		t.Error(text)
	}
}

func rerun(t testing.TB) string {
	t.Helper()
	return shellquote.Join("go", "test", "-run", "^"+strings.ReplaceAll(regexp.QuoteMeta(t.Name()), "/", "$/^")+"$")
}
