package report

import (
	"fmt"
	"strings"

	"github.com/allot/allot/internal/term"
)

// findingsInFull is how many of a subject's findings the text shows whole.
const findingsInFull = 8

// Text renders the report for a person. Findings come last, where the eye lands.
func (r *Report) Text(style term.Style) string {
	var text strings.Builder
	for _, notice := range r.Notices {
		fmt.Fprintf(&text, "%s %s\n\n", style.Warn("note:"), term.Line(notice))
	}
	for i := range r.Subjects {
		text.WriteString(r.Subjects[i].summary(style))
	}
	if len(r.Targets) > 0 {
		text.WriteString("\n" + TargetTable(r.Targets))
	}
	for i := range r.Subjects {
		s := &r.Subjects[i]
		for n := range s.Findings {
			if f := &s.Findings[n]; n < findingsInFull {
				text.WriteString("\n" + f.Text(s.Name, style))
			} else {
				fmt.Fprintf(&text, "%s %s/%s  %s\n", style.Bad("FINDING"), term.Line(s.Name), term.Line(f.Check), term.Line(f.File))
			}
		}
	}
	fmt.Fprintf(&text, "\n%s  %s: %s\n", r.Verdict.label(style), term.Line(r.Candidate), r.totals())
	return text.String()
}

func (v Verdict) label(style term.Style) string {
	switch v {
	case Passed:
		return style.Good("PASS")
	case Failed:
		return style.Bad("FAIL")
	case Skipped:
		return style.Faint("SKIP")
	default:
		return style.Warn("INCONCLUSIVE")
	}
}

func (r *Report) totals() string {
	findings, checked := 0, 0
	for i := range r.Subjects {
		findings += len(r.Subjects[i].Findings)
		if r.Subjects[i].Cases() > 0 {
			checked++
		}
	}
	line := fmt.Sprintf("%s in %s of %s, %.1fs",
		term.Count(findings, "finding"), term.Count(r.Cases(), "case"), term.Count(checked, "subject"), r.Seconds)
	if r.Verb == "check" {
		line += fmt.Sprintf(", seed %d", r.Seed)
	}
	if r.Shard != nil {
		line += fmt.Sprintf(", shard %d/%d", r.Shard.Index, r.Shard.Count)
	}
	if r.Reason != "" {
		line += "; " + term.Line(r.Reason)
	}
	return line
}

func (s *Subject) summary(style term.Style) string {
	head := fmt.Sprintf("%s  %s  ", s.Verdict.label(style), style.Bold(term.Line(s.Name)))
	if s.Cases() == 0 {
		return strings.TrimSpace(head+term.Line(s.Reason)) + "\n" + row(style, "stderr", s.Trace)
	}
	text := head + term.Count(s.Cases(), "case")
	if len(s.Releases) > 0 {
		text += " for Spark " + term.Line(strings.Join(s.Releases, ", "))
	}

	var engines, classes, skipped []string
	for _, engine := range s.Engines {
		engines = append(engines, engine.String())
	}
	for _, class := range s.Classes {
		classes = append(classes, class.Name+" "+term.Number(class.Cases))
	}
	for _, law := range s.Laws {
		if law.Skipped {
			skipped = append(skipped, law.Name)
		}
	}
	laws := []string{fmt.Sprintf("%d checked", s.lawsChecked())}
	if idle := len(s.Laws) - len(skipped) - s.lawsChecked(); idle > 0 {
		laws = append(laws, fmt.Sprintf("%d applied to no case", idle))
	}
	text += "\n" + row(style, "because", s.Reason) + row(style, "stderr", s.Trace) +
		row(style, "ran", term.Flow(engines)) + row(style, "classes", term.Flow(classes))
	if len(s.Laws) > 0 {
		text += row(style, "laws", term.Flow(laws))
	}
	text += row(style, "skipped", term.Flow(skipped)) + row(style, "ignored", term.Flow(s.Ignored))
	for _, known := range s.Known {
		text += row(style, "known", known.String())
	}
	return text
}

func (s *Subject) lawsChecked() (checked int) {
	for _, law := range s.Laws {
		if law.Cases > 0 {
			checked++
		}
	}
	return checked
}

