package report

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/allot/allot/internal/casefile"
)

// Keep gives a finding its file and its replay command. With no dir, its case is
// in a file already. A finding that cannot be saved is still reported, with a notice.
func (r *Report) Keep(subject string, f *Finding, dir string, replay func(file string) string) {
	if dir == "" {
		place := f.Recorded[0]
		f.File = place[:strings.LastIndexByte(place, ':')]
	} else if err := f.Save(subject, dir); err != nil {
		r.Notices = append(r.Notices, fmt.Sprintf("a finding of %s could not be saved: %v", subject, err))
		return
	}
	f.Replay = replay(f.File)
}

// Save writes the finding as a case file in dir, and sets its File. The name
// comes from the content, so a repeat lands on the same file and nothing else does.
func (f *Finding) Save(subject, dir string) error {
	saved := casefile.Case{
		Subject: subject, Name: f.Name, Note: "a candidate failed " + subject + "/" + f.Check, Source: f.Source,
		Input: f.Input, Want: f.Want, WantError: f.WantError,
	}
	line := saved.Line()
	sum := sha256.Sum256(line)
	name := filepath.Join(dir, fmt.Sprintf("%s-%s-%x.jsonl", subject, f.Check, sum[:4]))
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(name, line, 0o666); err != nil {
		return err
	}
	f.File = name
	return nil
}
