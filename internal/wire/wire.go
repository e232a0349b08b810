// Package wire is the line protocol between the harness and a program: one JSON
// request a line on its standard input, one JSON reply a line on its standard output.
package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/verdict"
)

// Request asks for the answer to one input.
type Request struct {
	Subject string         `json:"subject"`
	Input   strictjson.Raw `json:"input"`
}

// reply has exactly one of its fields.
type reply struct {
	Output      strictjson.Raw `json:"output,omitzero"`
	Error       *string        `json:"error,omitzero"`
	Unsupported bool           `json:"unsupported,omitzero"`
}

// readLine returns the next line that is not blank. It holds at most
// [strictjson.MaxBytes] of it, and past that leaves the rest unread.
func readLine(r *bufio.Reader) ([]byte, error) {
	var parts [][]byte
	for size := 0; size <= strictjson.MaxBytes; {
		part, err := r.ReadSlice('\n')
		size += len(part)
		if len(parts) > 0 || len(bytes.TrimSpace(part)) > 0 {
			parts = append(parts, bytes.Clone(part))
		}
		if !errors.Is(err, bufio.ErrBufferFull) && (err != nil || len(parts) > 0) {
			return bytes.Join(parts, nil), err
		}
	}
	return nil, strictjson.ErrTooLarge
}

// Serve answers requests until in ends. A bad request gets an error, and serving
// goes on. It stops if answer breaks down, since an error would pass for a refusal.
func Serve(in io.Reader, out io.Writer, answer func(Request) (strictjson.Raw, error)) error {
	requests := bufio.NewReaderSize(casefile.Text(in), 64<<10)
	for {
		line, err := readLine(requests)
		var output strictjson.Raw
		switch {
		case errors.Is(err, strictjson.ErrTooLarge):
			skipLine(requests)
			err = fmt.Errorf("the request is %w", err)
		case errors.Is(err, io.EOF) && len(line) == 0:
			return nil
		case err != nil && !errors.Is(err, io.EOF):
			return err
		default:
			var request Request
			if err = strictjson.Unmarshal(line, &request); err == nil {
				output, err = answer(request)
			}
		}

		r := reply{Output: output, Unsupported: errors.Is(err, errors.ErrUnsupported)}
		if breakdown, ok := errors.AsType[*verdict.Breakdown](err); ok {
			return &verdict.Abort{Reason: breakdown.Cause, Trace: breakdown.Trace}
		} else if abort, ok := errors.AsType[*verdict.Abort](err); ok {
			return abort
		} else if err != nil && !r.Unsupported {
			r.Error = new(err.Error())
		}
		if _, err := out.Write(append(strictjson.Marshal(r), '\n')); err != nil {
			return err
		}
	}
}

func skipLine(r *bufio.Reader) {
	for err := bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull); {
		_, err = r.ReadSlice('\n')
	}
}

// decodeReply reads a reply into output. It gives the program's own error, or else what is wrong with the reply.
func decodeReply(line []byte, output any, ignore []string) (answer, malformed error) {
	var r reply
	if err := strictjson.Unmarshal(line, &r); err != nil {
		return nil, err
	}
	switch hasOutput, hasError := r.Output != nil, r.Error != nil; {
	case hasOutput && !hasError && !r.Unsupported:
		return nil, strictjson.Within("output", strictjson.Unmarshal(r.Output, output, ignore...))
	case hasError && !hasOutput && !r.Unsupported:
		return errors.New(*r.Error), nil
	case r.Unsupported && !hasOutput && !hasError:
		return errors.ErrUnsupported, nil
	}
	return nil, errors.New(`a reply has exactly one of "output", "error" and "unsupported":true`)
}
