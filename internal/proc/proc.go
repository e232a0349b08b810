// Package proc starts processes that can be ended with all their descendants.
package proc

import (
	"strings"
	"sync"
)

// Tail keeps the end of what is written to it. It is safe for concurrent use.
type Tail struct {
	mutex sync.Mutex
	kept  []byte
}

const (
	tailBytes = 2000
	tailLines = 12
)

func (t *Tail) Write(p []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.kept = append(t.kept, p[max(len(p)-tailBytes, 0):]...)
	t.kept = t.kept[max(len(t.kept)-tailBytes, 0):]
	return len(p), nil
}

// String is the last few lines.
func (t *Tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	lines := strings.Split(strings.TrimRight(strings.ToValidUTF8(string(t.kept), "?"), "\r\n"), "\n")
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}
