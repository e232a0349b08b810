// Package known reads lists of accepted differences: a SUBJECT/LAW or
// SUBJECT/CLASS a line, with # comments.
package known

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/allot/allot/internal/casefile"
)

// maxLines is far above the number of laws and classes.
const maxLines = 100_000

// Entry accepts the failures of one law, or those on one class of input.
type Entry struct {
	Subject, Name string
	// Place is the entry's file and line.
	Place string
}

// Load reads a list from a file.
func Load(name string) ([]Entry, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return Read(name, file)
}

// Read reads a list. It does not check that the names exist.
func Read(name string, r io.Reader) ([]Entry, error) {
	var entries []Entry
	lines := bufio.NewScanner(casefile.Text(r))
	number := 1
	for ; lines.Scan(); number++ {
		place := fmt.Sprintf("%s:%d", name, number)
		if number > maxLines {
			return nil, fmt.Errorf("%s: the list is past the limit of %d lines", place, maxLines)
		}
		if strings.Contains(strings.TrimSpace(lines.Text()), "\r") {
			return nil, fmt.Errorf("%s: lines must end in LF or CRLF, not in CR alone", place)
		}
		text, _, _ := strings.Cut(lines.Text(), "#")
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		subject, entry, found := strings.Cut(text, "/")
		if !found {
			return nil, fmt.Errorf("%s: expected SUBJECT/LAW or SUBJECT/CLASS, found %.60q", place, text)
		}
		entries = append(entries, Entry{Subject: subject, Name: entry, Place: place})
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, number, err)
	}
	return entries, nil
}
