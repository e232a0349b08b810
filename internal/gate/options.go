package gate

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/allot/allot/corpus"
	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/known"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/settings"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/props"
)

// Embedded is the recorded corpus.
var Embedded = sync.OnceValues(func() ([]casefile.Stored, error) {
	cases, err := casefile.LoadFS("corpus", corpus.FS())
	for i := range cases {
		// No subject would pick up a case with a mistyped name.
		if _, err := catalog.Find(cases[i].Subject); err != nil {
			return nil, fmt.Errorf("%s: %w", cases[i].Place(), err)
		}
	}
	return cases, err
})

// Settings applies the Go API's options to the defaults.
func Settings(options []props.Option) settings.Settings {
	s := settings.Default()
	for _, option := range options {
		settings.Option(option).Apply(&s)
	}
	return s
}

// Options checks the settings and reads the files that they name. An error is the user's to mend.
func Options(s settings.Settings) (engine.Options, error) {
	opts := engine.Options{
		Seed: s.Seed, Cases: s.Cases, Releases: s.Spark, Timeout: s.Timeout, Ignore: s.Ignore, LawsOnly: s.LawsOnly,
	}
	if s.Shard != nil {
		opts.Shard = *s.Shard
	}
	err := checkValues(s)
	if err == nil {
		opts.Known, err = loadKnown(s.Known)
	}
	if err == nil {
		opts.Own, err = loadCases(s.Corpus)
	}
	if err == nil {
		opts.Corpus, err = Embedded()
	}
	return opts, err
}

func checkValues(s settings.Settings) error {
	switch {
	case s.Cases != nil && (*s.Cases < 0 || *s.Cases > 1e15):
		return fmt.Errorf("cases: %d is not in 0..10^15", *s.Cases)
	case s.Time < 0:
		return fmt.Errorf("time: %v is negative", s.Time)
	case s.Timeout <= 0:
		return fmt.Errorf("timeout: %v is not above zero", s.Timeout)
	case s.Shard != nil && (s.Shard.Index < 1 || s.Shard.Index > s.Shard.Count || s.Shard.Count > report.MostShards):
		return fmt.Errorf("shard: %d/%d is not K/N with 1 <= K <= N <= %d", s.Shard.Index, s.Shard.Count, report.MostShards)
	}
	for _, release := range s.Spark {
		if !slices.Contains(subject.AllReleases, release) {
			return fmt.Errorf("spark: %.40q is not one of %q", release, subject.AllReleases)
		}
	}
	return checkIgnored(s.Ignore)
}

func checkIgnored(paths []string) error {
	for _, path := range paths {
		name, field, _ := strings.Cut(path, ".")
		entry, err := catalog.Find(name)
		if err != nil {
			return fmt.Errorf("ignore: %.80q is not SUBJECT.FIELD: %w", path, err)
		}
		if !slices.Contains(entry.Fields, field) {
			return fmt.Errorf("ignore: %s has no output field %.80q (its fields are %s)", name, field, strings.Join(entry.Fields, ", "))
		}
		checked := func(field string) bool {
			hasParts := slices.ContainsFunc(entry.Fields, func(other string) bool { return other != field && value.Covers(field, other) })
			return !hasParts && !slices.ContainsFunc(paths, func(ignored string) bool { return value.Covers(ignored, name+"."+field) })
		}
		if !slices.ContainsFunc(entry.Fields, checked) {
			return fmt.Errorf("ignore: no output field of %s is left to check", name)
		}
	}
	return nil
}

func loadKnown(files []string) (all []known.Entry, err error) {
	for _, file := range files {
		entries, err := known.Load(file)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			entry, err := catalog.Find(e.Subject)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", e.Place, err)
			}
			if !slices.Contains(entry.Names(), e.Name) {
				return nil, fmt.Errorf("%s: %s has no law or class %.80q (see \"verify list %s\")", e.Place, e.Subject, e.Name, e.Subject)
			}
			if !slices.ContainsFunc(all, func(old known.Entry) bool { return old.Subject == e.Subject && old.Name == e.Name }) {
				all = append(all, e)
			}
		}
	}
	return all, nil
}

func loadCases(paths []string) ([]casefile.Stored, error) {
	cases, err := casefile.Load(paths...)
	if err != nil {
		return nil, err
	}
	for i := range cases {
		entry, err := catalog.Find(cases[i].Subject)
		if err == nil {
			err = entry.Model.Validate(cases[i].Case)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", cases[i].Place(), err)
		}
	}
	return cases, nil
}
