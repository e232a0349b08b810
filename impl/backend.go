package impl

import (
	"fmt"

	"github.com/allot/allot/model/spec"
)

// Backend is what Spark 2.4's Mesos backend does with a request for a total of
// executors. It claims no speed-up: it fills the total with the executors that
// stay, and sees whether the dying ones take all the places left.
func Backend(in spec.BackendInput) (spec.BackendOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.BackendOutput{}, err
	}
	if in.Total < 0 {
		return spec.BackendOutput{}, fmt.Errorf("%w: a total of %d executors is negative", spec.ErrRefused, in.Total)
	}
	vacant := in.Total - min(in.Existing-in.PendingRemoval, in.Total)
	return spec.BackendOutput{Pending: vacant, ExecutorLimit: in.Total, CanLaunch: vacant > in.PendingRemoval}, nil
}
