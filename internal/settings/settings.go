// Package settings holds a run's choices as a user gives them, whether as flags
// or as options of the Go API.
package settings

import (
	"time"

	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/model/spec"
)

// Settings has a field a flag.
type Settings struct {
	Seed     int64
	Cases    *int64
	Time     time.Duration
	Shard    *report.Shard
	Out      string
	Corpus   []string
	Ignore   []string
	Known    []string
	LawsOnly bool
	Timeout  time.Duration
	Spark    []spec.Release
}

// Default is what a user gets without asking.
func Default() Settings {
	return Settings{Seed: engine.DefaultSeed, Out: "findings", Timeout: engine.DefaultTimeout}
}

// Option changes one setting. The public Option type has the same underlying type, so the two convert.
type Option struct {
	apply func(*Settings)
}

// NewOption wraps a change.
func NewOption(apply func(*Settings)) Option { return Option{apply: apply} }

// Apply makes the change. The zero Option makes none.
func (o Option) Apply(s *Settings) {
	if o.apply != nil {
		o.apply(s)
	}
}
