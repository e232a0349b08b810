package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/verdict"
)

// startupFactor stretches the timeout for a process's first reply, which includes its start.
const startupFactor = 3

// Program is a candidate in another process. It is started at the first request,
// and again after each breakdown. It is not safe for concurrent use.
type Program struct {
	// Argv is the command and its arguments.
	Argv []string
	// Dir and Env are as in exec.Cmd.
	Dir string
	Env []string

	process *process
	// answered is a request that once got a reply. A restarted process is sent it
	// first, so that its start does not count against a case's timeout.
	answered []byte
	startup  time.Duration
	silences int // how often it has timed out without ever having replied
	hopeless *verdict.Abort
}

// Ask sends one input and decodes the answer into output. Its error is the
// program's refusal, errors.ErrUnsupported, a [verdict.Breakdown] or a [verdict.Abort].
func (p *Program) Ask(ctx context.Context, subject string, input, output any, ignore []string, timeout time.Duration) error {
	request := append(strictjson.Marshal(Request{Subject: subject, Input: strictjson.Marshal(input)}), '\n')
	p.startup = max(p.startup, startupFactor*timeout)
	if p.process == nil && p.hopeless == nil {
		var err error
		if p.process, err = start(p); err != nil {
			p.hopeless = &verdict.Abort{Reason: "the program did not start: " + err.Error()}
		} else if p.answered == nil {
			timeout = p.startup
		} else if _, err := p.exchange(ctx, p.answered, p.startup); err != nil {
			return err
		}
	}
	if p.hopeless != nil {
		return p.hopeless
	}

	line, err := p.exchange(ctx, request, timeout)
	if err != nil {
		return err
	}
	answer, malformed := decodeReply(line, output, ignore)
	if malformed != nil {
		// What else it has in store is unknown, so it starts afresh.
		return p.broke(&verdict.Breakdown{Check: verdict.BadReply, Cause: fmt.Sprintf("%v, in the reply %s", malformed, excerpt(line))})
	}
	if extra := p.process.unread(); len(extra) > 0 {
		return p.broke(&verdict.Breakdown{Check: verdict.BadReply, Cause: "it wrote more than one line for one request: " + excerpt(extra)})
	}
	if p.answered == nil {
		p.answered = request
	}
	return answer
}

func (p *Program) exchange(ctx context.Context, request []byte, timeout time.Duration) ([]byte, error) {
	line, late, err := p.process.exchange(ctx, request, timeout, p.answered == nil)
	var breakdown *verdict.Breakdown
	switch {
	case ctx.Err() != nil:
		p.Close()
		return nil, &verdict.Abort{Reason: "interrupted"}
	case errors.Is(err, strictjson.ErrTooLarge):
		breakdown = &verdict.Breakdown{Check: verdict.BadReply, Cause: "it floods its output: the reply is " + err.Error(), Costly: true}
	case late && p.answered == nil && err == nil:
		cause := p.broke(&verdict.Breakdown{})
		p.hopeless = &verdict.Abort{
			Reason: "the program replied only once its input was closed: it must read a line at a time and flush each reply", Trace: cause.Trace,
		}
		return nil, p.hopeless
	case late:
		breakdown = verdict.Hung(timeout)
		if len(line) > 0 && err != nil {
			breakdown.Cause += "; it wrote, with no newline, " + excerpt(line)
		}
	case err != nil:
		breakdown = &verdict.Breakdown{Check: verdict.Crash, Cause: p.process.fate()}
		if len(line) > 0 {
			breakdown.Cause += " after the partial reply " + excerpt(line)
		}
	default:
		return line, nil
	}

	if breakdown = p.broke(breakdown); breakdown.Costly && p.answered == nil {
		if p.silences++; p.silences == 2 {
			p.hopeless = &verdict.Abort{Reason: "the program never answered: " + breakdown.Cause, Trace: breakdown.Trace}
		}
	}
	return nil, breakdown
}

// broke ends the process, and adds the end of its standard error to the breakdown.
func (p *Program) broke(breakdown *verdict.Breakdown) *verdict.Breakdown {
	p.process.kill()
	breakdown.Trace, p.process = p.process.stderr.String(), nil
	return breakdown
}

// Close ends the program's input, gives it a moment to exit, and ends it and all that it started.
func (p *Program) Close() {
	if p.process != nil {
		p.process.finish()
		p.process = nil
	}
}

func excerpt(text []byte) string {
	const most = 160
	if text = bytes.TrimSpace(text); len(text) > most {
		return string(bytes.ToValidUTF8(text[:most], []byte("?"))) + "..."
	}
	return string(bytes.ToValidUTF8(text, []byte("?")))
}
