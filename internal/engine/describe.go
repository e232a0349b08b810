package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/internal/verdict"
)

// ModelSource is the source of an answer that no real system has confirmed.
const ModelSource = "model"

const mostDiffLines = 50

// describe puts a failure in the terms of a report.
func describe[In, Out any](def *subject.Def[In, Out], judge *verdict.Judge[In, Out], s suspect[In, Out]) report.Finding {
	info, failure := def.Info(), s.result.Failure
	f := report.Finding{
		Check: failure.Check, Says: verdict.Says[failure.Check], Detail: failure.Detail, Field: failure.Field,
		Engine: s.engine, Case: s.number, Input: strictjson.Marshal(s.in), Source: ModelSource,
	}
	f.Shape = value.Shape(f.Input)
	for _, law := range info.Laws {
		if law.Name == f.Check {
			f.Says = law.Sentence()
		}
	}
	for i, class := range info.Classes {
		if s.result.Classes.Has(i) {
			f.Classes = append(f.Classes, class.Name)
		}
	}
	if s.stored != nil {
		f.Name, f.Source, f.Recorded = s.stored.Name, cmp.Or(s.stored.Source, "a case that names no source"), []string{s.stored.Place()}
	}

	want, got := failure.Want, failure.Got
	if f.WantError = want.Err != nil; !f.WantError {
		f.Want = strictjson.Marshal(want.Out)
	}
	switch {
	case s.result.Breakdown != nil && f.Check != verdict.ModelWrong:
		f.Trace = s.result.Breakdown.Trace
	case got.Err != nil:
		f.GotError = cmp.Or(got.Err.Error(), "(no message)")
	default:
		f.Got = strictjson.Marshal(got.Out)
	}
	if f.Want != nil && f.Got != nil {
		want.Out, got.Out = judge.Visible(want.Out), judge.Visible(got.Out)
		f.Diff = value.Diff(strictjson.Marshal(want.Out), strictjson.Marshal(got.Out))
		f.Diff = f.Diff[:min(len(f.Diff), mostDiffLines)]
		if def.Picture != nil {
			// A picture that cannot be drawn must not cost the finding.
			f.Picture = verdict.Call(func(in In) (string, error) { return def.Picture(in, want.Out, got.Out), nil }, s.in).Out
		}
	}
	return f
}

// CheckOne judges a function on one input, as it stands. It returns nil, an
// error for an invalid or unsupported input, or one that describes the failure.
func CheckOne[In, Out any](def *subject.Def[In, Out], function func(In) (Out, error), in In) error {
	// It does without a run, whose code would be compiled for every subject in every program that imports props.
	if err := validateInput(def, in); err != nil {
		return err
	}
	judge := verdict.New(def, verdict.Leniency{})
	var trial verdict.Trial[In, Out]
	if judge.Open(&trial, in, nil); trial.Abort == nil {
		judge.Close(&trial, verdict.CallWithin(DefaultTimeout, function, trial.Copy))
	}
	switch {
	case trial.Abort != nil:
		return trial.Abort
	case trial.Unsupported:
		return fmt.Errorf("%s: the candidate does not cover this input: %w", def.Name, errors.ErrUnsupported)
	case trial.Failure == nil:
		return nil
	}
	finding := describe(def, judge, suspect[In, Out]{testCase: testCase[In, Out]{in: in}, result: trial.Result})
	return errors.New(finding.Text(def.Name, term.Style{}))
}
