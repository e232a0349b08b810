package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/allot/allot/internal/report"
)

const faulty = "./testdata/faulty"

// firstBuild keeps tests that start together from each compiling the same packages.
var firstBuild sync.Once

// campaignArgs is a campaign on the faulty package, with folders of its own.
func campaignArgs(t *testing.T, names ...string) (args []string, state string) {
	t.Helper()
	firstBuild.Do(func() { verifyWith(t.Context(), "", "fuzz", "FuzzNone", "--package", faulty, "--state", t.TempDir()) })
	state = t.TempDir()
	return append([]string{"fuzz", "--package", faulty, "--state", state, "--out", t.TempDir(), "--json", "--time", "1s"}, names...), state
}

// resumeUntil runs a campaign again and again, since how far one gets depends on the machine.
func resumeUntil(t *testing.T, args []string, done func(report.Report) bool) report.Report {
	t.Helper()
	var got outcome
	for range 12 {
		if got = verifyWith(t.Context(), "", args...); got.code != 2 && done(got.report(t)) {
			return got.report(t)
		}
	}
	t.Fatalf("the campaigns never got there; the last printed\n%s%s", got.stdout, got.stderr)
	return report.Report{}
}

func fuzzedFindings(r report.Report) map[string]report.Finding {
	found := map[string]report.Finding{}
	for _, s := range r.Subjects {
		for _, f := range s.Findings {
			if f.Engine == report.EngineFuzz {
				found[s.Name+"/"+f.Check] = f
			}
		}
	}
	return found
}

func TestCampaignShrinksEveryFaultAndEachReplays(t *testing.T) {
	t.Parallel()
	minimal := map[string]string{
		"normalize/hang":          `{"request":{"memory_mb":1001,"vcores":1001},"minimum":{"memory_mb":0,"vcores":1001},"maximum":{"memory_mb":0,"vcores":0}}`,
		"normalize/crash":         `{"request":{"memory_mb":0,"vcores":3},"minimum":{"memory_mb":0,"vcores":0},"maximum":{"memory_mb":0,"vcores":0}}`,
		"normalize/within-limits": `{"request":{"memory_mb":2,"vcores":0},"minimum":{"memory_mb":1,"vcores":0},"maximum":{"memory_mb":1,"vcores":0}}`,
		"assign/changed-input":    `{"app":{"memory_per_executor_mb":0},"workers":[{"cores_free":0,"memory_free_mb":0},{"cores_free":1,"memory_free_mb":0}]}`,
		"target/crash":            `{"target":0,"to_add":0,"executors":1001,"needed":0}`,
	}
	// A campaign shrinks its old failures anew, so each target is resumed by itself.
	found := map[string]report.Finding{}
	for name, faults := range map[string]int{"normalize": 3, "assign": 1, "target": 1, "FuzzPlain": 1} {
		args, _ := campaignArgs(t, name)
		resumeUntil(t, args, func(r report.Report) bool {
			own := fuzzedFindings(r)
			maps.Copy(found, own)
			maps.DeleteFunc(own, func(check string, _ report.Finding) bool { return strings.HasSuffix(check, "/wrong-answer") })
			return len(own) == faults
		})
	}
	replay, headings := []string{"replay"}, []string{}
	for check, want := range minimal {
		f := found[check]
		if _ = f.Input.Compact(); string(f.Input) != want {
			t.Fatalf("%s shrinks to %s, want %s", check, f.Input, want)
		}
		if !strings.HasSuffix(f.Replay, shellquote.Join("replay", f.File, "--package", faulty)) {
			t.Errorf("%s is replayed by %s", check, f.Replay)
		}
		replay, headings = append(replay, f.File), append(headings, "FINDING "+check)
	}
	expect(t, 0, replay)
	expect(t, 1, append(replay, "--package", faulty), headings...)
	if saved, _ := os.ReadFile(found["FuzzPlain/crash"].File); !strings.HasPrefix(string(saved), "go test fuzz v1") {
		t.Errorf("the plain target's input is saved as %q", saved)
	}
	if left, _ := os.ReadDir(faulty); len(left) != 1 {
		t.Errorf("the package now holds %v", left)
	}
}

func TestShardsPoolWhatTheyLearn(t *testing.T) {
	t.Parallel()
	args, state := campaignArgs(t, "backend")
	first := resumeUntil(t, append(args, "--shard", "1/2"), func(r report.Report) bool { return r.Verdict == report.Passed })
	if first.Subjects[0].Classes[0].Cases == 0 || first.Targets[0].Last().Executions == 0 {
		t.Errorf("a campaign that passed shows no work: %+v", first)
	}
	// With no time, the second shard only takes in the first's inputs, and must not pass.
	expect(t, 3, append(args, "--shard", "2/2", "--time", "0s"), "the time ran out")
	kept, _ := filepath.Glob(filepath.Join(state, "shard-1", "inputs", "FuzzBackend", "*"))
	if len(kept) == 0 {
		t.Fatal("the first shard kept nothing")
	}
	for _, path := range kept {
		if _, err := os.Stat(strings.Replace(path, "shard-1", "shard-2", 1)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestCampaignThatFuzzesNothingNeverPasses(t *testing.T) {
	t.Parallel()
	args, _ := campaignArgs(t)
	expect(t, 2, append(args, "asgn"), `unknown subject "asgn"`)
	expect(t, 2, append(args, "--", "program"), "no program may follow")
	expect(t, 2, append(args, "--package", "./absent"), "--package names")
	expect(t, 2, append(args, "--package", "../../corpus"), "has no fuzz targets")
	expect(t, 3, append(args, "pod", "FuzzMistyped", "FuzzSkipped", "--time", "1m"), "has no fuzz target for it", "ends without fuzzing")
}