func (e Engine) String() string {
	var remarks []string
	if e.Partial && e.Total > 0 {
		remarks = append(remarks, "partial, of "+term.Number(e.Total))
	} else if e.Partial {
		remarks = append(remarks, "partial")
	}
	for _, count := range []Count{{Name: "failed", Cases: e.Failed}, {Name: "excused", Cases: e.Excused}, {Name: "unsupported", Cases: e.Unsupported}} {
		if count.Cases > 0 {
			remarks = append(remarks, term.Number(count.Cases)+" "+count.Name)
		}
	}
	text := e.Name + " " + term.Number(e.Cases)
	if len(remarks) > 0 {
		text += " (" + strings.Join(remarks, "; ") + ")"
	}
	return text
}

func (k Known) String() string {
	switch {
	case k.Stale:
		return fmt.Sprintf("%s no longer fails: remove it from %s", k.Name, k.Place)
	case k.Cases == 0:
		return fmt.Sprintf("%s (%s) did not fail here; a full run fails if it no longer does", k.Name, k.Place)
	}
	return fmt.Sprintf("%s excused %s", k.Name, term.Count(k.Cases, "case"))
}

// TargetTable has a line for each target of a campaign, with its totals so far.
func TargetTable(targets []Target) string {
	if len(targets) == 0 {
		return ""
	}
	var text strings.Builder
	const layout = "%-26s %13s %9s %7s %9s\n"
	fmt.Fprintf(&text, layout, "target", "executions", "a second", "kept", "findings")
	for i := range targets {
		t, last := &targets[i], targets[i].Last()
		fmt.Fprintf(&text, layout, term.Line(t.label()), term.Number(last.Executions), term.Number(t.rate()), term.Number(last.Kept), term.Number(last.Findings))
	}
	return text.String()
}

// Text renders one finding of the named subject.
func (f *Finding) Text(subject string, style term.Style) string {
	want, got := term.JSON(string(f.Want)), term.JSON(string(f.Got))
	if f.WantError {
		want = "an error, since Spark refuses this input"
	}
	if f.GotError != "" {
		got = "error: " + term.Clip(f.GotError, 6)
	}
	recorded := f.Recorded
	if len(recorded) > 3 {
		recorded = append(recorded[:2:2], fmt.Sprintf("and %d more", len(recorded)-2))
	}

	text := fmt.Sprintf("%s %s\n", style.Bad("FINDING"), style.Bold(term.Line(subject+"/"+f.Check))) +
		row(style, "law", term.Wrap(f.Says)) + row(style, "but", term.Wrap(f.Detail)) + row(style, "case", f.Name) +
		row(style, "input", term.JSON(string(f.Input))) + row(style, "want", want) + row(style, "got", got) +
		row(style, "diff", term.Clip(strings.Join(f.Diff, "\n"), 6))
	if f.Picture != "" {
		text += "\n" + row(style, "", strings.TrimRight(f.Picture, "\n")) + "\n"
	}
	return text + row(style, "stderr", f.Trace) + row(style, "classes", term.Flow(f.Classes)) + row(style, "found", f.origin()) +
		row(style, "fails", term.Flow(recorded)) + row(style, "caveat", f.Caveat) + row(style, "saved", f.File) + row(style, "replay", f.Replay)
}

// row is a labelled value, with its further lines aligned. An empty value makes no row.
func row(style term.Style, label, value string) string {
	if value == "" {
		return ""
	}
	const indent = "           "
	return "  " + style.Faint(fmt.Sprintf("%-8s", label)) + " " + strings.ReplaceAll(term.Lines(value), "\n", "\n"+indent) + "\n"
}

// origin says where the failure came up, and who gave the right answer.
func (f *Finding) origin() string {
	source := "want is from " + f.Source
	switch {
	case f.Source == "":
		return "by " + f.Target
	case f.Target != "":
		return fmt.Sprintf("by the %s engine of %s; %s", f.Engine, f.Target, source)
	case f.Engine == EngineCorpus || f.Engine == EngineFuzz:
		return fmt.Sprintf("by the %s engine; %s", f.Engine, source)
	case f.Engine != "":
		return fmt.Sprintf("in %s case %d; %s", f.Engine, f.Case, source)
	}
	return source
}
