package impl_test

import (
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

var dynamicSides = []struct {
	name   string
	answer func(spec.DynamicInput) (spec.DynamicOutput, error)
}{{"impl", impl.Dynamic}, {"model", model.Dynamic}}

func benchmarkDynamic(b *testing.B, in spec.DynamicInput) {
	b.Helper()
	for _, side := range dynamicSides {
		b.Run("side="+side.name+"/executors=1000", func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := side.answer(in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func benchmarkHour(b *testing.B, in spec.DynamicInput) {
	b.Helper()
	benchmarkDynamic(b, in)
	benchmarkSpark(b, "side=spark/executors=1000", "dynamic", impl.Dynamic, in)
}

func BenchmarkDynamicIdleHour(b *testing.B) { benchmarkHour(b, workload.DynamicIdle(1000, 60)) }
func BenchmarkDynamicBusyHour(b *testing.B) { benchmarkHour(b, workload.DynamicBusy(1000, 60)) }
func BenchmarkDynamicIdleDay(b *testing.B)  { benchmarkDynamic(b, workload.DynamicIdle(1000, 24*60)) }
