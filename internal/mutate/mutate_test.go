package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/subject"
)

// TestGate is what mutants meet first: the default gate with no corpus, up to its first failure.
func TestGate(t *testing.T) {
	if os.Getenv("ALLOT_MUTANT") == "" {
		t.Skip("only the mutate command runs it")
	}
	for _, entry := range catalog.All {
		t.Run(entry.Name, func(t *testing.T) {
			for size, cases := range map[string]*int64{"few": new(int64(300)), "all": nil} {
				t.Run(size, func(t *testing.T) {
					result := entry.Impl.Run(t.Context(), engine.Options{
						Seed: engine.DefaultSeed, Cases: cases, NoScope: cases != nil, Releases: subject.AllReleases,
						FailFast: true, NoShrink: true, Timeout: time.Hour,
					})
					if result.Verdict != report.Passed {
						t.Error(result)
					}
				})
			}
		})
	}
}

func TestEachMutantChangesItsOwnOperator(t *testing.T) {
	t.Chdir(t.TempDir())
	const source = `package main
func main() {
	a, b := 6, 3
	n := a
	n++
	println(a+b*2, a%4, -b, a <= 6, a == b, n, 1+1)
}`
	for name, content := range map[string]string{"go.mod": "module sample\ngo 1.26\n", "main.go": source} {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	mutants, overlay, err := instrument([]string{"."}, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	binary := filepath.Join(t.TempDir(), "sample.exe")
	if out, err := exec.Command("go", "build", "-overlay", overlay, "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	got := map[string]string{}
	for _, m := range append(mutants, &mutant{name: "none"}) {
		t.Setenv("ALLOT_MUTANT", strconv.Itoa(m.id))
		out, _ := exec.Command(binary).CombinedOutput()
		got[strings.TrimPrefix(m.name, "./main.go main: ")] = strings.TrimSpace(string(out))
	}
	want := map[string]string{
		"none":          "12 2 -3 true false 7 2",
		"n++  to --":    "12 2 -3 true false 5 2",
		"a+b*2  to -":   "0 2 -3 true false 7 2",
		"b*2  to /":     "7 2 -3 true false 7 2",
		"a%4  to *":     "12 24 -3 true false 7 2",
		"-b  to +":      "12 2 3 true false 7 2",
		"a <= 6  to <":  "12 2 -3 false false 7 2",
		"a <= 6  to >":  "12 2 -3 false false 7 2",
		"a == b  to !=": "12 2 -3 true true 7 2",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestSurvivorsAndStaleEntriesFailTheRun(t *testing.T) {
	listed, err := parseEquivalents("# why\nexcused\nkilled\ngone\n")
	mutants := []*mutant{{name: "excused"}, {name: "killed", fate: byGate}, {name: "alive", place: "a.go:1"}, {name: "dead", fate: byTests}}
	want := []string{"listed, but killed:\tkilled", "listed, but there is no such mutant:\tgone", "survives at a.go:1:\talive"}
	if diff := cmp.Diff(want, judge(mutants, listed)); diff != "" || err != nil {
		t.Error(diff, err)
	}
	if _, err := parseEquivalents("# why\nexcused\n\nbare\n"); err == nil {
		t.Error("a mutant is excused with no reason")
	}
}
