package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/report"
)

func newReportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Merge JSON reports and render them",
		Long: `report merges the reports that --json printed, and renders the result. Its exit
status is the merged verdict's, and a missing shard makes that inconclusive.`,
		Example: `  verify report shard-*.json
  verify report nightly.json --html nightly.html --junit nightly.xml`,
	}
	f := addFlags(cmd, "json", "junit", "html")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if len(files) == 0 {
			return errors.New(`name at least one report, as written by "verify --json > FILE"`)
		}
		parts := make([]report.Part, len(files))
		for i, file := range files {
			r, err := report.Load(file)
			if err != nil {
				return err
			}
			parts[i] = report.Part{File: file, Report: r}
		}
		merged, err := report.Merge(parts)
		if err != nil {
			return err
		}
		return f.publish(cmd, merged)
	}
	return cmd
}
