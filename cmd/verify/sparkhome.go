package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/upstream"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/internal/wire"
	"github.com/allot/allot/model/spec"
)

// jvmTimeout is the default timeout for real Spark, whose first case of a subject loads thousands of classes.
const jvmTimeout = time.Minute

// realSpark is the candidate of --spark-home. Its release becomes the run's.
func (f *flags) realSpark(ctx context.Context, cmd *cobra.Command) (*candidate, error) {
	home, err := upstream.Open(f.sparkHome)
	if err != nil {
		return nil, err
	}
	release := spec.Release(home.Release)
	if len(f.Spark) > 0 && !slices.Contains(f.Spark, release) {
		return nil, fmt.Errorf("%s holds Spark %s: leave --spark out, since the release is read from there", f.sparkHome, home.Version)
	}
	f.Spark = []spec.Release{release}
	if !cmd.Flags().Changed("timeout") {
		f.Timeout = jvmTimeout
	}
	argv, err := home.Command(ctx)
	if ctx.Err() != nil {
		return nil, &verdict.Abort{Reason: "interrupted"}
	} else if err != nil {
		return nil, err
	}

	c := &candidate{
		name: "Spark " + home.Version, program: &wire.Program{Argv: argv},
		args: []string{"--spark-home", f.sparkHome}, source: home.Source,
	}
	if home.Notice != "" {
		c.notices = []string{home.Notice}
	}
	return c, nil
}
