package target

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/allot/allot/internal/campaign/orders"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/verdict"
)

const (
	// longestWait stays under the ten seconds after which Go ends a worker.
	longestWait   = 8 * time.Second
	countInterval = 500 * time.Millisecond
)

// worker checks what the fuzzer hands it. Go stops at a failure, so it leaves each as a suspect instead.
type worker struct {
	*target
	fuzzer engine.Fuzzer
	// patient says that a case gets its whole timeout.
	patient bool
	avoided []verdict.Set
	seeds   [][]byte
	counted time.Time
	abort   *verdict.Abort
}

func (t *target) fuzz() error {
	options := t.options
	if options.Timeout = min(options.Timeout, longestWait); t.orders.Hurry {
		options.Timeout = engine.Hurried(options.Timeout)
	}
	w := &worker{target: t, fuzzer: t.job.Fuzzer(t.f.Context(), options), patient: options.Timeout == t.options.Timeout}
	if t.orders.AvoidClasses {
		w.seeds = w.fuzzer.Seeds(Seeds)
		for _, data := range t.orders.Avoid {
			w.avoided = append(w.avoided, w.fuzzer.Classes(data))
		}
	}
	t.f.Fuzz(func(test *testing.T, data []byte) {
		if err := w.try(data); err != nil {
			test.Fatal(err)
		}
	})
	return w.count()
}

func (w *worker) try(data []byte) error {
	same := func(other []byte) bool { return bytes.Equal(data, other) }
	if slices.ContainsFunc(w.orders.Avoid, same) {
		return nil
	}
	skip := func(classes verdict.Set) bool {
		covered := func(avoided verdict.Set) bool {
			return classes == avoided || avoided != 0 && classes&avoided == avoided
		}
		return slices.ContainsFunc(w.avoided, covered) && !slices.ContainsFunc(w.seeds, same)
	}
	// A slow input is put on file at once: the turn may end, and this process with it, before the timeout does.
	suspect := orders.Suspect{Data: data}
	finding, err := w.fuzzer.Try(data, skip, func() (withdraw func()) {
		_ = orders.Write(suspect.Path(w.orders.Suspects), suspect) // if it is a hang, the write below says what fails
		return func() { _ = os.Remove(suspect.Path(w.orders.Suspects)) }
	})
	if abort, ok := errors.AsType[*verdict.Abort](err); ok {
		w.abort = abort
	}

	if finding != nil {
		hung := finding.Check == verdict.Hang
		if suspect.Classes = w.fuzzer.Classes(data); w.patient || !hung {
			suspect.Seen = finding
		}
		if err := orders.Write(suspect.Path(w.orders.Suspects), suspect); err != nil {
			return err
		}
		if hung {
			return errors.Join(w.count(), die())
		}
	}
	if time.Since(w.counted) > countInterval {
		return w.count()
	}
	return nil
}

// count tells the campaign what this process has checked so far.
func (w *worker) count() error {
	w.counted = time.Now()
	result := w.fuzzer.Counts()
	if w.abort != nil {
		result.Verdict, result.Reason = report.Inconclusive, w.abort.Reason
	}
	return w.reply(orders.Reply{Result: result})
}

// die is the only way to stop a call that hangs. Unlike a failure, a kill makes Go write nothing to the user's testdata.
func die() error {
	self, err := os.FindProcess(os.Getpid())
	if err != nil {
		return err
	}
	return self.Kill()
}
