package engine_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/rapiddraw"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// BenchmarkHarness times one assign case, from one generator: through the
// engine with every law and class, and through the usual recipe of rapid and cmp.Diff.
func BenchmarkHarness(b *testing.B) {
	def := catalog.Def(props.Assign())
	for _, cores := range []int{1, 2} {
		b.Run(fmt.Sprintf("side=engine/cores=%d", cores), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
			opts := engine.Options{Cases: new(int64(b.N)), NoScope: true, Workers: cores}
			if result := engine.NewJob(def, impl.Assign).Run(b.Context(), opts); result.Verdict != report.Passed {
				b.Fatal(result)
			}
		})
	}
	b.Run("side=rapid/cores=1", func(b *testing.B) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
		generate := def.Generator(nil)
		inputs := rapid.Custom(func(t *rapid.T) spec.AssignInput { return generate(draw.New(rapiddraw.Source{T: t})) })
		for seed := 0; b.Loop(); seed++ {
			in := inputs.Example(seed)
			want, _ := model.Assign(in)
			got, _ := impl.Assign(in)
			if diff := cmp.Diff(want, got); diff != "" {
				b.Fatal(diff)
			}
		}
	})
}
