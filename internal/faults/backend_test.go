package faults

import (
	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func backendUpTo(most int32) func(spec.BackendInput) bool {
	return func(in spec.BackendInput) bool { return max(in.Total, -in.Total, in.Existing) <= most }
}

var _ = plant(props.Backend(), backendUpTo(2), []fault[spec.BackendInput, spec.BackendOutput]{
	{
		name: "dying executors make room under the Mesos cap", origin: listed, breaks: []string{"launches-only-below-limit"},
		answer: tampered(impl.Backend, func(in spec.BackendInput, out *spec.BackendOutput) {
			out.CanLaunch = in.Existing-in.PendingRemoval < out.ExecutorLimit
		}),
	},
	{
		name: "the pending count goes negative", origin: lawBreaking, breaks: []string{"pending-within-total"},
		answer: tampered(impl.Backend, func(in spec.BackendInput, out *spec.BackendOutput) {
			out.Pending = in.Total - in.Existing + in.PendingRemoval
		}),
	},
	{
		name: "dying executors are not replaced", origin: lawBreaking, breaks: []string{"pending-makes-up-total"},
		answer: misread(impl.Backend, func(in *spec.BackendInput) { in.PendingRemoval = 0 }),
	},
	{
		name: "the limit never falls below what exists", origin: lawBreaking, breaks: []string{"limit-is-total"},
		answer: tampered(impl.Backend, func(in spec.BackendInput, out *spec.BackendOutput) { out.ExecutorLimit = max(in.Total, in.Existing) }),
	},
	{
		name: "the total is not checked", origin: optimizing,
		answer: misread(impl.Backend, func(in *spec.BackendInput) { in.Total = max(in.Total, 0) }),
	},
	{
		name: "the dying are counted in 16 bits", origin: optimizing, small: backendUpTo(1 << 17),
		answer: misread(impl.Backend, func(in *spec.BackendInput) { in.PendingRemoval = int32(uint16(in.PendingRemoval)) }),
	},
	{
		name: "the limit is compared as a float32", origin: optimizing, small: func(in spec.BackendInput) bool { return in.PendingRemoval == 0 },
		answer: tampered(impl.Backend, func(in spec.BackendInput, out *spec.BackendOutput) {
			out.CanLaunch = float32(in.Existing) < float32(in.Total)
		}),
	},
})
