package engine

import "runtime"

// collectLessOften spaces out garbage collections until release is called. Cases
// leave little live memory, so the collector would otherwise run every few
// megabytes and stop every core each time. The ballast is never touched, so it takes no real memory.
func collectLessOften() (release func()) {
	ballast := make([]byte, 32<<20)
	return func() { runtime.KeepAlive(ballast) }
}
