package engine

import "sync"

// ballast spaces out garbage collections. Cases leave little live memory, so the
// collector would otherwise run every few megabytes, and stop every core each
// time. Unlike GOGC it changes no setting of a user's process, and is never written to.
var ballast = sync.OnceValue(func() []byte { return make([]byte, 32<<20) })
