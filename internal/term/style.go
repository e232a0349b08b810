// Package term formats text for a terminal or a log.
package term

import (
	"io"
	"os"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// IsTerminal says whether w is a terminal that can be redrawn.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// Style colours text. The zero Style leaves it plain.
type Style struct {
	coloured bool
}

// StyleFor colours only a terminal, and only if NO_COLOR is not set.
func StyleFor(w io.Writer) Style {
	return Style{coloured: IsTerminal(w) && os.Getenv("NO_COLOR") == ""}
}

func (s Style) paint(text string, attributes ...color.Attribute) string {
	if !s.coloured {
		return text
	}
	brush := color.New(attributes...)
	brush.EnableColor()
	return brush.Sprint(text)
}

// Good marks a pass.
func (s Style) Good(text string) string { return s.paint(text, color.FgGreen, color.Bold) }

// Bad marks a failure.
func (s Style) Bad(text string) string { return s.paint(text, color.FgRed, color.Bold) }

// Warn marks what needs a look.
func (s Style) Warn(text string) string { return s.paint(text, color.FgYellow, color.Bold) }

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.paint(text, color.Bold) }

// Faint marks a label.
func (s Style) Faint(text string) string { return s.paint(text, color.Faint) }
