package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/settings"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/model/spec"
)

// flags holds the flags that verbs share, so that each means the same everywhere.
type flags struct {
	settings.Settings
	sparkHome string
	json      bool
	junit     string
	html      string
	pkg       string
}

// addFlags gives a verb the named flags.
func addFlags(cmd *cobra.Command, names ...string) *flags {
	f := &flags{Settings: settings.Default()}
	all := pflag.NewFlagSet("", pflag.ContinueOnError)
	all.Int64Var(&f.Seed, "seed", f.Seed, "seed `N` of the random cases")
	all.Func("cases", "`N` random cases a subject, in place of its default", f.setCases)
	all.DurationVar(&f.Time, "time", 0, "wall-clock budget `D` for the whole run, such as 90s or 1h")
	all.Func("shard", "run only share `K/N` of the work, K from 1", f.setShard)
	all.Func("spark", "Spark `RELEASE`: 2.4, 3.5, 4.1 or all (default: all for impl, else the subject's newest)", f.addRelease)
	all.StringVar(&f.sparkHome, "spark-home", "", "the candidate is the real Spark and Hadoop in `DIR`")
	all.DurationVar(&f.Timeout, "timeout", f.Timeout, "time `D` that one case may take")
	all.StringArrayVar(&f.Corpus, "corpus", nil, "also replay your own cases in `DIR` (repeatable)")
	all.StringSliceVar(&f.Ignore, "ignore", nil, "output `FIELD` that may be absent or wrong, such as assign.workers.memory_mb (repeatable)")
	all.StringArrayVar(&f.Known, "known", nil, "`FILE` of accepted differences, a SUBJECT/LAW or SUBJECT/CLASS a line")
	all.BoolVar(&f.LawsOnly, "laws-only", false, "check only the laws that any sound scheduler obeys")
	all.StringVar(&f.Out, "out", f.Out, "`DIR` in which findings are saved as case files")
	all.BoolVar(&f.json, "json", false, "print JSON in place of text")
	all.StringVar(&f.junit, "junit", "", "also write the report as JUnit XML to `FILE`")
	all.StringVar(&f.html, "html", "", "also write the report as one self-contained page to `FILE`")
	all.StringVar(&f.pkg, "package", "", "the candidates are the fuzz targets of the Go package at `PATH`")
	cmd.Flags().SortFlags = false
	for _, name := range names {
		cmd.Flags().AddFlag(all.Lookup(name))
	}
	return f
}

func (f *flags) setCases(text string) error {
	cases, err := strconv.ParseInt(text, 10, 64)
	if f.Cases = &cases; err != nil {
		return errors.New("expected a whole number")
	}
	return nil
}

func (f *flags) setShard(text string) error {
	k, n, _ := strings.Cut(text, "/")
	index, errIndex := strconv.Atoi(k)
	count, errCount := strconv.Atoi(n)
	if f.Shard = (&report.Shard{Index: index, Count: count}); errIndex != nil || errCount != nil {
		return errors.New("expected K/N, such as 1/4")
	}
	return nil
}

func (f *flags) addRelease(text string) error {
	if text == "all" {
		f.Spark = append(f.Spark, subject.AllReleases...)
	} else {
		f.Spark = append(f.Spark, spec.Release(text))
	}
	return nil
}

// publish writes a report in the forms that the flags ask for, and gives the exit code of its verdict.
func (f *flags) publish(cmd *cobra.Command, r *report.Report) error {
	out := cmd.OutOrStdout()
	var err error
	if f.json {
		err = r.WriteJSON(out)
	} else {
		_, err = fmt.Fprint(out, r.Text(term.StyleFor(out)))
	}
	if f.junit != "" {
		err = errors.Join(err, writeFile(f.junit, r.WriteJUnit))
	}
	if f.html != "" {
		err = errors.Join(err, writeFile(f.html, r.WriteHTML))
	}
	switch {
	case err != nil:
		return err
	case r.Verdict == report.Failed:
		return exitFinding
	case r.Verdict != report.Passed:
		return exitInconclusive
	}
	return nil
}

// writeFile writes a whole file, and makes its folder if need be.
func writeFile(name string, write func(io.Writer) error) error {
	var content bytes.Buffer
	if err := errors.Join(write(&content), os.MkdirAll(filepath.Dir(name), 0o777)); err != nil {
		return err
	}
	return os.WriteFile(name, content.Bytes(), 0o666)
}
