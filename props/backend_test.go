package props_test

import (
	"math"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestBackend(t *testing.T) { suite(t, props.Backend(), impl.Backend) }

func TestBackendRelations(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*spec.BackendInput)
		holds  func(before, after spec.BackendOutput) bool
		fault  func(spec.BackendInput, *spec.BackendOutput)
	}{
		"asking for one more adds at most one pending, and never blocks a launch": {
			change: func(in *spec.BackendInput) { in.Total++ },
			holds: func(before, after spec.BackendOutput) bool {
				more := after.Pending - before.Pending
				return (more == 0 || more == 1) && (after.CanLaunch || !before.CanLaunch)
			},
			fault: func(in spec.BackendInput, out *spec.BackendOutput) { out.CanLaunch = in.Existing != in.Total },
		},
		"a kill makes no room under the limit": {
			change: func(in *spec.BackendInput) { in.PendingRemoval = min(in.PendingRemoval+1, in.Existing) },
			holds:  func(before, after spec.BackendOutput) bool { return after.CanLaunch == before.CanLaunch },
			fault:  func(_ spec.BackendInput, out *spec.BackendOutput) { out.CanLaunch = out.Pending > 0 },
		},
		"the pending count is the same once the dying are gone": {
			change: func(in *spec.BackendInput) { in.Existing, in.PendingRemoval = in.Existing-in.PendingRemoval, 0 },
			holds:  func(before, after spec.BackendOutput) bool { return after.Pending == before.Pending },
			fault:  func(in spec.BackendInput, out *spec.BackendOutput) { out.Pending = max(in.Total-in.Existing, 0) },
		},
	} {
		leave := func(spec.BackendInput, *spec.BackendOutput) {}
		relation(t, name, leave, c.fault, func(alter func(spec.BackendInput, *spec.BackendOutput)) gopter.Prop {
			amount := gen.OneGenOf(gen.Int32Range(0, 5), gen.Int32Range(0, math.MaxInt32-1))
			return prop.ForAllNoShrink(func(total, existing, dying int32) bool {
				in := spec.BackendInput{Spark: spec.Spark24, Total: total, Existing: existing, PendingRemoval: min(dying, existing)}
				var answers [2]spec.BackendOutput
				for i := range answers {
					out, err := model.Backend(in)
					if err != nil {
						return false
					}
					alter(in, &out)
					answers[i] = out
					c.change(&in)
				}
				return c.holds(answers[0], answers[1])
			}, amount, amount, amount)
		})
	}
}
