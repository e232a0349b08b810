// Package subject defines what the engines need to know of a subject: its
// model, generator, laws and classes.
package subject

import (
	"slices"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/model/spec"
)

// AllReleases lists the releases that the model knows, newest first.
var AllReleases = []spec.Release{spec.Spark41, spec.Spark35, spec.Spark24}

// Def is one subject.
type Def[In, Out any] struct {
	Name string
	// Summary is the decision in a few words.
	Summary string
	// Releases are those that have the subject, newest first.
	Releases []spec.Release
	// ReleaseOf is the release that an input names, where "" means 4.1. It is
	// nil if inputs name none and hold on every release.
	ReleaseOf func(In) spec.Release
	Model     func(In) (Out, error)
	// Refuses says that Spark rejects some inputs. They form the class "refused".
	Refuses bool

	// Generate builds an input for the release: valid or refused, never invalid.
	Generate func(*draw.Gen, spec.Release) In
	// Scope describes the inputs that the generator makes in the small scope.
	Scope string
	// Cases is how many random cases the default gate runs.
	Cases int64

	// Laws are checked in order, and the first that fails names the finding.
	Laws    []Law[In, Out]
	Classes []Class[In, Out]

	// Picture, if set, draws a finding for a terminal, in at most about 30
	// lines. It must cope with any got, however malformed.
	Picture func(in In, want, got Out) string

	// CloneInput, SameInput and SameOutput are optional. They replace reflection
	// in a subject whose cases are so cheap that reflection would dominate.
	CloneInput func(In) In
	SameInput  func(a, b In) bool
	SameOutput func(a, b Out) bool
}

// Law is a statement about a valid input and its answer. It never calls the model.
type Law[In, Out any] struct {
	Name string
	// Says is the statement, as one sentence.
	Says string
	// When puts Applies in words that follow "when". Both are empty if the law always holds.
	When    string
	Applies func(In, Out) bool
	// Check returns an error that gives the numbers that break the law.
	Check func(In, Out) error
	// Reads lists the output fields that Applies and Check look at, as JSON
	// paths without indexes, such as "workers.cores". A path covers all below it.
	Reads []string
	// AnyPolicy marks a law that every sound scheduler obeys, not only one that copies Spark's choices.
	AnyPolicy bool
}

// ReadsAny says whether the law reads any part of the given output fields.
func (l *Law[In, Out]) ReadsAny(fields []string) bool {
	return slices.ContainsFunc(l.Reads, func(read string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return value.Covers(read, field) || value.Covers(field, read) })
	})
}

// Class is a kind of input. Runs count it, and a list of known differences can name it.
type Class[In, Out any] struct {
	Name string
	// Says describes the inputs, as one sentence.
	Says string
	// Is gets the model's answer, which is the zero Out for a refused input.
	Is func(in In, want Out) bool
}

// RefusedClass is the class of the inputs that Spark rejects.
const RefusedClass = "refused"

// Generator returns the subject's generator for the wanted releases, or nil if it has none of them.
func (d *Def[In, Out]) Generator(wanted []spec.Release) func(*draw.Gen) In {
	releases := d.Among(wanted)
	if len(releases) == 0 {
		return nil
	}
	if d.ReleaseOf == nil {
		releases = releases[:1]
	}
	return func(g *draw.Gen) In {
		return d.Generate(g, draw.OneOf(g, len(releases), releases...))
	}
}

// Among returns the wanted releases that have the subject. Wanting none means its newest.
func (d *Def[In, Out]) Among(wanted []spec.Release) []spec.Release {
	if len(wanted) == 0 {
		return d.Releases[:1]
	}
	return slices.DeleteFunc(slices.Clone(d.Releases), func(r spec.Release) bool { return !slices.Contains(wanted, r) })
}

// Handle is a Def that only this module can look into. The public Subject type
// has the same underlying type, so the two convert.
type Handle[In, Out any] struct {
	def *Def[In, Out]
}

// Handle hides the definition.
func (d *Def[In, Out]) Handle() Handle[In, Out] { return Handle[In, Out]{def: d} }

// Def reveals the definition.
func (h Handle[In, Out]) Def() *Def[In, Out] { return h.def }
