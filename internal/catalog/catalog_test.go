package catalog_test

import (
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/verdict"
)

func forEachSubject(t *testing.T, test func(*testing.T, *catalog.Entry)) {
	t.Helper()
	for i := range catalog.All {
		t.Run(catalog.All[i].Name, func(t *testing.T) { test(t, &catalog.All[i]) })
	}
}

func mustPass(t *testing.T, result report.Subject) {
	t.Helper()
	if result.Verdict != report.Passed {
		t.Fatal((&report.Report{Subjects: []report.Subject{result}}).Text(term.Style{}))
	}
}

func embedded(t *testing.T, name string) []casefile.Stored {
	t.Helper()
	cases, err := gate.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(slices.Clone(cases), func(c casefile.Stored) bool { return c.Subject != name })
}

func TestCorpusPassesOnModelAndImpl(t *testing.T) {
	forEachSubject(t, func(t *testing.T, entry *catalog.Entry) {
		cases := embedded(t, entry.Name)
		for _, job := range []engine.Job{entry.Model, entry.Impl} {
			result := job.Run(t.Context(), engine.Options{Own: cases, NoScope: true, NoRandom: true})
			if mustPass(t, result); result.Cases() != int64(len(cases)) {
				t.Errorf("%d of %d cases ran", result.Cases(), len(cases))
			}
		}
		for _, c := range cases {
			if c.Source == "" {
				t.Errorf("%s does not say who gave its answer", c.Place())
			}
		}
	})
}

// A law that seldom applies, or a class that is seldom hit, is barely checked.
func TestDefaultRandomCasesPassAndReachEveryLawAndClass(t *testing.T) {
	const leastHits = 100
	forEachSubject(t, func(t *testing.T, entry *catalog.Entry) {
		opts := engine.Options{Seed: engine.DefaultSeed, Releases: subject.AllReleases, Workers: runtime.GOMAXPROCS(0)}
		opts.NoScope = true // the suites in props run it
		result := entry.Impl.Run(t.Context(), opts)
		mustPass(t, result)
		for _, count := range slices.Concat(result.Laws, result.Classes) {
			if count.Cases < leastHits {
				t.Errorf("%s is hit by %d random cases, fewer than %d", count.Name, count.Cases, leastHits)
			}
		}
	})
}

func TestNamesAreDistinctAndPlain(t *testing.T) {
	kebab := regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	forEachSubject(t, func(t *testing.T, entry *catalog.Entry) {
		names := entry.Names()
		for i, name := range names {
			if !kebab.MatchString(name) || slices.Contains(names[:i], name) || verdict.Says[name] != "" {
				t.Errorf("%q is taken or not in kebab case", name)
			}
		}
		if len(entry.Laws) > 64 || len(entry.Classes) > 64 {
			t.Error("a set of laws or classes has 64 bits")
		}
		if !slices.ContainsFunc(entry.Laws, func(law subject.LawInfo) bool { return law.AnyPolicy }) {
			t.Error("--laws-only would check nothing")
		}
	})
}
