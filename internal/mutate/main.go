// Mutate measures whether the checks notice small changes to impl and model.
//
//	go run ./internal/mutate [PATH-PREFIX...]
//
// Building the tests again for each mutant would take hours. So every mutant is
// compiled in at once, through an overlay and behind a switch, and a process
// turns one on. docs/strength.md describes the method.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

var mutatedPackages = []string{"impl", "model", "model/spec"}

const equivalentsFile = "internal/mutate/equivalent.txt"

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "mutate:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, prefixes []string) error {
	started := time.Now()
	listed, err := os.ReadFile(equivalentsFile)
	if err != nil {
		return fmt.Errorf("%w (run it from the root of the repository)", err)
	}
	equivalent, err := parseEquivalents(string(listed))
	if err != nil {
		return fmt.Errorf("%s:%w", equivalentsFile, err)
	}
	scratch, err := os.MkdirTemp("", "allot-mutate-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it holds nothing of value

	all, overlay, err := instrument(mutatedPackages, scratch)
	if err != nil {
		return err
	}
	wanted := func(name string) bool {
		return len(prefixes) == 0 || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	mutants := slices.DeleteFunc(all, func(m *mutant) bool { return !wanted(m.name) })
	if len(mutants) == 0 {
		return fmt.Errorf("no mutant is in %q", prefixes)
	}
	fmt.Fprintf(os.Stderr, "building and timing the checks for %d mutants\n", len(mutants))
	checks, err := prepareChecks(ctx, overlay, scratch)
	if err != nil {
		return err
	}
	inParallel(mutants, func(m *mutant) {
		if m.hunt(ctx, checks); m.fate == timedOut {
			fmt.Fprintf(os.Stderr, "timed out at %s:\t%s\n", m.place, m.name)
		} else if m.id%200 == 0 {
			fmt.Fprintf(os.Stderr, "%v: at %s\n", time.Since(started).Round(time.Second), m.place)
		}
	})
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	complaints := judge(mutants, slices.DeleteFunc(equivalent, func(name string) bool { return !wanted(name) }))
	printScore(os.Stdout, mutants)
	fmt.Printf("\n%v\n", time.Since(started).Round(time.Second))
	if len(complaints) > 0 {
		return fmt.Errorf("kill these, or mend %s:\n%s", equivalentsFile, strings.Join(complaints, "\n"))
	}
	return nil
}
