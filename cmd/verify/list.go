package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/listing"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/term"
)

func newListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [SUBJECT...]",
		Short: "Show the subjects, with their laws, classes and an example",
		Example: `  verify list normalize
  verify list --json`,
		ValidArgs: catalog.Names(),
	}
	f := addFlags(cmd, "json")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		subjects, err := catalog.Select(args)
		if err != nil {
			return err
		}
		all, err := listing.Of(subjects)
		if err != nil {
			return err
		}
		if f.json {
			return strictjson.WriteIndented(cmd.OutOrStdout(), all)
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), all.Text(term.StyleFor(cmd.OutOrStdout())))
		return err
	}
	return cmd
}
