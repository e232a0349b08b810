package model

import (
	"fmt"

	"github.com/allot/allot/model/spec"
)

// Backend is what Spark 2.4's Mesos backend does with a request for a total of executors.
//
// A dying executor is to be replaced, so it adds to the pending count. Yet it
// holds its place under the Mesos limit until it is gone.
func Backend(in spec.BackendInput) (spec.BackendOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.BackendOutput{}, err
	}
	if in.Total < 0 {
		return spec.BackendOutput{}, fmt.Errorf("%w: total is %d, below 0", spec.ErrRefused, in.Total)
	}
	return spec.BackendOutput{
		Pending:       max(in.Total-in.Existing+in.PendingRemoval, 0),
		ExecutorLimit: in.Total,
		CanLaunch:     in.Existing < in.Total,
	}, nil
}
