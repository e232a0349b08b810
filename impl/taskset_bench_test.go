package impl_test

import (
	"fmt"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func BenchmarkTaskSet(b *testing.B) {
	benchmarkTaskSet(b, spec.TaskSetFinished, func(tasks int) (spec.TaskSetInput, error) {
		return workload.TaskSetToTheEnd(spec.Spark41, tasks)
	}, 1_000, 10_000, 100_000, 1_000_000)
}

func BenchmarkTaskSetSlowHost(b *testing.B) { benchmarkSlowHost(b, spec.Spark41) }

// BenchmarkTaskSetSlowHost24 times the other search for copies.
func BenchmarkTaskSetSlowHost24(b *testing.B) { benchmarkSlowHost(b, spec.Spark24) }

func benchmarkSlowHost(b *testing.B, release spec.Release) {
	benchmarkTaskSet(b, spec.TaskSetRunning, func(tasks int) (spec.TaskSetInput, error) {
		return workload.TaskSetSlowHost(release, tasks), nil
	}, 1_000, 10_000, 100_000)
}

func benchmarkTaskSet(b *testing.B, status spec.TaskSetStatus, build func(tasks int) (spec.TaskSetInput, error), sizes ...int) {
	for _, tasks := range sizes {
		run := func(side string, taskSet func(spec.TaskSetInput) (spec.TaskSetOutput, error)) {
			b.Run(fmt.Sprintf("side=%s/tasks=%d", side, tasks), func(b *testing.B) {
				in, err := build(tasks)
				if err != nil {
					b.Fatal(err)
				}
				b.ReportAllocs()
				for b.Loop() {
					if out, err := taskSet(in); err != nil || out.Status != status {
						b.Fatalf("status %q, error %v", out.Status, err)
					}
				}
			})
		}
		run("impl", impl.TaskSet)
		if tasks <= 10_000 { // the model is quadratic
			run("model", model.TaskSet)
		}
	}
}
