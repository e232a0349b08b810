package spec_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/model/spec"
)

// plainMasterEvents has a valid event of each kind.
var plainMasterEvents = []spec.MasterEvent{
	{Kind: spec.MasterElected},
	{Kind: spec.MasterWorkerRegistered, Worker: "\x00\x7f", Address: spec.MaxMasterAddress},
	{Kind: spec.MasterWorkerLost, Worker: "a"},
	{Kind: spec.MasterDriverSubmitted},
	{Kind: spec.MasterDriverFinished},
	{Kind: spec.MasterAppRegistered},
	{Kind: spec.MasterAppFinished},
	{Kind: spec.MasterLimitChanged, ExecutorLimit: new(int32(0))},
	{Kind: spec.MasterExecutorsKilled},
	{Kind: spec.MasterExecutorRunning},
	{Kind: spec.MasterExecutorExited, ExitStatus: -1},
}

func validateMasterEvent(e spec.MasterEvent) error {
	return spec.MasterInput{Events: []spec.MasterEvent{{Kind: spec.MasterElected}, e}}.Validate()
}

func wantInvalidMaster(t *testing.T, err error, place string) {
	t.Helper()
	if !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), place+": ") {
		t.Errorf("got %v, want an ErrInvalid about %s", err, place)
	}
}

func TestMasterEventsHaveTheKeysOfTheirTags(t *testing.T) {
	samples := map[reflect.Kind]any{
		reflect.String: "a", reflect.Int32: int32(1), reflect.Bool: true, reflect.Pointer: new(int32(1)), reflect.Slice: []int32{1},
	}
	for _, plain := range plainMasterEvents {
		for field := range reflect.TypeOf(plain).Fields() {
			kinds, limited := field.Tag.Lookup("kinds")
			if !limited {
				continue
			}
			e := plain
			reflect.ValueOf(&e).Elem().FieldByIndex(field.Index).Set(reflect.ValueOf(samples[field.Type.Kind()]))
			key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			if err := validateMasterEvent(e); !slices.Contains(strings.Split(kinds, ","), string(e.Kind)) {
				wantInvalidMaster(t, err, "events[1]."+key)
			} else if err != nil {
				t.Errorf("%s with %s: %v", e.Kind, key, err)
			}
		}
	}
}

func TestMasterEventsOutsideTheFormat(t *testing.T) {
	minusOne := new(int32(-1))
	for _, test := range []struct {
		key   string
		event spec.MasterEvent
	}{
		{"kind", spec.MasterEvent{}},
		{"kind", spec.MasterEvent{Kind: "Elected"}},
		{"worker", spec.MasterEvent{Kind: spec.MasterWorkerLost}},
		{"worker", spec.MasterEvent{Kind: spec.MasterWorkerLost, Worker: "é"}},
		{"worker", spec.MasterEvent{Kind: spec.MasterWorkerRegistered, Worker: "\x80", Address: 1}},
		{"address", spec.MasterEvent{Kind: spec.MasterWorkerRegistered, Worker: "a"}},
		{"address", spec.MasterEvent{Kind: spec.MasterWorkerRegistered, Worker: "a", Address: spec.MaxMasterAddress + 1}},
		{"cores", spec.MasterEvent{Kind: spec.MasterDriverSubmitted, Cores: -1}},
		{"memory_mb", spec.MasterEvent{Kind: spec.MasterDriverSubmitted, MemoryMB: -1}},
		{"driver", spec.MasterEvent{Kind: spec.MasterDriverFinished, Driver: -1}},
		{"app", spec.MasterEvent{Kind: spec.MasterAppFinished, App: -1}},
		{"max_cores", spec.MasterEvent{Kind: spec.MasterAppRegistered, MaxCores: minusOne}},
		{"cores_per_executor", spec.MasterEvent{Kind: spec.MasterAppRegistered, CoresPerExecutor: new(int32(0))}},
		{"memory_per_executor_mb", spec.MasterEvent{Kind: spec.MasterAppRegistered, MemoryPerExecutorMB: -1}},
		{"executor_limit", spec.MasterEvent{Kind: spec.MasterAppRegistered, ExecutorLimit: minusOne}},
		{"executor_limit", spec.MasterEvent{Kind: spec.MasterLimitChanged}},
		{"executor", spec.MasterEvent{Kind: spec.MasterExecutorRunning, Executor: -1}},
		{"executors[1]", spec.MasterEvent{Kind: spec.MasterExecutorsKilled, Executors: []int32{0, -1}}},
		{"executors", spec.MasterEvent{Kind: spec.MasterExecutorsKilled, Executors: []int32{1, 0, 1}}},
		{"shuffle[1]", spec.MasterEvent{Kind: spec.MasterElected, Shuffle: []string{"a", ""}}},
		{"shuffle", spec.MasterEvent{Kind: spec.MasterElected, Shuffle: []string{"a", "a"}}},
		{"shuffle", spec.MasterEvent{Kind: spec.MasterElected, Shuffle: make([]string, spec.MaxWorkers+1)}},
		{"executors", spec.MasterEvent{Kind: spec.MasterExecutorsKilled, Executors: slices.Repeat([]int32{-1}, spec.MaxEvents+1)}},
	} {
		wantInvalidMaster(t, validateMasterEvent(test.event), "events[1]."+test.key)
	}
	wantInvalidMaster(t, spec.MasterInput{Spark: "3.4"}.Validate(), "spark")
}

func TestMasterHistoryLength(t *testing.T) {
	events := slices.Repeat(plainMasterEvents[:1], spec.MaxEvents+1)
	wantInvalidMaster(t, spec.MasterInput{Events: events}.Validate(), "events")
	if err := (spec.MasterInput{Events: events[1:]}).Validate(); err != nil {
		t.Error(err)
	}
}
