package props_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// settleMS is long enough for any ramp and any idle timeout of a generated cluster to end.
const settleMS = 30_000

// cluster is what the commands so far say of the world. It has no timer and no target.
type cluster struct {
	timeline       spec.DynamicInput
	unreachable    bool
	stages, joined int32
	active         []int32
	present        []string
	pending        [][2]int32 // stage and task
	running        map[[2]int32]string
}

func genCluster() gopter.Gen {
	seconds := gen.Int32Range(1, 3)
	return gopter.CombineGens(
		gen.OneConstOf(spec.Spark41, spec.Spark24), gen.Int32Range(0, 2), gen.Int32Range(1, 12), gen.Int32Range(0, 3), seconds, seconds, seconds,
	).Map(func(drawn []any) cluster {
		number := func(i int) int32 { return drawn[i].(int32) }
		return cluster{running: map[[2]int32]string{}, timeline: spec.DynamicInput{
			Spark: drawn[0].(spec.Release), Min: number(1), Max: new(number(1) + number(2)), Initial: min(number(3), number(2)),
			BacklogTimeoutMS: new(1000 * number(4)), SustainedTimeoutMS: new(1000 * number(5)), IdleTimeoutMS: new(1000 * number(6)),
		}}
	})
}

// clusterCommand is one event and a wait. Its pick chooses among what exists, so it stays valid as the history shrinks.
type clusterCommand struct {
	kind       spec.DynamicEventKind
	pick, wait int32
}

func genClusterCommand() gopter.Gen {
	return gopter.CombineGens(
		gen.OneConstOf(spec.DynamicStageSubmitted, spec.DynamicStageCompleted, spec.DynamicTaskStarted, spec.DynamicTaskStarted,
			spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled, spec.DynamicExecutorAdded, spec.DynamicExecutorAdded,
			spec.DynamicExecutorRemoved, spec.DynamicUnreachable, spec.DynamicReachable, spec.DynamicReachable),
		gen.Int32Range(0, 11),
		gen.OneGenOf(gen.Const(int32(0)), gen.Int32Range(1, 300), gen.Int32Range(1, 3000), gen.Const(int32(settleMS))),
	).Map(func(drawn []any) clusterCommand {
		return clusterCommand{drawn[0].(spec.DynamicEventKind), drawn[1].(int32), drawn[2].(int32)}
	})
}

func (c clusterCommand) String() string {
	return fmt.Sprintf("%s(%d) and %d ms", c.kind, c.pick, c.wait)
}

func (c clusterCommand) PreCondition(state commands.State) bool {
	switch s := state.(cluster); c.kind {
	case spec.DynamicStageCompleted:
		return len(s.active) > 0
	case spec.DynamicTaskStarted:
		return len(s.pending) > 0 && len(s.present) > 0
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		return len(s.running) > 0
	case spec.DynamicExecutorRemoved:
		return len(s.present) > 0
	default:
		return true
	}
}

func (c clusterCommand) NextState(state commands.State) commands.State {
	s, pick := state.(cluster), int(c.pick)
	s.active, s.present, s.pending, s.running = slices.Clone(s.active), slices.Clone(s.present), slices.Clone(s.pending), maps.Clone(s.running)
	e := spec.DynamicEvent{AtMS: s.timeline.UntilMS, Kind: c.kind}
	switch c.kind {
	case spec.DynamicStageSubmitted:
		e.Stage, e.Tasks = s.stages, c.pick
		s.stages, s.active = s.stages+1, append(s.active, e.Stage)
		for task := range e.Tasks {
			s.pending = append(s.pending, [2]int32{e.Stage, task})
		}
	case spec.DynamicStageCompleted:
		e.Stage = s.active[pick%len(s.active)]
		s.active = slices.DeleteFunc(s.active, func(stage int32) bool { return stage == e.Stage })
		s.pending = slices.DeleteFunc(s.pending, func(task [2]int32) bool { return task[0] == e.Stage })
	case spec.DynamicTaskStarted:
		task := s.pending[0]
		e.Stage, e.Task, e.Executor = task[0], task[1], s.present[pick%len(s.present)]
		s.pending, s.running[task] = s.pending[1:], e.Executor
	case spec.DynamicTaskSucceeded, spec.DynamicTaskFailed, spec.DynamicTaskKilled:
		tasks := slices.SortedFunc(maps.Keys(s.running), func(a, b [2]int32) int { return slices.Compare(a[:], b[:]) })
		task := tasks[pick%len(tasks)]
		e.Stage, e.Task = task[0], task[1]
		delete(s.running, task)
		again := c.kind == spec.DynamicTaskFailed || c.kind == spec.DynamicTaskKilled && s.timeline.Spark == spec.Spark24
		if again && slices.Contains(s.active, e.Stage) {
			s.pending = append(s.pending, task)
		}
	case spec.DynamicExecutorAdded:
		s.joined++
		e.Executor = strconv.Itoa(int(s.joined))
		s.present = append(s.present, e.Executor)
	case spec.DynamicExecutorRemoved:
		e.Executor = s.present[pick%len(s.present)]
		s.present = slices.DeleteFunc(s.present, func(id string) bool { return id == e.Executor })
	default:
		s.unreachable = c.kind == spec.DynamicUnreachable
	}
	s.timeline.Events = append(slices.Clip(s.timeline.Events), e)
	s.timeline.UntilMS += c.wait
	return s
}

