package impl_test

import (
	"fmt"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

var masterSides = []struct {
	name   string
	answer func(spec.MasterInput) (spec.MasterOutput, error)
}{{"impl", impl.Master}, {"model", model.Master}}

func BenchmarkMaster(b *testing.B)        { benchmarkMaster(b, workload.Master) }
func BenchmarkMasterCrowded(b *testing.B) { benchmarkMaster(b, workload.MasterCrowded) }
func BenchmarkMasterChurn(b *testing.B)   { benchmarkMaster(b, workload.MasterChurn) }

// benchmarkMaster has as many apps as workers.
func benchmarkMaster(b *testing.B, history func(n int) spec.MasterInput) {
	const workers = 1000
	in := history(workers)
	for _, side := range masterSides {
		b.Run(fmt.Sprintf("side=%s/workers=%d", side.name, workers), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := side.answer(in); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
