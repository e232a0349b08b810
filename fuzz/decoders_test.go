package fuzz_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/allot/allot/corpus"
	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/verdict"
	"github.com/allot/allot/internal/wire"
)

// someCases are the first few named cases of each subject.
func someCases(f *testing.F) (cases []casefile.Case) {
	f.Helper()
	for _, name := range catalog.Names() {
		text, err := fs.ReadFile(corpus.FS(), name+"/named.jsonl")
		if err != nil {
			f.Fatal(err)
		}
		stored, err := casefile.Read(name, bytes.NewReader(text))
		if err != nil {
			f.Fatal(err)
		}
		for _, s := range stored[:3] {
			cases = append(cases, s.Case)
		}
	}
	return cases
}

// fuzzDecoder fails on an error of check, and on a hang sooner than Go would.
func fuzzDecoder(f *testing.F, check func(text []byte) error) {
	f.Helper()
	f.Fuzz(func(t *testing.T, text []byte) {
		answer := verdict.CallWithin(8*time.Second, func(text []byte) (struct{}, error) { return struct{}{}, check(text) }, text)
		if breakdown, ok := errors.AsType[*verdict.Breakdown](answer.Err); ok {
			t.Fatal(breakdown.Cause, "\n", breakdown.Trace)
		} else if answer.Err != nil {
			t.Fatal(answer.Err)
		}
	})
}

// FuzzCaseFile demands of any text an error that names its place, or cases that survive being written again.
func FuzzCaseFile(f *testing.F) {
	for _, c := range someCases(f) {
		f.Add(c.Line())
		f.Add(slices.Concat([]byte("\uFEFF\r\n"), c.Line(), c.Line()))
	}
	fuzzDecoder(f, func(text []byte) error {
		cases, err := casefile.Read("fuzzed", bytes.NewReader(text))
		if err != nil && !strings.HasPrefix(err.Error(), "fuzzed:") {
			return fmt.Errorf("the error has no place: %w", err)
		}
		for _, c := range cases {
			again, err := casefile.Read("written", bytes.NewReader(c.Case.Line()))
			if err != nil || len(again) != 1 || !bytes.Equal(again[0].Case.Line(), c.Case.Line()) {
				return errors.Join(fmt.Errorf("%s does not read back", c.Case.Line()), err)
			}
		}
		return nil
	})
}

// FuzzRequest demands of any text replies that are each one line of JSON with one key.
func FuzzRequest(f *testing.F) {
	for _, c := range someCases(f) {
		f.Add([]byte(strictjson.Marshal(wire.Request{Subject: c.Subject, Input: c.Input})))
	}
	ctx := f.Context()
	fuzzDecoder(f, func(text []byte) error {
		var replies bytes.Buffer
		requests := 0
		err := wire.Serve(bytes.NewReader(text), &replies, func(request wire.Request) (strictjson.Raw, error) {
			requests++
			entry, err := catalog.Find(request.Subject)
			if err != nil {
				return nil, err
			}
			return entry.Impl.Answer(ctx, engine.Options{}, request.Input)
		})
		for line := range bytes.Lines(replies.Bytes()) {
			var reply map[string]strictjson.Raw
			if requests--; strictjson.Unmarshal(line, &reply) != nil || len(reply) != 1 {
				return fmt.Errorf("the reply %q is malformed", line)
			}
		}
		if requests > 0 {
			return errors.Join(errors.New("a request got no reply"), err)
		}
		return err
	})
}
