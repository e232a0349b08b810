// Verify checks implementations of Spark and YARN resource allocation against a
// reference model, its laws, and cases recorded from real Spark and Hadoop.
//
// Run "verify --help" for its verbs.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/internal/verdict"
)

// exitCode is the error of a verb that has printed its report and did not pass.
type exitCode int

const (
	exitFinding      exitCode = 1
	exitUsage        exitCode = 2
	exitInconclusive exitCode = 3
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	os.Exit(execute(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// execute runs one command line. A verb's error exits 2, unless it is an exitCode or an abort.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(append([]string{}, args...))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	fmt.Fprintln(stderr, "verify:", term.Lines(err.Error()))
	if abort, ok := errors.AsType[*verdict.Abort](err); ok {
		if abort.Trace != "" {
			fmt.Fprintln(stderr, term.Lines(abort.Trace))
		}
		return int(exitInconclusive)
	}
	return int(exitUsage)
}

// interruptible is the context of a verb that has processes to end or a report to finish when it is told to stop.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

func newRootCommand() *cobra.Command {
	root := newCheckCommand()
	root.Use = "verify [SUBJECT...] [-- PROGRAM ARG...]"
	root.Long = `verify checks implementations of Spark and YARN resource allocation against a
reference model, its laws, and cases recorded from real Spark and Hadoop.
With no verb it runs "check".

Exit status: 0 passed, 1 a finding, 2 bad usage or a bad file, 3 inconclusive.`
	root.Version = "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see \"%s --help\")", err, cmd.CommandPath())
	})
	root.AddCommand(
		newCheckCommand(),
		newReplayCommand(),
		newServeCommand(),
		newListCommand(),
		newRecordCommand(),
		newFuzzCommand(),
		newReportCommand(),
		newExplainCommand(),
	)
	return root
}
