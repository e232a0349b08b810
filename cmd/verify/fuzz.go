package main

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/campaign"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/gate"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/term"
)

func newFuzzCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fuzz [SUBJECT...]",
		Short: "Run a native fuzzing campaign",
		Long: `fuzz runs every fuzz target of a Go package (./fuzz by default) under Go's fuzzer,
within one budget (a minute by default). It shrinks and saves each distinct
failure or hang, and goes on. It needs Go and the package's source.

A SUBJECT, or a target's name such as FuzzCaseFile, picks some of the targets.
Building the package, and shrinking the first failure of each kind, take time
beyond the budget.`,
		Example: `  verify fuzz --time 10m
  verify fuzz pod --package ./sizing --state .fuzz-state
  verify fuzz --time 1h --shard 2/4 --json > shard-2.json`,
		ValidArgs: catalog.Names(),
	}
	state := cmd.Flags().String("state", "", "`DIR` that holds what the fuzzer has learned (default: in your cache folder)")
	f := addFlags(cmd, "package", "time", "shard", "seed", "spark", "timeout", "corpus", "ignore", "known", "laws-only", "out", "json", "junit", "html")
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		for _, name := range operands(cmd, names) {
			if _, err := catalog.Find(name); err != nil && !strings.HasPrefix(name, "Fuzz") {
				return err
			}
		}
		if !cmd.Flags().Changed("time") {
			f.Time = time.Minute
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		return f.runCampaign(ctx, cmd, campaign.Plan{Package: cmp.Or(f.pkg, "./fuzz"), Names: names, State: *state, Out: cmp.Or(f.Out, ".")})
	}
	return cmd
}

// runCampaign completes a plan from the flags, runs it and publishes its report.
func (f *flags) runCampaign(ctx context.Context, cmd *cobra.Command, plan campaign.Plan) error {
	if cmd.ArgsLenAtDash() >= 0 {
		return errors.New(`the candidates are the package's Go functions, so no program may follow "--"; "verify check" takes one`)
	}
	if _, err := gate.Options(f.Settings); err != nil {
		return err
	}
	if plan.Settings = f.Settings; !cmd.Flags().Changed("timeout") {
		plan.Settings.Timeout = 0 // each target keeps its own
	}
	plan.Replay = func(file string) string { return f.replayCommand(cmd, file, []string{"--package", plan.Package}) }
	board := term.NewBoard(cmd.ErrOrStderr())
	plan.Progress = func(doing string, targets []report.Target) {
		board.Show(report.TargetTable(targets) + term.Line(doing) + "\n")
	}
	r, err := plan.Run(ctx)
	if board.Done(); err != nil {
		return err
	}
	return f.publish(cmd, r)
}
