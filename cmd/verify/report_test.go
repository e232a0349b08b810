package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/allot/allot/internal/report"
)

// shardReports runs a check in shares, and gives the files of their reports.
func shardReports(t *testing.T, code, count int, args ...string) (files []string) {
	t.Helper()
	for k := 1; k <= count; k++ {
		got := expect(t, code, append([]string{"--json", "--shard", fmt.Sprintf("%d/%d", k, count)}, args...))
		files = append(files, tempFile(t, "shard.json", got.stdout))
	}
	return files
}

func TestMergedShardsAreTheWholeRun(t *testing.T) {
	t.Parallel()
	for code, args := range [][]string{
		{"backend", "pod", "--cases", "1001"},
		append([]string{"normalize", "--cases", "1001", "--out", t.TempDir()}, asProgram("refuses")...),
	} {
		whole := expect(t, code, append([]string{"--json"}, args...)).report(t)
		merged := expect(t, code, append([]string{"report", "--json"}, shardReports(t, code, 4, args...)...)).report(t)
		whole.Seconds, merged.Seconds = 0, 0
		if diff := cmp.Diff(whole, merged); diff != "" {
			t.Errorf("%q (-whole +merged):\n%s", args, diff)
		}
	}
}

func TestReportSaysWhatIsMissingOrTwice(t *testing.T) {
	t.Parallel()
	shards := shardReports(t, 0, 3, "backend", "--cases", "10")
	expect(t, 3, []string{"report", shards[0], shards[2]}, "missing shard 2/3")
	expect(t, 2, []string{"report", shards[0], shards[1], shards[2], shards[1]}, "the same run")
	for _, change := range [][]string{{"--seed", "2"}, {"--cases", "11"}} {
		other := shardReports(t, 0, 3, append([]string{"backend", "--cases", "10"}, change...)...)
		expect(t, 3, []string{"report", shards[0], shards[1], other[2]}, "missing shard 3/3", "the same candidate, seed and options")
	}
	incomplete := expect(t, 3, []string{"report", "--json", shards[0]})
	expect(t, 3, []string{"report", tempFile(t, "merged.json", incomplete.stdout)}, "missing shard 2/3, 3/3")
}

// The files in testdata/v1 were stored by a release, and are never to be changed.
func TestStoredFilesOpenWhole(t *testing.T) {
	t.Parallel()
	anyOrder := cmp.Options{
		cmpopts.SortSlices(func(a, b report.Finding) bool { return a.File < b.File }),
		cmpopts.SortSlices(func(a, b report.Target) bool { return a.Name < b.Name }),
	}
	for _, name := range []string{"check.json", "fuzz.json"} {
		path := filepath.Join("testdata", "v1", name)
		stored, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		want := outcome{stdout: string(stored)}.report(t)
		powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(string(stored), "\n", "\r\n"))
		for _, file := range []string{path, tempFile(t, name, powerShell)} {
			if diff := cmp.Diff(want, expect(t, 1, []string{"report", "--json", file}).report(t), anyOrder); diff != "" {
				t.Errorf("%s (-stored +read):\n%s", file, diff)
			}
		}
	}
	expect(t, 0, []string{"replay", "testdata/v1/cases.jsonl", "--known", "testdata/v1/known.txt"}, "of 10 subjects")
}

func TestBadReportExitsTwoAndSaysWhy(t *testing.T) {
	t.Parallel()
	good := expect(t, 0, []string{"backend", "--cases", "1", "--json"}).stdout
	for content, phrase := range map[string]string{
		"":                    "ends too early",
		good[:len(good)/2]:    "ends too early",
		"PASS backend":        "not JSON",
		`{"subject":"a"}`:     "not a report",
		`{"version":2,"x":1}`: "version: 2",
		strings.Replace(good, `"seed"`, `"sead"`, 1):                     "sead",
		strings.Replace(good, `"passed"`, `"failed"`, 1):                 `the subjects make it "passed"`,
		strings.ReplaceAll(good, `"passed"`, `"fine"`):                   "subjects[0].verdict",
		strings.Replace(good, `{`, `{"shard":{"index":3,"count":2},`, 1): "shard: 3/2",
		strings.Replace(good, `"check"`, `"CHECK"`, 1):                   `verb: "CHECK"`,
		strings.Repeat("[", 1_000_000):                                   "expected an object",
	} {
		expect(t, 2, []string{"report", tempFile(t, "bad.json", content)}, "bad.json: ", phrase)
	}
	expect(t, 2, []string{"report"}, "name at least one report")
}

func TestPageShowsEverythingAndUsersTextStaysText(t *testing.T) {
	t.Parallel()
	stored, err := os.ReadFile("testdata/v1/fuzz.json")
	if err != nil {
		t.Fatal(err)
	}
	hostile := strings.NewReplacer("faulty", "<script>", "FuzzAssign", `\"><img src=x>`, "three", "</pre><script>").Replace(string(stored))
	path := filepath.Join(t.TempDir(), "new", "page.html")
	expect(t, 1, []string{"report", tempFile(t, "fuzz.json", hostile), "--html", path})
	page, _ := os.ReadFile(path)
	for text, want := range map[string]bool{
		"normalize/hang": true, "exact-multiple": true, "<polyline": true, "<circle": true, "&lt;script&gt;": true,
		"<script": false, "<img": false, "ZgotmplZ": false, "http://": false, "https://": false,
	} {
		if strings.Contains(string(page), text) != want {
			t.Errorf("the page has %q: %t", text, !want)
		}
	}
}
