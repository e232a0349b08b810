// Package target is a fuzz target's side of a campaign: it carries out the campaign's orders.
package target

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/allot/allot/internal/campaign/orders"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/settings"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/internal/wire"
)

// Seeds is how many random cases the fuzzer starts from.
const Seeds = 256

// target is a fuzz target under orders.
type target struct {
	f       *testing.F
	job     engine.Job
	orders  orders.Orders
	options engine.Options
}

// Obey carries out the campaign's orders. It reports false if this process has none.
func Obey(f *testing.F, job engine.Job, own settings.Settings) bool {
	f.Helper()
	path := os.Getenv(orders.Variable)
	if path == "" {
		return false
	}
	given, err := orders.Read[orders.Orders](path)
	if err == nil {
		err = (&target{f: f, job: job, orders: given}).obey(own)
	}
	if err != nil {
		f.Fatal(err)
	}
	if given.Step != orders.Fuzz {
		f.SkipNow() // a target must either fuzz or skip
	}
	return true
}

func (t *target) obey(own settings.Settings) (err error) {
	if t.orders.Step == orders.Serve {
		return t.serve()
	}
	reply := orders.Reply{Result: report.Subject{Name: t.job.Info().Name}}
	if t.options, err = gate.Options(t.overlay(own)); err != nil {
		reply.BadSetting = err.Error()
		return t.reply(reply)
	}
	if t.orders.Isolated {
		program, err := t.ownProgram()
		if err != nil {
			return err
		}
		defer program.Close()
		t.options.Program = program
	}

	fuzzer := t.job.Fuzzer(t.f.Context(), t.options)
	switch {
	case t.orders.Step == orders.Replay:
		reply.Result = t.replay()
	case fuzzer == nil:
		reply.Result.Verdict, reply.Result.Reason = report.Skipped, "it is not in the chosen Spark release"
	case t.orders.Step == orders.Describe:
		reply.Seeds = fuzzer.Seeds(Seeds)
	case t.orders.Step == orders.Fuzz:
		return t.fuzz()
	case t.orders.Step == orders.Shrink:
		finding, err := fuzzer.Shrink(t.orders.Data, t.orders.LikelyRepeat)
		if abort, ok := errors.AsType[*verdict.Abort](err); ok {
			reply.Result.Verdict, reply.Result.Reason, reply.Result.Trace = report.Inconclusive, abort.Reason, abort.Trace
		} else if finding != nil {
			reply.Result.Add(*finding)
		}
	default:
		reply.BadSetting = fmt.Sprintf("its version of allot has no step %q: upgrade it", t.orders.Step)
	}
	return t.reply(reply)
}

// overlay lays the command's flags over the target's options.
func (t *target) overlay(own settings.Settings) settings.Settings {
	flags := t.orders.Settings
	if t.orders.OnlyGiven {
		own.Corpus = nil
	}
	own.Seed, own.Shard, own.Timeout = cmp.Or(flags.Seed, own.Seed), flags.Shard, cmp.Or(flags.Timeout, own.Timeout)
	own.Corpus, own.Ignore, own.Known = slices.Concat(own.Corpus, flags.Corpus), slices.Concat(own.Ignore, flags.Ignore), slices.Concat(own.Known, flags.Known)
	if own.LawsOnly = own.LawsOnly || flags.LawsOnly; len(flags.Spark) > 0 {
		own.Spark = flags.Spark
	}
	return own
}

func (t *target) replay() report.Subject {
	options := t.options
	if options.NoScope, options.NoRandom = true, true; t.orders.OnlyGiven {
		options.Corpus = nil
	}
	return t.job.Run(t.f.Context(), options)
}

func (t *target) reply(reply orders.Reply) error {
	return orders.Write(filepath.Join(t.orders.Replies, fmt.Sprintf("%d.json", os.Getpid())), reply)
}

// ownProgram is this test binary again, serving the candidate.
func (t *target) ownProgram() (*wire.Program, error) {
	path := os.Getenv(orders.Variable) + ".serve"
	program := &wire.Program{Argv: os.Args, Env: append(os.Environ(), orders.Variable+"="+path)}
	return program, orders.Write(path, orders.Orders{Step: orders.Serve})
}

// serve never returns, since the testing package would print its verdict among the replies.
func (t *target) serve() error {
	replies := os.Stdout
	os.Stdout = os.Stderr // the candidate may print
	err := wire.Serve(os.Stdin, replies, func(request wire.Request) (strictjson.Raw, error) {
		return t.job.Answer(t.f.Context(), engine.Options{}, request.Input)
	})
	if abort, ok := errors.AsType[*verdict.Abort](err); ok {
		fmt.Fprintf(os.Stderr, "%s\n%s\n", abort.Reason, abort.Trace)
		os.Exit(1)
	}
	os.Exit(0)
	return nil
}
