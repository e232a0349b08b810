package impl_test

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

var containerSides = map[string]func(spec.ContainerInput) (spec.ContainerOutput, error){"model": model.Container, "impl": impl.Container}

func TestContainerLimits(t *testing.T) {
	const most = math.MaxInt32
	n := func(value int32) *int32 { return &value }
	r := func(memory, vcores int32) *spec.Resource { return &spec.Resource{MemoryMB: memory, VCores: vcores} }
	type in = spec.ContainerInput
	for i, row := range []struct {
		field string // that the error names, or "" for a valid input
		in    in
	}{
		{"spark", in{Spark: "3.0"}},
		{"role", in{Role: "worker"}},
		{"calculator", in{Calculator: "fair"}},
		{"memory_mb", in{MemoryMB: n(0)}},
		{"overhead_mb", in{OverheadMB: n(-1)}},
		{"min_overhead_mb", in{MinOverheadMB: n(-1)}},
		{"offheap_mb", in{OffHeapMB: -1}},
		{"pyspark_mb", in{PySparkMB: -1}},
		{"cores", in{Cores: n(0)}},
		{"overhead_factor", in{Role: spec.RoleAM, OverheadFactor: new(0.0)}},
		{"overhead_factor", in{OverheadFactor: new(math.NaN())}},
		{"overhead_factor", in{OverheadFactor: new(math.Inf(1))}},
		{"", in{Role: spec.RoleAM, OverheadFactor: new(math.MaxFloat64)}},
		{"node.vcores", in{Node: r(0, -1)}},
		{"increment.memory_mb", in{Increment: r(0, 1)}},
		{"minimum.memory_mb", in{Minimum: r(-1, 1), Increment: r(1, 1)}},
		{"minimum.memory_mb", in{Minimum: r(0, 1)}},
		{"minimum.vcores", in{Minimum: r(1, 0)}},
		{"", in{Minimum: r(0, 0), Maximum: r(0, 0), Increment: r(1, 1), Node: r(0, 0)}},
		{"maximum.memory_mb", in{Maximum: r(1023, 1)}},
		{"maximum.memory_mb", in{Minimum: r(8193, 1)}},
		{"maximum.vcores", in{Minimum: r(1024, 5)}},
		{"", in{Spark: spec.Spark24, Minimum: r(8192, 32)}},
		{"maximum.vcores", in{Spark: spec.Spark24, Minimum: r(8192, 33)}},

		{"", in{MemoryMB: n(most - 1024), OverheadMB: n(0), Maximum: r(most, 1)}},
		{"memory_mb", in{MemoryMB: n(most - 1023), OverheadMB: n(0)}},
		{"memory_mb", in{MemoryMB: n(most), OverheadMB: n(most), OffHeapMB: most, PySparkMB: most}},
		{"memory_mb", in{OverheadFactor: new(math.MaxFloat64)}},
		{"", in{Minimum: r(most, most), Maximum: r(most, most), Increment: r(2, 2), Calculator: spec.CalculatorDominant}},
		{"", in{Spark: spec.Spark24, Minimum: r(most-1, most-1), Maximum: r(most, most), Increment: r(2, 2), Calculator: spec.CalculatorDominant}},
		{"minimum.memory_mb", in{Spark: spec.Spark24, Minimum: r(most, 1), Maximum: r(most, 1), Increment: r(2, 2)}},
		{"", in{Spark: spec.Spark24, Cores: n(most), Maximum: r(8192, most), Increment: r(2, 2)}},
		{"cores", in{Spark: spec.Spark24, Cores: n(most), Increment: r(2, 2), Calculator: spec.CalculatorDominant}},
	} {
		want, _ := model.Container(row.in)
		for side, container := range containerSides {
			got, err := container(row.in)
			named := errors.Is(err, spec.ErrInvalid) && strings.Contains(err.Error(), " "+row.field+":")
			if got != want || row.field == "" && err != nil || row.field != "" && !named {
				t.Errorf("%s, row %d: got %+v, %v; want %+v and an error for %q", side, i, got, err, want, row.field)
			}
		}
	}
}

var everydayContainer = spec.ContainerInput{
	MemoryMB: new(int32(4096)), OffHeapMB: 1024, PySparkMB: 512, Cores: new(int32(2)), Calculator: spec.CalculatorDominant,
	Node: &spec.Resource{MemoryMB: 65536, VCores: 16},
}

func TestContainerAllocatesNothing(t *testing.T) {
	var err error
	if n := testing.AllocsPerRun(10, func() { _, err = impl.Container(everydayContainer) }); n != 0 || err != nil {
		t.Errorf("%v allocations, error %v", n, err)
	}
}
