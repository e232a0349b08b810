// Package report holds the outcome of a run, and renders it. Its JSON form is
// promised to users: keys may be added, and none may change or go.
package report

import (
	"io"
	"slices"

	"github.com/allot/allot/internal/strictjson"
)

// Version is the version of the JSON form.
const Version = 1

// Verdict is the outcome of a run, or of one subject in it.
type Verdict string

// The verdicts. Only a subject can be Skipped.
const (
	Passed       Verdict = "passed"
	Failed       Verdict = "failed"
	Inconclusive Verdict = "inconclusive"
	Skipped      Verdict = "skipped"
)

// The engines that cases come from, in the order that they run.
const (
	EngineCorpus = "corpus"
	EngineScope  = "small-scope"
	EngineRandom = "random"
	EngineRapid  = "rapid"
	EngineFuzz   = "fuzz"
)

// Report is one run.
type Report struct {
	Version int `json:"version"`
	// Verb is the command that ran: check, replay or fuzz, or report if reports of several are merged.
	Verb      string `json:"verb"`
	Candidate string `json:"candidate"`
	Seed      int64  `json:"seed"`
	// RandomCases is the number of random cases a subject, if the user set it.
	RandomCases *int64  `json:"random_cases,omitzero"`
	Shard       *Shard  `json:"shard,omitzero"`
	Verdict     Verdict `json:"verdict"`
	// Reason says why the run as a whole is inconclusive, if no subject does.
	Reason   string    `json:"reason,omitzero"`
	Notices  []string  `json:"notices,omitzero"`
	Seconds  float64   `json:"seconds"`
	Subjects []Subject `json:"subjects"`
	// Targets are those of a fuzzing campaign.
	Targets []Target `json:"targets,omitzero"`
}

// Shard is one of Count disjoint shares of a run. Index starts at 1.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Subject is what a run did with one subject.
type Subject struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Reason says why the subject was skipped or not fully checked, and Trace what the candidate last printed.
	Reason   string    `json:"reason,omitzero"`
	Trace    string    `json:"trace,omitzero"`
	Releases []string  `json:"releases"`
	Ignored  []string  `json:"ignored,omitzero"`
	Engines  []Engine  `json:"engines"`
	Classes  []Count   `json:"classes"`
	Laws     []Count   `json:"laws"`
	Known    []Known   `json:"known,omitzero"`
	Findings []Finding `json:"findings"`
}

// Engine counts the cases of one engine. Failed, Excused and Unsupported are among Cases.
type Engine struct {
	Name        string `json:"name"`
	Cases       int64  `json:"cases"`
	Failed      int64  `json:"failed"`
	Excused     int64  `json:"excused"`
	Unsupported int64  `json:"unsupported"`
	// Partial says that the engine left out some of its cases, and Total how many it has.
	Partial bool  `json:"partial"`
	Total   int64 `json:"total,omitzero"`
}

// Count is how many cases were in a class, or met a law's condition.
type Count struct {
	Name  string `json:"name"`
	Cases int64  `json:"cases"`
	// Skipped marks a law that was not checked.
	Skipped bool `json:"skipped,omitzero"`
}

// Known is an accepted difference, with the number of cases that it excused.
type Known struct {
	Name  string `json:"name"`
	Place string `json:"place"`
	Cases int64  `json:"cases"`
	// Stale marks an entry that excused nothing in a full run, which fails the run.
	Stale bool `json:"stale,omitzero"`
}

