package podsize

import (
	"cmp"
	"testing"

	"github.com/allot/allot/fuzz"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
	"github.com/allot/allot/props/proptest"
)

// candidate puts your function in the subject's terms. A zero field means the default.
func candidate(in spec.PodInput) (spec.PodOutput, error) {
	role, language := cmp.Or(in.Role, spec.RoleExecutor), cmp.Or(in.Language, spec.LanguageJVM)
	memory, err := MemoryMB(string(role), language == spec.LanguageJVM, in.Conf)
	return spec.PodOutput{MemoryMB: memory}, err
}

var options = []props.Option{
	props.Ignore("pod.cpu_request_millis", "pod.cpu_limit_millis"),
	props.Known("testdata/known.txt"),
}

func TestPod(t *testing.T) { proptest.Check(t, props.Pod(), candidate, options...) }

func FuzzPod(f *testing.F) { fuzz.Run(f, props.Pod(), candidate, options...) }
