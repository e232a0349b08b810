package impl_test

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func masterWorker(id string, address, cores int32) spec.MasterEvent {
	return spec.MasterEvent{Kind: spec.MasterWorkerRegistered, Worker: id, Address: address, Cores: cores}
}

func masterApp(maxCores, coresPerExecutor *int32) spec.MasterEvent {
	return spec.MasterEvent{Kind: spec.MasterAppRegistered, MaxCores: maxCores, CoresPerExecutor: coresPerExecutor}
}

func TestMasterAgreesOnWorkloads(t *testing.T) {
	for name, history := range map[string]func(int) spec.MasterInput{
		"fits": workload.Master, "crowded": workload.MasterCrowded, "churn": workload.MasterChurn,
	} {
		in := history(1000)
		want, wantErr := model.Master(in)
		got, gotErr := impl.Master(in)
		if err := errors.Join(wantErr, gotErr); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the answers differ, or there is an error: %v", name, err)
		}
	}
}

func TestMasterLimits(t *testing.T) {
	type events = []spec.MasterEvent
	one := new(int32(1))
	lost := spec.MasterEvent{Kind: spec.MasterWorkerLost, Worker: "a"}
	driver := spec.MasterEvent{Kind: spec.MasterDriverSubmitted}
	wantsNoCores, wantsNoExecutors := masterApp(new(int32(0)), nil), spec.MasterEvent{Kind: spec.MasterAppRegistered, ExecutorLimit: new(int32(0))}
	// With an id this long, 1,024 launches take exactly the bytes that are allowed.
	long := "\x1f\"\\" + strings.Repeat(" ", spec.MaxMasterLaunchBytes/1024-spec.MasterLaunchBytes-3*6)
	giants := events{masterApp(nil, one)}
	for i := range int32(1000) {
		giants = append(giants, masterWorker(fmt.Sprint(i), i+1, 1_000_000))
	}

	for _, test := range []struct {
		name   string
		events events
		cause  string // of the last event's being invalid, if it is
	}{
		{"outside the format", events{masterWorker("a", 0, 1)}, "address"},
		{"cores at the limit", events{masterWorker("a", 1, math.MaxInt32-1), masterWorker("b", 2, 1)}, ""},
		{"cores past the limit", events{masterWorker("a", 1, math.MaxInt32), masterWorker("b", 2, 1)}, "cores"},
		{"cores of a lost worker", events{masterWorker("a", 1, math.MaxInt32), lost, masterWorker("b", 2, math.MaxInt32)}, ""},
		{"cores of a refused worker", events{masterWorker("a", 1, math.MaxInt32), masterWorker("b", 1, 1)}, ""},
		{"steps at the limit", events{masterWorker("a", 1, 2*spec.MaxExpansion), masterApp(new(int32(spec.MaxExpansion)), nil)}, ""},
		{"steps past the limit in one pass", events{masterWorker("a", 1, math.MaxInt32), masterApp(nil, nil)}, "steps"},
		{"steps past the limit in all", events{masterApp(nil, nil), masterWorker("a", 1, spec.MaxExpansion), masterWorker("b", 2, 1)}, "steps"},
		{"large steps", events{masterWorker("a", 1, math.MaxInt32), masterApp(nil, new(int32(1<<28)))}, ""},
		{"launches at the limit", events{masterWorker(long, 1, 1023), masterApp(nil, one), driver}, ""},
		{"launches a byte each past the limit", events{masterWorker(long+"x", 1, 1024), masterApp(nil, one)}, "bytes"},
		{"an executor past the limit", events{masterWorker(long, 1, 1025), masterApp(nil, one)}, "bytes"},
		{"a driver past the limit", events{masterWorker(long, 1, 1024), masterApp(nil, one), driver}, "bytes"},
		{"million-core workers at once", append(slices.Clone(giants[1:6]), giants[0]), "bytes"},
		{"a thousand million-core workers", append(slices.Clone(giants[1:]), giants[0]), "steps"},
		{"effort at the limit", masterHistoryOfEffort(spec.MaxMasterEffort, wantsNoCores), ""},
		{"effort at the limit beside a full app", masterHistoryOfEffort(spec.MaxMasterEffort, wantsNoExecutors), ""},
		{"effort past the limit", masterHistoryOfEffort(spec.MaxMasterEffort+1, wantsNoCores), "effort"},
	} {
		t.Run(test.name, func(t *testing.T) {
			in := spec.MasterInput{Events: test.events}
			want, wantErr := model.Master(in)
			got, gotErr := impl.Master(in)
			if !reflect.DeepEqual(got, want) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
				t.Fatalf("model and impl differ; their errors are %v and %v", wantErr, gotErr)
			}
			if test.cause == "" {
				if gotErr != nil {
					t.Fatal(gotErr)
				}
				return
			}
			place := fmt.Sprintf("events[%d]", len(in.Events)-1)
			if !errors.Is(wantErr, spec.ErrInvalid) || !errors.Is(gotErr, spec.ErrInvalid) ||
				!strings.Contains(gotErr.Error(), place) || !strings.Contains(gotErr.Error(), test.cause) {
				t.Errorf("got %v, want an ErrInvalid about %s at %s", gotErr, test.cause, place)
			}
		})
	}
}

// masterHistoryOfEffort adds up to exactly that effort, by the documented
// sums. Most of it is ranking workers that have no cores, which is quick.
func masterHistoryOfEffort(effort int64, idleApp spec.MasterEvent) []spec.MasterEvent {
	const workers, search = 2000, spec.MasterSearchEffort
	const serving = 1 + 2*(workers+search) + spec.MasterRankEffort*workers
	var tail []spec.MasterEvent
	for i := range int32(workers) {
		tail = append(tail, masterWorker(fmt.Sprint(i), i+1, (i+1)/workers))
		effort -= int64(i+1) + search
	}
	tail, effort = append(tail, masterApp(nil, nil)), effort-serving
	for executor := int32(0); effort > serving+2000; executor++ {
		tail, effort = append(tail, spec.MasterEvent{Kind: spec.MasterExecutorExited, App: 1, Executor: executor}), effort-serving
	}

	// Before any worker joins, small passes make up the rest.
	var head []spec.MasterEvent
	effort -= (1 + search) + search // app 0 registers and finishes
	for driver := int32(0); effort%(1+search) != 0; driver++ {
		head = append(head, spec.MasterEvent{Kind: spec.MasterDriverSubmitted}, spec.MasterEvent{Kind: spec.MasterDriverFinished, Driver: driver})
		effort -= 2*search + search
	}
	head = append(head, idleApp)
	head = append(head, slices.Repeat([]spec.MasterEvent{{Kind: spec.MasterExecutorsKilled}}, int(effort/(1+search)))...)
	return slices.Concat(head, []spec.MasterEvent{{Kind: spec.MasterAppFinished}}, tail)
}

func TestMasterListsDoNotShareRoom(t *testing.T) {
	in := workload.MasterChurn(20)
	got, _ := impl.Master(in)
	for _, outcome := range got.Events {
		_ = append(outcome.ExecutorsLaunched, spec.MasterExecutorLaunch{App: -1})
		_ = append(outcome.ExecutorsRemoved, spec.MasterExecutor{App: -1})
	}
	if want, _ := model.Master(in); !reflect.DeepEqual(got, want) {
		t.Error("appending to one event's list changed another's")
	}
}
