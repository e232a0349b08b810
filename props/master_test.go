package props_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestMaster(t *testing.T) { suite(t, props.Master(), impl.Master) }

type masterFunc func(spec.MasterInput) spec.MasterOutput

func masterModel(t *testing.T) masterFunc {
	t.Helper()
	return func(in spec.MasterInput) spec.MasterOutput {
		out, err := model.Master(in)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
}

// misreading is f given each event changed.
func (f masterFunc) misreading(change func(*spec.MasterEvent)) masterFunc {
	return func(in spec.MasterInput) spec.MasterOutput {
		in.Events = slices.Clone(in.Events)
		for i := range in.Events {
			change(&in.Events[i])
		}
		return f(in)
	}
}

// genMasterEvent draws from so few names that they often meet.
func genMasterEvent() gopter.Gen {
	return gen.SliceOfN(5, gen.IntRange(0, 59)).Map(func(v []int) spec.MasterEvent {
		below := func(i, n int) int32 { return int32(v[i] % n) }
		id, app, executor := string('a'+below(1, 4)), below(1, 2), below(2, 4)
		optional := func(i int) *int32 {
			return []*int32{nil, new(int32(1)), new(int32(2)), nil, new(int32(3))}[below(i, 5)]
		}
		worker := spec.MasterEvent{Kind: spec.MasterWorkerRegistered, Worker: id, Address: 1 + below(2, 6), Cores: below(3, 6), MemoryMB: below(4, 6)}
		return []spec.MasterEvent{
			worker, worker, worker,
			{Kind: spec.MasterWorkerLost, Worker: id},
			{Kind: spec.MasterDriverSubmitted, Cores: below(1, 3), MemoryMB: below(2, 3), Supervise: below(3, 2) == 0},
			{Kind: spec.MasterDriverFinished, Driver: below(1, 3)},
			{Kind: spec.MasterAppRegistered, MemoryPerExecutorMB: below(1, 3), MaxCores: optional(2), CoresPerExecutor: optional(3), ExecutorLimit: optional(4)},
			{Kind: spec.MasterAppFinished, App: app},
			{Kind: spec.MasterLimitChanged, App: app, ExecutorLimit: new(below(2, 4))},
			{Kind: spec.MasterExecutorsKilled, App: app, Executors: []int32{executor}},
			{Kind: spec.MasterExecutorRunning, App: app, Executor: executor},
			{Kind: spec.MasterExecutorExited, App: app, Executor: executor, ExitStatus: below(3, 3)},
		}[below(0, 12)]
	})
}

func genMasterInput() gopter.Gen {
	releases := gen.OneConstOf(spec.Spark24, spec.Spark35, spec.Spark41)
	return gopter.CombineGens(gen.SliceOfN(16, genMasterEvent()), releases, gen.Bool(), gen.Int32Range(-1, 2)).Map(func(v []any) spec.MasterInput {
		return spec.MasterInput{
			Events: v[0].([]spec.MasterEvent), Spark: v[1].(spec.Release), SpreadOut: new(v[2].(bool)), MaxExecutorRetries: new(v[3].(int32)),
		}
	})
}

func TestMasterRelations(t *testing.T) {
	t.Parallel()
	right := masterModel(t)
	holds := func(name string, faulty masterFunc, check func(masterFunc, spec.MasterInput) bool) {
		relation(t, name, right, faulty, func(f masterFunc) gopter.Prop {
			return prop.ForAll(func(in spec.MasterInput) bool { return check(f, in) }, genMasterInput())
		})
	}

	takes35For24 := func(in spec.MasterInput) spec.MasterOutput {
		if in.Spark == spec.Spark35 {
			in.Spark = spec.Spark24
		}
		return right(in)
	}
	holds("3.5 and 4.1 agree", takes35For24, func(f masterFunc, in spec.MasterInput) bool {
		older, newer := in, in
		older.Spark, newer.Spark = spec.Spark35, spec.Spark41
		return value.Equal(f(older), f(newer))
	})

	neverStandby := func(in spec.MasterInput) spec.MasterOutput {
		in.Standby = false
		return right(in)
	}
	holds("an elected standby remembers nothing", neverStandby, func(f masterFunc, in spec.MasterInput) bool {
		late := in
		late.Standby, late.Events = true, slices.Concat(in.Events, []spec.MasterEvent{{Kind: spec.MasterElected}}, in.Events)
		out := f(late)
		out.Events = out.Events[len(in.Events)+1:]
		return value.Equal(out, f(in))
	})

	tripled := func(e *spec.MasterEvent) { e.MemoryMB, e.MemoryPerExecutorMB = 3*e.MemoryMB, 3*e.MemoryPerExecutorMB }
	reservesSome := right.misreading(func(e *spec.MasterEvent) {
		if e.Kind == spec.MasterWorkerRegistered {
			e.MemoryMB = max(e.MemoryMB-2, 0)
		}
	})
	holds("the unit of memory changes no decision", reservesSome, func(f masterFunc, in spec.MasterInput) bool {
		return value.Equal(f(in).Events, f.misreading(tripled)(in).Events)
	})

	shuffled := func(e *spec.MasterEvent) { e.Shuffle = []string{"d", "b", "c"} }
	shufflePacks := func(in spec.MasterInput) spec.MasterOutput {
		if len(in.Events) > 0 && in.Events[0].Shuffle != nil {
			in.SpreadOut = new(false)
		}
		return right(in)
	}
	holds("without drivers the shuffle changes nothing", shufflePacks, func(f masterFunc, in spec.MasterInput) bool {
		in.Events = slices.DeleteFunc(slices.Clone(in.Events), func(e spec.MasterEvent) bool { return e.Kind == spec.MasterDriverSubmitted })
		return value.Equal(f(in), f.misreading(shuffled)(in))
	})

	moved := func(e *spec.MasterEvent) { e.Address *= 256 }
	addressInAByte := right.misreading(func(e *spec.MasterEvent) {
		if e.Address > 0 {
			e.Address = (e.Address-1)%256 + 1
		}
	})
	holds("only the equality of addresses matters", addressInAByte, func(f masterFunc, in spec.MasterInput) bool {
		return value.Equal(f(in), f.misreading(moved)(in))
	})
}

// A field that the comparison forgot could be changed by a candidate unnoticed.
func TestMasterNoticesAChangeToAnyField(t *testing.T) {
	def := catalog.Def(props.Master())
	samples := map[reflect.Type]any{}
	for _, sample := range []any{spec.MasterElected, "a", int32(1), true, new(int32(1)), []int32{1}, []string{"a"}} {
		samples[reflect.TypeOf(sample)] = sample
	}
	for field := range reflect.TypeFor[spec.MasterEvent]().Fields() {
		if field.IsExported() {
			in := spec.MasterInput{Events: []spec.MasterEvent{{}}}
			changed := def.CloneInput(in)
			reflect.ValueOf(&changed.Events[0]).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(samples[field.Type]))
			if def.SameInput(in, changed) {
				t.Errorf("a change to %s is missed", field.Name)
			}
		}
	}
}

