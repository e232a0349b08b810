package workload

import (
	"fmt"

	"github.com/allot/allot/model/spec"
)

// Master is n workers of 16 to 64 cores, and then n apps that all fit. Each
// wants 2 to 8 executors of 4 cores and 8 GiB.
func Master(n int) spec.MasterInput {
	return spec.MasterInput{Events: append(masterWorkers(n), masterApps(n, 1)...)}
}

// MasterCrowded is [Master] with apps that want four times as much, so that
// half of them wait, and with the workers joining after the apps.
func MasterCrowded(n int) spec.MasterInput {
	return spec.MasterInput{Events: append(masterApps(n, 4), masterWorkers(n)...)}
}

// MasterChurn is [Master] and then n more events: executors start and fail,
// drivers come, apps finish and workers are lost.
func MasterChurn(n int) spec.MasterInput {
	in := Master(n)
	for i := range int32(n) {
		in.Events = append(in.Events, []spec.MasterEvent{
			{Kind: spec.MasterExecutorRunning, App: i},
			{Kind: spec.MasterExecutorExited, App: i, ExitStatus: 137},
			{Kind: spec.MasterDriverSubmitted, Cores: 1, MemoryMB: 2048, Supervise: true},
			{Kind: spec.MasterAppFinished, App: i},
			{Kind: spec.MasterWorkerLost, Worker: in.Events[i].Worker},
		}[i%5])
	}
	return in
}

func masterWorkers(n int) []spec.MasterEvent {
	events := make([]spec.MasterEvent, n)
	for i := range int32(n) {
		cores := 16 + 8*(i*5%7)
		events[i] = spec.MasterEvent{
			Kind: spec.MasterWorkerRegistered, Worker: fmt.Sprintf("worker-20260101000000-10.0.%d.%d-7078", i/250, i%250),
			Address: i + 1, Cores: cores, MemoryMB: cores * 2048 * (1 + i%3),
		}
	}
	return events
}

func masterApps(n int, appetite int32) []spec.MasterEvent {
	events := make([]spec.MasterEvent, n)
	for i := range int32(n) {
		events[i] = spec.MasterEvent{
			Kind: spec.MasterAppRegistered, MaxCores: new(4 * (2 + i*3%7) * appetite),
			CoresPerExecutor: new(int32(4)), MemoryPerExecutorMB: 8192,
		}
	}
	return events
}