// Finding is a failure, shrunk to a smallest case.
type Finding struct {
	// Check is the law or the common check that failed. Says states it, and Detail how it was broken.
	Check  string `json:"check"`
	Says   string `json:"says"`
	Detail string `json:"detail,omitzero"`
	// Field is the first output field that differs.
	Field string `json:"field,omitzero"`
	// Shape is the keys and kinds of event in Input. With Check and Field it tells findings apart.
	Shape []string `json:"shape"`
	// Classes are those of Input, by which it could be listed as known.
	Classes []string `json:"classes"`

	// Target is the fuzz target whose candidate failed.
	Target string `json:"target,omitzero"`
	// Engine and Case say where the failure first came up.
	Engine string `json:"engine"`
	Case   int64  `json:"case"`
	// Recorded lists the file and line of each recorded case that fails in this way.
	Recorded []string `json:"recorded,omitzero"`
	// Name is that of the recorded case that Input comes from.
	Name string `json:"name,omitzero"`
	// Caveat says why Input may not be minimal, or may not fail again.
	Caveat string `json:"caveat,omitzero"`

	Input strictjson.Raw `json:"input"`
	// Source says who gave the right answer, which is Want or else a refusal.
	Source    string         `json:"source"`
	Want      strictjson.Raw `json:"want,omitzero"`
	WantError bool           `json:"want_error,omitzero"`
	Got       strictjson.Raw `json:"got,omitzero"`
	GotError  string         `json:"got_error,omitzero"`
	Diff      []string       `json:"diff,omitzero"`
	Picture   string         `json:"picture,omitzero"`
	Trace     string         `json:"trace,omitzero"`

	// File is where the case is saved, and Replay the command that runs it again.
	File   string `json:"file,omitzero"`
	Replay string `json:"replay,omitzero"`
}

// SameAs says whether two failures of one subject are the same finding.
func (f *Finding) SameAs(other *Finding) bool {
	return f.sameSymptom(other) && slices.Equal(f.Shape, other.Shape)
}

func (f *Finding) sameSymptom(other *Finding) bool {
	return f.Check == other.Check && f.Field == other.Field && f.Target == other.Target
}

// Add keeps a finding unless the subject has the same one already, and reports whether it was new.
func (s *Subject) Add(finding Finding) bool {
	for i := range s.Findings {
		if old := &s.Findings[i]; old.SameAs(&finding) {
			old.Recorded = append(old.Recorded, finding.Recorded...)
			return false
		}
	}
	s.Findings = append(s.Findings, finding)
	return true
}

// FoldRecorded tidies the findings that come from recorded cases, which have no
// choices to shrink: each joins the first earlier finding with the same symptom.
func (s *Subject) FoldRecorded() {
	var kept []Finding
	for _, f := range s.Findings {
		host := slices.IndexFunc(kept, func(old Finding) bool { return old.sameSymptom(&f) })
		if f.Engine != EngineCorpus || host < 0 {
			kept = append(kept, f)
			continue
		}
		kept[host].Recorded = append(kept[host].Recorded, f.Recorded...)
	}
	for i := range kept {
		slices.Sort(kept[i].Recorded)
		kept[i].Recorded = slices.Compact(kept[i].Recorded)
	}
	s.Findings = kept
}

// Cases is how many cases the candidate was checked on.
func (s *Subject) Cases() (cases int64) {
	for _, engine := range s.Engines {
		cases += engine.Cases - engine.Unsupported
	}
	return cases
}

// Cases is how many cases the candidate was checked on.
func (r *Report) Cases() (cases int64) {
	for i := range r.Subjects {
		cases += r.Subjects[i].Cases()
	}
	return cases
}

// Settle derives the run's verdict from its subjects and its Reason. A finding
// stands whatever else happened, and a run that checked nothing never passes.
func (r *Report) Settle() {
	has := func(verdict Verdict) bool {
		return slices.ContainsFunc(r.Subjects, func(s Subject) bool { return s.Verdict == verdict })
	}
	switch {
	case has(Failed):
		r.Verdict = Failed
	case has(Inconclusive) || r.Reason != "":
		r.Verdict = Inconclusive
	case r.Cases() == 0:
		r.Verdict, r.Reason = Inconclusive, "nothing was checked"
	default:
		r.Verdict = Passed
	}
}

// WriteJSON writes the report for machines.
func (r *Report) WriteJSON(w io.Writer) error { return strictjson.WriteIndented(w, r) }
