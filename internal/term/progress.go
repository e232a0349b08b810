package term

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Progress shows how far a run is: a bar on a terminal, and otherwise a plain
// line now and then, so that a quick run prints none.
type Progress struct {
	out      io.Writer
	bar      *progressbar.ProgressBar
	lastLine time.Time
}

const (
	barSteps     = 1000
	lineInterval = 2 * time.Second
)

// NewProgress starts showing progress on out.
func NewProgress(out io.Writer) *Progress {
	p := &Progress{out: out, lastLine: time.Now()}
	if IsTerminal(out) {
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(24),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	}
	return p
}

// Show says what is being done, and what fraction of the run is behind it.
func (p *Progress) Show(doing string, fraction float64) {
	if p.bar != nil {
		p.bar.Describe(fmt.Sprintf("%-40s", doing))
		_ = p.bar.Set(min(int(fraction*barSteps), barSteps-1)) // a bar that cannot be drawn stops no run
	} else if time.Since(p.lastLine) >= lineInterval {
		p.lastLine = time.Now()
		fmt.Fprintf(p.out, "%3.0f%%  %s\n", 100*fraction, doing)
	}
}

// Done clears the bar.
func (p *Progress) Done() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
