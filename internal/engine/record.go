package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/allot/allot/internal/casefile"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/verdict"
)

// Record does not compare the answers with the model's: a difference may be the very thing to record.
func (j *job[In, Out]) Record(ctx context.Context, opts Options, emit func(casefile.Case) error) error {
	r := j.newRun(ctx, opts)
	if r.generate == nil {
		return &verdict.Abort{Reason: r.info.Name + " is not in the chosen Spark release"}
	}
	random := r.random()
	cursor := random.open()
	for number := range random.size {
		if ctx.Err() != nil {
			return &verdict.Abort{Reason: "interrupted"}
		}
		in := cursor.at(number).in
		c := casefile.Case{Subject: r.info.Name, Input: strictjson.Marshal(in)}
		answer := r.ask(in, r.opts.Timeout)
		if abort, ok := errors.AsType[*verdict.Abort](answer.Err); ok {
			return abort
		}
		if breakdown, ok := errors.AsType[*verdict.Breakdown](answer.Err); ok {
			return &verdict.Abort{Reason: fmt.Sprintf("%s case %d: %s", c.Subject, number, breakdown.Cause), Trace: breakdown.Trace}
		}
		if errors.Is(answer.Err, errors.ErrUnsupported) {
			continue
		}
		if c.WantError = answer.Err != nil; !c.WantError {
			c.Want = strictjson.Marshal(answer.Out)
		}
		if err := emit(c); err != nil {
			return err
		}
	}
	return nil
}
