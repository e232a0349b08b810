// Package rapiddraw is the driver whose choices come from rapid.
package rapiddraw

import (
	"pgregory.net/rapid"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
)

// Source draws from a running rapid test. Numbers keep rapid's own bias toward small values and bounds.
type Source struct {
	T *rapid.T
}

// Int implements [draw.Source].
func (s Source) Int(r *draw.Range) int64 {
	if len(r.Weights) > 0 {
		return draw.Shaped(r, s)
	}
	return rapid.Int64Range(r.Lo, r.Hi).Draw(s.T, "")
}

// Below implements [draw.Entropy].
func (s Source) Below(n uint64) uint64 { return rapid.Uint64Range(0, n-1).Draw(s.T, "") }

// Driver is an engine that runs so many cases from rapid. It seeds each one
// itself, because rapid.Check takes its seed and budget from process-wide flags.
func Driver(cases int64) engine.Driver {
	return engine.Driver{Name: report.EngineRapid, Cases: cases, Draw: func(seed uint64, use func(draw.Source)) {
		rapid.Custom(func(t *rapid.T) struct{} {
			use(Source{T: t})
			return struct{}{}
		}).Example(int(seed >> 1))
	}}
}
