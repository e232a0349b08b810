package props_test

import (
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestContainer(t *testing.T) { suite(t, props.Container(), impl.Container) }

func TestContainerRelations(t *testing.T) {
	type sizing func(spec.ContainerInput) spec.ContainerOutput
	right := sizing(func(in spec.ContainerInput) spec.ContainerOutput {
		out, err := model.Container(in)
		if err != nil {
			t.Fatal(err)
		}
		return out
	})
	executors := gopter.CombineGens(gen.Int32Range(1, 20_000), gen.Float64Range(0.01, 1), gen.Int32Range(1, 5),
		gen.Int32Range(1, 2048), gen.Int32Range(2048, 40_000), gen.Int32Range(0, 100_000),
		gen.OneConstOf(spec.Spark24, spec.Spark35, spec.Spark41), gen.OneConstOf(spec.CalculatorDefault, spec.CalculatorDominant),
	).Map(func(v []any) spec.ContainerInput {
		return spec.ContainerInput{
			MemoryMB: new(v[0].(int32)), OverheadFactor: new(v[1].(float64)), Cores: new(v[2].(int32)),
			Minimum: &spec.Resource{MemoryMB: v[3].(int32), VCores: 1}, Maximum: &spec.Resource{MemoryMB: v[4].(int32), VCores: 4},
			Node: &spec.Resource{MemoryMB: v[5].(int32), VCores: 16}, Spark: v[6].(spec.Release), Calculator: v[7].(spec.Calculator),
		}
	})

	smallHeapsEarnMore := func(in spec.ContainerInput) spec.ContainerOutput {
		if *in.MemoryMB < 8192 {
			in.OverheadMB = new(*in.MemoryMB)
		}
		return right(in)
	}
	relation(t, "a larger heap asks for more, and is refused or gets no less and fits no more often", right, smallHeapsEarnMore, func(f sizing) gopter.Prop {
		return prop.ForAll(func(in spec.ContainerInput, more int32) bool {
			small := f(in)
			in.MemoryMB = new(*in.MemoryMB + more)
			large := f(in)
			return large.Request.MemoryMB > small.Request.MemoryMB && large.PerNode <= small.PerNode &&
				(large.Refused != "" || small.Refused == "" && large.Granted.MemoryMB >= small.Granted.MemoryMB)
		}, executors, gen.Int32Range(1, 3000))
	})

	extrasEarnOverhead := func(in spec.ContainerInput) spec.ContainerOutput {
		in.MemoryMB, in.PySparkMB = new(*in.MemoryMB+in.PySparkMB), 0
		return right(in)
	}
	relation(t, "off-heap and PySpark memory earn no overhead", right, extrasEarnOverhead, func(f sizing) gopter.Prop {
		return prop.ForAll(func(in spec.ContainerInput, offHeap, pySpark int32) bool {
			bare := f(in)
			in.OffHeapMB, in.PySparkMB = offHeap, pySpark
			return f(in).OverheadMB == bare.OverheadMB
		}, executors, gen.Int32Range(0, 8192), gen.Int32Range(0, 8192))
	})

	overheadTwice := func(in spec.ContainerInput) spec.ContainerOutput {
		if in.OverheadMB != nil {
			in.OverheadMB = new(*in.OverheadMB + 384)
		}
		return right(in)
	}
	relation(t, "writing down the computed overhead changes nothing", right, overheadTwice, func(f sizing) gopter.Prop {
		return prop.ForAll(func(in spec.ContainerInput) bool {
			computed := f(in)
			in.OverheadMB = &computed.OverheadMB
			return f(in) == computed
		}, executors)
	})

	cutDownToNode := func(in spec.ContainerInput) spec.ContainerOutput {
		in.Maximum = &spec.Resource{MemoryMB: max(min(in.Maximum.MemoryMB, in.Node.MemoryMB), in.Minimum.MemoryMB), VCores: in.Maximum.VCores}
		return right(in)
	}
	relation(t, "a larger node holds no fewer, and changes nothing else", right, cutDownToNode, func(f sizing) gopter.Prop {
		return prop.ForAll(func(in spec.ContainerInput, more int32) bool {
			small := f(in)
			in.Node = &spec.Resource{MemoryMB: in.Node.MemoryMB + more, VCores: in.Node.VCores}
			large := f(in)
			small.PerNode = max(small.PerNode, large.PerNode)
			return small == large
		}, executors, gen.Int32Range(0, 20_000))
	})
}
