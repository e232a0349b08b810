package faults

import (
	"cmp"
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/rapiddraw"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/verdict"
)

var (
	strength   = flag.Bool("strength", false, "measure how soon each driver finds each listed fault")
	fuzzed     = flag.String("fault", "", "the fault that FuzzPlanted hunts")
	fuzzedNote = flag.String("note", "", "the file in which FuzzPlanted notes its catch")
)

const (
	strengthSeeds = 20
	nativeRuns    = 3
	nativeTime    = "20s"
	// A miss costs a whole budget, so a driver that begins with this many is not run further.
	openingMisses = 2
)

// catch is how many cases it took to find a fault, and the size of the shrunk input as JSON. A miss is the zero value.
type catch struct {
	cases int64
	bytes int
}

func hunt(t *testing.T, job engine.Job, opts engine.Options) catch {
	opts.Releases, opts.FailFast = subject.AllReleases, true
	result := job.Run(t.Context(), opts)
	if len(result.Findings) == 0 {
		return catch{}
	}
	return catch{cases: result.Cases(), bytes: len(result.Findings[0].Input)}
}

// FuzzPlanted starts from no inputs at all, where a campaign starts from random cases, so that it measures the native engine alone.
func FuzzPlanted(f *testing.F) {
	at := slices.IndexFunc(planted, func(p plantedFault) bool { return p.name == *fuzzed })
	if at < 0 {
		f.Skip("only the strength table runs it")
	}
	fuzzer := planted[at].job.Fuzzer(f.Context(), engine.Options{Releases: subject.AllReleases})
	var cases int64
	f.Fuzz(func(t *testing.T, data []byte) {
		cases++
		if seen, _ := fuzzer.Try(data, func(verdict.Set) bool { return false }, func() func() { return func() {} }); seen != nil {
			shrunk, err := fuzzer.Shrink(data, false)
			t.Fatal(err, os.WriteFile(*fuzzedNote, fmt.Append(nil, cases, len(cmp.Or(shrunk, seen).Input)), 0o666))
		}
	})
}

func huntNatively(t *testing.T, binary string, f plantedFault) (found catch) {
	dir := t.TempDir()
	note := filepath.Join(dir, "note")
	cmd := exec.CommandContext(t.Context(), binary, "-test.run=^$", "-test.fuzz=^FuzzPlanted$", "-test.parallel=1",
		"-test.fuzztime="+nativeTime, "-test.fuzzminimizetime=0", "-test.fuzzcachedir="+dir, "-fault="+f.name, "-note="+note)
	cmd.Dir = dir
	out, _ := cmd.CombinedOutput() // it fails when it finds the fault
	if text, err := os.ReadFile(note); err == nil {
		_, _ = fmt.Sscan(string(text), &found.cases, &found.bytes) // FuzzPlanted wrote it
	} else if !strings.Contains(string(out), "elapsed: "+nativeTime) {
		t.Fatalf("the fuzzer ended early:\n%s", out)
	}
	return found
}

// cell gives the medians of some runs, in which a miss counts as endless.
func cell(runs int, run func(seed int64) catch) string {
	var cases []int64
	var sizes []int
	for seed := range int64(runs) {
		if len(cases) == openingMisses && len(sizes) == 0 {
			break
		}
		found := run(seed + 1)
		if cases = append(cases, cmp.Or(found.cases, math.MaxInt64)); found.cases > 0 {
			sizes = append(sizes, found.bytes)
		}
	}
	if len(sizes) == 0 {
		return "missed"
	}
	slices.Sort(cases)
	slices.Sort(sizes)
	text := "missed"
	if median := cases[len(cases)/2]; median < math.MaxInt64 {
		text = fmt.Sprintf("%d (%d)", median, sizes[len(sizes)/2])
	}
	if len(sizes) < runs {
		text += fmt.Sprintf(", found %d/%d", len(sizes), runs)
	}
	return text
}

func TestCellsCountMisses(t *testing.T) {
	for want, cases := range map[string][]int64{
		"7 (70)": {9, 2, 7}, "9 (90), found 2/3": {0, 2, 9}, "missed, found 1/3": {5, 0, 0}, "missed": {0, 0, 1},
	} {
		if got := cell(3, func(seed int64) catch { return catch{cases[seed-1], int(10 * cases[seed-1])} }); got != want {
			t.Errorf("%v gives %q, want %q", cases, got, want)
		}
	}
}

func TestStrength(t *testing.T) {
	if !*strength {
		t.Skip(`"make strength" runs it`)
	}
	binary := filepath.Join(t.TempDir(), "faults.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "test", "-c", "-vet=off", "-o", binary,
		"-gcflags=github.com/allot/allot/...=-d=libfuzzer").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	faults := slices.DeleteFunc(slices.Clone(planted), func(f plantedFault) bool { return f.origin != listed })
	slices.SortStableFunc(faults, func(a, b plantedFault) int {
		return slices.Index(catalog.Names(), a.subject) - slices.Index(catalog.Names(), b.subject)
	})
	rows := make([]string, len(faults))
	t.Cleanup(func() {
		fmt.Print("| Subject | Fault | Random | Rapid | Small scope | Native fuzz | Laws alone | Plain rapid |\n|---|---|--:|--:|--:|--:|--:|--:|\n", strings.Join(rows, ""))
	})
	for i, f := range faults {
		t.Run(f.subject+"/"+f.name, func(t *testing.T) {
			t.Parallel()
			rapid := []engine.Driver{rapiddraw.Driver(f.job.Info().Cases)}
			laws := f.underLaws(func(string) bool { return true })
			rows[i] = "| " + strings.Join([]string{
				f.subject, f.name,
				cell(strengthSeeds, func(seed int64) catch { return hunt(t, f.job, engine.Options{Seed: seed, NoScope: true}) }),
				cell(strengthSeeds, func(seed int64) catch {
					return hunt(t, f.job, engine.Options{Seed: seed, NoScope: true, NoRandom: true, Drivers: rapid})
				}),
				cell(1, func(int64) catch { return hunt(t, f.job, engine.Options{NoRandom: true}) }),
				cell(nativeRuns, func(int64) catch { return huntNatively(t, binary, f) }),
				cell(strengthSeeds, func(seed int64) catch {
					return hunt(t, laws, engine.Options{Seed: seed, NoScope: true, LawsOnly: true})
				}),
				cell(strengthSeeds, func(seed int64) catch { return f.underPlainRapid(t, seed) }),
			}, " | ") + " |\n"
		})
	}
}
