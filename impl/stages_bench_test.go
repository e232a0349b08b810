package impl_test

import (
	"fmt"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func BenchmarkStages(b *testing.B) {
	benchmarkStages(b, workload.StagesLineage, 1_000, 10_000, 100_000)
}

func BenchmarkStagesUnion(b *testing.B) { benchmarkStages(b, workload.StagesUnion, 1_000, 10_000) }

func benchmarkStages(b *testing.B, build func(rdds int) spec.StagesInput, sizes ...int) {
	for _, rdds := range sizes {
		run := func(side string, stages func(spec.StagesInput) (spec.StagesOutput, error)) {
			b.Run(fmt.Sprintf("side=%s/rdds=%d", side, rdds), func(b *testing.B) {
				in := build(rdds)
				b.ReportAllocs()
				for b.Loop() {
					if out, err := stages(in); err != nil || out.Status != spec.StagesSucceeded {
						b.Fatalf("status %q, error %v", out.Status, err)
					}
				}
			})
		}
		run("impl", impl.Stages)
		run("model", model.Stages)
	}
}
