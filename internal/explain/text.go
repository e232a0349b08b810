package explain

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/term"
)

// page is a text report in the making. All that users wrote passes through prose or table, which make it safe.
type page struct {
	strings.Builder
	style term.Style
}

// Text is the report for people: the verdict first, then the sums behind it, then what to change.
func (r *Report) Text(style term.Style) string {
	p := &page{style: style}
	paint := map[Verdict]func(string) string{Runs: style.Good, Waits: style.Warn, Unknown: style.Warn, Refused: style.Bad, Starved: style.Bad}
	word := strings.ToUpper(string(r.Verdict)) + "  "
	p.prose(paint[r.Verdict](word), len(word), r.Summary)
	if r.Manager != "" && r.DeployMode != "" {
		p.prose(strings.Repeat(" ", len(word)), len(word), fmt.Sprintf("Spark %s on %s, in %s mode.", r.Spark, managerNames[r.Manager], r.DeployMode))
	}
	if len(r.Problems) > 1 {
		p.notes(style.Bad("Other problems"), r.Problems[1:])
	}
	for _, l := range r.ledgers {
		p.heading(l.title)
		for _, row := range l.rows {
			fmt.Fprintf(p, "  %-10s %6d MiB  %s\n", row.label, row.mb, term.Line(row.why))
		}
	}
	p.nodes(r)
	p.workers(r.Standalone)
	p.ramp(r.Dynamic)
	if r.Limit != nil {
		p.heading("The limit that binds")
		p.prose("  ", 2, r.Limit.Message)
	}
	if len(r.Suggestions) > 0 {
		p.heading("Nearest settings, each run through the model")
		var rows [][]string
		for _, s := range r.Suggestions {
			rows = append(rows, []string{s.Key + "=" + s.Value, s.Message})
		}
		p.table(rows)
	}
	p.notes(style.Warn("Warnings"), r.Warnings)
	if r.Verdict != Unknown {
		p.notes(style.Bold("Not known"), r.Missing)
	}
	p.settings(r.Settings)
	return p.String()
}

func (p *page) heading(title string) { fmt.Fprintf(p, "\n%s\n", p.style.Bold(title)) }

// prose wraps text after a lead, under which it hangs by indent columns.
func (p *page) prose(lead string, indent int, text string) {
	fmt.Fprintf(p, "%s%s\n", lead, strings.ReplaceAll(term.Wrap(term.Line(text)), "\n", "\n"+strings.Repeat(" ", indent)))
}

func (p *page) table(rows [][]string) {
	columns := tabwriter.NewWriter(p, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = strings.ReplaceAll(term.Line(cell), "\t", " ")
		}
		fmt.Fprintln(columns, "  "+strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a strings.Builder takes everything
}

// notes says once what is said of several settings.
func (p *page) notes(title string, notes []Note) {
	if len(notes) == 0 {
		return
	}
	fmt.Fprintf(p, "\n%s\n", title)
	var messages []string
	alike := map[string][]Note{}
	for _, n := range notes {
		if alike[n.Message] == nil {
			messages = append(messages, n.Message)
		}
		alike[n.Message] = append(alike[n.Message], n)
	}
	for _, message := range messages {
		group := alike[message]
		if len(group) == 1 {
			p.prose("  - ", 4, group[0].sentence())
			continue
		}
		p.prose("  - ", 4, "Each of these "+message)
		for _, n := range group {
			fmt.Fprintf(p, "      %s\n", term.Line(n.subject()))
		}
	}
}

// settings lists what was set before what was left alone.
func (p *page) settings(values []Value) {
	if len(values) == 0 {
		return
	}
	p.heading("Where each value came from")
	var set, defaults [][]string
	for _, v := range values {
		if row := []string{v.Key, v.Value, v.Origin.String()}; v.Origin.Kind == conffile.Default {
			defaults = append(defaults, row)
		} else {
			set = append(set, row)
		}
	}
	p.table(slices.Concat(set, defaults))
}

func (p *page) ramp(d *Dynamic) {
	if d == nil {
		return
	}
	p.heading("Dynamic allocation")
	start := "The target starts at " + count(d.Start, "executor") + "."
	if d.Final == nil {
		p.prose("  ", 2, start+" Add --tasks N to see it ramp up.")
		return
	}
	end := fmt.Sprintf(" With %s waiting it ends at %d", count(d.Tasks, "task"), *d.Final)
	if d.capped {
		end += ", held there by maxExecutors"
	}
	p.prose("  ", 2, start+end+".")
	const perLine = 12
	for steps := range slices.Chunk(d.Ramp, perLine) {
		times, targets := []string{"after"}, []string{"target"}
		for _, step := range steps {
			times, targets = append(times, fmt.Sprintf("%ds", step.AtMS/1000)), append(targets, fmt.Sprint(step.Target))
		}
		p.table([][]string{times, targets})
	}
}
