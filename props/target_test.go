package props_test

import (
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/commands"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestTarget(t *testing.T) { suite(t, props.Target(), impl.Target) }

// roundFunc runs one round, and carries its outcome into the state for the next.
type roundFunc func(state *spec.TargetInput)

func TestTargetHistories(t *testing.T) {
	right := roundFunc(func(state *spec.TargetInput) {
		out, err := model.Target(*state)
		if err != nil {
			t.Fatal(err)
		}
		state.Target, state.ToAdd = out.Target, out.ToAdd
	})
	releases := gen.OneConstOf(spec.Spark24, spec.Spark35, spec.Spark41)

	stepStopsAt1024 := func(state *spec.TargetInput) {
		right(state)
		state.ToAdd = min(state.ToAdd, 1024)
	}
	relation(t, "k free rounds give a target of 2^k-1", right, stepStopsAt1024, func(round roundFunc) gopter.Prop {
		return prop.ForAll(func(release spec.Release, k int) bool {
			state := spec.TargetInput{Spark: release, ToAdd: 1, Needed: 1<<31 - 1}
			for range k {
				round(&state)
			}
			return state.Target == 1<<k-1 && state.ToAdd == 1<<k
		}, releases, gen.IntRange(0, 30))
	})

	keepsTheStepOnAFall := func(state *spec.TargetInput) {
		step := state.ToAdd
		if right(state); state.Needed < state.Target+step {
			state.ToAdd = max(step, state.ToAdd)
		}
	}
	relation(t, "any history keeps the bounds, and the step never outruns the target", right, keepsTheStepOnAFall, func(round roundFunc) gopter.Prop {
		return commands.Prop(&commands.ProtoCommands{
			InitialStateGen: gopter.CombineGens(releases, gen.Int32Range(0, 5), gen.Int32Range(1, 200)).Map(func(v []any) spec.TargetInput {
				least := v[1].(int32)
				return spec.TargetInput{Spark: v[0].(spec.Release), Min: least, Max: new(least + v[2].(int32)), Target: least, ToAdd: 1}
			}),
			NewSystemUnderTestFunc: func(initial commands.State) commands.SystemUnderTest { return new(initial.(spec.TargetInput)) },
			GenCommandFunc:         func(commands.State) gopter.Gen { return targetCommands(round) },
		})
	})
}

// targetCommands are the things that happen between rounds, each followed by a round.
func targetCommands(round roundFunc) gopter.Gen {
	names := []string{"needed changes", "executors arrive", "the manager answers or not", "time passes"}
	return gopter.CombineGens(gen.IntRange(0, len(names)-1), gen.Int32Range(0, 300)).Map(func(v []any) commands.Command {
		kind, amount := v[0].(int), v[1].(int32)
		return &commands.ProtoCommand{
			Name: names[kind],
			RunFunc: func(system commands.SystemUnderTest) commands.Result {
				state := system.(*spec.TargetInput)
				switch kind {
				case 0:
					state.Needed = amount
				case 1:
					state.Executors = min(amount, state.Target)
				case 2:
					state.Acknowledged = new(amount%4 != 0)
				}
				round(state)
				return *state
			},
			PostConditionFunc: func(_ commands.State, result commands.Result) *gopter.PropResult {
				s := result.(spec.TargetInput)
				// A step of 2^k takes k full steps to build, which raise the target by 2^k-1.
				stepIsEarned := s.ToAdd >= 1 && s.ToAdd&(s.ToAdd-1) == 0 && s.ToAdd-1 <= s.Target-s.Min
				return gopter.NewPropResult(s.Min <= s.Target && s.Target <= *s.Max && stepIsEarned, "")
			},
		}
	})
}
