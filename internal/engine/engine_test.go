package engine_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/known"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

type assignFunc = func(spec.AssignInput) (spec.AssignOutput, error)

func checkAssign(t *testing.T, candidate assignFunc, opts engine.Options) report.Subject {
	t.Helper()
	opts.NoScope, opts.Cases = true, new(int64(3000))
	return engine.NewJob(catalog.Def(props.Assign()), candidate).Run(t.Context(), opts)
}

func checks(result report.Subject) (names []string) {
	for _, f := range result.Findings {
		names = append(names, f.Check)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// twoFaults panics on five workers, and gives the third of three a MiB too many.
func twoFaults(in spec.AssignInput) (spec.AssignOutput, error) {
	out, err := impl.Assign(in)
	switch len(in.Workers) {
	case 5:
		panic("five workers")
	case 3:
		out.Workers[2].MemoryMB = in.Workers[2].MemoryFreeMB + 1
	}
	return out, err
}

func TestEachDistinctFindingIsReportedOnceWhateverTheCores(t *testing.T) {
	one := checkAssign(t, twoFaults, engine.Options{Workers: 1})
	if got := checks(one); len(one.Findings) != 2 || !slices.Equal(got, []string{"crash", "within-free-memory"}) {
		t.Fatalf("%d findings: %v", len(one.Findings), got)
	}
	withoutTraces := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Trace" }, cmp.Ignore())
	if diff := cmp.Diff(one, checkAssign(t, twoFaults, engine.Options{Workers: 7}), withoutTraces); diff != "" {
		t.Errorf("seven workers differ from one:\n%s", diff)
	}
	if other := checkAssign(t, twoFaults, engine.Options{Seed: 2}); cmp.Equal(one.Classes, other.Classes) {
		t.Error("another seed gives the same cases")
	}
}

func TestKnownLawHidesOnlyItsOwnFailures(t *testing.T) {
	entries := []known.Entry{{Subject: "assign", Name: "within-free-memory"}}
	result := checkAssign(t, twoFaults, engine.Options{Known: entries})
	if got := checks(result); !slices.Equal(got, []string{"crash", "memory-matches-executors"}) || result.Known[0].Cases == 0 {
		t.Errorf("findings %v, known %+v", got, result.Known)
	}
}

func TestExcusingEveryCaseIsNoPass(t *testing.T) {
	entries := []known.Entry{{Subject: "assign", Name: "spread"}, {Subject: "assign", Name: "packed"}}
	refuses := func(spec.AssignInput) (spec.AssignOutput, error) { return spec.AssignOutput{}, errors.New("no") }
	if result := checkAssign(t, refuses, engine.Options{Known: entries}); result.Verdict != report.Inconclusive {
		t.Errorf("the verdict is %s", result.Verdict)
	}
}

func TestChangedInputIsAFinding(t *testing.T) {
	result := checkAssign(t, func(in spec.AssignInput) (spec.AssignOutput, error) {
		defer slices.Reverse(in.Workers)
		return impl.Assign(in)
	}, engine.Options{})
	if got := checks(result); !slices.Equal(got, []string{"changed-input"}) {
		t.Errorf("findings: %v", got)
	}
}

func TestHangIsAFindingAndTheRunGoesOn(t *testing.T) {
	result := checkAssign(t, func(in spec.AssignInput) (spec.AssignOutput, error) {
		if len(in.Workers) > 100 {
			<-t.Context().Done()
		}
		return twoFaults(in)
	}, engine.Options{Timeout: 300 * time.Millisecond})
	if got := checks(result); !slices.Equal(got, []string{"crash", "hang", "within-free-memory"}) {
		t.Errorf("findings: %v", got)
	}
}

func TestFailureThatDoesNotRepeatSaysSo(t *testing.T) {
	calls := 0
	result := checkAssign(t, func(in spec.AssignInput) (spec.AssignOutput, error) {
		if calls++; calls == 100 {
			return spec.AssignOutput{}, errors.New("stale")
		}
		return impl.Assign(in)
	}, engine.Options{})
	if len(result.Findings) != 1 || !strings.Contains(result.Findings[0].Caveat, "not fail every time") {
		t.Errorf("findings: %+v", result.Findings)
	}
}

func TestFaultSharedWithTheModelIsCaughtByTheLaws(t *testing.T) {
	def := *catalog.Def(props.Target())
	def.Model = func(in spec.TargetInput) (spec.TargetOutput, error) {
		in.Min = 0
		return impl.Target(in)
	}
	result := engine.NewJob(&def, def.Model).Run(t.Context(), engine.Options{NoScope: true, Cases: new(int64(1000))})
	if got := checks(result); !slices.Equal(got, []string{"model-wrong"}) {
		t.Errorf("findings: %v", got)
	}
}

func TestInvalidGeneratedInputIsNeverSent(t *testing.T) {
	def := *catalog.Def(props.Target())
	def.Generate = func(*draw.Gen, spec.Release) spec.TargetInput { return spec.TargetInput{Needed: -1} }
	result := engine.NewJob(&def, func(spec.TargetInput) (spec.TargetOutput, error) {
		t.Error("the candidate was asked")
		return spec.TargetOutput{}, nil
	}).Run(t.Context(), engine.Options{})
	if result.Verdict != report.Inconclusive || !strings.Contains(result.Reason, "needed") {
		t.Errorf("%s: %s", result.Verdict, result.Reason)
	}
}
