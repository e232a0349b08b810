package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"
)

func checkNormalize(t *testing.T, mode string, flags ...string) []string {
	t.Helper()
	return slices.Concat([]string{"check", "normalize", "--out", t.TempDir()}, flags, asProgram(mode))
}

func TestMisbehaviourIsAShrunkFindingThatNamesTheCause(t *testing.T) {
	const smallest = `{"request":{"memory_mb":5,"vcores":3},"minimum":{"memory_mb":0,"vcores":0},"maximum":{"memory_mb":0,"vcores":0}}`
	for mode, want := range map[string]struct{ check, detail string }{
		"crashes":        {"crash", "exit status 7"},
		"stops-mid-line": {"crash", `after the partial reply {"output":{"`},
		"hangs":          {"hang", "no answer within 1s"},
		"prints-junk":    {"bad-reply", "not JSON"},
		"answers-twice":  {"bad-reply", "more than one line"},
		"omits-a-key":    {"bad-reply", `output: the key "vcores" is missing`},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			r := expect(t, 1, checkNormalize(t, mode, "--json", "--timeout", "1s", "--cases", "60")).report(t)
			f := r.Subjects[0].Findings[0]
			if f.Check != want.check || !strings.Contains(f.Detail, want.detail) || !strings.Contains(f.Trace, "last words") {
				t.Errorf("got %s: %q, with the trace %q", f.Check, f.Detail, f.Trace)
			}
			if input := strings.Join(strings.Fields(string(f.Input)), ""); input != smallest {
				t.Errorf("shrunk to %s (%s)", input, f.Caveat)
			}
			if corpus := r.Subjects[0].Engines[0]; corpus.Failed < 2 || corpus.Failed == corpus.Cases {
				t.Errorf("the run did not go on after a restart: %+v", corpus)
			}
		})
	}
}

const largeRequest = `{"subject":"normalize","input":{"request":{"memory_mb":5,"vcores":3},"minimum":{"memory_mb":1,"vcores":1},` +
	`"maximum":{"memory_mb":9,"vcores":9}},"want":{"memory_mb":5,"vcores":1}}` + "\n"

func TestFloodIsCutOff(t *testing.T) {
	t.Parallel()
	small := strings.Replace(largeRequest, `"vcores":3`, `"vcores":1`, 1)
	file := tempFile(t, "cases.jsonl", small+largeRequest)
	expect(t, 1, slices.Concat([]string{"replay", file, "--timeout", "1m"}, asProgram("floods")), "floods its output", "cases.jsonl:2", "last words")
}

func TestProgramThatNeverAnswersIsInconclusive(t *testing.T) {
	for mode, phrases := range map[string][]string{
		"dies-at-start": {"exit status 4", "cannot open its library"},
		"never-flushes": {"flush each reply"},
		"silent":        {"no answer within"},
	} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			expect(t, 3, checkNormalize(t, mode, "--timeout", "500ms"), phrases...)
		})
	}
	expect(t, 3, []string{"check", "--", filepath.Join(t.TempDir(), "absent")}, "did not start")
}

func TestProgramsTextCannotDriveTheTerminal(t *testing.T) {
	t.Parallel()
	if got := expect(t, 1, checkNormalize(t, "prints-junk", "--cases", "0"), `Traceback \x1b[2J`); strings.Contains(got.stdout, "\x1b") {
		t.Errorf("an escape got through:\n%q", got.stdout)
	}
}

func TestUnsupportedSubjectsAndInputs(t *testing.T) {
	t.Parallel()
	expect(t, 0, slices.Concat([]string{"--cases", "50"}, asProgram("crlf")), "SKIP assign", "PASS normalize", "(partial, of")
	expect(t, 3, slices.Concat([]string{"normalize", "target", "--cases", "50"}, asProgram("right")), "does not support this subject")
	expect(t, 3, checkNormalize(t, "shuns-overflow", "--cases", "500"), "does not support")
	known := tempFile(t, "known.txt", "normalize/overflow\n")
	expect(t, 0, checkNormalize(t, "shuns-overflow", "--cases", "500", "--known", known), "overflow excused")
}

