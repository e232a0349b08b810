package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func readDoc(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func python(t *testing.T) string {
	t.Helper()
	path, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("python3 is not installed")
	}
	return path
}

func TestPagesShowTheExamplesAsTheyAre(t *testing.T) {
	for page, example := range map[string]string{
		"check-a-program.md": "normalize.py", "check-a-go-function.md": "podsize/podsize_test.go", "adopt.md": "podsize/testdata/known.txt",
	} {
		if !strings.Contains(readDoc(t, "docs/"+page), readDoc(t, "docs/examples/"+example)) {
			t.Errorf("%s does not show %s", page, example)
		}
	}
}

func TestThePythonCandidateInTheDocsPasses(t *testing.T) {
	t.Parallel()
	expect(t, 0, []string{"check", "normalize", "--cases", "2000", "--", python(t), "../../docs/examples/normalize.py"})
}

func TestTheFindingInTheReadmeIsReal(t *testing.T) {
	python(t)
	shown := regexp.MustCompile("(?s)```console\n\\$ verify ([^\n]*)\n(.*?)```").FindStringSubmatch(readDoc(t, "README.md"))
	t.Chdir(filepath.Dir(tempFile(t, "assign.py", readDoc(t, "docs/examples/assign.py"))))
	got := expect(t, 1, strings.Fields(shown[1])).stdout
	got = regexp.MustCompile(`(?m)^  replay   .* replay `).ReplaceAllString(got, "  replay   verify replay ")
	if pattern := strings.ReplaceAll(regexp.QuoteMeta(shown[2]), "\\.\\.\\.\n", "(?s:.*)"); !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("the README is stale; the command prints\n%s", got)
	}
}

func TestCasesInTheDocsPass(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```json\n(.*?)```")
	cases := blocks.FindStringSubmatch(readDoc(t, "docs/formats.md"))[1]
	for _, name := range []string{"assign", "target", "normalize", "backend"} {
		pair := blocks.FindAllStringSubmatch(readDoc(t, "docs/subjects/"+name+".md"), 2)
		cases += `{"subject":"` + name + `","input":` + pair[0][1] + `,"want":` + pair[1][1] + "}\n"
	}
	expect(t, 0, []string{"replay", tempFile(t, "docs.jsonl", cases)}, "in 6 cases")
}

func TestLinksLeadSomewhereAndEveryPageHasOne(t *testing.T) {
	t.Chdir("../..")
	guides, _ := filepath.Glob("docs/*.md")
	subjects, _ := filepath.Glob("docs/subjects/*.md")
	linked := map[string]bool{"README.md": true}
	for _, page := range slices.Concat([]string{"README.md"}, guides, subjects) {
		text, err := os.ReadFile(page)
		if err != nil || !linked[page] {
			t.Errorf("the README does not lead to %s (%v)", page, err)
		}
		for _, link := range regexp.MustCompile(`\]\(([^#:)]+)[#)]`).FindAllSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(page), string(link[1]))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			}
			linked[target] = true
		}
	}
}
