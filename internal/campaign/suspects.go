package campaign

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/allot/allot/internal/campaign/orders"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/verdict"
)

const (
	// Each hang or death costs a restart. After so many, a target leaves out their classes, to get on with the rest.
	breakdownsBeforeAvoiding = 4
	// Likely repeats may use up to one part in this many of the budget.
	repeatShare = 4
)

// suspects is what a target's failures have shown so far.
type suspects struct {
	sieve verdict.Sieve
	// examined holds the files that stand behind a finding, or are to be avoided.
	examined   map[string]bool
	avoid      [][]byte
	hung, died bool
	onRepeats  time.Duration
}

// examineSuspects turns the target's new suspects into findings, and drops those that pass or repeat.
// Inherited ones are from earlier campaigns, so the candidate may have been mended since.
func (c *campaign) examineSuspects(t *target, inherited bool) {
	dir := c.state.suspects(t.Name)
	var fresh []orders.Suspect
	for _, path := range filesIn(dir, ".json") {
		if t.examined[path] || t.plain {
			continue
		}
		if s, err := orders.Read[orders.Suspect](path); err == nil {
			fresh = append(fresh, s)
		} else {
			c.report.Notices = append(c.report.Notices, "a damaged file of the state was passed over: "+err.Error())
			t.settled(path)
		}
	}
	slices.SortFunc(fresh, func(a, b orders.Suspect) int { return cmp.Compare(len(a.Data), len(b.Data)) })
	for _, s := range fresh {
		switch {
		case c.ctx.Err() != nil:
			c.addUnshrunk(t, s, inherited)
		case c.examine(t, s, inherited):
			t.settled(s.Path(dir))
		default:
			_ = os.Remove(s.Path(dir)) // if it stays, it is only examined again
		}
	}
}

// avoidsClasses holds only once the target has failed, so it never narrows a campaign that passes.
func (s *suspects) avoidsClasses() bool {
	return (s.hung || s.died) && len(s.avoid) >= breakdownsBeforeAvoiding
}

func (s *suspects) settled(path string) {
	if s.examined == nil {
		s.examined = map[string]bool{}
	}
	s.examined[path] = true
}

// examine reports whether the suspect is worth keeping for the next campaign.
func (c *campaign) examine(t *target, s orders.Suspect, inherited bool) (keep bool) {
	given := c.orders(orders.Shrink)
	given.Data, given.Isolated = s.Data, s.Seen == nil || s.Seen.Check == verdict.Hang
	switch {
	case given.Isolated && (s.Died == "" && t.hung || s.Died != "" && t.died):
		// Each step of shrinking another would cost a timeout or a restart.
		t.avoid = append(t.avoid, s.Data)
		return true
	case !given.Isolated && !inherited:
		novel, first := t.sieve.Keep(s.Seen.Check, s.Seen.Field, s.Classes)
		spent := time.Now().After(c.deadline) || t.onRepeats > c.Settings.Time/time.Duration(repeatShare*len(c.targets))
		if given.LikelyRepeat = !first; !novel || !first && spent {
			return false
		}
	}

	c.show(t.Name + ": shrinking a failure")
	began := time.Now()
	reply, output := c.binary.askInSafety(c.ctx, t.Name, given)
	if given.LikelyRepeat {
		t.onRepeats += time.Since(began)
	} else {
		c.deadline = c.deadline.Add(time.Since(began)) // one failure must not starve the other targets
	}
	defer c.sample(t, 0, true)

	switch {
	case c.ctx.Err() != nil:
		c.addUnshrunk(t, s, inherited)
		return true
	case reply == nil:
		t.retire("a failure could not be examined", output)
		return true
	case len(reply.Result.Findings) > 0:
		finding := reply.Result.Findings[0]
		t.hung, t.died = t.hung || finding.Check == verdict.Hang, t.died || given.Isolated && finding.Check == verdict.Crash
		if given.Isolated {
			t.avoid = append(t.avoid, s.Data)
		}
		// Half shrunk, a repeat would pass for a new finding.
		return (!given.LikelyRepeat || finding.Caveat == "") && c.add(t, finding)
	case reply.Result.Verdict == report.Inconclusive:
		t.retire(reply.Result.Reason, reply.Result.Trace)
		return true
	case inherited || given.LikelyRepeat: // mended, or nothing new
	case s.Seen != nil:
		if s.Seen.Caveat = engine.Flaky; given.Isolated {
			t.avoid = append(t.avoid, s.Data)
		}
		return c.add(t, *s.Seen)
	case s.Died != "":
		t.retire("a fuzzing process died on an input that passes when it is run alone", s.Died)
	case given.Isolated:
		t.avoid = append(t.avoid, s.Data) // it passes, but too slowly for a worker to wait
	}
	return false
}

// addUnshrunk reports a failure that an interruption left no time for. It stays in the state, for the next campaign to shrink.
func (c *campaign) addUnshrunk(t *target, s orders.Suspect, inherited bool) {
	if s.Seen == nil || inherited {
		return
	}
	if !slices.ContainsFunc(t.result.Findings, func(f report.Finding) bool { return f.Check == s.Seen.Check && f.Field == s.Seen.Field }) {
		s.Seen.Caveat = "the campaign was interrupted before this was shrunk; the next one with the same state will do it"
		c.add(t, *s.Seen)
	}
}

// addPlain reports a failure that only Go can describe, and ends the target's turns, since repeats could not be told from it.
func (c *campaign) addPlain(t *target, input []byte, account string) {
	finding := report.Finding{
		Check: verdict.Crash, Says: "The fuzz target passes on every input.", Engine: report.EngineFuzz, Target: t.Name,
		Input: strictjson.Marshal(string(input)), Trace: term.Clip(account, 20),
	}
	if input != nil {
		name := orders.Name(input)
		finding.File = filepath.Join(c.Out, t.Name, name)
		// Among the kept inputs, it fails the next campaign too until it is mended.
		for _, path := range []string{finding.File, filepath.Join(c.state.inputs(t.Name), name)} {
			if err := writeFile(path, input); err != nil {
				c.report.Notices = append(c.report.Notices, "a failing input could not be saved: "+err.Error())
			}
		}
		finding.Caveat = "to replay it, copy the saved file to " + filepath.Join("testdata", "fuzz", t.Name) + " in the package"
	}
	finding.Replay = shellquote.Join("go", "test", "-C", c.binary.dir, "-run", "^"+t.Name+"$")
	t.retired, t.result.Verdict = true, report.Failed
	t.result.Add(finding)
}
