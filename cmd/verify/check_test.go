package main

import (
	"context"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPassShowsEnginesAndClassesAndWritesNothing(t *testing.T) {
	t.Parallel()
	out := filepath.Join(t.TempDir(), "findings")
	expect(t, 0, []string{"normalize", "--cases", "1000", "--out", out}, "corpus", "small-scope", "random 1,000", "exact-multiple", "Spark 4.1, 3.5, 2.4")
	if _, err := os.Stat(out); err == nil {
		t.Error("a pass made the folder for findings")
	}
}

func TestBadUsageExitsTwoAndSaysWhy(t *testing.T) {
	t.Parallel()
	for line, phrase := range map[string]string{
		"chekc":                          `unknown subject "chekc"`,
		"--bogus":                        "unknown flag",
		"--cases many":                   "whole number",
		"--cases -1":                     "cases: -1",
		"--time -1s":                     "negative",
		"--timeout 0":                    "timeout",
		"--shard 0/2":                    "1 <= K <= N",
		"--shard 3":                      "expected K/N",
		"--spark 3.0":                    `"3.0" is not one of`,
		"--ignore memory_mb":             "SUBJECT.FIELD",
		"--ignore assign.memory":         "workers.memory_mb",
		"--ignore assign.workers":        "left to check",
		"--known absent.txt":             "absent.txt",
		"--corpus absent":                "absent",
		"--spark-home absent":            "absent",
		"--spark-home absent -- program": "not both",
		"check --":                       "no program",
		"list asgn":                      "unknown subject",
		"record":                         "name a subject",
	} {
		expect(t, 2, strings.Fields(line), phrase)
	}
	for content, phrase := range map[string]string{
		"overflow":                     "known.txt:1: expected SUBJECT/LAW",
		"\nasgn/overflow":              `known.txt:2: unknown subject "asgn"`,
		"# one\n\nassign/over-flow":    `known.txt:3: assign has no law or class "over-flow"`,
		"# a\rassign/packed\r":         "known.txt:1: lines must end",
		strings.Repeat("x", 1_000_000): "known.txt:1:",
	} {
		expect(t, 2, []string{"--known", tempFile(t, "known.txt", content)}, phrase)
	}
}

func TestBadCaseExitsTwoWithFileLineAndCause(t *testing.T) {
	t.Parallel()
	for change, phrase := range map[[2]string]string{
		{`"normalize"`, `"normalise"`}:             `unknown subject "normalise"`,
		{`"request"`, `"Request"`}:                 `input: unknown key "Request"`,
		{`,"vcores":3`, ``}:                        `input.request: the key "vcores" is missing`,
		{`"vcores":3`, `"vcores":null`}:            "input.request.vcores: expected an integer, found null",
		{`"vcores":3`, `"vcores":-3`}:              "request.vcores: -3 is below 0",
		{`"vcores":3`, `"vcores":3.5`}:             "no fraction",
		{`"vcores":3`, `"vcores":2147483648`}:      "does not fit in 32 bits",
		{`"vcores":3`, `"vcores":3,"vcores":3`}:    `"vcores" is given twice`,
		{`"input":{`, `"input":{"hadoop":"",`}:     "input.hadoop: is empty",
		{`"want":{"memory_mb":5,`, `"want":{`}:     `want: the key "memory_mb" is missing`,
		{`"want":`, `"want_error":true,"want":`}:   `a case has either`,
		{`"want":{"memory_mb":5,"vcores":1}}`, ``}: "the JSON ends too early",
	} {
		file := tempFile(t, "bad.jsonl", largeRequest+"\n"+strings.Replace(largeRequest, change[0], change[1], 1))
		expect(t, 2, []string{"replay", file}, "bad.jsonl:3: ", phrase)
	}
}

func TestRunThatChecksNothingNeverPasses(t *testing.T) {
	t.Parallel()
	expect(t, 3, []string{"replay", t.TempDir()}, "nothing was checked")
	expect(t, 3, []string{"replay", tempFile(t, "empty.jsonl", "\n")}, "nothing was checked")
	expect(t, 3, []string{"replay", tempFile(t, "newest.jsonl", largeRequest), "--spark", "2.4"}, "chosen Spark release")
	expect(t, 3, []string{"normalize", "--time", "1ns"}, "time ran out")

	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if got := verifyWith(ctx, ""); got.code != 3 || !strings.Contains(got.stdout, "interrupted") {
		t.Errorf("interrupted, it gives %+v", got)
	}
}

func TestJUnitCountsFindingsAsFailures(t *testing.T) {
	t.Parallel()
	junit := filepath.Join(t.TempDir(), "reports", "junit.xml")
	wrong := strings.Replace(largeRequest, `"want":{"memory_mb":5`, `"name":"<b>&\u0001","want":{"memory_mb":6`, 1)
	expect(t, 1, []string{"replay", tempFile(t, "wrong.jsonl", wrong), "--junit", junit}, "memory_mb: want 6, got 5")
	var parsed struct {
		Failures int    `xml:"failures,attr"`
		Text     string `xml:"testsuite>testcase>failure"`
	}
	text, _ := os.ReadFile(junit)
	if err := xml.Unmarshal(text, &parsed); err != nil || parsed.Failures != 1 || !strings.Contains(parsed.Text, "<b>&") {
		t.Errorf("%v in %s", err, text)
	}
}

func TestServeAnswersABadRequestAndGoesOn(t *testing.T) {
	t.Parallel()
	const good = `{"subject":"target","input":{"target":3,"to_add":4,"executors":2,"needed":100}}`
	requests := []string{
		"\ufeff" + good + "\r", "", "junk", `{"subject":"nope","input":{}}`, strings.Replace(good, "3", "-3", 1),
		strings.Replace(good, `{"target"`, `{"max":0,"target"`, 1), strings.Repeat("[", 1_000_000), good,
	}
	const answer = `{"output":{"target":7,"to_add":8,"delta":4,"requested":true}}`
	wants := []string{answer, `{"error":"not JSON`, `{"error":"unknown subject`, `{"error":"invalid input: target`, `{"error":"refused`, `{"error":"expected an object`, answer}
	got := verifyWith(t.Context(), strings.Join(requests, "\n"), "serve")
	replies := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.code != 0 || len(replies) != len(wants) {
		t.Fatalf("%+v", got)
	}
	for i, want := range wants {
		if !strings.HasPrefix(replies[i], want) {
			t.Errorf("reply %d is %s, want %s", i, replies[i], want)
		}
	}
}

func TestListAndHelp(t *testing.T) {
	t.Parallel()
	expect(t, 0, []string{"list", "target"}, "target/within-bounds", "Holds when it starts there", "target/overflow", `"subject":"target"`)
	expect(t, 0, []string{"list", "--json"}, `"version": 1`, `"any_policy": true`)
	expect(t, 0, []string{"--version"}, "verify version")
	for _, verb := range newRootCommand().Commands() {
		expect(t, 0, []string{verb.Name(), "--help"}, "Examples:")
	}
}
