package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/verdict"
)

const defaultRecordedCases = 100

func newRecordCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "record SUBJECT... [-- PROGRAM ARG...]",
		Short: "Write generated inputs with a candidate's answers, as cases",
		Long: `record prints a case file: 100 random inputs a subject, unless --cases says
otherwise, each with its answer and who gave it. The answers are the model's, a
PROGRAM's, or real Spark's (--spark-home). They are not checked; "replay" does that.`,
		Example: `  verify record normalize --cases 1000 > vectors.jsonl
  verify record assign --spark-home /opt/spark > corpus/assign/vendor.jsonl`,
		ValidArgs: catalog.Names(),
	}
	f := addFlags(cmd, "seed", "cases", "spark", "spark-home", "timeout")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(operands(cmd, args)) == 0 {
			return errors.New(`name a subject to record (see "verify list")`)
		}
		subjects, err := catalog.Select(operands(cmd, args))
		if err != nil {
			return err
		}
		ctx, stop := interruptible(cmd)
		defer stop()
		c, err := f.candidate(ctx, cmd, args)
		if err != nil {
			return err
		}
		defer c.close()
		f.Cases = cmp.Or(f.Cases, new(int64(defaultRecordedCases)))
		opts, err := f.options(c)
		if err != nil {
			return err
		}
		c.printNotices(cmd)

		for _, entry := range subjects {
			var recorded int64
			err := entry.Model.Record(ctx, opts, func(one casefile.Case) error {
				recorded++
				one.Source = c.source(entry.Name)
				_, err := cmd.OutOrStdout().Write(one.Line())
				return err
			})
			switch {
			case err != nil:
				return err
			case recorded == 0:
				return &verdict.Abort{Reason: "no case of " + entry.Name + " was recorded: none was asked for, or the candidate supports none"}
			case recorded < *f.Cases:
				fmt.Fprintf(cmd.ErrOrStderr(), "note: %s: %d unsupported inputs were left out\n", entry.Name, *f.Cases-recorded)
			}
		}
		return nil
	}
	return cmd
}
