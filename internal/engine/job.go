// Package engine runs a candidate on the cases of any subject (recorded,
// enumerated and random), and turns its failures into findings.
package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/known"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/model/spec"
)

// Defaults of the options.
const (
	DefaultSeed    = 1
	DefaultTimeout = 5 * time.Second
)

// Options says what to run. Known, Ignore and the cases may hold entries of other subjects, which are passed over.
type Options struct {
	Seed int64
	// Cases is the number of random cases. Nil means the subject's own, or no end if there is a Deadline.
	Cases    *int64
	Deadline time.Time
	// Shard is the share of the cases to run. Its zero value means all.
	Shard report.Shard
	// Releases are those to generate inputs for. None means the subject's newest.
	Releases []spec.Release
	// Timeout bounds one case. Zero means DefaultTimeout.
	Timeout time.Duration
	// Workers is how many cases run at once. Zero means one.
	Workers int

	// Corpus cases are replayed if they are for one of the Releases; Own cases always are.
	Corpus, Own []casefile.Stored
	// NoScope and NoRandom switch an engine off.
	NoScope, NoRandom bool
	// Drivers are further engines, which run last.
	Drivers []Driver
	// FailFast stops at the first failure.
	FailFast bool
	// NoShrink reports failures as they came.
	NoShrink bool

	// Ignore holds output fields, each after its subject's name and a dot.
	Ignore   []string
	LawsOnly bool
	Known    []known.Entry

	// Program, if set, is the candidate in place of the job's function.
	Program Program
	// Named says that the user asked for this subject, so that checking nothing is not a skip.
	Named bool
	// Progress is told now and then what is being done, and how much of the subject is.
	Progress func(doing string, fraction float64)
}

// Driver is an engine whose choices come from outside this package.
type Driver struct {
	Name  string
	Cases int64
	// Draw calls use with a source whose choices depend on the seed alone.
	Draw func(seed uint64, use func(draw.Source))
}

// Program is a candidate in another process.
type Program interface {
	// Ask decodes the program's answer into output. Its error is that of a [verdict.Answer].
	Ask(ctx context.Context, subject string, input, output any, ignore []string, timeout time.Duration) error
}

// Job is a subject and a function that answers it, with their types hidden.
type Job interface {
	Info() subject.Info
	// Validate says what is wrong with a stored case of this subject.
	Validate(casefile.Case) error
	// Answer decodes an input and encodes the answer of the program, or of the function if that is nil.
	Answer(ctx context.Context, opts Options, input []byte) (strictjson.Raw, error)
	// Run checks the candidate.
	Run(ctx context.Context, opts Options) report.Subject
	// Record hands emit the candidate's answers to random cases.
	Record(ctx context.Context, opts Options, emit func(casefile.Case) error) error
	// Fuzzer returns nil if the subject is in none of the releases.
	Fuzzer(ctx context.Context, opts Options) Fuzzer
}

type job[In, Out any] struct {
	def      *subject.Def[In, Out]
	function func(In) (Out, error)
}

// NewJob pairs a subject with a candidate function.
func NewJob[In, Out any](def *subject.Def[In, Out], function func(In) (Out, error)) Job {
	return &job[In, Out]{def: def, function: function}
}

func (j *job[In, Out]) Info() subject.Info { return j.def.Info() }

func (j *job[In, Out]) Validate(c casefile.Case) error {
	in, _, err := j.decode(c)
	if err != nil {
		return err
	}
	return validateInput(j.def, in)
}

// validateInput asks the model, since some limits take the subject's logic to decide.
func validateInput[In, Out any](def *subject.Def[In, Out], in In) error {
	if err := verdict.Call(def.Model, in).Err; errors.Is(err, spec.ErrInvalid) {
		return err
	}
	return nil
}

func (j *job[In, Out]) decode(c casefile.Case) (in In, want verdict.Answer[Out], err error) {
	if err := strictjson.Unmarshal(c.Input, &in); err != nil {
		return in, want, strictjson.Within("input", err)
	}
	if c.WantError {
		return in, verdict.Answer[Out]{Err: spec.ErrRefused}, nil
	}
	err = strictjson.Unmarshal(c.Want, &want.Out)
	return in, want, strictjson.Within("want", err)
}

func (j *job[In, Out]) Answer(ctx context.Context, opts Options, input []byte) (strictjson.Raw, error) {
	var in In
	if err := strictjson.Unmarshal(input, &in); err != nil {
		return nil, strictjson.Within("input", err)
	}
	var answer verdict.Answer[Out]
	if opts.Program == nil {
		answer = verdict.Call(j.function, in)
	} else if answer.Err = validateInput(j.def, in); answer.Err == nil {
		r := j.newRun(ctx, opts)
		answer = r.ask(in, r.opts.Timeout)
	}
	if answer.Err != nil {
		return nil, answer.Err
	}
	return strictjson.Marshal(answer.Out), nil
}

// LimitOwnToReleases leaves out the user's own cases too, where they are for other releases.
func (o *Options) LimitOwnToReleases() { o.Corpus, o.Own = slices.Concat(o.Own, o.Corpus), nil }
