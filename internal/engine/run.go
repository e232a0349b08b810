package engine

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/verdict"
)

// run is one subject being checked.
type run[In, Out any] struct {
	*job[In, Out]
	ctx      context.Context
	opts     Options
	info     subject.Info
	leniency verdict.Leniency
	judge    *verdict.Judge[In, Out]
	// generate is nil if the subject is in none of the releases.
	generate func(*draw.Gen) In

	breakdowns breakdowns
	stopped    atomic.Pointer[verdict.Abort]
}

func (j *job[In, Out]) newRun(ctx context.Context, opts Options) *run[In, Out] {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.Shard = cmp.Or(opts.Shard, report.Shard{Index: 1, Count: 1})
	if opts.Workers == 0 || opts.Program != nil {
		opts.Workers = 1
	}
	if opts.Progress == nil {
		opts.Progress = func(string, float64) {}
	}
	leniency := opts.Leniency(j.def.Name)
	return &run[In, Out]{
		job: j, ctx: ctx, opts: opts, info: j.def.Info(), leniency: leniency,
		judge: verdict.New(j.def, leniency), generate: j.def.Generator(opts.Releases),
	}
}

// Leniency picks out what the options let the candidate off in one subject.
func (o *Options) Leniency(subject string) verdict.Leniency {
	leniency := verdict.Leniency{LawsOnly: o.LawsOnly}
	for _, path := range o.Ignore {
		if field, ours := strings.CutPrefix(path, subject+"."); ours {
			leniency.Ignore = append(leniency.Ignore, field)
		}
	}
	for _, entry := range o.Known {
		if entry.Subject == subject {
			leniency.Known = append(leniency.Known, entry.Name)
		}
	}
	return leniency
}

// stop ends the run. The first reason is the one that is reported.
func (r *run[In, Out]) stop(abort *verdict.Abort) { r.stopped.CompareAndSwap(nil, abort) }

func (r *run[In, Out]) going() bool { return r.stopped.Load() == nil && r.ctx.Err() == nil }

func (j *job[In, Out]) Run(ctx context.Context, opts Options) report.Subject {
	ballast()
	r := j.newRun(ctx, opts)
	result := report.Subject{Name: r.info.Name, Ignored: r.leniency.Ignore}
	streams := r.streams()
	if len(streams) == 0 {
		return r.nothingChecked(result, "no case is for the chosen Spark release")
	}
	if !opts.NoRandom {
		result.Releases = r.releases()
	}
	if opts.Program != nil && !r.probe(streams) && r.going() {
		return r.nothingChecked(result, unsupportedSubject)
	}

	var total tally[In, Out]
	for i, s := range streams {
		progress := func(cases int64, fraction float64) {
			r.opts.Progress(fmt.Sprintf("%s: %s, %s", r.info.Name, s.name, term.Count(cases, "case")), (float64(i)+fraction)/float64(len(streams)))
		}
		result.Engines = append(result.Engines, r.drain(s, &total, progress))
	}
	r.count(&result, &total)
	r.findings(&result, total.suspects)
	return r.settle(result, total.unexcused)
}

func (r *run[In, Out]) releases() (names []string) {
	for _, release := range r.def.Among(r.opts.Releases) {
		names = append(names, string(release))
	}
	return names
}

const unsupportedSubject = "the candidate does not support this subject"

func (r *run[In, Out]) nothingChecked(result report.Subject, reason string) report.Subject {
	result.Verdict, result.Reason = report.Skipped, reason
	if r.opts.Named {
		result.Verdict = report.Inconclusive
	}
	return result
}

