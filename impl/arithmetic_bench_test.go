package impl_test

import (
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
)

func benchmarkCall[In, Out any](b *testing.B, name string, f func(In) (Out, error), in In) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if _, err := f(in); err != nil {
				b.Fatal(err)
			}
		}
	})
}

func BenchmarkTarget(b *testing.B) {
	benchmarkCall(b, "side=impl", impl.Target, workload.TargetRamp())
	benchmarkCall(b, "side=model", model.Target, workload.TargetRamp())
	benchmarkSpark(b, "side=spark", "target", impl.Target, workload.TargetRamp())
}

func BenchmarkNormalize(b *testing.B) {
	benchmarkCall(b, "side=impl", impl.Normalize, workload.NormalizeStock())
	benchmarkCall(b, "side=model", model.Normalize, workload.NormalizeStock())
	benchmarkSpark(b, "side=spark", "normalize", impl.Normalize, workload.NormalizeStock())
}
