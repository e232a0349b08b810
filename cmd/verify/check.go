package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/gate"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [SUBJECT...] [-- PROGRAM ARG...]",
		Short: "Run the gate: the corpus, the small scope and random cases",
		Long: `check runs a candidate on the recorded corpus, on every input of a small scope,
and on seeded random cases. It reports each distinct failure, shrunk and saved.

The candidate is this module's impl, a PROGRAM that speaks the line protocol, or
real Spark (--spark-home). A program gets fewer cases by default.`,
		Example: `  verify                                      # every subject, on impl
  verify check normalize -- python3 mine.py   # your own program
  verify check assign --time 10m --seed 7
  verify check --spark-home /opt/spark        # real Spark against the model`,
		Args:      cobra.ArbitraryArgs,
		ValidArgs: catalog.Names(),
	}
	f := addFlags(cmd, "seed", "cases", "time", "shard", "spark", "spark-home", "timeout",
		"corpus", "ignore", "known", "laws-only", "out", "json", "junit", "html")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		names := operands(cmd, args)
		subjects, err := catalog.Select(names)
		if err != nil {
			return fmt.Errorf("%w; a program goes after \"--\", and \"verify --help\" lists the verbs", err)
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		c, err := f.candidate(ctx, cmd, args)
		if err != nil {
			return err
		}
		opts, err := f.options(c)
		if err != nil {
			return err
		}
		if opts.Named = len(names) > 0; f.sparkHome != "" {
			opts.LimitOwnToReleases() // one Spark cannot answer for another
		}
		return f.runPlan(ctx, cmd, c, subjects, gate.Plan{Verb: "check", Options: opts, Out: cmp.Or(f.Out, ".")})
	}
	return cmd
}
