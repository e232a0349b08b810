package props_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"

	"github.com/allot/allot/internal/value"
	"github.com/allot/allot/model/spec"
)

// masterUnderTest makes a function of histories into a system that takes one event at a time.
type masterUnderTest struct {
	answer masterFunc
	in     spec.MasterInput
	out    spec.MasterOutput
}

// masterStep is what a command sees: the answers without and with its event.
type masterStep struct{ before, after spec.MasterOutput }

// masterRoster is what a client can foresee without scheduling anything: who is registered.
type masterRoster struct {
	release        spec.Release
	standby        bool
	addresses      map[string]int32
	apps           []int32
	nextApp        int32
	refusedLast    bool
	removedLastApp bool
}

// masterCommand sends one event.
type masterCommand spec.MasterEvent

func (c masterCommand) String() string { return fmt.Sprintf("%+v", spec.MasterEvent(c)) }

func (masterCommand) PreCondition(commands.State) bool { return true }

func (c masterCommand) Run(system commands.SystemUnderTest) commands.Result {
	m := system.(*masterUnderTest)
	before := m.out
	m.in.Events = append(m.in.Events, spec.MasterEvent(c))
	m.out = m.answer(m.in)
	return masterStep{before, m.out}
}

func (c masterCommand) NextState(state commands.State) commands.State {
	r := state.(masterRoster)
	r.addresses, r.apps, r.refusedLast, r.removedLastApp = maps.Clone(r.addresses), slices.Clone(r.apps), false, false
	switch c.Kind {
	case spec.MasterElected:
		r.standby = false
	case spec.MasterWorkerRegistered:
		if _, live := r.addresses[c.Worker]; live {
			r.refusedLast = r.release == spec.Spark24
		} else if r.refusedLast = r.standby || slices.Contains(slices.Collect(maps.Values(r.addresses)), c.Address); !r.refusedLast {
			r.addresses[c.Worker] = c.Address
		}
	case spec.MasterWorkerLost:
		delete(r.addresses, c.Worker)
	case spec.MasterDriverSubmitted:
		r.refusedLast = r.standby
	case spec.MasterAppRegistered:
		if r.refusedLast = r.standby; !r.standby {
			r.apps, r.nextApp = append(r.apps, r.nextApp), r.nextApp+1
		}
	case spec.MasterAppFinished:
		r.removedLastApp = slices.Contains(r.apps, c.App)
		r.apps = slices.DeleteFunc(r.apps, func(app int32) bool { return app == c.App })
	case spec.MasterLimitChanged, spec.MasterExecutorsKilled:
		r.refusedLast = !slices.Contains(r.apps, c.App)
	default:
	}
	return r
}

func (c masterCommand) PostCondition(state commands.State, result commands.Result) *gopter.PropResult {
	r, step := state.(masterRoster), result.(masterStep)
	last := len(step.after.Events) - 1
	outcome, rest := step.after.Events[last], step.after
	rest.Events = rest.Events[:last]
	var workers []string
	for _, w := range step.after.Workers {
		workers = append(workers, w.Worker)
	}
	var problem string
	switch {
	case !value.Equal(rest.Events, step.before.Events):
		problem = "a later event changes the past"
	case outcome.Refused != r.refusedLast:
		problem = "the refusal is not the one foreseen"
	case outcome.Refused && !value.Equal(rest, step.before):
		problem = "a refused event changes the workers or the queues"
	case !slices.Equal(workers, slices.Sorted(maps.Keys(r.addresses))):
		problem = "the live workers are not those registered"
	case !slices.Equal(step.after.WaitingApps, r.apps), len(outcome.AppsRemoved) > 0 != r.removedLastApp:
		problem = "the apps are not those registered"
	case c.Kind == spec.MasterLimitChanged && len(outcome.ExecutorsRemoved) > 0:
		problem = "a change of limit removes executors"
	}
	return gopter.NewPropResult(problem == "", problem)
}

func TestMasterCommands(t *testing.T) {
	t.Parallel()
	right := masterModel(t)
	driven := func(f masterFunc) gopter.Prop {
		property := commands.Prop(&commands.ProtoCommands{
			InitialStateGen: gopter.CombineGens(gen.OneConstOf(spec.Spark24, spec.Spark35, spec.Spark41), gen.Bool()).Map(func(v []any) masterRoster {
				return masterRoster{release: v[0].(spec.Release), standby: v[1].(bool), addresses: map[string]int32{}}
			}),
			NewSystemUnderTestFunc: func(state commands.State) commands.SystemUnderTest {
				r := state.(masterRoster)
				// Failures never remove an app here, since the roster could not foresee it.
				return &masterUnderTest{answer: f, in: spec.MasterInput{Spark: r.release, Standby: r.standby, MaxExecutorRetries: new(int32(-1))}}
			},
			GenCommandFunc: func(state commands.State) gopter.Gen {
				events := genMasterEvent()
				if state.(masterRoster).standby {
					events = gen.OneGenOf(events, events, gen.Const(spec.MasterEvent{Kind: spec.MasterElected}))
				}
				return events.Map(func(e spec.MasterEvent) commands.Command { return masterCommand(e) })
			},
		})
		// Each command replays its whole history, so histories are kept short.
		return func(parameters *gopter.GenParameters) *gopter.PropResult {
			return property(parameters.WithSize(parameters.MaxSize / 4))
		}
	}

	ignoresAddresses := right.misreading(func(e *spec.MasterEvent) {
		if e.Kind == spec.MasterWorkerRegistered {
			e.Address = int32(e.Worker[0])
		}
	})
	relation(t, "each event does what a roster foresees, and leaves the past alone", right, ignoresAddresses, driven)
}
