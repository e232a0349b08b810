package hadoopconf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/allot/allot/internal/conffile"
)

const xinclude = "http://www.w3.org/2001/XInclude"

// Bounds on a file with all that it includes, which can multiply without a loop.
const (
	maxIncludes   = 1000
	maxTotalBytes = 2 * conffile.MaxFileBytes
)

// remote matches a URL or a network share, but not a Windows drive letter.
var remote = regexp.MustCompile(`^\s*([A-Za-z][A-Za-z0-9+.-]+:|[/\\]{2})`)

// Load lays a file, with those that it includes, over the settings so far.
func (c *Conf) Load(path string) error {
	l := loader{conf: c, top: path}
	root, err := l.read(path)
	if err != nil {
		return err
	}
	return l.file(path, root)
}

type loader struct {
	conf            *Conf
	top             string
	open            []fs.FileInfo
	includes, bytes int
}

func (l *loader) read(path string) (*element, error) {
	data, err := conffile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if l.bytes += len(data); l.bytes > maxTotalBytes {
		return nil, fmt.Errorf("%s: too large: the limit for a file with its includes is %d MiB", path, maxTotalBytes>>20)
	}
	return parseXML(path, data)
}

func (l *loader) file(path string, root *element) error {
	info, err := os.Stat(path)
	if err != nil {
		return conffile.PathError(path, err)
	}
	included := len(l.open) > 0
	l.open = append(l.open, info)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	if included || !l.conf.hadoop2 {
		return l.elements(path, []*element{root})
	}
	return l.elements(path, root.children)
}

func (l *loader) elements(path string, elements []*element) error {
	for _, e := range elements {
		var err error
		switch tag := e.Name.Local; {
		case tag == "include" && (e.Name.Space == xinclude || !l.conf.hadoop2):
			err = l.include(path, e)
		case tag == "property", l.conf.hadoop2 && tag != "configuration":
			err = l.property(path, e)
		default:
			err = l.elements(path, e.children)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) property(path string, e *element) error {
	var name, value, final string
	if !l.conf.hadoop2 {
		name, value, final = e.attribute("name"), e.attribute("value"), e.attribute("final")
	}
	line := e.line
	for _, child := range e.children {
		switch text := string(child.text); child.Name.Local {
		case "name":
			name = cmp.Or(conffile.Trim(text), name)
		case "value":
			if text != "" {
				value, line = text, child.line
			}
		case "final":
			final = text
		case "property", "include":
			if e.Name.Local != "property" {
				continue // Hadoop 2.7 skips the inside of an unknown element
			}
			return fmt.Errorf("%s:%d: <%s> inside a <property> is not supported: move it out", path, child.line, child.Name.Local)
		}
	}
	origin := conffile.Origin{Kind: conffile.File, Name: path, Line: line}
	l.conf.set(conffile.Setting{Key: name, Value: value, Origin: origin}, final == "true")
	return nil
}

func resolve(from, href string) string {
	if path := filepath.FromSlash(href); filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(from), filepath.FromSlash(href))
}

func (l *loader) include(from string, e *element) error {
	fail := func(format string, args ...any) error {
		return fmt.Errorf("%s:%d: %w", from, e.line, fmt.Errorf(format, args...))
	}
	href := e.attribute("href")
	switch l.includes++; {
	case href == "":
		return fail("the include has no href")
	case remote.MatchString(href):
		return fail("the include names a URL (%s...), and only local paths are read", remote.FindString(href))
	case l.includes > maxIncludes:
		return fail("more than %d includes", maxIncludes)
	}
	// Hadoop 2.7 starts a relative path from the including file, and Hadoop 3 from the outermost.
	path := resolve(l.top, href)
	if l.conf.hadoop2 {
		path = resolve(from, href)
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		for _, child := range e.children {
			if child.Name.Local == "fallback" {
				return l.elements(from, child.children)
			}
		}
		if info, err = os.Stat(resolve(from, href)); err != nil {
			return fail("the included file %s does not exist, and the include has no fallback", path)
		}
		path = resolve(from, href)
		l.conf.Astray = append(l.conf.Astray, conffile.Origin{Kind: conffile.File, Name: from, Line: e.line})
	}
	if slices.ContainsFunc(l.open, func(open fs.FileInfo) bool { return os.SameFile(open, info) }) {
		return fail("include loop: %s is already being read", path)
	}
	root, err := l.read(path)
	if err != nil {
		return fail("included file %w", err)
	}
	return l.file(path, root)
}
