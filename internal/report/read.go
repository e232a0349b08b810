package report

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/strictjson"
)

// MostShards is the most shares that a run can be split into.
const MostShards = 1_000_000

// Load reads a JSON report from a file.
func Load(name string) (*Report, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return r, nil
}

// Read reads a JSON report, and refuses one that contradicts itself.
func Read(source io.Reader) (*Report, error) {
	text, err := io.ReadAll(io.LimitReader(casefile.Text(source), strictjson.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > strictjson.MaxBytes {
		return nil, fmt.Errorf("the report is %w", strictjson.ErrTooLarge)
	}
	// The version goes first, since it explains any other mismatch.
	var head struct {
		Version *int `json:"version"`
	}
	if json.Unmarshal(text, &head) == nil {
		if head.Version == nil {
			return nil, errors.New(`not a report: it has no "version" (reports come from the flag --json)`)
		} else if *head.Version != Version {
			return nil, fmt.Errorf("version: %d is not %d, the newest that this verify reads", *head.Version, Version)
		}
	}
	r := &Report{}
	if err := strictjson.Unmarshal(text, r); err != nil {
		return nil, err
	}
	return r, r.validate()
}

func (r *Report) validate() error {
	if verbs := []string{"check", "replay", "fuzz", "report"}; !slices.Contains(verbs, r.Verb) {
		return fmt.Errorf("verb: %.40q is not one of %q", r.Verb, verbs)
	}
	if s := r.Shard; s != nil && (s.Index < 1 || s.Index > s.Count || s.Count > MostShards) {
		return fmt.Errorf("shard: %d/%d is not K/N with 1 <= K <= N <= %d", s.Index, s.Count, MostShards)
	}
	for i := range r.Subjects {
		s := &r.Subjects[i]
		switch {
		case !slices.Contains([]Verdict{Passed, Failed, Inconclusive, Skipped}, s.Verdict):
			return fmt.Errorf("subjects[%d].verdict: %.40q is not a verdict", i, s.Verdict)
		case len(s.Findings) > 0 && s.Verdict != Failed:
			return fmt.Errorf("subjects[%d].verdict: it is %q, but the subject has findings", i, s.Verdict)
		case slices.ContainsFunc(s.Engines, func(e Engine) bool { return min(e.Cases, e.Failed, e.Excused, e.Unsupported) < 0 }):
			return fmt.Errorf("subjects[%d].engines: a count is negative", i)
		}
		for n := range s.Findings {
			s.Findings[n].compact()
		}
	}
	settled := *r
	if settled.Settle(); settled.Verdict != r.Verdict {
		return fmt.Errorf("verdict: it is %.40q, but the subjects make it %q", r.Verdict, settled.Verdict)
	}
	return nil
}

// compact undoes the indentation of a report in the cases that it holds.
func (f *Finding) compact() {
	for _, raw := range []*strictjson.Raw{&f.Input, &f.Want, &f.Got} {
		if *raw != nil {
			_ = raw.Compact() // it was valid when it was read
		}
	}
}
