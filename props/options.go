package props

import (
	"time"

	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/settings"
	"github.com/allot/allot/model/spec"
)

// Option changes what proptest.Check and fuzz.Run do. Each mirrors the verify
// flag of the same name. A bad value fails the test that uses it.
type Option settings.Option

func option(apply func(*settings.Settings)) Option { return Option(settings.NewOption(apply)) }

// Seed picks the random cases. It is fixed by default, so a test is repeatable.
func Seed(seed int64) Option { return option(func(s *settings.Settings) { s.Seed = seed }) }

// Cases sets the number of random cases.
func Cases(n int) Option { return option(func(s *settings.Settings) { s.Cases = new(int64(n)) }) }

// Time runs random cases until the budget is spent.
func Time(budget time.Duration) Option { return option(func(s *settings.Settings) { s.Time = budget }) }

// Shard runs the k-th of n disjoint shares of the cases, with k from 1.
func Shard(k, n int) Option {
	return option(func(s *settings.Settings) { s.Shard = &report.Shard{Index: k, Count: n} })
}

// Out sets the folder in which findings are saved as case files: "findings" by default.
func Out(dir string) Option { return option(func(s *settings.Settings) { s.Out = dir }) }

// Corpus replays your own case files, or folders of them, beside the embedded corpus.
func Corpus(paths ...string) Option {
	return option(func(s *settings.Settings) { s.Corpus = append(s.Corpus, paths...) })
}

// Ignore leaves out output fields that the candidate does not compute, such as
// "assign.workers.memory_mb". Laws that read them are skipped.
func Ignore(fields ...string) Option {
	return option(func(s *settings.Settings) { s.Ignore = append(s.Ignore, fields...) })
}

// Known accepts the differences that a file lists, a SUBJECT/LAW or
// SUBJECT/CLASS a line. An entry that no longer fails fails a full run.
func Known(file string) Option {
	return option(func(s *settings.Settings) { s.Known = append(s.Known, file) })
}

// LawsOnly checks only the laws that any sound scheduler obeys, and not Spark's particular choices.
func LawsOnly() Option { return option(func(s *settings.Settings) { s.LawsOnly = true }) }

// Timeout sets how long one case may take: five seconds by default.
func Timeout(limit time.Duration) Option {
	return option(func(s *settings.Settings) { s.Timeout = limit })
}

// Spark picks the releases to check against. The default is the subject's newest.
func Spark(releases ...spec.Release) Option {
	return option(func(s *settings.Settings) { s.Spark = append(s.Spark, releases...) })
}
