package report

import (
	"encoding/xml"
	"fmt"
	"io"

	"github.com/allot/allot/internal/term"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Seconds string       `xml:"time,attr"`
	Suites  []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a suite a subject. A finding or a stale known difference is
// a failure, and an inconclusive subject or run an error.
func (r *Report) WriteJUnit(w io.Writer) error {
	all := junitSuites{junitCounts: junitCounts{Name: "allot"}, Seconds: fmt.Sprintf("%.3f", r.Seconds)}
	add := func(name string, cases []junitCase) {
		suite := junitSuite{junitCounts: junitCounts{Name: name}}
		for _, c := range cases {
			c.Class = "allot." + name
			suite.Cases = append(suite.Cases, c)
			suite.count(c)
			all.count(c)
		}
		all.Suites = append(all.Suites, suite)
	}
	for i := range r.Subjects {
		add(r.Subjects[i].Name, r.Subjects[i].junitCases())
	}
	if r.Reason != "" {
		add("run", []junitCase{{Name: "complete", Error: &junitMessage{Message: r.Reason}}})
	}

	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	return err
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

func (s *Subject) junitCases() (cases []junitCase) {
	for i := range s.Findings {
		f := &s.Findings[i]
		cases = append(cases, junitCase{
			Name:    fmt.Sprintf("%s (finding %d)", f.Check, i+1),
			Failure: &junitMessage{Message: f.Says, Text: f.Text(s.Name, term.Style{})},
		})
	}
	for _, known := range s.Known {
		if known.Stale {
			cases = append(cases, junitCase{Name: "known " + known.Name, Failure: &junitMessage{Message: known.String()}})
		}
	}
	if s.Verdict == Failed {
		return cases
	}
	whole := junitCase{Name: s.Name, Output: s.summary(term.Style{})}
	switch s.Verdict {
	case Skipped:
		whole.Skipped = &junitMessage{Message: s.Reason}
	case Inconclusive:
		whole.Error = &junitMessage{Message: s.Reason, Text: s.Trace}
	default:
	}
	return append(cases, whole)
}
