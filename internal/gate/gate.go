// Package gate turns a user's settings into a run over several subjects, and its report.
package gate

import (
	"context"
	"time"

	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
)

// Plan is a whole run.
type Plan struct {
	Verb, Candidate string
	Jobs            []engine.Job
	Options         engine.Options
	// Time, if not zero, is shared among the jobs.
	Time time.Duration
	// Out is the folder for findings. If it is empty, the cases are in files already and none is saved.
	Out string
	// Replay gives the command that runs a case file again.
	Replay func(file string) string
}

// Run runs each job in turn.
func (p Plan) Run(ctx context.Context) *report.Report {
	r := &report.Report{Version: report.Version, Verb: p.Verb, Candidate: p.Candidate, Seed: p.Options.Seed, RandomCases: p.Options.Cases}
	if p.Options.Shard.Count > 0 {
		r.Shard = &p.Options.Shard
	}
	started := time.Now()
	for i, job := range p.Jobs {
		if ctx.Err() != nil {
			break
		}
		opts := p.Options
		if p.Time > 0 {
			opts.Deadline = time.Now().Add((p.Time - time.Since(started)) / time.Duration(len(p.Jobs)-i))
		}
		if show := opts.Progress; show != nil {
			opts.Progress = func(doing string, fraction float64) { show(doing, (float64(i)+fraction)/float64(len(p.Jobs))) }
		}
		result := job.Run(ctx, opts)
		for n := range result.Findings {
			r.Keep(result.Name, &result.Findings[n], p.Out, p.Replay)
		}
		r.Subjects = append(r.Subjects, result)
	}
	if ctx.Err() != nil {
		r.Reason = "interrupted"
	}
	r.Seconds = time.Since(started).Round(time.Millisecond).Seconds()
	r.Settle()
	return r
}
