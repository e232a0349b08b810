// Package casefile reads and writes case files: JSON Lines, a case a line.
package casefile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/allot/allot/internal/strictjson"
)

// Case is an input with its right answer.
type Case struct {
	Subject string `json:"subject"`
	Name    string `json:"name,omitzero"`
	Note    string `json:"note,omitzero"`
	// Source says who gave the answer.
	Source    string         `json:"source,omitzero"`
	Input     strictjson.Raw `json:"input"`
	Want      strictjson.Raw `json:"want,omitzero"`
	WantError bool           `json:"want_error,omitzero"`
}

// Line is the case as a line of a case file.
func (c Case) Line() []byte { return append(strictjson.Marshal(c), '\n') }

// Stored is a case and where it was read.
type Stored struct {
	Case
	File string
	Line int
}

// Place is the case's file and line.
func (s Stored) Place() string { return fmt.Sprintf("%s:%d", s.File, s.Line) }

// Text decodes what an editor or a shell saved: it drops a byte order mark, and obeys one that says UTF-16.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// Read reads every case of one file. An error gives the name, the line and the cause.
func Read(name string, r io.Reader) ([]Stored, error) {
	source := &meter{reader: Text(r)}
	decoder := jsontext.NewDecoder(source)
	// lineAt is the line of a byte that the decoder has fetched and not yet passed.
	lineAt := func(offset int64) int {
		unread := decoder.UnreadBuffer()
		skip := min(max(offset-decoder.InputOffset(), 0), int64(len(unread)))
		return 1 + source.newlines - bytes.Count(unread[skip:], []byte("\n"))
	}

	var cases []Stored
	for {
		source.allowance = strictjson.MaxBytes
		text, err := decoder.ReadValue()
		if errors.Is(err, io.EOF) {
			return cases, nil
		}
		if err != nil {
			unread := decoder.UnreadBuffer()
			start := lineAt(decoder.InputOffset() + int64(len(unread)-len(bytes.TrimLeft(unread, " \t\r\n"))))
			return nil, fmt.Errorf("%s:%d: %w", name, start, explain(err, start, lineAt))
		}
		stored := Stored{File: name, Line: lineAt(0) - bytes.Count(text, []byte("\n"))}
		if err := stored.decode(text); err != nil {
			return nil, fmt.Errorf("%s: %w", stored.Place(), err)
		}
		cases = append(cases, stored)
	}
}

// explain words an error in the case that starts on the given line.
func explain(err error, start int, lineAt func(int64) int) error {
	if errors.Is(err, strictjson.ErrTooLarge) {
		return fmt.Errorf("the case is %w", strictjson.ErrTooLarge)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && lineAt(syntax.ByteOffset) > start {
		return fmt.Errorf("%w (noticed on line %d)", strictjson.Syntax(err), lineAt(syntax.ByteOffset))
	}
	return strictjson.Syntax(err)
}

func (c *Case) decode(text []byte) error {
	if err := strictjson.Unmarshal(text, c); err != nil {
		return err
	}
	if c.WantError == (c.Want != nil) {
		return errors.New(`a case has either "want" or "want_error":true`)
	}
	return nil
}

// meter counts the lines that it has passed on, and stops when its allowance of bytes is spent.
type meter struct {
	reader              io.Reader
	newlines, allowance int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.allowance <= 0 {
		return 0, strictjson.ErrTooLarge
	}
	// Full reads keep the decoder from scanning a long value again for every few kilobytes.
	n, err := io.ReadFull(m.reader, p[:min(len(p), m.allowance)])
	m.newlines, m.allowance = m.newlines+bytes.Count(p[:n], []byte("\n")), m.allowance-n
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return n, err
}

// Load reads case files, and every .jsonl and .json file below the folders among the paths.
func Load(paths ...string) ([]Stored, error) {
	var all []Stored
	for _, name := range paths {
		info, err := os.Stat(name)
		if err != nil {
			return nil, err
		}
		var cases []Stored
		if info.IsDir() {
			cases, err = LoadFS(name, os.DirFS(name))
		} else {
			cases, err = readFile(name, func() (fs.File, error) { return os.Open(name) })
		}
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}

// LoadFS reads every .jsonl and .json file of a tree, hidden ones aside. Places start with root.
func LoadFS(root string, tree fs.FS) ([]Stored, error) {
	var all []Stored
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", root, err)
		}
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if extension := strings.ToLower(path.Ext(name)); hidden || entry.IsDir() || extension != ".jsonl" && extension != ".json" {
			return nil
		}
		cases, err := readFile(filepath.Join(root, name), func() (fs.File, error) { return tree.Open(name) })
		all = append(all, cases...)
		return err
	})
	return all, err
}

func readFile(name string, open func() (fs.File, error)) ([]Stored, error) {
	file, err := open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	defer file.Close()
	return Read(name, file)
}
