package impl_test

import (
	"fmt"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// assignFloor reads each worker and writes its result, which is the least that any implementation does.
func assignFloor(shares []spec.Share, in spec.AssignInput) ([]spec.Share, error) {
	shares = shares[:len(in.Workers)]
	for i, w := range in.Workers {
		shares[i] = spec.Share{Executors: 1, Cores: w.CoresFree, MemoryMB: w.MemoryFreeMB}
	}
	return shares, nil
}

func benchmarkAssign(b *testing.B, build func(workers int) spec.AssignInput, sizes ...int) {
	b.Helper()
	sides := []struct {
		name   string
		assign func([]spec.Share, spec.AssignInput) ([]spec.Share, error)
	}{
		{"impl", impl.AppendAssign},
		{"model", func(_ []spec.Share, in spec.AssignInput) ([]spec.Share, error) {
			out, err := model.Assign(in)
			return out.Workers, err
		}},
		{"floor", assignFloor},
	}
	for _, workers := range sizes {
		in, buffer := build(workers), make([]spec.Share, 0, workers)
		for _, side := range sides {
			b.Run(fmt.Sprintf("side=%s/workers=%d", side.name, workers), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := side.assign(buffer, in); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

func BenchmarkAssign(b *testing.B)         { benchmarkAssign(b, workload.AssignMixed, 1000, 10_000, 100_000) }
func BenchmarkAssignPacked(b *testing.B)   { benchmarkAssign(b, workload.AssignPacked, 10_000) }
func BenchmarkAssignElastic(b *testing.B)  { benchmarkAssign(b, workload.AssignElastic, 10_000) }
func BenchmarkAssignDistinct(b *testing.B) { benchmarkAssign(b, workload.AssignDistinct, 10_000) }

func BenchmarkAssignUncapped(b *testing.B) {
	benchmarkAssign(b, workload.AssignUncapped, 10_000)
	benchmarkSpark(b, "side=spark/workers=10000", "assign", impl.Assign, workload.AssignUncapped(10_000))
}
