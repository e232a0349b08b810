package casefile

import (
	"bytes"
	"encoding/json"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"
)

const (
	first  = `{"subject":"a","name":"née","source":"model","input":{"x":1},"want":{"y":[2]}}`
	second = `{"subject":"b","input":{},"want_error":true}`
	clean  = first + "\n" + second + "\n"
)

func TestOrdinaryFilesReadLikeCleanOnes(t *testing.T) {
	var pretty bytes.Buffer
	_ = json.Indent(&pretty, []byte(first), "", "\t")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, variant := range map[string]struct {
		text       string
		secondLine int
	}{
		"clean":            {clean, 2},
		"byte order mark":  {"\ufeff" + clean, 2},
		"UTF-16":           {utf16, 2},
		"CRLF":             {strings.ReplaceAll(clean, "\n", "\r\n"), 2},
		"blank lines":      {first + "\n\n \t\n" + second + "\n\n", 4},
		"no final newline": {strings.TrimSpace(clean), 2},
		"pretty-printed":   {pretty.String() + "\n" + second, 14},
		"far down":         {first + strings.Repeat("\n", 99_999) + second, 100_000},
	} {
		cases, err := Read("f", strings.NewReader(variant.text))
		if err != nil || len(cases) != 2 {
			t.Fatalf("%s: %d cases, %v", name, len(cases), err)
		}
		if got := string(cases[0].Case.Line()) + string(cases[1].Case.Line()); got != clean {
			t.Errorf("%s reads as %s", name, got)
		}
		if cases[0].Line != 1 || cases[1].Line != variant.secondLine {
			t.Errorf("%s: the cases are on lines %d and %d", name, cases[0].Line, cases[1].Line)
		}
	}
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestAnythingElseGetsLineAndCause(t *testing.T) {
	text := strings.NewReader
	for want, r := range map[string]io.Reader{
		"f:3: not JSON":                          text(clean + "# a comment\n"),
		"f:1: expected an object, found a list":  text("[" + first + "]"),
		"f:3: not JSON: invalid UTF-8":           text(clean + strings.Replace(first, "é", "\xe9", 1)),
		"f:1: not JSON: invalid character '{'":   text(first[:len(first)-1] + "\n" + second),
		"(noticed on line 3)":                    text("{\n\"subject\":\"a\",\n}"),
		`f:1: unknown key "wnt"`:                 text(strings.Replace(first, "want", "wnt", 1)),
		"f:3: not JSON: exceeded max depth":      io.MultiReader(text(clean), endless('[')),
		"f:3: the case is longer than the limit": io.MultiReader(text(clean+`{"name":"`), endless('x')),
	} {
		if _, err := Read("f", r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFoldersHoldCaseFilesAtAnyDepth(t *testing.T) {
	cases, err := LoadFS("root", fstest.MapFS{
		"a.jsonl": {Data: []byte(first)}, "deep/er/b.JSON": {Data: []byte(second)},
		"README.md": {Data: []byte("prose")}, "._a.jsonl": {Data: []byte{0}}, ".git/c.json": {Data: []byte{0}},
	})
	if err != nil || len(cases) != 2 {
		t.Errorf("%d cases, %v", len(cases), err)
	}
}
