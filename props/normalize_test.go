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

func TestNormalize(t *testing.T) { suite(t, props.Normalize(), impl.Normalize) }

func TestNormalizeRelations(t *testing.T) {
	type grant func(limits spec.NormalizeInput, request spec.Resource) spec.Resource
	right := grant(func(in spec.NormalizeInput, request spec.Resource) spec.Resource {
		in.Request = request
		out, err := model.Normalize(in)
		if err != nil {
			t.Fatal(err)
		}
		return out
	})
	resources := func(least, most int32) gopter.Gen {
		return gopter.CombineGens(gen.Int32Range(least, most), gen.Int32Range(least, most/100)).Map(func(v []any) spec.Resource {
			return spec.Resource{MemoryMB: v[0].(int32), VCores: v[1].(int32)}
		})
	}
	plus := func(a, b spec.Resource) spec.Resource {
		return spec.Resource{MemoryMB: a.MemoryMB + b.MemoryMB, VCores: a.VCores + b.VCores}
	}
	validLimits := gopter.CombineGens(resources(0, 2048), resources(0, 10_000), resources(1, 1024),
		gen.OneConstOf(spec.CalculatorDefault, spec.CalculatorDominant), gen.OneConstOf(spec.Hadoop27, spec.Hadoop33, spec.Hadoop34),
	).Map(func(v []any) spec.NormalizeInput {
		minimum := v[0].(spec.Resource)
		return spec.NormalizeInput{
			Minimum: minimum, Maximum: plus(minimum, v[1].(spec.Resource)), Increment: new(v[2].(spec.Resource)),
			Calculator: v[3].(spec.Calculator), Hadoop: v[4].(spec.HadoopRelease),
		}
	})

	roundsMultiplesAgain := func(in spec.NormalizeInput, request spec.Resource) spec.Resource {
		return right(in, plus(request, spec.Resource{MemoryMB: 1}))
	}
	relation(t, "normalizing twice changes nothing more", right, roundsMultiplesAgain, func(f grant) gopter.Prop {
		return prop.ForAll(func(in spec.NormalizeInput, request spec.Resource) bool {
			once := f(in, request)
			return f(in, once) == once
		}, validLimits, resources(0, 12_000))
	})

	wrapsAtMaximum := func(in spec.NormalizeInput, request spec.Resource) spec.Resource {
		request.MemoryMB %= in.Maximum.MemoryMB + 1
		return right(in, request)
	}
	relation(t, "a larger request never gets less", right, wrapsAtMaximum, func(f grant) gopter.Prop {
		return prop.ForAll(func(in spec.NormalizeInput, request, more spec.Resource) bool {
			small, large := f(in, request), f(in, plus(request, more))
			return large.MemoryMB >= small.MemoryMB && large.VCores >= small.VCores
		}, validLimits, resources(0, 12_000), resources(0, 2000))
	})
}
