// Package campaign runs all the native fuzz targets of a Go package within one
// budget, and turns what they find into a report.
package campaign

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/allot/allot/internal/campaign/orders"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/settings"
)

// Plan is a whole campaign.
type Plan struct {
	// Package is a folder or an import path.
	Package string
	// Names are the subjects or targets to run. None means all.
	Names []string
	// Settings go to the targets, as [orders.Orders] describes. Their Time is the budget.
	Settings settings.Settings
	// State is the folder to resume from. If it is empty, one in the user's cache serves.
	State string
	// Out and Replay are as [report.Report.Keep] takes them.
	Out    string
	Replay func(file string) string
	// ReplayOnly runs the recorded cases and does not fuzz. OnlyGiven leaves out all but those in Settings.
	ReplayOnly, OnlyGiven bool
	// Progress is told now and then what is being done, and each target's totals.
	Progress func(doing string, targets []report.Target)
}

// target is one fuzz target in a campaign.
type target struct {
	report.Target
	account
	// plain marks a target that does not call fuzz.Run, whose inputs only Go can read.
	plain   bool
	retired bool
	// explored says that the fuzzer got past the kept inputs.
	explored bool
	// landmark is the index of the last sample that has to stay.
	landmark int
	result   report.Subject
	// recorded are the findings among the recorded cases, which wait for the fuzzer to find smaller ones.
	recorded []report.Finding
	suspects
}

type campaign struct {
	Plan
	ctx      context.Context
	binary   *binary
	state    state
	targets  []*target
	report   *report.Report
	started  time.Time
	deadline time.Time
}

