package impl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

var podSides = map[string]func(spec.PodInput) (spec.PodOutput, error){"model": model.Pod, "impl": impl.Pod}

// podWith takes keys, without their "spark.", and values in turn.
func podWith(settings ...string) spec.PodInput {
	conf := map[string]string{}
	for i := 0; i < len(settings); i += 2 {
		conf["spark."+settings[i]] = settings[i+1]
	}
	return spec.PodInput{Conf: conf}
}

func TestPodErrorsNameTheKey(t *testing.T) {
	// The first key of each row is the one at fault.
	rows := map[error][][]string{
		spec.ErrRefused: {
			{"executor.memory", "1.5g"}, {"executor.memory", "-1m"}, {"driver.memory", "2Gi"},
			{"executor.memory", "9223372036854775808"}, {"executor.memory", "8589934592p"}, {"executor.memory", "1 -"},
			{"executor.memory", strings.Repeat("9", 1<<20)},
			{"executor.memoryOverhead", "-1"}, {"yarn.executor.memoryOverhead", "-1"}, {"driver.minMemoryOverhead", ""},
			{"executor.memoryOverheadFactor", "0"}, {"driver.memoryOverheadFactor", "-0.1"}, {"driver.memoryOverheadFactor", "0x10"},
			{"kubernetes.memoryOverheadFactor", "NaN"}, {"kubernetes.memoryOverheadFactor", "Infinityf"},
			{"kubernetes.memoryOverheadFactor", "1xp"},
			{"memory.offHeap.enabled", "yes"}, {"memory.offHeap.size", "-1"}, {"memory.offHeap.size", "8192p"},
			{"memory.offHeap.size", "1048575", "memory.offHeap.enabled", "true"},
			{"executor.pyspark.memory", "-1g"}, {"executor.cores", "0.5"}, {"executor.cores", "$CORES"},
			{"kubernetes.executor.limit.cores", "999m"},
			{"driver.memory", "x", "executor.memory", "y"},
		},
		spec.ErrInvalid: {
			{"executor.memory", "2147483648"}, {"driver.memory", "-2147483648m"}, {"executor.memory", "2p"}, {"executor.memory", "8589934591p"},
			{"memory.offHeap.size", "2251799813685248"}, {"executor.memory", "${spark.driver.memory}"}, {"executor.cores", "1${x}"},
			{"executor.memory", "1\u212a"}, {"memory.offHeap.enabled", "\u00a0true"}, {"driver.memory", "- 1g"}, {"driver.memory", " -1g"},
			{"driver.memoryOverheadFactor", "0x1p-2"}, {"driver.memoryOverheadFactor", "0.1\xff"}, {"driver.memoryOverheadFactor", "1e999"},
			{"kubernetes.memoryOverheadFactor", "Infinity"}, {"kubernetes.memoryOverheadFactor", "+Infinity"},
			{"executor.memoryOverheadFactor", " -Infinity"},
			{"kubernetes.executor.limit.cores", "0"}, {"kubernetes.driver.limit.cores", "0.000"}, {"kubernetes.driver.limit.cores", "two"},
			{"kubernetes.executor.request.cores", "0.0005"}, {"kubernetes.executor.request.cores", "0.5m"}, {"kubernetes.executor.request.cores", "1."},
			{"kubernetes.executor.request.cores", ""}, {"kubernetes.executor.request.cores", "-1"}, {"kubernetes.driver.request.cores", "1000000000000000"},
			// An invalid value is reported even behind a refused one, and the first of two.
			{"executor.pyspark.memory", "2p", "driver.memory", "1.5g"}, {"driver.memory", "2p", "executor.memory", "2p"},
		},
	}
	for want, rows := range rows {
		for _, row := range rows {
			for side, pod := range podSides {
				out, err := pod(podWith(row...))
				if !errors.Is(err, want) || !strings.Contains(err.Error(), "spark."+row[0]) || len(err.Error()) > 250 || out != (spec.PodOutput{}) {
					t.Errorf("%s, %.40q: got %v, %.300v; want a short %q that names the key", side, row, out, err, want)
				}
			}
		}
	}
}

