package props

import (
	"fmt"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Backend is the subject "backend": what Spark 2.4's Mesos backend does with a request for executors.
func Backend() Subject[spec.BackendInput, spec.BackendOutput] {
	return publish(&subject.Def[spec.BackendInput, spec.BackendOutput]{
		Name:       "backend",
		Summary:    "The scheduler backend's handling of a request",
		Releases:   []spec.Release{spec.Spark24},
		ReleaseOf:  func(in spec.BackendInput) spec.Release { return in.Spark },
		Model:      model.Backend,
		Refuses:    true,
		Generate:   generateBackend,
		Scope:      "up to 20 existing executors, any number of them dying, and a total from -2 to 24",
		Cases:      400_000,
		Laws:       backendLaws,
		Classes:    backendClasses,
		SameOutput: equal[spec.BackendOutput],
	})
}

func generateBackend(g *draw.Gen, release spec.Release) spec.BackendInput {
	in := spec.BackendInput{Spark: release, Existing: g.Amount(0, 20, 12, top)}
	existing := int64(in.Existing)
	in.PendingRemoval = g.Amount(0, 20, in.Existing, in.Existing, 0, existing)
	if g.Flip(4) {
		in.Total = -1 - g.Amount(0, 1, 2, top)
	} else {
		in.Total = g.Amount(0, 24, saturated(2*existing+4), top, existing, existing-int64(in.PendingRemoval))
	}
	return in
}

// backendStaying is how many executors are not dying.
func backendStaying(in spec.BackendInput) int64 { return int64(in.Existing - in.PendingRemoval) }

var backendLaws = []subject.Law[spec.BackendInput, spec.BackendOutput]{
	{
		Name: "pending-within-total", AnyPolicy: true, Reads: []string{"pending"},
		Says: "The pending count is neither negative nor above the total.",
		Check: func(in spec.BackendInput, out spec.BackendOutput) error {
			if out.Pending < 0 || out.Pending > in.Total {
				return fmt.Errorf("%d are pending for a total of %d", out.Pending, in.Total)
			}
			return nil
		},
	},
	{
		Name: "pending-makes-up-total", Reads: []string{"pending"},
		Says: "The pending executors and those that are not dying cover the total, and exceed it only if none is pending.",
		Check: func(in spec.BackendInput, out spec.BackendOutput) error {
			if sum := int64(out.Pending) + backendStaying(in); sum < int64(in.Total) || sum > int64(in.Total) && out.Pending > 0 {
				return fmt.Errorf("%d pending and %d not dying make %d, for a total of %d", out.Pending, backendStaying(in), sum, in.Total)
			}
			return nil
		},
	},
	{
		Name: "limit-is-total", Reads: []string{"executor_limit"},
		Says: "The Mesos limit becomes the total.",
		Check: func(in spec.BackendInput, out spec.BackendOutput) error {
			if out.ExecutorLimit != in.Total {
				return fmt.Errorf("the limit is %d for a total of %d", out.ExecutorLimit, in.Total)
			}
			return nil
		},
	},
	{
		Name: "launches-only-below-limit", AnyPolicy: true, Reads: []string{"can_launch", "executor_limit"},
		Says: "An executor can launch only while the existing ones, dying or not, are below the limit.",
		Check: func(in spec.BackendInput, out spec.BackendOutput) error {
			if out.CanLaunch && in.Existing >= out.ExecutorLimit {
				return fmt.Errorf("one more can launch beside %d existing, at a limit of %d", in.Existing, out.ExecutorLimit)
			}
			return nil
		},
	},
}

var backendClasses = []subject.Class[spec.BackendInput, spec.BackendOutput]{
	{
		Name: "below-limit", Says: "Fewer executors exist than the total.",
		Is: func(in spec.BackendInput, _ spec.BackendOutput) bool { return in.Existing < in.Total },
	},
	{
		Name: "at-limit", Says: "Exactly the total exist.",
		Is: func(in spec.BackendInput, _ spec.BackendOutput) bool { return in.Existing == in.Total },
	},
	{
		Name: "surplus", Says: "More executors than the total are not dying.",
		Is: func(in spec.BackendInput, _ spec.BackendOutput) bool {
			return in.Total >= 0 && backendStaying(in) > int64(in.Total)
		},
	},
	{
		Name: "blocked-by-dying", Says: "Executors are pending, but dying ones hold their places.",
		Is: func(_ spec.BackendInput, want spec.BackendOutput) bool { return want.Pending > 0 && !want.CanLaunch },
	},
}
