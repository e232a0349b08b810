// Package conffile holds what the configuration readers share: a value with its
// origin, bounded reading of files, and safe display of users' text.
package conffile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is a kind of origin.
type Kind string

// The places that a value can come from.
const (
	File        Kind = "file"
	Flag        Kind = "flag"
	Environment Kind = "environment"
	Default     Kind = "default"
)

// Origin says where a value came from.
type Origin struct {
	Kind Kind `json:"kind"`
	// Name is the path of the file, or the name of the flag or variable.
	Name string `json:"name,omitzero"`
	Line int    `json:"line,omitzero"`
}

func (o Origin) String() string {
	switch o.Kind {
	case File:
		return fmt.Sprintf("%s:%d", o.Name, o.Line)
	case Flag:
		return o.Name
	case Environment:
		return "$" + o.Name
	default:
		return string(Default)
	}
}

// Setting is a key's value as it was written, before any substitution.
type Setting struct {
	Key    string
	Value  string
	Origin Origin
	// Joined marks a value that a trailing backslash continues on the next line.
	Joined bool
}

// Quoted is the value as a message may show it. A joined value is withheld,
// since a stray backslash swallows the next setting, which may be a secret.
func (s Setting) Quoted() string {
	if s.Joined {
		return "(joined to the next line by a backslash)"
	}
	return Quote(s.Value)
}

// Quote makes users' text short, and visible to the last character.
func Quote(text string) string {
	const longest = 72
	if utf8.RuneCountInString(text) > longest {
		return fmt.Sprintf("%.*q...", longest, text)
	}
	return strconv.Quote(text)
}

// Trim drops what Java's String.trim drops, which leaves a no-break space in place.
func Trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' })
}

// MaxFileBytes bounds a configuration file. Real ones are under a tenth of it.
const MaxFileBytes = 4 << 20

// ReadFile reads a configuration file. It must be a regular file: opening a
// named pipe can block for good.
func ReadFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, PathError(path, err)
	}
	defer f.Close()
	return ReadAll(f, path, MaxFileBytes)
}

// ReadAll reads at most limit bytes, and fails if there are more.
func ReadAll(r io.Reader, name string, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return nil, PathError(name, err)
	}
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s: too large: the limit is %d MiB", name, limit>>20)
	}
	return data, nil
}

// PathError words a file system error as "path: cause".
func PathError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
