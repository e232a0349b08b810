package main

import (
	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/wire"
)

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Answer the line protocol with the model, impl or real Spark",
		Long: `serve reads one request a line from standard input and writes one reply a line,
until its input ends. A bad request gets an error, and serving goes on.`,
		Example: `  echo '{"subject":"target","input":{"target":3,"to_add":4,"executors":2,"needed":100}}' | verify serve
  verify check -- verify serve --impl`,
		Args: cobra.NoArgs,
	}
	useImpl := cmd.Flags().Bool("impl", false, "answer with impl in place of the model")
	f := addFlags(cmd, "spark-home", "timeout")
	cmd.MarkFlagsMutuallyExclusive("impl", "spark-home")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		c, err := f.candidate(cmd.Context(), cmd, args)
		if err != nil {
			return err
		}
		defer c.close()
		opts, err := f.options(c)
		if err != nil {
			return err
		}
		c.printNotices(cmd)
		return wire.Serve(cmd.InOrStdin(), cmd.OutOrStdout(), func(request wire.Request) (strictjson.Raw, error) {
			entry, err := catalog.Find(request.Subject)
			if err != nil {
				return nil, err
			}
			if *useImpl {
				return entry.Impl.Answer(cmd.Context(), opts, request.Input)
			}
			return entry.Model.Answer(cmd.Context(), opts, request.Input)
		})
	}
	return cmd
}
