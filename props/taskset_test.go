package props_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/internal/workload"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestTaskSet(t *testing.T) { suite(t, props.TaskSet(), impl.TaskSet) }

type taskSetRunner func(spec.TaskSetInput) spec.TaskSetOutput

// threeTaskSets have so few tasks and hosts that blind reports often name a running attempt.
func threeTaskSets() gopter.Gen {
	hosts := []string{"a", "b", "c"}
	preferences := gen.OneConstOf([]string{}, hosts[:1], hosts[1:2], hosts[:2], []string{"gone"})
	event := gopter.CombineGens(gen.IntRange(0, 5), gen.Int32Range(0, 2), gen.Int32Range(0, 2), gen.Int32Range(0, 1500), gen.Bool()).
		Map(func(v []any) spec.TaskSetEvent {
			switch kind, which, gap := v[0].(int), v[1].(int32), v[3].(int32); kind {
			case 0:
				return spec.TaskSetEvent{AtMS: gap, Kind: spec.TaskSetCheck}
			case 1, 2:
				kinds := []spec.TaskSetEventKind{spec.TaskSetTaskSucceeded, spec.TaskSetTaskFailed}
				return spec.TaskSetEvent{AtMS: gap, Kind: kinds[kind-1], Task: which, Attempt: v[2].(int32) / 2}
			default:
				return spec.TaskSetEvent{AtMS: gap, Kind: spec.TaskSetOffer, Host: hosts[which], Partial: v[4].(bool)}
			}
		})
	return gopter.CombineGens(gen.OneConstOf(spec.Spark24, spec.Spark35, spec.Spark41), gen.SliceOfN(3, preferences), gen.SliceOfN(24, event)).
		Map(func(v []any) spec.TaskSetInput {
			events := slices.Clone(v[2].([]spec.TaskSetEvent))
			for i := 1; i < len(events); i++ {
				events[i].AtMS += events[i-1].AtMS
			}
			return spec.TaskSetInput{Spark: v[0].(spec.Release), Hosts: hosts, Tasks: v[1].([][]string), Events: events, SpeculationQuantile: new(0.0)}
		})
}

func TestTaskSetRelations(t *testing.T) {
	right := taskSetRunner(func(in spec.TaskSetInput) spec.TaskSetOutput {
		out, err := model.TaskSet(in)
		if err != nil {
			t.Fatal(err)
		}
		return out
	})
	holds := func(name string, faulty taskSetRunner, test func(taskSetRunner, spec.TaskSetInput) bool) {
		relation(t, name, right, faulty, func(f taskSetRunner) gopter.Prop {
			return prop.ForAll(func(in spec.TaskSetInput) bool { return test(f, in) }, threeTaskSets())
		})
	}

	holds("later events never change earlier decisions", func(in spec.TaskSetInput) spec.TaskSetOutput {
		in.LocalityWaitMS = new(in.Events[len(in.Events)-1].AtMS / 4) // looks ahead
		return right(in)
	}, func(f taskSetRunner, in spec.TaskSetInput) bool {
		const cut = 12
		whole := f(in)
		in.Events = in.Events[:cut]
		part := f(in)
		return slices.Equal(part.Launches, slices.DeleteFunc(whole.Launches, func(l spec.TaskLaunch) bool { return l.Event >= cut })) &&
			slices.Equal(part.Speculatable, slices.DeleteFunc(whole.Speculatable, func(m spec.TaskMark) bool { return m.Event >= cut })) &&
			slices.Equal(part.Kills, slices.DeleteFunc(whole.Kills, func(k spec.TaskKill) bool { return k.Event >= cut }))
	})

	holds("the order of hosts and of preferences does not matter", func(in spec.TaskSetInput) spec.TaskSetOutput {
		in = value.Clone(in)
		for task, preferred := range in.Tasks {
			in.Tasks[task] = preferred[:min(len(preferred), 1)]
		}
		return right(in)
	}, func(f taskSetRunner, in spec.TaskSetInput) bool {
		reversed := value.Clone(in)
		slices.Reverse(reversed.Hosts)
		for _, preferred := range reversed.Tasks {
			slices.Reverse(preferred)
		}
		return value.Equal(f(in), f(reversed))
	})

	holds("3.5 and 4.1 differ only in their defaults", func(in spec.TaskSetInput) spec.TaskSetOutput {
		if in.Spark == spec.Spark35 {
			in.Spark = spec.Spark24
		}
		return right(in)
	}, func(f taskSetRunner, in spec.TaskSetInput) bool {
		in.Spark, in.SpeculationQuantile = spec.Spark35, nil
		older := f(in)
		in.Spark, in.SpeculationQuantile, in.SpeculationMultiplier = spec.Spark41, new(0.75), new(1.5)
		return value.Equal(older, f(in))
	})

	holds("partial means nothing to 2.4", func(in spec.TaskSetInput) spec.TaskSetOutput {
		in.Spark = spec.Spark35
		return right(in)
	}, func(f taskSetRunner, in spec.TaskSetInput) bool {
		in.Spark = spec.Spark24
		return value.Equal(f(in), f(value.Without(in, []string{"events.partial"})))
	})
}

func TestTaskSetPicture(t *testing.T) {
	picture := catalog.Def(props.TaskSet()).Picture
	in := spec.TaskSetInput{Hosts: []string{"a", "b"}, Tasks: [][]string{{"a"}, {"a"}}, Events: []spec.TaskSetEvent{
		{Kind: spec.TaskSetOffer, Host: "a"}, {AtMS: 3000, Kind: spec.TaskSetOffer, Host: "b"}, {AtMS: 3000, Kind: spec.TaskSetCheck},
	}}
	want, _ := model.TaskSet(in)
	got := want
	got.Launches = got.Launches[:1]
	const drawing = `event   at ms   what happens   want                                   got
0       0       offer on "a"   launch task 0 attempt 0 "NODE_LOCAL"   same
1       3000    offer on "b"   launch task 1 attempt 0 "ANY"          nothing   <--
(1 more after that)
`
	if text := picture(in, want, got); text != drawing {
		t.Errorf("got\n%swant\n%s", text, drawing)
	}

	in = workload.TaskSetSlowHost(spec.Spark41, 100)
	want, _ = model.TaskSet(in)
	got = value.Clone(want)
	got.Launches[150] = spec.TaskLaunch{Event: -1, Task: 900}
	for _, got := range []spec.TaskSetOutput{got, {EventsUsed: -7}} {
		if text := picture(in, want, got); strings.Count(text, "\n") > 30 || !strings.Contains(text, "<--") {
			t.Errorf("the drawing is long or hides the difference:\n%s", text)
		}
	}
}
