package term

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// width is the room for a value beside its label, in a line of 110 columns.
const width = 99

// Line makes users' text safe for one line of a terminal: control characters show as escapes.
func Line(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) || r == '\t' {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// Lines is [Line] for text that may have several lines.
func Lines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

var english = message.NewPrinter(language.English)

// Number writes n with thousands separators.
func Number[N int | int32 | int64](n N) string { return english.Sprint(n) }

// Count writes "1 case" or "1,000 cases".
func Count[N int | int32 | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Flow lists items, separated by commas, and breaks lines only between them.
func Flow(items []string) string {
	return fill(strings.SplitAfter(strings.Join(items, ", \x00"), "\x00"))
}

// Wrap breaks prose into lines.
func Wrap(prose string) string { return fill(strings.SplitAfter(prose, " ")) }

// JSON breaks one line of JSON between the objects of its lists, and clips it if it is long.
func JSON(text string) string {
	const mostLines, clippedTo = 14, 4
	marked := strings.NewReplacer("},{", "},\x00{", "},\"", "},\x00\"", "],\"", "],\x00\"", "\",\"spark.", "\",\x00\"spark.").Replace(text)
	if text = fill(strings.SplitAfter(marked, "\x00")); strings.Count(text, "\n") >= mostLines {
		return Clip(text, clippedTo)
	}
	return Clip(text, mostLines)
}

// fill packs pieces into lines. A piece may end in the NUL that marked it off.
func fill(pieces []string) string {
	lines := []string{""}
	for _, piece := range pieces {
		piece = strings.TrimSuffix(piece, "\x00")
		if last := &lines[len(lines)-1]; *last == "" || len(*last)+len(piece) <= width {
			*last += piece
		} else {
			*last = strings.TrimRight(*last, " ")
			lines = append(lines, piece)
		}
	}
	return strings.Join(lines, "\n")
}

// Clip keeps the first lines of text, and the start of a very long line.
func Clip(text string, mostLines int) string {
	lines := strings.Split(text, "\n")
	if extra := len(lines) - mostLines; extra > 1 {
		lines = append(lines[:mostLines], fmt.Sprintf("... and %d more lines", extra))
	}
	for i, line := range lines {
		if len(line) > 4*width {
			lines[i] = strings.ToValidUTF8(line[:4*width], "") + " ..."
		}
	}
	return strings.Join(lines, "\n")
}
