package campaign

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/allot/allot/internal/campaign/orders"
	"github.com/allot/allot/internal/report"
)

const (
	// overtime is how long after the end of its turn Go's fuzzer is given up on.
	overtime = 30 * time.Second
	// mostSamples bounds the points that a target's progress gains within turns, however long the campaign.
	mostSamples = 300
)

// takeTurn runs Go's fuzzer on one target, and deals with what it leaves.
func (c *campaign) takeTurn(t *target, length time.Duration) {
	ctx, cancel := context.WithTimeout(c.ctx, length+overtime)
	defer cancel()
	given := c.orders(orders.Fuzz)
	given.Suspects, given.Hurry = c.state.suspects(t.Name), t.hung
	given.Avoid, given.AvoidClasses = t.avoid, t.avoidsClasses()
	// Go would spend up to a minute trimming each input that it keeps. A few tries cut off the unread bytes.
	minimize := "20x"
	if t.plain {
		minimize = "200x"
	}
	var log goLog
	e, err := c.binary.prepare(ctx, given, &log, "-test.run=^$", "-test.fuzz=^"+t.Name+"$",
		"-test.fuzztime="+length.String(), "-test.fuzzminimizetime="+minimize, "-test.fuzzcachedir="+c.state.cache())
	if err != nil {
		t.retire("the fuzzer could not be started: "+err.Error(), "")
		return
	}
	defer e.finish()

	c.sample(t, 0, true)
	began, before, seconds := time.Now(), t.Last(), t.Seconds
	counts := func() (sum report.Subject) {
		sum.Verdict = report.Skipped
		for _, reply := range e.replies() {
			sum.Absorb(reply.Result)
		}
		if executions := log.now().executions; t.plain && executions > 0 {
			sum.Verdict, sum.Engines = report.Passed, []report.Engine{{Name: report.EngineFuzz, Cases: executions}}
		}
		return sum
	}
	done := make(chan error, 1)
	go func() { done <- e.Run() }()
	var sum report.Subject
	for ticks, running := time.Tick(500*time.Millisecond), true; running; {
		select {
		case err = <-done:
			running = false
		case <-ticks:
		}
		sum, t.Seconds = counts(), seconds+time.Since(began).Round(time.Millisecond).Seconds()
		c.sample(t, before.Executions+executions(sum), !running)
		c.show("fuzzing " + t.Name)
	}

	heard, lasted := log.now(), time.Since(began)
	warmUp := heard.warm.Sub(began)
	if heard.warm.IsZero() {
		warmUp = lasted / 2 // it needs longer, but how much is not known
	}
	news := t.Last().Kept - before.Kept
	if t.explored = t.explored || !heard.warm.IsZero(); !t.explored {
		news = t.Last().Kept // it has yet to get through them
	}
	t.charge(lasted, warmUp, news)
	t.result.Absorb(sum)
	if err == nil && lasted < length {
		t.retire("it ends without fuzzing, as a skipped test does", "")
	}
	c.explainEnd(t, heard, err)
}

func executions(counts report.Subject) (sum int64) {
	for _, engine := range counts.Engines {
		sum += engine.Cases
	}
	return sum
}

// explainEnd finds out why a turn ended.
func (c *campaign) explainEnd(t *target, heard heard, exit error) {
	failing := c.takeFailingInput(heard)
	if t.plain && failing != nil || heard.seedFailed() {
		c.addPlain(t, failing, heard.failure())
		return
	}
	if data, err := decodeInput(failing); err == nil {
		suspect := orders.Suspect{Data: data, Died: heard.failure()}
		path := suspect.Path(c.state.suspects(t.Name))
		// A worker that gave up on a hang has said more.
		if old, err := orders.Read[orders.Suspect](path); err != nil || old.Seen == nil {
			if err := orders.Write(path, suspect); err != nil {
				t.retire(err.Error(), suspect.Died)
			}
		}
	}
	breakdowns := len(t.avoid)
	c.examineSuspects(t, false)
	switch {
	case exit == nil, c.ctx.Err() != nil, len(t.avoid) > breakdowns, heard.ranOutOfTime():
	case heard.workerKilled():
		t.retire("a fuzzing process was killed, perhaps for want of memory", heard.failure())
	default:
		t.retire(fmt.Sprintf("Go's fuzzer failed (%v)", exit), heard.failure())
	}
}

// takeFailingInput removes the file that Go has written into the package, and the folders made for it.
func (c *campaign) takeFailingInput(heard heard) []byte {
	if heard.failingInput == "" {
		return nil
	}
	content, _ := os.ReadFile(filepath.Join(c.binary.dir, heard.failingInput)) // without it, the turn counts as failed
	for path := heard.failingInput; filepath.IsLocal(path) && path != "."; path = filepath.Dir(path) {
		if os.Remove(filepath.Join(c.binary.dir, path)) != nil {
			break // the folder holds other files
		}
	}
	return content
}

// retire gives a target no more turns, and keeps it from passing.
func (t *target) retire(reason, trace string) {
	t.retired = true
	t.result.Absorb(inconclusive(t.Name+": "+reason, trace))
}

// sample notes a target's totals. Unless it is a landmark, a sample is replaced by the next while it is near the one before.
func (c *campaign) sample(t *target, executions int64, landmark bool) {
	now := report.Sample{
		Seconds: c.elapsed(), Executions: max(executions, t.Last().Executions),
		Kept: int64(len(filesIn(c.state.inputs(t.Name), ""))), Findings: len(t.result.Findings),
	}
	if n := len(t.Progress); n > t.landmark+1 && t.Progress[n-1].Seconds-t.Progress[n-2].Seconds < c.Settings.Time.Seconds()/mostSamples {
		t.Progress = t.Progress[:n-1]
	}
	if t.Progress = append(t.Progress, now); landmark {
		t.landmark = len(t.Progress) - 1
	}
}

func (c *campaign) show(doing string) {
	var targets []report.Target
	if !c.deadline.IsZero() {
		doing += fmt.Sprintf(", %v left", max(time.Until(c.deadline), 0).Round(time.Second))
		for _, t := range c.targets {
			targets = append(targets, t.Target)
		}
	}
	c.Progress(doing, targets)
}
