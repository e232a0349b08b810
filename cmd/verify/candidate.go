package main

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/wire"
)

// candidate is what a verb asks: a program, the real Spark or, with neither, this module's own code.
type candidate struct {
	name    string
	program *wire.Program
	// args name the candidate on a command line.
	args    []string
	notices []string
	// source says who gives a subject's answers.
	source func(subject string) string
}

// operands are the arguments before "--".
func operands(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		return args[:dash]
	}
	return args
}

// candidate reads the choice of candidate from the command line. Real Spark also settles the release.
func (f *flags) candidate(ctx context.Context, cmd *cobra.Command, args []string) (*candidate, error) {
	argv := args[len(operands(cmd, args)):]
	switch {
	case cmd.ArgsLenAtDash() >= 0 && len(argv) == 0:
		return nil, errors.New(`no program follows "--"`)
	case len(argv) > 0 && cmd.Flags().Changed("spark-home"):
		return nil, errors.New("give either a program or --spark-home, not both")
	case len(argv) > 0:
		name := shellquote.Join(argv...)
		return &candidate{
			name: name, program: &wire.Program{Argv: argv}, args: append([]string{"--"}, argv...),
			source: func(string) string { return "program: " + name },
		}, nil
	case cmd.Flags().Changed("spark-home"):
		return f.realSpark(ctx, cmd)
	}
	return &candidate{name: "impl", source: func(string) string { return engine.ModelSource }}, nil
}

// options reads the files that the flags name, and points the engine at the candidate.
func (f *flags) options(c *candidate) (engine.Options, error) {
	opts, err := gate.Options(f.Settings)
	if c.program != nil {
		opts.Program = c.program
	}
	return opts, err
}

func (c *candidate) close() {
	if c.program != nil {
		c.program.Close()
	}
}

// runPlan completes a plan from the flags, runs it on the subjects and publishes its report.
func (f *flags) runPlan(ctx context.Context, cmd *cobra.Command, c *candidate, subjects []*catalog.Entry, plan gate.Plan) error {
	for _, entry := range subjects {
		plan.Jobs = append(plan.Jobs, entry.Impl)
	}
	if c.program == nil && len(f.Spark) == 0 {
		plan.Options.Releases = subject.AllReleases
	}
	progress := term.NewProgress(cmd.ErrOrStderr())
	plan.Options.Workers, plan.Options.Progress = runtime.GOMAXPROCS(0), progress.Show
	plan.Candidate, plan.Time = c.name, f.Time
	plan.Replay = func(file string) string { return f.replayCommand(cmd, file, c.args) }

	r := plan.Run(ctx)
	progress.Done()
	c.close()
	r.Notices = append(c.notices, r.Notices...)
	return f.publish(cmd, r)
}

// replayCommand is the command that judges a case file as this run did.
func (f *flags) replayCommand(cmd *cobra.Command, file string, candidateArgs []string) string {
	words := []string{os.Args[0]}
	if strings.Contains(os.Args[0], "go-build") {
		words = []string{"go", "run", "github.com/allot/allot/cmd/verify"}
		if _, err := os.Stat("cmd/verify/candidate.go"); err == nil {
			words[2] = "./cmd/verify"
		}
	}
	if strings.HasPrefix(file, "-") {
		file = "./" + file
	}
	words = append(words, "replay", file)
	for _, field := range f.Ignore {
		words = append(words, "--ignore", field)
	}
	for _, list := range f.Known {
		words = append(words, "--known", list)
	}
	if f.LawsOnly {
		words = append(words, "--laws-only")
	}
	if cmd.Flags().Changed("timeout") {
		words = append(words, "--timeout", f.Timeout.String())
	}
	return shellquote.Join(append(words, candidateArgs...)...)
}

// printNotices is for the verbs whose standard output is data.
func (c *candidate) printNotices(cmd *cobra.Command) {
	for _, notice := range c.notices {
		cmd.PrintErrln("note:", term.Line(notice))
	}
}
