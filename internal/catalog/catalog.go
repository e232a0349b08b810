// Package catalog is the table of subjects.
package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/props"
)

// Entry is a subject with each of this module's two implementations as its candidate.
type Entry struct {
	subject.Info
	Model, Impl engine.Job
}

// All lists every subject, in the order of reports and docs.
var All = []Entry{
	entry(props.Assign(), impl.Assign),
	entry(props.Target(), impl.Target),
	entry(props.Normalize(), impl.Normalize),
	entry(props.Master(), impl.Master),
	entry(props.Dynamic(), impl.Dynamic),
	entry(props.Backend(), impl.Backend),
	entry(props.Container(), impl.Container),
	entry(props.Pod(), impl.Pod),
	entry(props.Stages(), impl.Stages),
	entry(props.TaskSet(), impl.TaskSet),
}

func entry[In, Out any](s props.Subject[In, Out], optimized func(In) (Out, error)) Entry {
	def := Def(s)
	return Entry{Info: def.Info(), Model: engine.NewJob(def, def.Model), Impl: engine.NewJob(def, optimized)}
}

// Def looks inside a public subject.
func Def[In, Out any](s props.Subject[In, Out]) *subject.Def[In, Out] {
	return subject.Handle[In, Out](s).Def()
}

// Names lists the subjects' names.
func Names() []string {
	names := make([]string, len(All))
	for i := range All {
		names[i] = All[i].Name
	}
	return names
}

// Find returns the named subject.
func Find(name string) (*Entry, error) {
	for i := range All {
		if All[i].Name == name {
			return &All[i], nil
		}
	}
	return nil, fmt.Errorf("unknown subject %.60q (the subjects are %s)", name, strings.Join(Names(), ", "))
}

// Select returns the named subjects, each once, or all of them if none is named.
func Select(names []string) ([]*Entry, error) {
	if len(names) == 0 {
		names = Names()
	}
	var entries []*Entry
	for _, name := range names {
		found, err := Find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(entries, found) {
			entries = append(entries, found)
		}
	}
	return entries, nil
}
