package spec

import (
	"math"
)

// AssignInput is one scheduling pass of the standalone Master for one app.
// Every release answers it alike.
type AssignInput struct {
	_ struct{}
	// SpreadOut deals executors across the workers; false fills one worker at a time. Nil means true.
	SpreadOut *bool `json:"spread_out,omitzero"`
	App       App   `json:"app"`
	// Workers' free cores add up to at most 2^31-1, past which Spark's own sum wraps.
	Workers []Worker `json:"workers"`
}

// App is what an application still wants.
type App struct {
	_ struct{}
	// CoresLeft is how many more cores the app may take. Nil means no cap.
	CoresLeft *int32 `json:"cores_left,omitzero"`
	// CoresPerExecutor makes the app fixed-size. Nil makes it elastic: one
	// executor a worker, which holds all the cores that the worker gives.
	CoresPerExecutor    *int32 `json:"cores_per_executor,omitzero"`
	MemoryPerExecutorMB int32  `json:"memory_per_executor_mb"`
	// ExecutorLimit caps running and new executors together. Nil means 2^31-1.
	ExecutorLimit *int32 `json:"executor_limit,omitzero"`
	// Executors is how many are running already.
	Executors int32 `json:"executors,omitzero"`
}

// Worker is what one worker has free.
type Worker struct {
	_            struct{}
	CoresFree    int32 `json:"cores_free"`
	MemoryFreeMB int32 `json:"memory_free_mb"`
}

// AssignOutput says what is newly launched on each worker, in input order.
type AssignOutput struct {
	_       struct{}
	Workers []Share `json:"workers"`
}

// Share is what one worker gives to the app.
type Share struct {
	_         struct{}
	Executors int32 `json:"executors"`
	Cores     int32 `json:"cores"`
	MemoryMB  int32 `json:"memory_mb"`
}

// Validate returns an [ErrInvalid] if the input is outside the format. A pass
// that deals more than [MaxExpansion] steps is invalid too, but it takes the
// pass to tell.
func (in AssignInput) Validate() error {
	if err := first(
		optionalAtLeast("app.cores_left", in.App.CoresLeft, 0),
		optionalAtLeast("app.cores_per_executor", in.App.CoresPerExecutor, 1),
		atLeast("app.memory_per_executor_mb", in.App.MemoryPerExecutorMB, 0),
		optionalAtLeast("app.executor_limit", in.App.ExecutorLimit, 0),
		atLeast("app.executors", in.App.Executors, 0),
		noLongerThan("workers", len(in.Workers), MaxWorkers),
	); err != nil {
		return err
	}
	var cores int64
	for i, w := range in.Workers {
		if w.CoresFree < 0 || w.MemoryFreeMB < 0 {
			return first(
				atLeast(item("workers", i, "cores_free"), w.CoresFree, 0),
				atLeast(item("workers", i, "memory_free_mb"), w.MemoryFreeMB, 0),
			)
		}
		if cores += int64(w.CoresFree); cores > math.MaxInt32 {
			return invalid(item("workers", i, "cores_free"), "takes the sum of free cores past %d", math.MaxInt32)
		}
	}
	return nil
}
