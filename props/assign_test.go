package props_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestAssign(t *testing.T) { suite(t, props.Assign(), impl.Assign) }

type assignFunc func(spec.AssignInput) []spec.Share

func (f assignFunc) cores(in spec.AssignInput) (total int32) {
	for _, share := range f(in) {
		total += share.Cores
	}
	return total
}

func (f assignFunc) workersUsed(in spec.AssignInput) int {
	return len(slices.DeleteFunc(f(in), func(s spec.Share) bool { return s.Executors == 0 }))
}

// misreading is the function with a fault in how it reads its input.
func (f assignFunc) misreading(change func(*spec.AssignInput)) assignFunc {
	return func(in spec.AssignInput) []spec.Share {
		change(&in)
		return f(in)
	}
}

func assignInputs() gopter.Gen {
	worker := gopter.CombineGens(gen.Int32Range(0, 16), gen.Int32Range(0, 12)).Map(func(v []any) spec.Worker {
		return spec.Worker{CoresFree: v[0].(int32), MemoryFreeMB: v[1].(int32)}
	})
	return gopter.CombineGens(
		gen.SliceOfN(8, worker), gen.IntRange(1, 8), gen.Bool(),
		gen.Int32Range(0, 60), gen.Int32Range(0, 4), gen.Int32Range(0, 3), gen.Int32Range(0, 20),
	).Map(func(v []any) spec.AssignInput {
		in := spec.AssignInput{
			Workers: v[0].([]spec.Worker)[:v[1].(int)], SpreadOut: new(v[2].(bool)),
			App: spec.App{CoresLeft: new(v[3].(int32)), MemoryPerExecutorMB: v[5].(int32), ExecutorLimit: new(v[6].(int32))},
		}
		if size := v[4].(int32); size > 0 {
			in.App.CoresPerExecutor = &size
		}
		return in
	})
}

func TestAssignRelations(t *testing.T) {
	right := assignFunc(func(in spec.AssignInput) []spec.Share {
		out, err := model.Assign(in)
		if err != nil {
			t.Fatal(err)
		}
		return out.Workers
	})
	withSpread := func(in spec.AssignInput, spread bool) spec.AssignInput {
		in.SpreadOut = &spread
		return in
	}
	holds := func(property func(assignFunc, spec.AssignInput, int32) bool) func(assignFunc) gopter.Prop {
		return func(f assignFunc) gopter.Prop {
			return prop.ForAll(func(in spec.AssignInput, n int32) bool { return property(f, in, n) }, assignInputs(), gen.Int32Range(1, 9))
		}
	}

	halvesTheCap := right.misreading(func(in *spec.AssignInput) { in.App.CoresLeft = new(*in.App.CoresLeft / 2) })
	relation(t, "a second pass launches nothing", right, halvesTheCap, holds(func(f assignFunc, in spec.AssignInput, _ int32) bool {
		rest := in
		rest.Workers = slices.Clone(in.Workers)
		for i, share := range f(in) {
			rest.Workers[i].CoresFree -= share.Cores
			rest.Workers[i].MemoryFreeMB -= share.MemoryMB
			rest.App.Executors += share.Executors
		}
		rest.App.CoresLeft = new(*in.App.CoresLeft - f.cores(in))
		return f.cores(rest) == 0
	}))

	packsOneWorker := right.misreading(func(in *spec.AssignInput) {
		if !*in.SpreadOut {
			in.Workers = in.Workers[:1]
		}
	})
	relation(t, "spread and packed give as many cores", right, packsOneWorker, holds(func(f assignFunc, in spec.AssignInput, _ int32) bool {
		return f.cores(withSpread(in, true)) == f.cores(withSpread(in, false))
	}))

	swapsTheModes := right.misreading(func(in *spec.AssignInput) { in.SpreadOut = new(!*in.SpreadOut) })
	relation(t, "spread uses at least as many workers", right, swapsTheModes, holds(func(f assignFunc, in spec.AssignInput, _ int32) bool {
		return f.workersUsed(withSpread(in, true)) >= f.workersUsed(withSpread(in, false))
	}))

	skipsTheFirst := right.misreading(func(in *spec.AssignInput) { in.Workers = in.Workers[1:] })
	relation(t, "the total does not depend on the workers' order", right, skipsTheFirst, holds(func(f assignFunc, in spec.AssignInput, n int32) bool {
		shuffled := in
		shuffled.Workers = nil
		for _, i := range rand.New(rand.NewPCG(uint64(n), 0)).Perm(len(in.Workers)) {
			shuffled.Workers = append(shuffled.Workers, in.Workers[i])
		}
		return f.cores(shuffled) == f.cores(in)
	}))

	// Each of these makes more of something, and its fault wraps that thing round.
	firstWorker := func(change func(*spec.Worker)) func(*spec.AssignInput) {
		return func(in *spec.AssignInput) {
			in.Workers = slices.Clone(in.Workers)
			change(&in.Workers[0])
		}
	}
	raiseCap := func(in *spec.AssignInput) { in.App.CoresLeft = new(*in.App.CoresLeft + 1) }
	wrapCap := func(in *spec.AssignInput) { in.App.CoresLeft = new(*in.App.CoresLeft % 8) }
	for name, changes := range map[string]struct{ more, fault func(*spec.AssignInput) }{
		"cores_left": {raiseCap, wrapCap},
		"the limit": {
			func(in *spec.AssignInput) { in.App.ExecutorLimit = new(*in.App.ExecutorLimit + 1) },
			func(in *spec.AssignInput) { in.App.ExecutorLimit = new(*in.App.ExecutorLimit % 8) },
		},
		"a worker's cores":  {firstWorker(func(w *spec.Worker) { w.CoresFree++ }), firstWorker(func(w *spec.Worker) { w.CoresFree %= 8 })},
		"a worker's memory": {firstWorker(func(w *spec.Worker) { w.MemoryFreeMB++ }), firstWorker(func(w *spec.Worker) { w.MemoryFreeMB %= 8 })},
		"the number of workers": {
			func(in *spec.AssignInput) { in.Workers = slices.Concat(in.Workers, in.Workers[:1]) },
			func(in *spec.AssignInput) { in.Workers = in.Workers[:len(in.Workers)%8] },
		},
	} {
		relation(t, "the total never falls when "+name+" rises", right, right.misreading(changes.fault), holds(func(f assignFunc, in spec.AssignInput, n int32) bool {
			raised := in
			for range n {
				changes.more(&raised)
			}
			return f.cores(raised) >= f.cores(in)
		}))
	}

	relation(t, "no share falls when cores_left rises", right, right.misreading(wrapCap), holds(func(f assignFunc, in spec.AssignInput, _ int32) bool {
		before := f(in)
		raiseCap(&in)
		return slices.EqualFunc(before, f(in), func(old, now spec.Share) bool { return now.Cores >= old.Cores })
	}))
}
