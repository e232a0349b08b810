package props_test

import (
	"fmt"

	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func ExampleSubject_Check() {
	// This candidate rounds after it caps, so it can pass the maximum.
	roundsLast := func(in spec.NormalizeInput) (spec.NormalizeOutput, error) {
		step := in.Minimum.MemoryMB
		capped := min(in.Request.MemoryMB, in.Maximum.MemoryMB)
		return spec.Resource{MemoryMB: (capped + step - 1) / step * step, VCores: 1}, nil
	}

	fmt.Println(props.Normalize().Check(roundsLast, spec.NormalizeInput{
		Request: spec.Resource{MemoryMB: 9217, VCores: 1},
		Minimum: spec.Resource{MemoryMB: 1024, VCores: 1},
		Maximum: spec.Resource{MemoryMB: 10000, VCores: 4},
	}))
	// Output:
	// FINDING normalize/within-limits
	//   law      The grant is between the minimum and the maximum. Holds when the limits are valid (minimum <=
	//            maximum, increment >= 1, no wrap in Hadoop 2.7).
	//   but      memory: a request of 9217 is granted 10240, with minimum 1024, maximum 10000 and increment 1024
	//   input    {"request":{"memory_mb":9217,"vcores":1},"minimum":{"memory_mb":1024,"vcores":1},
	//            "maximum":{"memory_mb":10000,"vcores":4}}
	//   want     {"memory_mb":10000,"vcores":1}
	//   got      {"memory_mb":10240,"vcores":1}
	//   diff     memory_mb: want 10000, got 10240
	//   classes  default-calculator, rounded-up, capped-off-multiple
	//   found    want is from model
}
