package spec

import "cmp"

// BackendInput is a request for a total of executors, as it reaches the Mesos
// scheduler backend of Spark 2.4.
type BackendInput struct {
	_ struct{}
	// Spark must be [Spark24]: later releases keep no pending count.
	Spark Release `json:"spark"`
	// Total is how many executors are asked for. Spark refuses one below 0.
	Total int32 `json:"total"`
	// Existing is how many are registered, the dying among them.
	Existing int32 `json:"existing"`
	// PendingRemoval is how many of those are dying: killed, and not yet gone.
	PendingRemoval int32 `json:"pending_removal"`
}

// BackendOutput is the backend's state after the request.
type BackendOutput struct {
	_ struct{}
	// Pending is how many executors the backend now waits for.
	Pending int32 `json:"pending"`
	// ExecutorLimit is the most executors that Mesos may run.
	ExecutorLimit int32 `json:"executor_limit"`
	// CanLaunch says whether an ample offer would get one more executor.
	CanLaunch bool `json:"can_launch"`
}

// Validate returns an [ErrInvalid] if the input is outside the format.
func (in BackendInput) Validate() error {
	if in.Spark != Spark24 {
		return invalid("spark", "%.40q is not %q, the only release that has this subject", in.Spark, Spark24)
	}
	if err := cmp.Or(atLeast("existing", in.Existing, 0), atLeast("pending_removal", in.PendingRemoval, 0)); err != nil {
		return err
	}
	if in.PendingRemoval > in.Existing {
		return invalid("pending_removal", "%d is above the %d existing", in.PendingRemoval, in.Existing)
	}
	return nil
}
