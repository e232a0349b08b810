package spec

// TargetInput is one round of dynamic allocation, after start-up and with the
// backlog timer due.
type TargetInput struct {
	_     struct{}
	Spark Release `json:"spark,omitzero"`
	// Min is spark.dynamicAllocation.minExecutors. Spark refuses one below 0 or above Max.
	Min int32 `json:"min,omitzero"`
	// Max is spark.dynamicAllocation.maxExecutors. Spark refuses one below 1. Nil means 2^31-1.
	Max *int32 `json:"max,omitzero"`
	// Target is the total number of executors that Spark wants before the round.
	Target int32 `json:"target"`
	// ToAdd is the next step up. It can be negative, since doubling wraps.
	ToAdd int32 `json:"to_add"`
	// Executors is how many are registered.
	Executors int32 `json:"executors"`
	// Needed is how many executors the pending and running tasks could fill.
	Needed int32 `json:"needed"`
	// Acknowledged is the cluster manager's answer to a request. Nil means true.
	Acknowledged *bool `json:"acknowledged,omitzero"`
}

// TargetOutput is the state after the round.
type TargetOutput struct {
	_      struct{}
	Target int32 `json:"target"`
	ToAdd  int32 `json:"to_add"`
	// Delta is the new target minus the old.
	Delta int32 `json:"delta"`
	// Requested says whether a request went to the cluster manager.
	Requested bool `json:"requested"`
}

// Validate returns an [ErrInvalid] if the input is outside the format.
func (in TargetInput) Validate() error {
	if min(in.Target, in.Executors, in.Needed) >= 0 {
		return in.Spark.validate()
	}
	return first(
		atLeast("target", in.Target, 0),
		atLeast("executors", in.Executors, 0),
		atLeast("needed", in.Needed, 0),
	)
}
