package explain

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/allot/allot/internal/term"
)

// files maps names to contents.
type files map[string]string

func (f files) dir(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range f {
		path := filepath.Join(dir, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// site writes lines of "key=value" as properties, and any other line as it is.
func site(lines ...string) string {
	text := `<configuration xmlns:xi="http://www.w3.org/2001/XInclude">` + "\n"
	for _, line := range lines {
		if key, value, _ := strings.Cut(line, "="); !strings.HasPrefix(line, "<") {
			line = "<property><name>" + key + "</name><value>" + value + "</value></property>"
		}
		text += line + "\n"
	}
	return text + "</configuration>\n"
}

func try(t *testing.T, req Request, f files, args string) (*Report, error) {
	t.Helper()
	if f != nil {
		req.ConfDirs = append(req.ConfDirs, f.dir(t))
	}
	if req.LookupEnv == nil {
		req.LookupEnv = func(string) (string, bool) { return "", false }
	}
	req.SubmitArgs = append(strings.Fields(args), req.SubmitArgs...)
	return Explain(req)
}

func run(t *testing.T, req Request, f files, args string) *Report {
	t.Helper()
	r, err := try(t, req, f, args)
	if err != nil {
		t.Fatalf("%s: %v", args, err)
	}
	return r
}

// says checks the verdict, and phrases of the text whatever its line breaks.
func says(t *testing.T, r *Report, verdict Verdict, phrases ...string) {
	t.Helper()
	text := r.Text(term.Style{})
	if r.Verdict != verdict {
		t.Errorf("want the verdict %s:\n%s", verdict, text)
	}
	for _, phrase := range phrases {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), phrase) {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %+v, want %+v", what, got, want)
	}
}