// drivenTimeline is the system under test: a function that is asked about the whole history after each command.
type drivenTimeline struct {
	answer        dynamicFunc
	state         cluster
	before, after spec.DynamicOutput
	err           error
}

func (c clusterCommand) Run(system commands.SystemUnderTest) commands.Result {
	d := system.(*drivenTimeline)
	d.state, d.before = c.NextState(d.state).(cluster), d.after
	d.after, d.err = d.answer(d.state.timeline)
	return *d
}

func (c clusterCommand) PostCondition(state commands.State, result commands.Result) *gopter.PropResult {
	broken := c.firstBroken(state.(cluster), result.(drivenTimeline))
	return gopter.NewPropResult(broken == "", broken)
}

func (c clusterCommand) firstBroken(s cluster, d drivenTimeline) string {
	in, out := s.timeline, d.after
	switch now := in.UntilMS - c.wait; {
	case d.err != nil:
		return d.err.Error()
	case !reflect.DeepEqual(saidBefore(d.before, now), saidBefore(out, now)):
		return "the past is fixed"
	case out.Target < in.Min || out.Target > *in.Max:
		return "the target is within bounds"
	case c.wait < settleMS || s.unreachable || s.stages == 0:
		return ""
	}

	tasks, idle, alive := len(s.pending), 0, 0
	for task := range s.running {
		if in.Spark != spec.Spark24 || slices.Contains(s.active, task[0]) {
			tasks++
		}
	}
	for _, id := range s.present {
		if !slices.ContainsFunc(out.Kills, func(k spec.DynamicKill) bool { return k.Acknowledged && slices.Contains(k.Executors, id) }) {
			alive++
			if !slices.Contains(slices.Collect(maps.Values(s.running)), id) {
				idle++
			}
		}
	}
	switch fit := min(max(int32(tasks), in.Min), *in.Max); {
	case out.Target > fit || out.Target < fit && len(s.pending) > 0:
		return "the target settles at the need"
	case idle > 0 && alive > int(out.Target) && in.Spark != spec.Spark24:
		return "an idle surplus is killed in the end"
	}
	return ""
}

// saidBefore lists the requests, the first aside, and the kills that come before a time.
func saidBefore(out spec.DynamicOutput, now int32) (said []any) {
	for i, r := range out.Requests {
		if i > 0 && r.AtMS < now {
			said = append(said, r)
		}
	}
	for _, k := range out.Kills {
		if k.AtMS < now {
			said = append(said, k)
		}
	}
	return said
}

func TestDynamicCommands(t *testing.T) {
	drive := func(answer dynamicFunc) *gopter.TestResult {
		parameters := gopter.DefaultTestParametersWithSeed(1)
		parameters.MaxSize = 40
		return commands.Prop(&commands.ProtoCommands{
			InitialStateGen: genCluster(),
			NewSystemUnderTestFunc: func(initial commands.State) commands.SystemUnderTest {
				return &drivenTimeline{answer: answer, state: initial.(cluster)}
			},
			GenCommandFunc: func(commands.State) gopter.Gen {
				return genClusterCommand().Map(func(c clusterCommand) commands.Command { return c })
			},
		}).Check(parameters)
	}
	if sound := drive(model.Dynamic); !sound.Passed() {
		t.Errorf("the model breaks %q (%v, %v)", sound.Labels, sound.Status, sound.Error)
		for _, arg := range sound.Args {
			t.Log(arg.ArgFormatted)
		}
	}
	for broken, fault := range map[string]func(*spec.DynamicInput){
		"the past is fixed":                    eachDynamicEvent(func(e *spec.DynamicEvent) { e.AtMS -= e.AtMS % 1000 }),
		"the target is within bounds":          func(in *spec.DynamicInput) { in.Min = 0 },
		"the target settles at the need":       func(in *spec.DynamicInput) { in.TasksPerExecutor = new(int32(2)) },
		"an idle surplus is killed in the end": func(in *spec.DynamicInput) { in.IdleTimeoutMS = nil },
	} {
		if faulty := drive(editedDynamic(fault)); faulty.Status != gopter.TestFailed || !slices.Contains(faulty.Labels, broken) {
			t.Errorf("the fault for %q breaks %q", broken, faulty.Labels)
		}
	}
}