func TestPodRejectsUnknownEnumerations(t *testing.T) {
	for field, in := range map[string]spec.PodInput{"spark": {Spark: spec.Spark24}, "role": {Role: spec.RoleAM}, "language": {Language: "scala"}} {
		for side, pod := range podSides {
			if _, err := pod(in); !errors.Is(err, spec.ErrInvalid) || !strings.Contains(err.Error(), field+":") {
				t.Errorf("%s, %s: got %v", side, field, err)
			}
		}
	}
}

func TestPodAtTheLimits(t *testing.T) {
	const most = 1<<31 - 1
	driver := podWith("driver.memory", "-2147483647", "driver.memoryOverheadFactor", "1e308", "driver.minMemoryOverhead", "-2147483647",
		"driver.cores", "-2147483648", "executor.memory", "${unread}")
	driver.Role = spec.RoleDriver
	for _, row := range []struct {
		in   spec.PodInput
		want spec.PodOutput
	}{
		{spec.PodInput{}, spec.PodOutput{MemoryMB: 1408, CPURequestMillis: 1000}},
		{driver, spec.PodOutput{MemoryMB: -2 * most, CPURequestMillis: -1000 << 31}},
		{
			podWith("executor.memory", "2147483647", "executor.memoryOverheadFactor", "1e308",
				"memory.offHeap.enabled", "true", "memory.offHeap.size", "2251799813685247",
				"kubernetes.executor.request.cores", "0", "kubernetes.executor.limit.cores", "999999999999999.999"),
			spec.PodOutput{MemoryMB: 3 * most, CPULimitMillis: 999_999_999_999_999_999},
		},
	} {
		for side, pod := range podSides {
			if got, err := pod(row.in); err != nil || got != row.want {
				t.Errorf("%s, %v: got %+v, %v; want %+v", side, row.in.Conf, got, err, row.want)
			}
		}
	}
}

// The two sides parse by different means, so they are compared on every short string over each type's telling characters.
func TestPodSidesParseAlike(t *testing.T) {
	alphabets := map[string]string{
		"driver.memory":                   "019-+ .bBgpi/:",
		"memory.offHeap.size":             "09-kmMtbp",
		"kubernetes.memoryOverheadFactor": "01-+ .eEfDx_p",
		"executor.cores":                  "019-+ ._x\t",
		"kubernetes.driver.request.cores": "019.m-/:",
	}
	kind := func(err error) [2]bool {
		return [2]bool{errors.Is(err, spec.ErrInvalid), errors.Is(err, spec.ErrRefused)}
	}
	for key, alphabet := range alphabets {
		var extend func(text string)
		extend = func(text string) {
			in := podWith(key, text, "executor.memory", "100g")
			if strings.Contains(key, "driver") {
				in.Role = spec.RoleDriver
			}
			want, wantErr := model.Pod(in)
			if got, err := impl.Pod(in); got != want || kind(err) != kind(wantErr) {
				t.Fatalf("%s=%q: impl gives %+v, %v; the model %+v, %v", key, text, got, err, want, wantErr)
			}
			for i := 0; i < len(alphabet) && len(text) < 4; i++ {
				extend(text + alphabet[i:i+1])
			}
		}
		extend("")
	}
}

var everydayPod = podWith("app.name", "report", "driver.memory", "2g", "driver.cores", "1", "executor.instances", "20",
	"executor.memory", "10G", "executor.memoryOverheadFactor", "0.25", "executor.cores", "4", "memory.offHeap.enabled", "True",
	"memory.offHeap.size", "512m", "kubernetes.executor.request.cores", "3500m", "kubernetes.executor.limit.cores", "4")

func TestPodAllocatesNothing(t *testing.T) {
	var err error
	if n := testing.AllocsPerRun(10, func() { _, err = impl.Pod(everydayPod) }); n != 0 || err != nil {
		t.Errorf("%v allocations, error %v", n, err)
	}
}
