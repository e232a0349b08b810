package fuzz_test

import (
	"testing"

	"github.com/allot/allot/fuzz"
	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

var everyRelease = props.Spark(spec.Spark24, spec.Spark35, spec.Spark41)

func FuzzAssign(f *testing.F) { fuzz.Run(f, props.Assign(), impl.Assign, everyRelease) }

func FuzzTarget(f *testing.F) { fuzz.Run(f, props.Target(), impl.Target, everyRelease) }

func FuzzNormalize(f *testing.F) { fuzz.Run(f, props.Normalize(), impl.Normalize, everyRelease) }

func FuzzDynamic(f *testing.F) { fuzz.Run(f, props.Dynamic(), impl.Dynamic, everyRelease) }

func FuzzBackend(f *testing.F) { fuzz.Run(f, props.Backend(), impl.Backend, everyRelease) }

func FuzzContainer(f *testing.F) { fuzz.Run(f, props.Container(), impl.Container, everyRelease) }

func FuzzPod(f *testing.F) { fuzz.Run(f, props.Pod(), impl.Pod, everyRelease) }

func FuzzMaster(f *testing.F) { fuzz.Run(f, props.Master(), impl.Master, everyRelease) }

func FuzzStages(f *testing.F) { fuzz.Run(f, props.Stages(), impl.Stages, everyRelease) }

func FuzzTaskSet(f *testing.F) { fuzz.Run(f, props.TaskSet(), impl.TaskSet, everyRelease) }
