// Package explain tells what a real configuration gets from YARN, Kubernetes or
// the standalone Master, and why. It reads and words; every size, count and
// placement is an answer of package model.
package explain

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sort"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/sparkconf"
	"github.com/allot/allot/internal/workers"
	"github.com/allot/allot/model/spec"
)

// Request is the command line of verify explain, with its surroundings.
type Request struct {
	Spark      spec.Release
	ConfDirs   []string
	SubmitArgs []string
	// Nodes and Tasks are 0 when they are not given.
	Nodes, Tasks int32
	Workers      []string
	// MasterJSON is a path, or "-" for Stdin.
	MasterJSON string
	Stdin      io.Reader
	LookupEnv  func(name string) (string, bool)
}

// job is a report in the making.
type job struct {
	Report
	req     Request
	dirs    []string
	submit  sparkconf.Submit
	files   []sparkconf.File
	conf    sparkconf.Conf
	workers []workers.Worker
	values  map[string]value
}

// errStop ends a report at a problem that leaves nothing more to work out.
var errStop = errors.New("stopped at a problem")

// Explain answers a request. An error means that a file or an argument could
// not be read; a job that would fail is a report like any other.
func Explain(req Request) (*Report, error) {
	req.Spark = cmp.Or(req.Spark, spec.Spark41)
	if !slices.Contains([]spec.Release{spec.Spark24, spec.Spark35, spec.Spark41}, req.Spark) {
		return nil, fmt.Errorf("--spark %s is not 2.4, 3.5 or 4.1", conffile.Quote(string(req.Spark)))
	}
	j := &job{req: req, values: map[string]value{}, Report: Report{Version: 1, Verdict: Runs, Spark: req.Spark}}
	for _, step := range []func() error{j.readSources, j.chooseManager, j.readValues, j.checkStartUp, j.ramp, j.allocate} {
		err := step()
		if err == nil {
			continue
		}
		outside := errors.Is(err, spec.ErrInvalid)
		if errors.Is(err, errStop) || (outside || errors.Is(err, errPastModel)) && len(j.Problems) > 0 {
			break
		}
		if outside {
			return nil, fmt.Errorf("the settings are outside what the model covers: %w", err)
		}
		return nil, err
	}
	if len(j.Problems) > 0 {
		j.Verdict, j.Summary = Starved, j.Problems[0].sentence()
		if slices.ContainsFunc(j.Problems, func(n Note) bool { return n.Kind != noteNoRoom }) {
			j.Verdict = Refused
		}
	}
	return &j.Report, nil
}

func (j *job) allocate() error {
	switch j.Manager {
	case yarn:
		return j.explainYARN()
	case kubernetes:
		return j.explainKubernetes()
	default:
		return j.explainStandalone()
	}
}

func (j *job) clusterMode() bool { return j.DeployMode == "cluster" }

func note(kind string, about conffile.Setting, format string, args ...any) Note {
	return Note{Kind: kind, Key: about.Key, Origin: about.Origin, Message: fmt.Sprintf(format, args...)}
}

// general is the subject of a note that is about no one setting.
var general conffile.Setting

func (j *job) problem(kind string, about conffile.Setting, format string, args ...any) {
	j.Problems = append(j.Problems, note(kind, about, format, args...))
}

func (j *job) warn(kind string, about conffile.Setting, format string, args ...any) {
	j.Warnings = append(j.Warnings, note(kind, about, format, args...))
}

func (j *job) missing(key, format string, args ...any) {
	j.Missing = append(j.Missing, note(noteNotGiven, conffile.Setting{Key: key}, format, args...))
}

func (j *job) limit(name, format string, args ...any) {
	j.Limit = &Limit{Name: name, Message: fmt.Sprintf(format, args...)}
}

func (j *job) suggest(goal, key, value, format string, args ...any) {
	j.Suggestions = append(j.Suggestions, Suggestion{Goal: goal, Key: key, Value: value, Message: fmt.Sprintf(format, args...)})
}

// subject names what a note is about, with its origin.
func (n Note) subject() string {
	switch {
	case n.Origin.Kind == "":
		return n.Key
	case n.Key == "":
		return n.Origin.String()
	}
	return fmt.Sprintf("%s (%s)", n.Key, n.Origin)
}

func (n Note) sentence() string {
	if subject := n.subject(); subject != "" {
		return subject + " " + n.Message
	}
	return n.Message
}

// largest finds the last number from least to most for which a test holds that
// holds for every smaller one too. It has always run the test on its answer.
func largest(least, most int32, holds func(int32) bool) (int32, bool) {
	if least > most || !holds(least) {
		return 0, false
	}
	steps := sort.Search(int(most-least), func(i int) bool { return !holds(least + int32(i) + 1) })
	return least + int32(steps), true
}

// megabytes spells a size as Spark takes it.
func megabytes(mb int32) string { return fmt.Sprintf("%dm", mb) }

// count writes "1 core" or "2 cores", with no separators, as settings are typed.
func count[N int | int32 | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
