package engine

import (
	"cmp"
	"slices"

	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/shrink"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/verdict"
)

// Budgets of shrinking, in choices replayed. The first suspect of each symptom
// has its own; the later ones, which mostly shrink to a repeat, share one.
const (
	firstBudget = 8_000_000
	laterBudget = 2_000_000
	laterShared = 40_000_000
	// pipeDiscount cuts the budgets for a program, whose answers cost far more.
	pipeDiscount = 8

	// One suspect's shrinking ends after this many breakdowns.
	mostShrinkRestarts      = 150
	mostShrinkProgramHangs  = 60
	mostShrinkFunctionHangs = 12
)

// Flaky is the caveat of a finding that passed when it was tried again.
const Flaky = "it does not fail every time: the candidate may depend on earlier calls or on timing"

func (r *run[In, Out]) discount() int64 {
	if r.opts.Program != nil {
		return pipeDiscount
	}
	return 1
}

// findings shrinks the suspects, which come in order, and adds each distinct finding to the result.
func (r *run[In, Out]) findings(result *report.Subject, suspects []suspect[In, Out]) {
	discount := r.discount()
	shared, shrunk := laterShared/discount, map[symptom]int{}
	var recorded []suspect[In, Out]
	for _, s := range suspects {
		if s.tape == nil {
			recorded = append(recorded, s)
			continue
		}
		r.opts.Progress(r.info.Name+": shrinking "+s.result.Failure.Check, 1)
		earlier := shrunk[symptomOf(&s.result)]
		shrunk[symptomOf(&s.result)]++
		breakdown := s.result.Breakdown
		switch {
		case r.opts.NoShrink:
			result.Add(describe(r.def, r.judge, s))
		case earlier == 0:
			result.Add(r.minimize(s, &shrink.Budget{Left: firstBudget / discount}))
		case breakdown != nil && (breakdown.Costly || r.opts.Program != nil && earlier > 3):
			// Each step of these costs a timeout or a restart.
		case shared > 0 && r.ctx.Err() == nil:
			budget := &shrink.Budget{Left: laterBudget / discount}
			// Half shrunk, a repeat would pass for a new finding.
			if finding := r.minimize(s, budget); finding.Caveat == "" {
				result.Add(finding)
			}
			shared -= laterBudget/discount - budget.Left
		}
	}
	r.addRecorded(result, recorded)
}

// addRecorded reports the recorded cases that failed, the shortest first. In a replay each shape stands alone.
func (r *run[In, Out]) addRecorded(result *report.Subject, suspects []suspect[In, Out]) {
	slices.SortStableFunc(suspects, func(a, b suspect[In, Out]) int { return cmp.Compare(len(a.stored.Input), len(b.stored.Input)) })
	for _, s := range suspects {
		result.Add(describe(r.def, r.judge, s))
	}
	if !r.opts.NoRandom {
		result.FoldRecorded()
	}
}

// minimize shrinks a suspect to the smallest case with the same symptom.
func (r *run[In, Out]) minimize(s suspect[In, Out], budget *shrink.Budget) report.Finding {
	original, wanted := s, symptomOf(&s.result)
	// A hang is hunted with a short timeout, and confirmed with the full one at the end.
	timeout, allowance := r.opts.Timeout, mostShrinkRestarts
	if wanted.check == verdict.Hang || r.breakdowns.hung.Load() {
		timeout = Hurried(timeout)
	}
	hangs := mostShrinkFunctionHangs
	if r.opts.Program != nil {
		hangs = mostShrinkProgramHangs
	}

	var trial verdict.Trial[In, Out]
	reproduces := func() bool { return trial.Failure != nil && symptomOf(&trial.Result) == wanted }
	passed := map[string]bool{} // spares a program the inputs that come up again
	_, finished := shrink.Minimize(s.tape, r.generate, func(in In) bool {
		var key string
		if r.opts.Program != nil {
			if key = string(strictjson.Marshal(in)); passed[key] {
				return false
			}
		}
		r.try(&trial, testCase[In, Out]{in: in}, timeout)
		if breakdown := trial.Breakdown; breakdown != nil && breakdown.Costly {
			hangs--
		} else if breakdown != nil && r.opts.Program != nil {
			allowance--
		}
		if r.ctx.Err() != nil || hangs <= 0 || allowance <= 0 {
			budget.Left = 0
		}
		if passed[key] = !reproduces(); !passed[key] {
			s.in, s.result = in, r.judge.Detach(&trial.Result)
		}
		return !passed[key]
	}, budget)

	caveat := ""
	if r.ctx.Err() != nil {
		caveat = "shrinking was interrupted"
	} else if r.try(&trial, s.testCase, r.opts.Timeout); !reproduces() {
		s, caveat = original, Flaky
	} else if s.result = r.judge.Detach(&trial.Result); !finished {
		caveat = "shrinking ran out of budget, so a smaller case may exist"
	}
	finding := describe(r.def, r.judge, s)
	finding.Caveat = caveat
	return finding
}
