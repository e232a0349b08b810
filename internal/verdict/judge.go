package verdict

import (
	"errors"
	"fmt"
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/model/spec"
)

// Leniency is what a partly right candidate is let off.
type Leniency struct {
	// Ignore lists output fields that may be absent or wrong.
	Ignore []string
	// LawsOnly checks only the laws that hold under any policy.
	LawsOnly bool
	// Known names the laws and classes whose failures are accepted.
	Known []string
}

// Judge checks answers for one subject. It is safe for concurrent use.
type Judge[In, Out any] struct {
	def      *subject.Def[In, Out]
	leniency Leniency
	// Skipped are the laws that the leniency leaves out.
	Skipped                 Set
	knownLaws, knownClasses Set
	cloneInput              func(In) In
	sameInput               func(a, b In) bool
	sameOutput              func(a, b Out) bool
}

// New returns a judge. The leniency's names must be the subject's.
func New[In, Out any](def *subject.Def[In, Out], leniency Leniency) *Judge[In, Out] {
	j := &Judge[In, Out]{
		def: def, leniency: leniency,
		cloneInput: def.CloneInput, sameInput: def.SameInput, sameOutput: def.SameOutput,
	}
	if j.cloneInput == nil {
		j.cloneInput, j.sameInput = value.Clone[In], value.Equal[In]
	}
	if j.sameOutput == nil {
		j.sameOutput = value.Equal[Out]
	}
	for i, law := range def.Laws {
		if leniency.LawsOnly && !law.AnyPolicy || law.ReadsAny(leniency.Ignore) {
			j.Skipped |= 1 << i
		}
		if slices.Contains(leniency.Known, law.Name) {
			j.knownLaws |= 1 << i
		}
	}
	for i, class := range def.Info().Classes {
		if slices.Contains(leniency.Known, class.Name) {
			j.knownClasses |= 1 << i
		}
	}
	return j
}

// Trial is one case, between asking the model and hearing the candidate.
type Trial[In, Out any] struct {
	Result[Out]
	// Copy is the input to hand to the candidate.
	Copy        In
	in          In
	model, want Answer[Out]
	recorded    bool
	modelBreaks error
}

// Open asks the model and classifies the input. The right answer is recorded, or the model's if that is nil.
// If the trial then has an Abort, the candidate must not be asked.
func (j *Judge[In, Out]) Open(t *Trial[In, Out], in In, recorded *Answer[Out]) {
	*t = Trial[In, Out]{in: in, Copy: j.cloneInput(in), model: Call(j.def.Model, in)}
	if err := t.model.Err; err != nil && !errors.Is(err, spec.ErrRefused) {
		t.Abort = &Abort{Reason: "the model has no answer: " + err.Error()}
		return
	}
	if t.want = t.model; recorded != nil {
		t.want, t.recorded = *recorded, true
	}
	for i := range j.def.Classes {
		if j.def.Classes[i].Is(in, t.model.Out) {
			t.Classes |= 1 << i
		}
	}
	if t.model.Err != nil {
		t.Classes |= 1 << len(j.def.Classes)
		return
	}
	for i := range j.def.Laws {
		applies, err := try(&j.def.Laws[i], in, t.model.Out)
		if applies {
			t.Laws |= 1 << i
		}
		if err != nil && t.modelBreaks == nil {
			t.modelBreaks = fmt.Errorf("the model breaks %s: %w", j.def.Laws[i].Name, err)
		}
	}
	t.Laws &^= j.Skipped
}

// try applies a law. An answer can be too malformed for a law to read, which breaks the law.
func try[In, Out any](law *subject.Law[In, Out], in In, out Out) (applies bool, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			applies, err = true, fmt.Errorf("the answer is malformed (%v)", cause)
		}
	}()
	if law.Applies != nil && !law.Applies(in, out) {
		return false, nil
	}
	return true, law.Check(in, out)
}

// Close judges the candidate's answer, and completes the trial's Result.
func (j *Judge[In, Out]) Close(t *Trial[In, Out], got Answer[Out]) {
	if got.Err != nil {
		if t.Abort, _ = errors.AsType[*Abort](got.Err); t.Abort != nil {
			return
		}
		if errors.Is(got.Err, errors.ErrUnsupported) {
			t.Unsupported, t.KnownClasses = true, t.Classes&j.knownClasses
			return
		}
		t.Breakdown, _ = errors.AsType[*Breakdown](got.Err)
	}

	check, detail := j.firstFailure(t, got)
	if check != "" && t.Classes&j.knownClasses != 0 {
		check, t.KnownClasses = "", t.Classes&j.knownClasses
	}
	if check == "" {
		if check, detail = j.modelFailure(t); check == "" {
			return
		}
		got = t.model
	}
	t.Failure = &Failure[Out]{Check: check, Detail: detail, Want: t.want, Got: got}
	if got.Err == nil && t.want.Err == nil && !j.leniency.LawsOnly {
		t.Failure.Field, _ = value.FirstDifference(j.Visible(t.want.Out), j.Visible(got.Out))
	}
}

// firstFailure goes through the checks in order: crash, hang or changed input; refusal; each law; equality.
func (j *Judge[In, Out]) firstFailure(t *Trial[In, Out], got Answer[Out]) (check, detail string) {
	switch {
	case t.Breakdown != nil:
		return t.Breakdown.Check, t.Breakdown.Cause
	case !j.sameInput(t.in, t.Copy):
		field, _ := value.FirstDifference(t.in, t.Copy)
		return ChangedInput, "it changed " + field
	case got.Err != nil && t.want.Err == nil:
		return RefusesValid, ""
	case got.Err == nil && t.want.Err != nil && !j.leniency.LawsOnly:
		return AcceptsRefused, ""
	case t.want.Err != nil:
		return "", ""
	}

	if j.sameOutput(j.Visible(t.want.Out), j.Visible(got.Out)) {
		return "", "" // the laws were checked on the model's answer, and modelFailure compares that with this
	}
	for i := range j.def.Laws {
		if j.Skipped.Has(i) || t.model.Err != nil {
			continue
		}
		if _, err := try(&j.def.Laws[i], t.in, got.Out); err != nil && j.knownLaws.Has(i) {
			t.KnownLaws |= 1 << i
		} else if err != nil {
			return j.def.Laws[i].Name, err.Error()
		}
	}
	// An answer that breaks a known law cannot also equal the model's.
	if j.leniency.LawsOnly || t.KnownLaws != 0 {
		return "", ""
	}
	return WrongAnswer, ""
}

func (j *Judge[In, Out]) modelFailure(t *Trial[In, Out]) (check, detail string) {
	switch {
	case t.modelBreaks != nil:
		return ModelWrong, t.modelBreaks.Error()
	case !t.recorded:
		return "", ""
	case (t.model.Err == nil) != (t.want.Err == nil),
		t.want.Err == nil && !j.sameOutput(j.Visible(t.want.Out), j.Visible(t.model.Out)):
		return ModelWrong, "the model's answer, shown as got, is not the recorded one: one of the two is wrong"
	}
	return "", ""
}

// Visible is an output with its ignored fields zeroed.
func (j *Judge[In, Out]) Visible(out Out) Out {
	if len(j.leniency.Ignore) == 0 {
		return out
	}
	return value.Without(out, j.leniency.Ignore)
}

// Detach copies a failed result, since a candidate may reuse the memory of its answer.
func (*Judge[In, Out]) Detach(result *Result[Out]) Result[Out] {
	detached, failure := *result, *result.Failure
	failure.Got.Out, detached.Failure = value.Clone(failure.Got.Out), &failure
	return detached
}
