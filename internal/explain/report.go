package explain

import (
	"github.com/allot/allot/internal/conffile"
	"github.com/allot/allot/internal/workers"
	"github.com/allot/allot/model/spec"
)

// Verdict says what becomes of the job.
type Verdict string

const (
	// Runs is a job that gets an executor.
	Runs Verdict = "runs"
	// Waits is a job that gets an executor once other jobs make room.
	Waits Verdict = "waits"
	// Refused is a job that Spark or the cluster manager rejects.
	Refused Verdict = "refused"
	// Starved is a job that is accepted and could never get an executor.
	Starved Verdict = "starved"
	// Unknown is a standalone job whose workers were not given.
	Unknown Verdict = "unknown"
)

// The cluster managers.
const (
	yarn       = "yarn"
	kubernetes = "kubernetes"
	standalone = "standalone"
)

// Report is what a configuration gets, and why. Its JSON keys, and the values
// of its enumerations, are promised for good; the wording of messages is not.
type Report struct {
	Version    int          `json:"version"`
	Verdict    Verdict      `json:"verdict"`
	Summary    string       `json:"summary"`
	Spark      spec.Release `json:"spark"`
	Manager    string       `json:"manager,omitzero"`
	DeployMode string       `json:"deploy_mode,omitzero"`
	// Executor and Driver are a [spec.ContainerOutput] on YARN and a [spec.PodOutput] on Kubernetes.
	Executor    any          `json:"executor,omitzero"`
	Driver      any          `json:"driver,omitzero"`
	YARN        *YARN        `json:"yarn,omitzero"`
	Standalone  *Standalone  `json:"standalone,omitzero"`
	Dynamic     *Dynamic     `json:"dynamic,omitzero"`
	Limit       *Limit       `json:"limit,omitzero"`
	Suggestions []Suggestion `json:"suggestions"`
	Problems    []Note       `json:"problems"`
	Warnings    []Note       `json:"warnings"`
	Missing     []Note       `json:"missing"`
	Settings    []Value      `json:"settings"`
	Files       []string     `json:"files"`

	// ledgers show in the text how each container or pod adds up.
	ledgers []ledger
}

// YARN is the limits in force, and how many executors they leave room for.
type YARN struct {
	Scheduler  string          `json:"scheduler"`
	Calculator spec.Calculator `json:"calculator"`
	Minimum    spec.Resource   `json:"minimum"`
	Increment  spec.Resource   `json:"increment"`
	// Maximum is the configured one, cut down to the node.
	Maximum      spec.Resource `json:"maximum"`
	Node         spec.Resource `json:"node"`
	BesideMaster int32         `json:"beside_master"`
	Nodes        int32         `json:"nodes,omitzero"`
	InCluster    *int64        `json:"in_cluster,omitzero"`
	// Wanted is the most executors that the job asks for. Nil means no bound.
	Wanted *int32 `json:"wanted,omitzero"`

	heapMB int32
}

// Standalone is where the Master puts the driver and the executors.
type Standalone struct {
	Workers []workers.Worker `json:"workers"`
	// DriverWorker is the id of the worker that takes the driver in cluster mode.
	DriverWorker string `json:"driver_worker,omitzero"`
	// SpreadOut says which of the two placements is in force.
	SpreadOut bool      `json:"spread_out"`
	Spread    Placement `json:"spread"`
	Packed    Placement `json:"packed"`
}

// Placement is the executors of one pass, with each worker's share in the order of the workers.
type Placement struct {
	Executors int32        `json:"executors"`
	Cores     int32        `json:"cores"`
	Workers   []spec.Share `json:"workers"`
}

// Dynamic is the starting target of dynamic allocation, and its ramp under a backlog of tasks.
type Dynamic struct {
	Start int32  `json:"start"`
	Tasks int32  `json:"tasks,omitzero"`
	Ramp  []Step `json:"ramp,omitzero"`
	// Final is the target at which the ramp ends.
	Final *int32 `json:"final,omitzero"`

	capped bool
}

// Step is a change of the target.
type Step struct {
	AtMS   int32 `json:"at_ms"`
	Target int32 `json:"target"`
}

// Limit is what keeps the job from getting more.
type Limit struct {
	Name    string `json:"name"`
	Message string `json:"message"`
}

// Suggestion is one changed setting, on which the model has been run.
type Suggestion struct {
	Goal    string `json:"goal"`
	Key     string `json:"key"`
	Value   string `json:"value"`
	Message string `json:"message"`
}

// The goals of a [Suggestion].
const (
	goalSameGrant     = "same_grant"
	goalMoreExecutors = "more_executors"
	goalAccepted      = "largest_accepted"
)

// Note is a problem, a warning or a missing number. Its message reads on from its key.
type Note struct {
	Kind    string          `json:"kind"`
	Key     string          `json:"key,omitzero"`
	Origin  conffile.Origin `json:"origin,omitzero"`
	Message string          `json:"message"`
}

// The kinds of [Note].
const (
	noteBadValue    = "bad_value"
	noteTooLarge    = "too_large"
	noteNoRoom      = "no_room"
	noteNoEffect    = "no_effect"
	noteMisread     = "misread"
	noteNotMultiple = "not_multiple"
	noteNotCovered  = "not_covered"
	noteNotGiven    = "not_given"
)

// Value is a setting that the report rests on.
type Value struct {
	Key    string          `json:"key"`
	Value  string          `json:"value"`
	Origin conffile.Origin `json:"origin"`
}

type ledger struct {
	title string
	rows  []ledgerRow
}

type ledgerRow struct {
	label string
	mb    int64
	why   string
}

func (l *ledger) add(label string, mb int64, why string) {
	l.rows = append(l.rows, ledgerRow{label, mb, why})
}