func (r *run[In, Out]) count(result *report.Subject, total *tally[In, Out]) {
	excused := map[string]int64{}
	for i, class := range r.info.Classes {
		result.Classes = append(result.Classes, report.Count{Name: class.Name, Cases: total.classes[i]})
		excused[class.Name] = total.knownClasses[i]
	}
	for i, law := range r.info.Laws {
		result.Laws = append(result.Laws, report.Count{Name: law.Name, Cases: total.laws[i], Skipped: r.judge.Skipped.Has(i)})
		excused[law.Name] = total.knownLaws[i]
	}
	// Only a run of the default size, carried through, can tell that an entry no longer fails.
	full := r.going() && r.opts.Cases == nil && r.opts.Deadline.IsZero() && r.opts.Shard.Count == 1 && !r.opts.NoRandom && result.Cases() > 0
	for _, entry := range r.opts.Known {
		if entry.Subject == r.info.Name {
			cases := excused[entry.Name]
			result.Known = append(result.Known, report.Known{Name: entry.Name, Place: entry.Place, Cases: cases, Stale: full && cases == 0})
		}
	}
}

// settle gives the subject its verdict. unsupported counts the unsupported inputs that no known class excuses.
func (r *run[In, Out]) settle(result report.Subject, unsupported int64) report.Subject {
	var asked, excused int64
	for _, engine := range result.Engines {
		asked, excused = asked+engine.Cases, excused+engine.Excused
	}
	result.Verdict = report.Inconclusive
	switch abort := r.stopped.Load(); {
	case r.ctx.Err() != nil:
		result.Reason = "interrupted"
	case abort != nil:
		result.Reason, result.Trace = abort.Reason, abort.Trace
	case asked == 0 && r.opts.Deadline.IsZero():
		return r.nothingChecked(result, "this shard has none of its cases")
	case asked == 0:
		result.Reason = "the time ran out before its first case"
	case result.Cases() == 0:
		return r.nothingChecked(result, unsupportedSubject)
	case unsupported > 0:
		result.Reason = fmt.Sprintf("the candidate does not support %s; list their classes as known to accept that", term.Count(unsupported, "input"))
	case excused == asked && !r.opts.NoRandom:
		result.Reason = "every case failed and was excused as known, so nothing was checked"
	default:
		result.Verdict = report.Passed
	}

	for _, entry := range result.Known {
		if entry.Stale {
			result.Verdict = report.Failed
		}
	}
	if len(result.Findings) > 0 {
		result.Verdict = report.Failed
	}
	return result
}

// probe sends a program some inputs, to spare a whole run on one that never
// answers or supports nothing. It reports whether the run is worth starting.
func (r *run[In, Out]) probe(streams []stream[In, Out]) bool {
	const perEngine, mostBreakdowns, mostCostly = 300, 20, 2
	var broken, costly int
	for _, s := range streams {
		cursor := s.open()
		for i := int64(0); i < min(s.size, perEngine) && r.going(); i++ {
			var trial verdict.Trial[In, Out]
			r.try(&trial, cursor.at(i), r.opts.Timeout)
			switch breakdown := trial.Breakdown; {
			case trial.Abort != nil:
				r.stop(trial.Abort)
			case breakdown != nil:
				if broken++; breakdown.Costly {
					costly++
				}
				if broken == mostBreakdowns || costly == mostCostly {
					r.stop(&verdict.Abort{Reason: "the program answered none of its first requests: " + breakdown.Cause, Trace: breakdown.Trace})
				}
			case !trial.Unsupported:
				return true
			}
		}
	}
	return broken > 0
}

// try runs one whole trial.
func (r *run[In, Out]) try(trial *verdict.Trial[In, Out], c testCase[In, Out], timeout time.Duration) {
	if r.judge.Open(trial, c.in, c.want); trial.Abort == nil {
		r.judge.Close(trial, r.ask(trial.Copy, timeout))
	}
}

// ask gets the candidate's answer within the timeout.
func (r *run[In, Out]) ask(in In, timeout time.Duration) (answer verdict.Answer[Out]) {
	if r.opts.Program == nil {
		return verdict.CallWithin(timeout, r.function, in)
	}
	answer.Err = r.opts.Program.Ask(r.ctx, r.info.Name, in, &answer.Out, r.leniency.Ignore, timeout)
	return answer
}
