package props_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

type dynamicFunc = func(spec.DynamicInput) (spec.DynamicOutput, error)

func TestDynamic(t *testing.T) { suite(t, props.Dynamic(), impl.Dynamic) }

// editedDynamic is the model, asked about an edited copy of the input.
func editedDynamic(edit func(*spec.DynamicInput)) dynamicFunc {
	return func(in spec.DynamicInput) (spec.DynamicOutput, error) {
		in.Events = slices.Clone(in.Events)
		edit(&in)
		return model.Dynamic(in)
	}
}

func eachDynamicEvent(edit func(*spec.DynamicEvent)) func(*spec.DynamicInput) {
	return func(in *spec.DynamicInput) {
		for i := range in.Events {
			edit(&in.Events[i])
		}
	}
}

// genTimeline builds a timeline from those of some random commands that are valid in their place.
func genTimeline() gopter.Gen {
	return gopter.CombineGens(genCluster(), gen.SliceOfN(25, genClusterCommand())).Map(func(drawn []any) spec.DynamicInput {
		state := drawn[0].(cluster)
		for _, command := range drawn[1].([]clusterCommand) {
			if command.PreCondition(state) {
				state = command.NextState(state).(cluster)
			}
		}
		return state.timeline
	})
}

func TestDynamicRelations(t *testing.T) {
	const delay = 700
	for name, c := range map[string]struct {
		change func(*spec.DynamicInput)
		adjust func(*spec.DynamicOutput) // what the change does to the answer, if anything
		fault  func(*spec.DynamicInput)
	}{
		"3.5 and 4.1 agree": {
			change: func(in *spec.DynamicInput) {
				if in.Spark == spec.Spark41 {
					in.Spark = spec.Spark35
				}
			},
			fault: func(in *spec.DynamicInput) {
				if in.Spark == spec.Spark35 {
					in.Spark = spec.Spark24
				}
			},
		},
		"a timeout's milliseconds do not matter": {
			change: func(in *spec.DynamicInput) {
				in.BacklogTimeoutMS, in.IdleTimeoutMS = new(*in.BacklogTimeoutMS+999), new(*in.IdleTimeoutMS+999)
			},
			fault: func(in *spec.DynamicInput) { in.IdleTimeoutMS = new(*in.IdleTimeoutMS + 500) },
		},
		"initial and instances are interchangeable": {
			change: func(in *spec.DynamicInput) { in.Initial, in.Instances = in.Instances, in.Initial },
			fault:  func(in *spec.DynamicInput) { in.Instances = 0 },
		},
		"stage ids are only names": {
			change: eachDynamicEvent(func(e *spec.DynamicEvent) { e.Stage = 1000 - e.Stage }),
			fault: eachDynamicEvent(func(e *spec.DynamicEvent) {
				if e.Stage == 0 && e.Kind == spec.DynamicStageSubmitted {
					e.Tasks++
				}
			}),
		},
		"an event may as well come at the next tick": {
			change: func(in *spec.DynamicInput) {
				eachDynamicEvent(func(e *spec.DynamicEvent) { e.AtMS = min((e.AtMS+99)/100*100, in.UntilMS) })(in)
			},
			fault: eachDynamicEvent(func(e *spec.DynamicEvent) { e.AtMS -= e.AtMS % 100 }),
		},
		"starting whole ticks later delays all but the first request": {
			change: func(in *spec.DynamicInput) {
				in.UntilMS += delay
				eachDynamicEvent(func(e *spec.DynamicEvent) { e.AtMS += delay })(in)
			},
			adjust: func(out *spec.DynamicOutput) {
				for i := range out.Requests[1:] {
					out.Requests[i+1].AtMS += delay
				}
				for i := range out.Kills {
					out.Kills[i].AtMS += delay
				}
			},
			fault: eachDynamicEvent(func(e *spec.DynamicEvent) { e.AtMS -= e.AtMS % 1000 }),
		},
	} {
		relation(t, name, model.Dynamic, editedDynamic(c.fault), func(answer dynamicFunc) gopter.Prop {
			return prop.ForAllNoShrink(func(in spec.DynamicInput) (bool, error) {
				want, err := answer(in)
				if err != nil {
					return false, err
				}
				if c.adjust != nil {
					c.adjust(&want)
				}
				in.Events = slices.Clone(in.Events)
				c.change(&in)
				got, err := answer(in)
				return reflect.DeepEqual(got, want), err
			}, genTimeline())
		})
	}
}
