package term

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// boardInterval spaces the plain lines of a run that may last hours.
const boardInterval = 15 * time.Second

// Board shows the state of a long run: on a terminal as a block that is redrawn, and otherwise now and then.
type Board struct {
	out       io.Writer
	drawn     int // lines on the terminal
	lastShown time.Time
}

// NewBoard starts a board on out.
func NewBoard(out io.Writer) *Board { return &Board{out: out, lastShown: time.Now()} }

// Show replaces the board's text, which is whole lines.
func (b *Board) Show(text string) {
	if IsTerminal(b.out) {
		// Wrapping is off while it draws, so that the count of lines holds in a narrow window.
		fmt.Fprint(b.out, b.erasure()+"\x1b[?7l"+text+"\x1b[?7h")
		b.drawn = strings.Count(text, "\n")
	} else if time.Since(b.lastShown) >= boardInterval {
		b.lastShown = time.Now()
		fmt.Fprintln(b.out, text)
	}
}

// Done clears the board from a terminal.
func (b *Board) Done() {
	fmt.Fprint(b.out, b.erasure())
	b.drawn = 0
}

func (b *Board) erasure() string {
	if b.drawn == 0 {
		return ""
	}
	return fmt.Sprintf("\r\x1b[%dA\x1b[J", b.drawn)
}
