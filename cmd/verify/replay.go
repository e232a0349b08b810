package main

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/campaign"
	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/gate"
)

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay [PATH...] [-- PROGRAM ARG...]",
		Short: "Run saved cases",
		Long: `replay runs a candidate on case files, and on the .jsonl and .json files below
folders. With no PATH it runs the embedded corpus. Cases of any release are run
from a PATH, unless --spark or --spark-home picks one.`,
		Example: `  verify replay                                # the embedded corpus, on impl
  verify replay findings -- python3 mine.py    # are the findings fixed?
  verify replay findings --package ./sizing    # on the functions behind fuzz targets
  verify replay case.jsonl --spark-home /opt/spark`,
	}
	f := addFlags(cmd, "spark", "spark-home", "package", "timeout", "corpus", "ignore", "known", "laws-only", "out", "json", "junit", "html")
	cmd.MarkFlagsMutuallyExclusive("package", "spark-home")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd)
		defer stop()
		paths := operands(cmd, args)
		f.Corpus = append(f.Corpus, paths...)
		plan := gate.Plan{Verb: "replay", Out: cmp.Or(f.Out, ".")}
		if len(paths) > 0 && !cmd.Flags().Changed("out") {
			plan.Out = "" // the cases are in files already
		}
		if cmd.Flags().Changed("package") {
			return f.runCampaign(ctx, cmd, campaign.Plan{Package: f.pkg, Out: plan.Out, ReplayOnly: true, OnlyGiven: len(paths) > 0})
		}
		c, err := f.candidate(ctx, cmd, args)
		if err != nil {
			return err
		}
		if plan.Options, err = f.options(c); err != nil {
			return err
		}
		opts := &plan.Options
		if opts.NoScope, opts.NoRandom = true, true; len(paths) > 0 {
			opts.Corpus = nil
		}
		if len(f.Spark) > 0 {
			opts.LimitOwnToReleases()
		}

		var subjects []*catalog.Entry
		for i := range catalog.All {
			has := func(c casefile.Stored) bool { return c.Subject == catalog.All[i].Name }
			if slices.ContainsFunc(opts.Own, has) || slices.ContainsFunc(opts.Corpus, has) {
				subjects = append(subjects, &catalog.All[i])
			}
		}
		return f.runPlan(ctx, cmd, c, subjects, plan)
	}
	return cmd
}
