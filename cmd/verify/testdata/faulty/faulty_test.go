// Package faulty is a user's package whose fuzz targets fail in every way that a campaign must handle.
package faulty

import (
	"slices"
	"testing"
	"time"

	"github.com/allot/allot/fuzz"
	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// FuzzNormalize has a wrong answer, a panic and an endless loop in one function.
func FuzzNormalize(f *testing.F) {
	fuzz.Run(f, props.Normalize(), func(in spec.NormalizeInput) (spec.Resource, error) {
		grant, err := impl.Normalize(in)
		switch {
		case in.Request.VCores > 1000 && in.Request.MemoryMB > 1000 && in.Minimum.VCores > 1000:
			for {
				time.Sleep(time.Millisecond)
			}
		case in.Request.VCores == 3:
			panic("three")
		case in.Request.MemoryMB > in.Maximum.MemoryMB:
			grant.MemoryMB = in.Request.MemoryMB
		}
		return grant, err
	}, props.Timeout(time.Second))
}

// FuzzAssign sorts its caller's list.
func FuzzAssign(f *testing.F) {
	fuzz.Run(f, props.Assign(), func(in spec.AssignInput) (spec.AssignOutput, error) {
		defer slices.SortStableFunc(in.Workers, func(a, b spec.Worker) int { return int(b.CoresFree - a.CoresFree) })
		return impl.Assign(in)
	})
}

func FuzzBackend(f *testing.F) { fuzz.Run(f, props.Backend(), impl.Backend) }

// FuzzTarget takes the whole process down.
func FuzzTarget(f *testing.F) {
	fuzz.Run(f, props.Target(), func(in spec.TargetInput) (spec.TargetOutput, error) {
		if in.Executors > 1000 {
			go panic("out of reach of recover")
			time.Sleep(time.Hour)
		}
		return impl.Target(in)
	})
}

func FuzzPlain(f *testing.F) {
	f.Add([]byte("short"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if len(data) > 8 {
			t.Fatal("too long")
		}
	})
}

func FuzzSkipped(f *testing.F) { f.Skip("not today") }