// Run carries out the plan. An error is the user's to mend.
func (p Plan) Run(ctx context.Context) (*report.Report, error) {
	scratch, err := os.MkdirTemp("", "allot-fuzz-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it holds nothing of value
	c := &campaign{Plan: p, ctx: ctx, report: &report.Report{
		Version: report.Version, Verb: "fuzz", Candidate: p.Package, Seed: p.Settings.Seed, Shard: p.Settings.Shard,
	}}
	err = c.setUp(scratch)
	if c.started = time.Now(); ctx.Err() != nil {
		return c.conclude(), nil
	} else if err != nil {
		return nil, err
	}

	for _, t := range c.targets {
		c.replayRecorded(t)
	}
	if !p.ReplayOnly {
		c.fuzz()
	}
	return c.conclude(), nil
}

func (c *campaign) setUp(scratch string) (err error) {
	// The targets run in their package's folder.
	for _, paths := range []*[]string{&c.Settings.Corpus, &c.Settings.Known} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			if (*paths)[i], err = filepath.Abs(path); err != nil {
				return err
			}
		}
	}
	c.Progress("building "+c.Package, nil)
	if c.binary, err = build(c.ctx, c.Package, scratch, !c.ReplayOnly); err != nil {
		return err
	}
	names, err := c.binary.targets(c.ctx)
	if err != nil {
		return err
	}
	if c.ReplayOnly {
		c.report.Verb = "replay"
	} else if c.state, err = openState(c.State, c.binary.importPath, max(c.shard(), 1)); err != nil {
		return err
	}
	for _, name := range names {
		if err := c.enlist(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	for _, name := range c.Names {
		if !slices.ContainsFunc(c.targets, func(t *target) bool { return t.Name == name || t.Subject == name }) {
			c.report.Subject(name).Absorb(inconclusive(c.Package+" has no fuzz target for it", ""))
		}
	}
	return nil
}

func (c *campaign) shard() int {
	if c.Settings.Shard == nil {
		return 0
	}
	return c.Settings.Shard.Index
}

// enlist asks a target what it checks, and takes it on if that is wanted.
func (c *campaign) enlist(name string) error {
	// A target that takes no orders runs its own seeds here, which may hang.
	ctx, cancel := context.WithTimeout(c.ctx, time.Minute)
	defer cancel()
	reply, _ := c.binary.ask(ctx, name, c.orders(orders.Describe))
	t := &target{Target: report.Target{Name: name, Subject: name, Shard: c.shard()}, plain: reply == nil}
	if !t.plain {
		if reply.BadSetting != "" {
			return errors.New(reply.BadSetting)
		}
		t.Subject, t.retired = reply.Result.Name, reply.Result.Verdict == report.Skipped
	}
	named := slices.Contains(c.Names, t.Name) || slices.Contains(c.Names, t.Subject)
	if len(c.Names) > 0 && !named || t.plain && c.ReplayOnly {
		return nil
	}
	t.result = report.Subject{Name: t.Subject, Verdict: report.Skipped}
	if c.targets = append(c.targets, t); t.retired {
		t.result.Absorb(reply.Result)
		if named {
			t.result.Verdict = report.Inconclusive
		}
	}
	if c.ReplayOnly || t.retired {
		return nil
	}
	if !t.plain {
		if err := c.state.seed(name, reply.Seeds); err != nil {
			return err
		}
	}
	return c.state.pool(name)
}

func (c *campaign) orders(step orders.Step) orders.Orders {
	return orders.Orders{Step: step, Settings: c.Settings, OnlyGiven: c.OnlyGiven}
}

func inconclusive(reason, trace string) report.Subject {
	return report.Subject{Verdict: report.Inconclusive, Reason: reason, Trace: trace}
}

func (c *campaign) replayRecorded(t *target) {
	if t.plain || t.retired && !c.ReplayOnly || c.ctx.Err() != nil {
		return
	}
	c.show(t.Name + ": recorded cases")
	reply, output := c.binary.askInSafety(c.ctx, t.Name, c.orders(orders.Replay))
	if reply == nil {
		t.result.Absorb(inconclusive("its recorded cases could not be run", output))
		return
	}
	t.recorded, reply.Result.Findings = reply.Result.Findings, nil
	t.result.Absorb(reply.Result)
}

func (c *campaign) fuzz() {
	c.started = time.Now()
	c.deadline = c.started.Add(c.Settings.Time)
	for _, t := range c.targets {
		c.sample(t, 0, true)
		c.examineSuspects(t, true)
	}
	for c.ctx.Err() == nil {
		active := slices.DeleteFunc(slices.Clone(c.targets), func(t *target) bool { return t.retired })
		accounts := make([]*account, len(active))
		for i, t := range active {
			accounts[i] = &t.account
		}
		next, length := nextTurn(accounts, c.Settings.Time, time.Until(c.deadline))
		if next < 0 {
			return
		}
		c.takeTurn(active[next], length)
	}
}

// add reports a finding, and saves it at once. It returns false for a repeat.
func (c *campaign) add(t *target, finding report.Finding) bool {
	finding.Target, t.result.Verdict = t.Name, report.Failed
	if !t.result.Add(finding) {
		return false
	}
	c.report.Keep(t.Subject, &t.result.Findings[len(t.result.Findings)-1], c.Out, c.Replay)
	return true
}

func (c *campaign) conclude() *report.Report {
	r := c.report
	for _, t := range c.targets {
		for _, finding := range t.recorded {
			finding.Target = t.Name
			t.result.Add(finding)
		}
		if !c.ReplayOnly {
			t.result.FoldRecorded()
			c.closeAccount(t)
		}
		for i := range t.result.Findings {
			if f := &t.result.Findings[i]; f.Engine == report.EngineCorpus {
				r.Keep(t.Subject, f, c.Out, c.Replay)
			}
		}
		if !c.OnlyGiven || t.result.Verdict != report.Skipped {
			r.Subject(t.Subject).Absorb(t.result)
		}
	}
	if c.ctx.Err() != nil {
		r.Reason = "interrupted"
	}
	r.Seconds = c.elapsed()
	r.Settle()
	return r
}

// closeAccount makes sure that a target which was not fuzzed in earnest does not pass.
func (c *campaign) closeAccount(t *target) {
	switch {
	case c.ctx.Err() != nil:
		t.result.Absorb(inconclusive("interrupted", ""))
	case !t.retired && !t.explored && t.result.Verdict != report.Failed:
		t.result.Absorb(inconclusive("the time ran out before "+t.Name+" tried a new input", ""))
	case t.avoidsClasses() && t.result.Reason == "":
		t.result.Reason = "the candidate kept hanging or dying, so other inputs of the same classes were left out"
	}
	c.sample(t, 0, true)
	c.report.Targets = append(c.report.Targets, t.Target)
}

func (c *campaign) elapsed() float64 { return time.Since(c.started).Round(time.Millisecond).Seconds() }
