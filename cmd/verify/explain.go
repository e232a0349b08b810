package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/explain"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/term"
)

func newExplainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [flags] [-- SPARK-SUBMIT-ARG...]",
		Short: "Show what a real configuration gets from the cluster, and why",
		Long: `explain reads spark-defaults.conf, yarn-site.xml, capacity-scheduler.xml and
spark-submit's arguments, and asks the model what the job gets from YARN,
Kubernetes or a standalone Master. It needs no files, and contacts nothing.

Exit status: 0 the job gets an executor, 1 it is refused or could never get one,
2 a file or an argument is unreadable or missing.`,
		Example: `  verify explain -- --master yarn --executor-memory 1g
  verify explain --conf-dir /etc/spark/conf --conf-dir /etc/hadoop/conf --nodes 10 -- app.jar
  verify explain -- --master k8s://api --deploy-mode cluster --executor-memory 10g app.py
  verify explain --workers 2x8:16g -- --executor-cores 2`,
		DisableFlagsInUseLine: true,
	}
	req := explain.Request{LookupEnv: os.LookupEnv}
	flags := cmd.Flags()
	flags.StringArrayVar(&req.ConfDirs, "conf-dir", nil, "read the files in `DIR`; may be repeated (default $SPARK_CONF_DIR and $HADOOP_CONF_DIR)")
	flags.StringVar((*string)(&req.Spark), "spark", "4.1", "Spark `RELEASE`: 2.4, 3.5 or 4.1")
	flags.Int32Var(&req.Nodes, "nodes", 0, "YARN: the cluster has `N` nodes")
	flags.StringSliceVar(&req.Workers, "workers", nil, "standalone: idle workers as `COUNTxCORES:MEMORY`, such as 2x8:16g; may be repeated")
	flags.StringVar(&req.MasterJSON, "master-json", "", "standalone: the Master's /json/ page, saved in `FILE`, or - for standard input")
	flags.Int32Var(&req.Tasks, "tasks", 0, "dynamic allocation: show the ramp for `N` waiting tasks")
	asJSON := flags.Bool("json", false, "print JSON in place of text")
	const dashes = "spark-submit's arguments go after --, as in: verify explain -- --master yarn"
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error { return fmt.Errorf("%w\n%s", err, dashes) })

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && cmd.ArgsLenAtDash() != 0 {
			return errors.New("a folder goes after --conf-dir, and " + dashes)
		}
		if flags.Changed("nodes") && req.Nodes < 1 || flags.Changed("tasks") && req.Tasks < 1 {
			return errors.New("--nodes and --tasks must be at least 1")
		}
		req.SubmitArgs, req.Stdin = args, cmd.InOrStdin()
		report, err := explain.Explain(req)
		if err != nil {
			return err
		}
		if out := cmd.OutOrStdout(); *asJSON {
			err = strictjson.WriteIndented(out, report)
		} else {
			_, err = fmt.Fprint(out, report.Text(term.StyleFor(out)))
		}
		switch {
		case err != nil:
			return err
		case report.Verdict == explain.Refused, report.Verdict == explain.Starved:
			return exitFinding
		case report.Verdict == explain.Unknown:
			return exitUsage
		}
		return nil
	}
	return cmd
}
