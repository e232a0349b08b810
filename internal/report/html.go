package report

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/internal/term"
)

//go:embed page.html
var pageSource string

// WriteHTML writes the report as one page, which has no script and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"number":  term.Number[int64],
		"summary": r.totals,
		"charts":  r.charts,
		"finding": func(subject string, f Finding) string {
			_, rows, _ := strings.Cut(f.Text(subject, term.Style{}), "\n")
			return rows
		},
		"raw":     func(text []byte) string { return string(text) },
		"percent": func(part, whole int64) string { return fmt.Sprintf("%.1f", 100*float64(part)/float64(max(whole, 1))) },
	}).Parse(pageSource)
	if err != nil {
		return err
	}
	return page.Execute(w, r)
}

// The area of a plot, in the units of its SVG.
const plotWidth, plotHeight = 300, 90

// chart is the progress of one target, with a line a shard in each plot.
type chart struct {
	Name, End string
	Plots     []plot
}

type plot struct {
	Title string
	Top   int64
	Lines []line
}

type line struct {
	Label, Points string
	Colour        int
	// Findings are the points at which the number of findings rose.
	Findings []point
}

type point struct{ X, Y float64 }

func (r *Report) charts() (charts []chart) {
	var names []string
	for _, t := range r.Targets {
		names = union(names, t.Name)
	}
	for _, name := range names {
		shards := slices.DeleteFunc(slices.Clone(r.Targets), func(t Target) bool { return t.Name != name })
		charts = append(charts, chart{
			Name: name, End: time.Duration(r.Seconds * float64(time.Second)).Round(time.Second).String(),
			Plots: []plot{
				plotOf("inputs kept", shards, r.Seconds, func(s Sample) int64 { return s.Kept }),
				plotOf("executions", shards, r.Seconds, func(s Sample) int64 { return s.Executions }),
			},
		})
	}
	return charts
}

func plotOf(title string, shards []Target, seconds float64, measure func(Sample) int64) plot {
	const colours = 6 // as in the page's style
	p := plot{Title: title}
	for i := range shards {
		p.Top = max(p.Top, measure(shards[i].Last()))
	}
	for i := range shards {
		l, found := line{Label: shards[i].label(), Colour: i % colours}, 0
		var points strings.Builder
		for _, sample := range shards[i].Progress {
			at := point{X: plotWidth * sample.Seconds / max(seconds, 1), Y: plotHeight * (1 - float64(measure(sample))/float64(max(p.Top, 1)))}
			fmt.Fprintf(&points, "%.1f,%.1f ", at.X, at.Y)
			if sample.Findings > found {
				l.Findings, found = append(l.Findings, at), sample.Findings
			}
		}
		l.Points = points.String()
		p.Lines = append(p.Lines, l)
	}
	return p
}
