package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Validate returns an [ErrInvalid] if the input is outside the format. It takes
// the history to tell four more ways of being invalid: live workers with more
// than 2^31-1 cores, more than [MaxExpansion] steps dealt in all, and passing
// [MaxMasterLaunchBytes] or [MaxMasterEffort].
func (in MasterInput) Validate() error {
	if err := cmp.Or(in.Spark.validate(), noLongerThan("events", len(in.Events), MaxEvents)); err != nil {
		return err
	}
	for i := range in.Events {
		if field, problem := in.Events[i].flaw(); field != "" {
			return invalid(item("events", i, field), "%s", problem)
		}
	}
	return nil
}

// masterKeys is a set of an event's keys: bit i stands for masterKeyNames[i].
type masterKeys uint16

const (
	masterKeyWorker masterKeys = 1 << iota
	masterKeyAddress
	masterKeyCores
	masterKeyMemory
	masterKeySupervise
	masterKeyDriver
	masterKeyApp
	masterKeyMaxCores
	masterKeyExecutorCores
	masterKeyExecutorMemory
	masterKeyLimit
	masterKeyExecutors
	masterKeyExecutor
	masterKeyExitStatus
)

var masterKeyNames = [...]string{
	"worker", "address", "cores", "memory_mb", "supervise", "driver", "app", "max_cores",
	"cores_per_executor", "memory_per_executor_mb", "executor_limit", "executors", "executor", "exit_status",
}

// keys repeats the "kinds" tags, which are too slow to read for each event. A test holds the two together.
func (k MasterEventKind) keys() (keys masterKeys, known bool) {
	switch k {
	case MasterElected:
	case MasterWorkerRegistered:
		keys = masterKeyWorker | masterKeyAddress | masterKeyCores | masterKeyMemory
	case MasterWorkerLost:
		keys = masterKeyWorker
	case MasterDriverSubmitted:
		keys = masterKeyCores | masterKeyMemory | masterKeySupervise
	case MasterDriverFinished:
		keys = masterKeyDriver
	case MasterAppRegistered:
		keys = masterKeyMaxCores | masterKeyExecutorCores | masterKeyExecutorMemory | masterKeyLimit
	case MasterAppFinished:
		keys = masterKeyApp
	case MasterLimitChanged:
		keys = masterKeyApp | masterKeyLimit
	case MasterExecutorsKilled:
		keys = masterKeyApp | masterKeyExecutors
	case MasterExecutorRunning:
		keys = masterKeyApp | masterKeyExecutor
	case MasterExecutorExited:
		keys = masterKeyApp | masterKeyExecutor | masterKeyExitStatus
	default:
		return 0, false
	}
	return keys, true
}

// flaw returns the first field that is outside the format, if any, and what is wrong with it.
func (e *MasterEvent) flaw() (field, problem string) {
	keys, known := e.Kind.keys()
	if !known {
		return "kind", fmt.Sprintf("%.40q is not a kind of event", e.Kind)
	}
	isSet := [len(masterKeyNames)]bool{
		e.Worker != "", e.Address != 0, e.Cores != 0, e.MemoryMB != 0, e.Supervise, e.Driver != 0, e.App != 0, e.MaxCores != nil,
		e.CoresPerExecutor != nil, e.MemoryPerExecutorMB != 0, e.ExecutorLimit != nil, len(e.Executors) > 0, e.Executor != 0, e.ExitStatus != 0,
	}
	for i, set := range isSet {
		if set && keys&(1<<i) == 0 {
			return masterKeyNames[i], fmt.Sprintf("an event of kind %q has no such key", e.Kind)
		}
	}
	if keys&masterKeyWorker != 0 && !isWorkerID(e.Worker) {
		return "worker", notWorkerID(e.Worker)
	}
	if field, problem := e.numberFlaw(keys); field != "" {
		return field, problem
	}
	return e.listFlaw()
}

func (e *MasterEvent) numberFlaw(keys masterKeys) (field, problem string) {
	below := func(value, least int32) string { return fmt.Sprintf("%d is below %d", value, least) }
	switch {
	case keys&masterKeyAddress != 0 && (e.Address < 1 || e.Address > MaxMasterAddress):
		return "address", fmt.Sprintf("%d is outside 1 to %d", e.Address, MaxMasterAddress)
	case e.Cores < 0:
		return "cores", below(e.Cores, 0)
	case e.MemoryMB < 0:
		return "memory_mb", below(e.MemoryMB, 0)
	case e.Driver < 0:
		return "driver", below(e.Driver, 0)
	case e.App < 0:
		return "app", below(e.App, 0)
	case e.MaxCores != nil && *e.MaxCores < 0:
		return "max_cores", below(*e.MaxCores, 0)
	case e.CoresPerExecutor != nil && *e.CoresPerExecutor < 1:
		return "cores_per_executor", below(*e.CoresPerExecutor, 1)
	case e.MemoryPerExecutorMB < 0:
		return "memory_per_executor_mb", below(e.MemoryPerExecutorMB, 0)
	case e.ExecutorLimit == nil && e.Kind == MasterLimitChanged:
		return "executor_limit", "is missing"
	case e.ExecutorLimit != nil && *e.ExecutorLimit < 0:
		return "executor_limit", below(*e.ExecutorLimit, 0)
	case e.Executor < 0:
		return "executor", below(e.Executor, 0)
	}
	return "", ""
}

func (e *MasterEvent) listFlaw() (field, problem string) {
	const tooLong = "%d items are past the limit of %d"
	if len(e.Executors) > MaxEvents {
		return "executors", fmt.Sprintf(tooLong, len(e.Executors), MaxEvents)
	}
	if len(e.Shuffle) > MaxWorkers {
		return "shuffle", fmt.Sprintf(tooLong, len(e.Shuffle), MaxWorkers)
	}
	for i, number := range e.Executors {
		if number < 0 {
			return fmt.Sprintf("executors[%d]", i), fmt.Sprintf("%d is below 0", number)
		}
	}
	for i, id := range e.Shuffle {
		if !isWorkerID(id) {
			return fmt.Sprintf("shuffle[%d]", i), notWorkerID(id)
		}
	}
	// Spark throws part way through a kill that lists an executor twice.
	if number, found := masterRepeat(e.Executors); found {
		return "executors", fmt.Sprintf("%d is listed twice", number)
	}
	if id, found := masterRepeat(e.Shuffle); found {
		return "shuffle", fmt.Sprintf("%.40q is listed twice", id)
	}
	return "", ""
}

func isWorkerID(id string) bool {
	return id != "" && !strings.ContainsFunc(id, func(r rune) bool { return r > unicode.MaxASCII })
}

func notWorkerID(id string) string {
	return fmt.Sprintf("%.40q is not a worker id, which is one or more ASCII characters", id)
}

// masterRepeat returns the least value that the list holds twice.
func masterRepeat[T cmp.Ordered](list []T) (value T, found bool) {
	if len(list) < 2 {
		return value, false
	}
	sorted := append(make([]T, 0, 16), list...) // a short list stays on the stack
	slices.Sort(sorted)
	for i, next := range sorted[1:] {
		if next == sorted[i] {
			return next, true
		}
	}
	return value, false
}
