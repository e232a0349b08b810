package sparkconf

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/magiconair/properties"

	"github.com/allot/allot/internal/conffile"
)

const blanks = " \t\f"

// File is a properties file as Spark reads it.
type File struct {
	Path string
	// Settings are those whose key starts with "spark.", in order, duplicates included.
	Settings []conffile.Setting
	// LostToBOM is the first line's setting, if a byte order mark hides it from Spark.
	LostToBOM *conffile.Setting
	// UTF16 marks a file in which Spark, which reads UTF-8, finds nothing.
	UTF16 bool
}

// ReadFile reads spark-defaults.conf or a file like it.
func ReadFile(path string) (File, error) {
	data, err := conffile.ReadFile(path)
	if err != nil {
		return File{}, err
	}
	return parse(path, data)
}

func parse(path string, data []byte) (File, error) {
	file := File{Path: path}
	for line := range logicalLines(string(data)) {
		text, marked := strings.CutPrefix(line.text, "\ufeff")
		key, value, err := parseLine(text)
		if err != nil {
			return File{}, fmt.Errorf(`%s:%d: \u is not followed by four hexadecimal digits, so Spark rejects the whole file; write a backslash as \\`, path, line.number)
		}
		if !strings.HasPrefix(key, "spark.") {
			continue
		}
		s := conffile.Setting{
			Key: key, Value: conffile.Trim(value), Joined: line.joined,
			Origin: conffile.Origin{Kind: conffile.File, Name: path, Line: line.number},
		}
		if !marked {
			file.Settings = append(file.Settings, s)
		} else if line.number == 1 {
			file.LostToBOM = &s
		}
	}
	file.UTF16 = len(file.Settings) == 0 && bytes.Contains(data, []byte("s\x00p\x00a\x00r\x00k"))
	return file, nil
}

// parseLine leaves separators and escapes to the library.
func parseLine(line string) (key, value string, err error) {
	if !strings.Contains(line, "spark.") && !strings.Contains(line, `\`) {
		return "", "", nil
	}
	if line[0] == '=' || line[0] == ':' {
		line = "_" + line // Java allows an empty key, and the library does not
	}
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	parsed, err := loader.LoadBytes([]byte(line))
	if err != nil || parsed.Len() == 0 {
		return "", "", err
	}
	key = parsed.Keys()[0]
	value, _ = parsed.Get(key)
	return key, value, nil
}

type logicalLine struct {
	text   string
	number int
	joined bool
}

// logicalLines yields each line that is no comment, with its continuations. The
// library reports no line numbers, and parts from Java on a backslash before
// CRLF, inside a key and at the end of the file.
func logicalLines(text string) iter.Seq[logicalLine] {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	return func(yield func(logicalLine) bool) {
		var pending strings.Builder
		number, first := 0, 0
		for line := range strings.SplitSeq(text+"\n", "\n") {
			number++
			line = strings.TrimLeft(line, blanks)
			if pending.Len() == 0 {
				if line == "" || line[0] == '#' || line[0] == '!' {
					continue
				}
				first = number
			}
			if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
				pending.WriteString(line[:len(line)-1])
				continue
			}
			pending.WriteString(line)
			if !yield(logicalLine{text: pending.String(), number: first, joined: number > first}) {
				return
			}
			pending.Reset()
		}
	}
}
