package props_test

import (
	"encoding/json"
	"errors"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"pgregory.net/rapid"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/rapiddraw"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/props"
	"github.com/allot/allot/props/proptest"
)

// suite is what every subject's test runs.
func suite[In, Out any](t *testing.T, s props.Subject[In, Out], optimized func(In) (Out, error)) {
	t.Helper()
	t.Parallel()
	def := catalog.Def(s)
	generate := def.Generator(subject.AllReleases)
	samples := make([]In, 400)
	random := draw.NewRandom(0, def.Name)
	for i := range samples {
		random.Start(int64(i))
		samples[i] = generate(draw.New(random))
	}

	t.Run("proptest", func(t *testing.T) {
		proptest.Check(t, s, optimized, props.Spark(subject.AllReleases...), props.Cases(int(def.Cases/40)), props.Seed(2), props.Out(t.TempDir()))
	})
	// Here rapid picks the seed, so every run tries new cases. -rapid.checks sets how many.
	t.Run("rapid", rapid.MakeCheck(func(t *rapid.T) {
		if err := s.Check(optimized, generate(draw.New(rapiddraw.Source{T: t}))); err != nil {
			t.Fatal(err)
		}
	}))
	t.Run("json", func(t *testing.T) {
		for _, in := range samples {
			survivesJSON(t, in, strictjson.Marshal(in))
			text, err := json.Marshal(in)
			var back In
			if err = errors.Join(err, json.Unmarshal(text, &back)); err != nil || !value.Equal(in, back) {
				t.Fatalf("encoding/json does not carry %s (%v)", text, err)
			}
			if out, err := def.Model(in); err == nil {
				survivesJSON(t, out, strictjson.Marshal(out))
			}
		}
	})
	t.Run("reads", func(t *testing.T) { lawsReadOnlyWhatTheySay(t, def, samples) })
}

func survivesJSON[T any](t *testing.T, original T, text []byte) {
	t.Helper()
	var back T
	if err := strictjson.Unmarshal(text, &back); err != nil || !value.Equal(original, back) {
		t.Fatalf("%s does not decode to what was encoded (%v)", text, err)
	}
}

// With --ignore a field is zero, and every law that is not skipped must still hold.
func lawsReadOnlyWhatTheySay[In, Out any](t *testing.T, def *subject.Def[In, Out], samples []In) {
	t.Helper()
	fields := value.Paths[Out]()
	for _, law := range def.Laws {
		if (law.When == "") != (law.Applies == nil) {
			t.Errorf("%s: When and Applies go together", law.Name)
		}
		for _, read := range law.Reads {
			if !slices.Contains(fields, read) {
				t.Errorf("%s reads %q, which is no output field", law.Name, read)
			}
		}
	}
	for _, in := range samples {
		out, err := def.Model(in)
		if err != nil {
			continue
		}
		for _, field := range fields {
			if !slices.ContainsFunc(fields, func(other string) bool { return !value.Covers(field, other) }) {
				continue // ignoring the whole answer is refused
			}
			partial := value.Without(out, []string{field})
			for _, law := range def.Laws {
				if law.ReadsAny([]string{field}) || law.Applies != nil && !law.Applies(in, partial) {
					continue
				}
				if err := law.Check(in, partial); err != nil {
					t.Fatalf("%s reads %s without saying so: %v", law.Name, field, err)
				}
			}
		}
	}
}

// relation runs a gopter property twice: it must hold of the model, and fail on a planted fault.
func relation[F any](t *testing.T, name string, right, faulty F, property func(F) gopter.Prop) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		check := func(f F) *gopter.TestResult {
			parameters := gopter.DefaultTestParametersWithSeed(1)
			parameters.MinSuccessfulTests, parameters.MaxShrinkCount = 1000, 100
			return property(f).Check(parameters)
		}
		if result := check(right); !result.Passed() {
			t.Errorf("it fails on the model: %v %v %v", result.Status, result.Error, result.Labels)
			for _, arg := range result.Args {
				t.Logf("%s", arg.ArgFormatted)
			}
		}
		if result := check(faulty); result.Status != gopter.TestFailed {
			t.Errorf("it does not fail on its planted fault: %v %v", result.Status, result.Error)
		}
	})
}
