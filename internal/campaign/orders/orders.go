// Package orders is what a campaign and a fuzz target in another process tell each other.
//
// The two may be built from different versions of this module, whose generators
// read the same bytes differently. So only the target ever decodes fuzz bytes, and
// unknown keys are passed over.
package orders

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/settings"
	"github.com/allot/allot/internal/verdict"
)

// Variable names the environment variable that holds the path of the orders.
const Variable = "ALLOT_CAMPAIGN_ORDERS"

// Step is one thing that a target can be told to do.
type Step string

// The steps.
const (
	// Describe asks for the subject and its seeds.
	Describe Step = "describe"
	// Replay runs the recorded cases.
	Replay Step = "replay"
	// Fuzz runs under Go's fuzzer. Workers leave suspects and counts, and never fail.
	Fuzz Step = "fuzz"
	// Shrink turns one suspect into a finding.
	Shrink Step = "shrink"
	// Serve answers the line protocol, for an isolated step.
	Serve Step = "serve"
)

// Orders are for one run of the test binary.
type Orders struct {
	Step Step
	// Settings are the command's flags. Lists add to the target's own options, and other values, unless zero, replace them.
	Settings settings.Settings
	// Replies is the folder that gets a Reply from each process.
	Replies string
	// Isolated puts the candidate in a process of its own, where it can hang or die.
	Isolated bool
	// OnlyGiven replays only the cases in Settings.Corpus.
	OnlyGiven bool

	// Data and LikelyRepeat are the suspect to shrink.
	Data         []byte
	LikelyRepeat bool

	// Suspects is the folder for what fuzzing finds.
	Suspects string
	// Hurry says that a hang has been confirmed, so that others need not be waited out.
	Hurry bool
	// Avoid are inputs on which the candidate hangs or dies. AvoidClasses extends that to others in the same classes.
	Avoid        [][]byte
	AvoidClasses bool
}

// Reply is the outcome of a step.
type Reply struct {
	// BadSetting is what is wrong with the target's options.
	BadSetting string
	Result     report.Subject
	Seeds      [][]byte
}

// Suspect is fuzz bytes that failed, or that may have.
type Suspect struct {
	Data    []byte
	Classes verdict.Set
	// Seen is the failure, not shrunk. It is nil if the candidate was only slow, or died.
	Seen *report.Finding
	// Died is the output of a fuzzing process that this input ended.
	Died string
}

// Name is a file name that only the same content gets.
func Name(content []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(content)) }

// Path is the suspect's file in a folder.
func (s *Suspect) Path(dir string) string { return filepath.Join(dir, Name(s.Data)+".json") }

// Write stores a message whole or not at all, since its writer may be killed at any moment.
func Write(path string, message any) error {
	text, err := json.Marshal(message)
	if err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d.draft", path, os.Getpid())
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(draft, text, 0o666), os.Rename(draft, path))
}

// Read loads a message.
func Read[T any](path string) (message T, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return message, err
	}
	if err := json.Unmarshal(text, &message); err != nil {
		return message, fmt.Errorf("%s: %w", path, err)
	}
	return message, nil
}
