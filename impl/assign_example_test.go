package impl_test

import (
	"fmt"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
)

func ExampleAssign() {
	out, err := impl.Assign(spec.AssignInput{
		App:     spec.App{CoresLeft: new(int32(6)), CoresPerExecutor: new(int32(2)), MemoryPerExecutorMB: 1024},
		Workers: []spec.Worker{{CoresFree: 8, MemoryFreeMB: 1024}, {CoresFree: 4, MemoryFreeMB: 4096}},
	})
	if err != nil {
		fmt.Println(err)
	}
	for i, share := range out.Workers {
		fmt.Printf("worker %d: executors %d, cores %d\n", i, share.Executors, share.Cores)
	}
	// Output:
	// worker 0: executors 1, cores 2
	// worker 1: executors 2, cores 4
}
