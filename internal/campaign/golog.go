package campaign

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	executionsLine = regexp.MustCompile(`execs: (\d+)`)
	failingInput   = regexp.MustCompile(`Failing input written to (\S+)`)
)

// goLog follows the output of Go's fuzzer. It is safe for concurrent use.
type goLog struct {
	mutex   sync.Mutex
	partial string
	heard   heard
}

// heard is what the output has said so far.
type heard struct {
	executions int64
	// warm is when the fuzzer had run all the kept inputs, and began on new ones.
	warm time.Time
	// rest is the start of all that was not a line of progress.
	rest string
	// failingInput is the path of the file that Go wrote, from the package's folder.
	failingInput string
}

func (l *goLog) Write(p []byte) (int, error) {
	const mostKept = 16 << 10
	l.mutex.Lock()
	defer l.mutex.Unlock()
	lines := strings.Split(l.partial+string(p), "\n")
	l.partial = lines[len(lines)-1]
	l.partial = l.partial[:min(len(l.partial), mostKept)]
	for _, line := range lines[:len(lines)-1] {
		if match := failingInput.FindStringSubmatch(line); match != nil {
			l.heard.failingInput = match[1]
		}
		switch match := executionsLine.FindStringSubmatch(line); {
		case !strings.HasPrefix(line, "fuzz: "):
			if len(l.heard.rest) < mostKept {
				l.heard.rest += line + "\n"
			}
		case match != nil:
			l.heard.executions, _ = strconv.ParseInt(match[1], 10, 64) // they are digits
		case strings.Contains(line, "now fuzzing"):
			l.heard.warm = time.Now()
		}
	}
	return len(p), nil
}

func (l *goLog) now() heard {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.heard
}

// ranOutOfTime recognizes the failure that Go reports now and then for merely reaching the end of -fuzztime.
func (h heard) ranOutOfTime() bool {
	for line := range strings.Lines(h.rest) {
		if strings.TrimSpace(line) == "context deadline exceeded" {
			return h.failingInput == "" && !h.seedFailed()
		}
	}
	return false
}

func (h heard) seedFailed() bool {
	return strings.Contains(h.rest, "failure while testing seed corpus entry")
}

// workerKilled says that a worker ended in a way that Go blames on no input.
func (h heard) workerKilled() bool {
	return strings.Contains(h.rest, "terminated by unexpected signal")
}

// failure is Go's account of a failure, without its advice on a file that the campaign moves.
func (h heard) failure() string {
	account, _, _ := strings.Cut(h.rest, "Failing input written to")
	return strings.TrimSpace(account)
}