func TestMasterPicturePointsAtTheFirstDifference(t *testing.T) {
	in := spec.MasterInput{Events: []spec.MasterEvent{
		{Kind: spec.MasterWorkerRegistered, Worker: "a\x1b", Address: 1, Cores: 900},
		{Kind: spec.MasterAppRegistered, CoresPerExecutor: new(int32(1))},
		{Kind: spec.MasterAppFinished},
	}}
	want := masterModel(t)(in)
	for _, test := range []struct {
		change func(*spec.MasterOutput)
		shows  []string
	}{
		{
			func(got *spec.MasterOutput) {
				got.Events[1].ExecutorsLaunched[500].Cores, got.Events[2].Refused = 7, true
			},
			[]string{"cores_per_executor 1   <--", `got:  launches executors [500 alike, 0/500 on "a\x1b" with 7 cores`},
		},
		{func(got *spec.MasterOutput) { *got = spec.MasterOutput{} }, []string{"0 MiB   <--", "got:  no entry"}},
		{func(got *spec.MasterOutput) { got.Events = append(got.Events, spec.MasterOutcome{}) }, []string{"end  <--", "want: 3 entries"}},
		{func(got *spec.MasterOutput) { got.WaitingApps = []int32{0} }, []string{"end  <--", "got:  waiting apps [0]"}},
	} {
		got := value.Clone(want)
		test.change(&got)
		picture := catalog.Def(props.Master()).Picture(in, want, got)
		for _, text := range test.shows {
			if !strings.Contains(picture, text) || strings.Count(picture, "<--") != 1 {
				t.Errorf("want one arrow and %q in\n%s", text, picture)
			}
		}
	}
}
