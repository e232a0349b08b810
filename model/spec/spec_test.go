package spec_test

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/allot/allot/model/spec"
)

func TestEventsAreWrittenWithTheKeysOfTheirKind(t *testing.T) {
	for want, event := range map[string]any{
		`{"kind":"executors_killed","app":0,"executors":[]}`:                   spec.MasterEvent{Kind: spec.MasterExecutorsKilled},
		`{"kind":"driver_submitted","cores":0,"memory_mb":2,"supervise":true}`: spec.MasterEvent{Kind: spec.MasterDriverSubmitted, MemoryMB: 2, Supervise: true},
		`{"kind":"app_registered","memory_per_executor_mb":0}`:                 spec.MasterEvent{Kind: spec.MasterAppRegistered},
		`{"at_ms":0,"kind":"stage_completed","stage":0}`:                       spec.DynamicEvent{Kind: spec.DynamicStageCompleted},
		`{"at_ms":5,"kind":"offer","host":"a"}`:                                spec.TaskSetEvent{AtMS: 5, Kind: spec.TaskSetOffer, Host: "a"},
	} {
		if got, err := json.Marshal(event); err != nil || string(got) != want {
			t.Errorf("got %s and %v, want %s", got, err, want)
		}
	}
}

func TestInputsOnALimitAreValid(t *testing.T) {
	numbers, ids := make([]int32, spec.MaxEvents), make([]string, spec.MaxWorkers)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	for i := range ids {
		ids[i] = fmt.Sprint(i)
	}
	for name, in := range map[string]interface{ Validate() error }{
		"kill and shuffle": spec.MasterInput{Events: []spec.MasterEvent{{Kind: spec.MasterExecutorsKilled, Executors: numbers, Shuffle: ids}}},
		"last of ASCII":    spec.PodInput{Conf: map[string]string{"spark.executor.memory": "\x7f"}},
		"dependencies":     spec.StagesInput{RDDs: []spec.RDD{{Partitions: 1}, {Partitions: 1, Narrow: make([]int32, spec.MaxEvents)}}},
		"multiplier":       spec.TaskSetInput{Hosts: ids[:1], Tasks: [][]string{nil}, SpeculationMultiplier: new(math.MaxFloat64)},
	} {
		if err := in.Validate(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
