package faults

import (
	"encoding/json"
	"math"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func fewContainerFields(in spec.ContainerInput) bool {
	var fields map[string]any
	text, err := json.Marshal(in)
	return err == nil && json.Unmarshal(text, &fields) == nil && len(fields) <= 4
}

// grantedThen is a fault in what follows a grant.
func grantedThen(change func(spec.ContainerInput, *spec.ContainerOutput)) func(spec.ContainerInput) (spec.ContainerOutput, error) {
	return tampered(impl.Container, func(in spec.ContainerInput, out *spec.ContainerOutput) {
		if out.Refused == "" {
			change(in, out)
		}
	})
}

// ownFactor is a fault in how a factor that is set multiplies the heap.
func ownFactor(change func(float64) float64) func(spec.ContainerInput) (spec.ContainerOutput, error) {
	return misread(impl.Container, func(in *spec.ContainerInput) {
		if f := in.OverheadFactor; f != nil && 0.001 < *f && *f < 10 && in.MemoryMB != nil && *in.MemoryMB < 1<<20 {
			in.OverheadFactor = new(change(*f))
		}
	})
}

var _ = plant(props.Container(), fewContainerFields, []fault[spec.ContainerInput, spec.ContainerOutput]{
	{
		name: "SPARK-28577 off-heap memory is left out of the request", origin: listed, breaks: []string{"request-covers-off-heap"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) { in.OffHeapMB = 0 }),
	},
	{
		name: "an overhead of 0 counts as absent", origin: lawBreaking, breaks: []string{"explicit-overhead-obeyed"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) {
			if in.OverheadMB != nil && *in.OverheadMB == 0 {
				in.OverheadMB = nil
			}
		}),
	},
	{
		name: "the floor is missing", origin: lawBreaking, breaks: []string{"overhead-at-least-floor"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) { in.MinOverheadMB = new(int32(0)) }),
	},
	{
		name: "the heap alone is requested", origin: lawBreaking, breaks: []string{"request-covers-heap-and-overhead"},
		answer: tampered(impl.Container, func(_ spec.ContainerInput, out *spec.ContainerOutput) { out.Request.MemoryMB -= out.OverheadMB }),
	},
	{
		name: "PySpark memory is left out", origin: lawBreaking, breaks: []string{"request-covers-pyspark"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) { in.PySparkMB = 0 }),
	},
	{
		name: "the driver is sized as an executor", origin: lawBreaking, breaks: []string{"request-is-sum-of-parts"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) {
			if in.Role == spec.RoleDriver {
				in.Role = spec.RoleExecutor
			}
		}),
	},
	{
		name: "cores are unknown", origin: lawBreaking, breaks: []string{"request-has-the-cores"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) { in.Cores = nil }),
	},
	{
		name: "a request of exactly the maximum is refused", origin: lawBreaking, breaks: []string{"refused-only-above-maximum", "refusal-grants-nothing"},
		answer: grantedThen(func(in spec.ContainerInput, out *spec.ContainerOutput) {
			if in.Maximum != nil && out.Request.MemoryMB == in.Maximum.MemoryMB {
				out.Refused = spec.ContainerMemoryAboveMaximum
			}
		}),
	},
	{
		name: "the overhead is not granted", origin: lawBreaking, breaks: []string{"grant-covers-request", "waste-is-grant-less-request"},
		answer: grantedThen(func(_ spec.ContainerInput, out *spec.ContainerOutput) { out.Granted.MemoryMB -= out.OverheadMB }),
	},
	{
		name: "the request is granted as it is", origin: lawBreaking,
		breaks: []string{"grant-within-limits", "grant-is-multiple-or-maximum", "default-calculator-books-one-vcore"},
		answer: grantedThen(func(_ spec.ContainerInput, out *spec.ContainerOutput) { out.Granted, out.WasteMB = out.Request, 0 }),
	},
	{
		name: "the minimum serves as the increment", origin: lawBreaking, breaks: []string{"less-than-one-increment-over"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) {
			if in.Minimum == nil {
				in.Increment = nil
			}
		}),
	},
	{
		name: "the node's vcores are not counted", origin: lawBreaking, breaks: []string{"containers-fit-node"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) {
			if in.Node != nil {
				in.Node = &spec.Resource{MemoryMB: in.Node.MemoryMB, VCores: math.MaxInt32}
			}
		}),
	},
	{
		name: "an exact fit is turned down", origin: lawBreaking, breaks: []string{"no-room-for-another"},
		answer: misread(impl.Container, func(in *spec.ContainerInput) {
			if in.Node != nil {
				in.Node = &spec.Resource{MemoryMB: max(in.Node.MemoryMB-1, 0), VCores: in.Node.VCores}
			}
		}),
	},

	{
		name: "the product is exact, not floating", origin: optimizing, breaks: []string{"overhead-is-share-or-floor"},
		answer: ownFactor(func(factor float64) float64 { return factor * (1 + 1e-15) }),
	},
	{
		name: "the factor is a 32-bit float", origin: optimizing,
		answer: ownFactor(func(factor float64) float64 { return float64(float32(factor)) }),
	},
	{
		name: "rounding masks bits, as if every increment were a power of two", origin: optimizing,
		answer: grantedThen(func(in spec.ContainerInput, out *spec.ContainerOutput) {
			if in.Increment == nil && in.Minimum != nil && in.Maximum != nil {
				mask := in.Minimum.MemoryMB - 1
				out.Granted.MemoryMB = min(max((out.Request.MemoryMB+mask)&^mask, in.Minimum.MemoryMB), in.Maximum.MemoryMB)
			}
		}),
	},
	{
		name: "the count per node is kept in 16 bits", origin: optimizing,
		answer: grantedThen(func(_ spec.ContainerInput, out *spec.ContainerOutput) { out.PerNode = int32(uint16(out.PerNode)) }),
	},
})