func TestPartlyRightProgram(t *testing.T) {
	t.Parallel()
	expect(t, 0, checkNormalize(t, "no-vcores", "--cases", "100", "--ignore", "normalize.vcores"), "ignored vcores", "skipped within-limits")
	expect(t, 1, checkNormalize(t, "overgrants", "--cases", "100"), "normalize/less-than-one-increment-over")
	expect(t, 0, checkNormalize(t, "overgrants", "--cases", "100", "--laws-only"), "skipped multiple-of-minimum")
	expect(t, 1, checkNormalize(t, "refuses", "--cases", "100", "--laws-only"), "refuses-valid-input", "too large")
}

func TestKnownDifferences(t *testing.T) {
	t.Parallel()
	known := tempFile(t, "known.txt", "\ufeff# accepted\r\n\r\n  normalize/overflow  # we use 64 bits\r\nassign/packed")
	expect(t, 0, checkNormalize(t, "crashes-on-overflow", "--known", known, "--cases", "2000"), "overflow excused")
	expect(t, 1, checkNormalize(t, "right", "--known", known), "overflow no longer fails", "known.txt:3")
	expect(t, 0, checkNormalize(t, "right", "--known", known, "--cases", "10"), "did not fail here")
	expect(t, 0, checkNormalize(t, "right", "--known", known, "--shard", "1/9"), "did not fail here")
	expect(t, 1, checkNormalize(t, "overgrants", "--known", known, "--cases", "100"), "FINDING")
}

func TestFindingIsSavedAndItsCommandReplaysIt(t *testing.T) {
	t.Parallel()
	f := expect(t, 1, checkNormalize(t, "overgrants", "--cases", "100", "--json")).report(t).Subjects[0].Findings[0]
	words, err := shellquote.Split(f.Replay)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, 1, words[slices.Index(words, "replay"):], "normalize/"+f.Check, f.File+":1")
	expect(t, 0, []string{"replay", f.File})

	own := expect(t, 0, checkNormalize(t, "right", "--cases", "0", "--json", "--corpus", f.File)).report(t)
	plain := expect(t, 0, checkNormalize(t, "right", "--cases", "0", "--json")).report(t)
	if own.Subjects[0].Engines[0].Cases != plain.Subjects[0].Engines[0].Cases+1 {
		t.Error("--corpus did not add its case")
	}
}

func TestRecordNamesWhoAnswered(t *testing.T) {
	t.Parallel()
	fromModel := expect(t, 0, []string{"record", "target", "normalize", "--cases", "40", "--spark", "all"}, `"source":"model"`)
	expect(t, 0, []string{"replay", tempFile(t, "model.jsonl", fromModel.stdout)}, "in 80 cases")

	wrong := expect(t, 0, slices.Concat([]string{"record", "normalize"}, asProgram("overgrants")), `"source":"program: `)
	file := tempFile(t, "wrong.jsonl", wrong.stdout)
	expect(t, 1, []string{"replay", file}, "wrong-answer")
	expect(t, 1, slices.Concat([]string{"replay", file}, asProgram("overgrants")), "model-wrong")
	expect(t, 3, slices.Concat([]string{"record", "normalize"}, asProgram("crashes")), "exit status 7", "last words")
	expect(t, 3, slices.Concat([]string{"record", "assign"}, asProgram("right")), "no case of assign")
}

func TestServeIsARightCandidateForEverySubject(t *testing.T) {
	t.Parallel()
	expect(t, 0, slices.Concat([]string{"replay", "--spark", "all"}, asProgram("verify", "serve")))
	expect(t, 0, slices.Concat([]string{"replay", "--spark", "all"}, asProgram("verify", "serve", "--impl")))
}
