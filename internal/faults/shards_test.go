package faults

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/report"
)

func TestShardsTogetherFindWhatOneRunDoes(t *testing.T) {
	corpus, err := gate.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range planted {
		if f.origin != listed || f.subject != "target" && f.subject != "normalize" && f.subject != "container" {
			continue
		}
		t.Run(f.subject+"/"+f.name, func(t *testing.T) {
			t.Parallel()
			run := func(shard report.Shard) *report.Report {
				opts := engine.Options{Seed: engine.DefaultSeed, Cases: new(int64(2000)), Corpus: corpus, Shard: shard}
				return gate.Plan{Verb: "check", Jobs: []engine.Job{f.job}, Options: opts, Out: t.TempDir(), Replay: func(string) string { return "" }}.Run(t.Context())
			}
			var parts []report.Part
			for index := 1; index <= 4; index++ {
				parts = append(parts, report.Part{Report: run(report.Shard{Index: index, Count: 4})})
			}
			merged, err := report.Merge(parts)
			if err != nil {
				t.Fatal(err)
			}
			ignoreFile := cmp.FilterPath(func(path cmp.Path) bool { return path.Last().String() == ".File" }, cmp.Ignore())
			if diff := cmp.Diff(run(report.Shard{}).Subjects, merged.Subjects, ignoreFile); diff != "" {
				t.Errorf("-whole +merged:\n%s", diff)
			}
		})
	}
}
