package impl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func TestBackendNamesWhatIsInvalid(t *testing.T) {
	for says, in := range map[string]spec.BackendInput{
		`spark: "" is not "2.4"`:                     {},
		`spark: "3.5" is not "2.4"`:                  {Spark: spec.Spark35},
		"existing: -1 is below 0":                    {Spark: spec.Spark24, Existing: -1},
		"pending_removal: -1 is below 0":             {Spark: spec.Spark24, PendingRemoval: -1},
		"pending_removal: 2 is above the 1 existing": {Spark: spec.Spark24, Total: -1, Existing: 1, PendingRemoval: 2},
	} {
		_, modelErr := model.Backend(in)
		_, implErr := impl.Backend(in)
		for _, err := range []error{modelErr, implErr} {
			if !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), says) {
				t.Errorf("got %v, want an invalid input that says %s", err, says)
			}
		}
	}
}
