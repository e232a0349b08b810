package spec

// Limits on a history of the Master. It takes the history to tell whether it
// passes MaxMasterLaunchBytes or MaxMasterEffort, so Validate does not.
const (
	// MaxMasterAddress is the highest address of a worker, and so bounds the live workers.
	MaxMasterAddress = 30_000

	// MaxMasterLaunchBytes bounds the size of an answer, to about 1.5 million
	// launches. Each counts as MasterLaunchBytes plus the length of its worker's
	// id, in which a character that JSON must escape counts as six.
	MaxMasterLaunchBytes = 96 << 20
	// MasterLaunchBytes is roughly what a launch takes in JSON.
	MasterLaunchBytes = 64

	// MaxMasterEffort bounds the work of a Master that takes no short cuts. A pass
	// costs 1 for each app, and a search for itself, for each waiting driver and
	// for each app that wants an executor. A search costs MasterSearchEffort and
	// 1 for each live worker. An app that gets an executor costs MasterRankEffort
	// more for each live worker.
	MaxMasterEffort int64 = 5_000_000_000
	// MasterSearchEffort is what it costs to begin a search of the workers.
	MasterSearchEffort = 16
	// MasterRankEffort is how much more it costs to rank a worker than to look at it.
	MasterRankEffort = 100
)

// MasterInput is a history: the events that one standalone Master sees, in order.
type MasterInput struct {
	_     struct{}
	Spark Release `json:"spark,omitzero"`
	// SpreadOut deals executors across the workers; false fills one worker at a time. Nil means true.
	SpreadOut *bool `json:"spread_out,omitzero"`
	// MaxExecutorRetries is how many failures in a row remove an app. Nil means 10, and a negative number never.
	MaxExecutorRetries *int32 `json:"max_executor_retries,omitzero"`
	// Standby makes the Master refuse workers, drivers and apps until it is elected.
	Standby bool          `json:"standby,omitzero"`
	Events  []MasterEvent `json:"events"`
}

// MasterEventKind says what happens to the Master.
type MasterEventKind string

// The kinds of [MasterEvent].
const (
	MasterElected          MasterEventKind = "elected"
	MasterWorkerRegistered MasterEventKind = "worker_registered"
	MasterWorkerLost       MasterEventKind = "worker_lost"
	MasterDriverSubmitted  MasterEventKind = "driver_submitted"
	MasterDriverFinished   MasterEventKind = "driver_finished"
	MasterAppRegistered    MasterEventKind = "app_registered"
	MasterAppFinished      MasterEventKind = "app_finished"
	MasterLimitChanged     MasterEventKind = "limit_changed"
	MasterExecutorsKilled  MasterEventKind = "executors_killed"
	MasterExecutorRunning  MasterEventKind = "executor_running"
	MasterExecutorExited   MasterEventKind = "executor_exited"
)

// MasterEvent is one message to the Master. A field's "kinds" tag lists the
// kinds that have it; in any other kind it must be zero.
//
// The Master numbers drivers, apps and each app's executors from 0, in order of
// creation. An event may name a number or a worker that does not exist.
type MasterEvent struct {
	_    struct{}
	Kind MasterEventKind `json:"kind"`
	// Worker is an id: ASCII, and not empty.
	Worker string `json:"worker" kinds:"worker_registered,worker_lost"`
	// Address stands for a host and port: 1 to [MaxMasterAddress].
	Address int32 `json:"address" kinds:"worker_registered"`
	// Cores of the workers that are live together add up to at most 2^31-1, past which Spark's own sum wraps.
	Cores    int32 `json:"cores" kinds:"worker_registered,driver_submitted"`
	MemoryMB int32 `json:"memory_mb" kinds:"worker_registered,driver_submitted"`
	// Supervise relaunches the driver, under a new number, if its worker is lost.
	Supervise bool  `json:"supervise,omitzero" kinds:"driver_submitted"`
	Driver    int32 `json:"driver" kinds:"driver_finished"`
	App       int32 `json:"app" kinds:"app_finished,limit_changed,executors_killed,executor_running,executor_exited"`
	// MaxCores caps the cores of all the app's executors. Nil means no cap.
	MaxCores *int32 `json:"max_cores,omitzero" kinds:"app_registered"`
	// CoresPerExecutor makes the app fixed-size. Nil makes it elastic, as in [App].
	CoresPerExecutor    *int32 `json:"cores_per_executor,omitzero" kinds:"app_registered"`
	MemoryPerExecutorMB int32  `json:"memory_per_executor_mb" kinds:"app_registered"`
	// ExecutorLimit is required in a change of limit. In a registration, nil means 2^31-1.
	ExecutorLimit *int32 `json:"executor_limit,omitzero" kinds:"app_registered,limit_changed"`
	// Executors are distinct numbers.
	Executors  []int32 `json:"executors" kinds:"executors_killed"`
	Executor   int32   `json:"executor" kinds:"executor_running,executor_exited"`
	ExitStatus int32   `json:"exit_status" kinds:"executor_exited"`
	// Shuffle stands for Spark's random shuffle: distinct ids of the workers
	// that drivers try first during this event. The rest follow in id order.
	Shuffle []string `json:"shuffle,omitzero"`
}

// MarshalJSON writes the keys that the event's kind has.
func (e MasterEvent) MarshalJSON() ([]byte, error) { return marshalEvent(e) }

// MasterOutput says what each event did, and what the Master holds at the end.
type MasterOutput struct {
	_      struct{}
	Events []MasterOutcome `json:"events"`
	// Workers are the live ones, in byte order of their ids.
	Workers        []MasterWorker `json:"workers"`
	WaitingDrivers []int32        `json:"waiting_drivers"`
	// WaitingApps are all the registered apps: one stays in the queue until it is removed.
	WaitingApps []int32 `json:"waiting_apps"`
}

// MasterOutcome is what one event did. Launches are in the order of launch, and removals ascend.
type MasterOutcome struct {
	_                 struct{}
	Refused           bool                   `json:"refused"`
	DriversLaunched   []MasterDriverLaunch   `json:"drivers_launched"`
	ExecutorsLaunched []MasterExecutorLaunch `json:"executors_launched"`
	DriversRemoved    []int32                `json:"drivers_removed"`
	ExecutorsRemoved  []MasterExecutor       `json:"executors_removed"`
	AppsRemoved       []int32                `json:"apps_removed"`
}

// MasterDriverLaunch is a driver started on a worker.
type MasterDriverLaunch struct {
	_      struct{}
	Driver int32  `json:"driver"`
	Worker string `json:"worker"`
}

// MasterExecutorLaunch is an executor started on a worker.
type MasterExecutorLaunch struct {
	_        struct{}
	App      int32  `json:"app"`
	Executor int32  `json:"executor"`
	Worker   string `json:"worker"`
	Cores    int32  `json:"cores"`
}

// MasterExecutor names an executor.
type MasterExecutor struct {
	_        struct{}
	App      int32 `json:"app"`
	Executor int32 `json:"executor"`
}

// MasterWorker is what a live worker has free.
type MasterWorker struct {
	_            struct{}
	Worker       string `json:"worker"`
	CoresFree    int32  `json:"cores_free"`
	MemoryFreeMB int32  `json:"memory_free_mb"`
}
