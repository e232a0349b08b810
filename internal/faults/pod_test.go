package faults

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/known"
	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

// podBugs is a set of the listed faults, which one candidate can have together.
type podBugs int

const (
	podNoPySpark podBugs = 1 << iota
	podMilliHeap
	podScalaIsNotJVM
	podNoFloor
	podNeedsUnit
	podFalseIsTrue
	podAllBugs podBugs = 1<<iota - 1
)

var podListed = []struct {
	bug    podBugs
	name   string
	breaks []string
}{
	{podNoPySpark, "spark-operator 2176 PySpark memory is left out", []string{"pyspark-memory-added", "memory-covers-every-part"}},
	{podMilliHeap, "spark-operator 2244 512m is a Kubernetes quantity and earns no overhead", []string{"memory-covers-heap"}},
	{podScalaIsNotJVM, "Scala gets the non-JVM factor", []string{"jvm-earns-a-tenth", "floor-when-share-is-smaller"}},
	{podNoFloor, "the 384 MiB floor is missing", []string{"overhead-at-least-floor"}},
	{podNeedsUnit, "a size with no unit is an error", nil},
	{podFalseIsTrue, "False enables off-heap", []string{"off-heap-only-for-enabled-executor"}},
}

// podKey fills the pod's role into a key.
func podKey(in spec.PodInput, pattern string) string {
	return "spark." + strings.ReplaceAll(pattern, "ROLE", string(cmp.Or(in.Role, spec.RoleExecutor)))
}

func podMB(in spec.PodInput, pattern, absent string) int64 {
	text := cmp.Or(in.Conf[podKey(in, pattern)], absent)
	if pattern == "memory.offHeap.size" {
		bytes, _ := sparkvalue.Size(text, sparkvalue.Byte)
		return bytes >> 20
	}
	mb, _ := sparkvalue.Size(text, sparkvalue.MiB)
	return mb
}

// podParts is what an operator adds up.
type podParts struct {
	heap, floor, offHeap, pySpark int64
	factor                        float64
	explicit                      *int64
}

func (p podParts) sum() int64 {
	overhead := int64(max(min(float64(p.heap)*p.factor, math.MaxInt32), float64(p.floor)))
	return p.heap + *cmp.Or(p.explicit, &overhead) + p.offHeap + p.pySpark
}

// podSum is a fault in which the right parts are changed before they are added. Refusals and CPU stay right.
func podSum(change func(spec.PodInput, *podParts)) func(spec.PodInput) (spec.PodOutput, error) {
	return tampered(impl.Pod, func(in spec.PodInput, out *spec.PodOutput) {
		p := podParts{heap: podMB(in, "ROLE.memory", "1g"), floor: 384, factor: 0.1}
		if in.Language == spec.LanguagePython || in.Language == spec.LanguageR {
			p.factor = 0.4
		}
		if text := podFactor(in); text != "" {
			p.factor, _ = sparkvalue.Float(text)
		}
		if in.Spark != spec.Spark35 {
			p.floor = podMB(in, "ROLE.minMemoryOverhead", "384")
		}
		for _, key := range []string{"yarn.ROLE.memoryOverhead", "ROLE.memoryOverhead"} {
			if in.Conf[podKey(in, key)] != "" {
				p.explicit = new(podMB(in, key, ""))
			}
		}
		if enabled, _ := sparkvalue.Bool(in.Conf["spark.memory.offHeap.enabled"]); enabled && in.Role != spec.RoleDriver {
			p.offHeap = podMB(in, "memory.offHeap.size", "0")
		}
		if in.Language == spec.LanguagePython && in.Role != spec.RoleDriver {
			p.pySpark = podMB(in, "executor.pyspark.memory", "0")
		}
		change(in, &p)
		out.MemoryMB = p.sum()
	})
}

func podFactor(in spec.PodInput) string {
	return cmp.Or(in.Conf[podKey(in, "ROLE.memoryOverheadFactor")], in.Conf["spark.kubernetes.memoryOverheadFactor"])
}

func (bugs podBugs) answer(in spec.PodInput) (spec.PodOutput, error) {
	for _, key := range []string{"ROLE.memory", "ROLE.memoryOverhead"} {
		if _, err := strconv.ParseUint(in.Conf[podKey(in, key)], 10, 64); err == nil && bugs&podNeedsUnit != 0 {
			return spec.PodOutput{}, errors.New("a size needs a unit")
		}
	}
	return podSum(bugs.change)(in)
}

func (bugs podBugs) change(in spec.PodInput, p *podParts) {
	if bugs&podNoPySpark != 0 {
		p.pySpark = 0
	}
	if bugs&podMilliHeap != 0 && strings.HasSuffix(in.Conf[podKey(in, "ROLE.memory")], "m") {
		p.heap, p.explicit = p.heap/1000>>20, new(int64(0)) // thousandths of a byte
	}
	if bugs&podScalaIsNotJVM != 0 && podFactor(in) == "" {
		p.factor = 0.4
	}
	if bugs&podNoFloor != 0 {
		p.floor = 0
	}
	if bugs&podFalseIsTrue != 0 && in.Role != spec.RoleDriver && in.Conf["spark.memory.offHeap.enabled"] == "False" {
		p.offHeap = podMB(in, "memory.offHeap.size", "0")
	}
}

// podRewritten is a fault in which some keys are misread. An empty replacement drops the key.
func podRewritten(rewrite func(string) string, patterns ...string) func(spec.PodInput) (spec.PodOutput, error) {
	return misread(impl.Pod, func(in *spec.PodInput) {
		in.Conf = maps.Clone(in.Conf)
		for _, pattern := range patterns {
			if key := podKey(*in, pattern); in.Conf[key] != "" {
				if in.Conf[key] = rewrite(in.Conf[key]); in.Conf[key] == "" {
					delete(in.Conf, key)
				}
			}
		}
	})
}

func podWithout(pattern string) func(spec.PodInput) (spec.PodOutput, error) {
	return podRewritten(func(string) string { return "" }, pattern)
}

func podListedFaults() (faults []fault[spec.PodInput, spec.PodOutput]) {
	for _, f := range podListed {
		faults = append(faults, fault[spec.PodInput, spec.PodOutput]{name: f.name, origin: listed, breaks: f.breaks, answer: f.bug.answer})
	}
	return faults
}

func fewSettings(in spec.PodInput) bool { return len(in.Conf) <= 3 }

var _ = plant(props.Pod(), fewSettings, append(podListedFaults(), []fault[spec.PodInput, spec.PodOutput]{
	{
		name: "off-heap memory is left out", origin: lawBreaking, breaks: []string{"off-heap-added"},
		answer: podSum(func(_ spec.PodInput, p *podParts) { p.offHeap = 0 }),
	},
	{
		name: "R gets PySpark memory", origin: lawBreaking, breaks: []string{"pyspark-memory-only-for-python-executor"},
		answer: misread(impl.Pod, func(in *spec.PodInput) {
			if in.Language == spec.LanguageR {
				in.Language = spec.LanguagePython
			}
		}),
	},
	{
		name: "the floor raises an explicit overhead", origin: lawBreaking, breaks: []string{"explicit-overhead-obeyed"},
		answer: podSum(func(_ spec.PodInput, p *podParts) {
			if p.explicit != nil {
				*p.explicit = max(*p.explicit, p.floor)
			}
		}),
	},
	{name: "the old overhead name is unknown", origin: lawBreaking, breaks: []string{"old-overhead-name-obeyed"}, answer: podWithout("yarn.ROLE.memoryOverhead")},
	{name: "the role's factor is unknown", origin: lawBreaking, breaks: []string{"role-factor-wins"}, answer: podWithout("ROLE.memoryOverheadFactor")},
	{
		name: "the Kubernetes factor is unknown", origin: lawBreaking, breaks: []string{"kubernetes-factor-beats-default"},
		answer: podWithout("kubernetes.memoryOverheadFactor"),
	},
	{
		name: "every language gets a tenth", origin: lawBreaking, breaks: []string{"non-jvm-earns-two-fifths"},
		answer: misread(impl.Pod, func(in *spec.PodInput) { in.Language = spec.LanguageJVM }),
	},
	{
		name: "a request is rounded up to whole cores", origin: lawBreaking, breaks: []string{"request-cores-win", "cpu-request-within-limit"},
		answer: tampered(impl.Pod, func(_ spec.PodInput, out *spec.PodOutput) {
			out.CPURequestMillis += (1000 - out.CPURequestMillis%1000) % 1000
		}),
	},
	{name: "cores are unknown", origin: lawBreaking, breaks: []string{"cores-set-cpu-request"}, answer: podWithout("ROLE.cores")},
	{
		name: "the limit is the request", origin: lawBreaking, breaks: []string{"cpu-limit-obeyed", "no-cpu-limit-by-default"},
		answer: tampered(impl.Pod, func(_ spec.PodInput, out *spec.PodOutput) { out.CPULimitMillis = out.CPURequestMillis }),
	},

	{
		name: "memory is summed in 32 bits", origin: optimizing,
		answer: tampered(impl.Pod, func(_ spec.PodInput, out *spec.PodOutput) { out.MemoryMB = int64(int32(out.MemoryMB)) }),
	},
	{
		name: "the factor is a 32-bit float", origin: optimizing,
		answer: podSum(func(_ spec.PodInput, p *podParts) { p.factor = float64(float32(min(p.factor, 1e30))) }),
	},
	{
		name: "the product is exact, not floating", origin: optimizing,
		answer: podSum(func(_ spec.PodInput, p *podParts) { p.factor *= 1 + 1e-15 }),
	},
	{
		name: "CPU goes through a float", origin: optimizing,
		answer: tampered(impl.Pod, func(in spec.PodInput, out *spec.PodOutput) {
			if cores, err := strconv.ParseFloat(in.Conf[podKey(in, "kubernetes.ROLE.request.cores")], 64); err == nil {
				out.CPURequestMillis = int64(cores * 1000)
			}
		}),
	},
	{
		name: "a size is read into 32 bytes", origin: optimizing,
		answer: podRewritten(func(text string) string { return text[:min(len(text), 32)] }, "ROLE.memory"),
	},
	{
		name: "a leading zero makes cores octal", origin: optimizing,
		answer: podRewritten(func(text string) string {
			if cores, err := strconv.ParseInt(text, 8, 32); err == nil && text[0] == '0' {
				return strconv.FormatInt(cores, 10)
			}
			return text
		}, "ROLE.cores"),
	},
	{
		name: "factors are not read beside an explicit overhead", origin: optimizing,
		answer: func(in spec.PodInput) (spec.PodOutput, error) {
			if in.Conf[podKey(in, "ROLE.memoryOverhead")] != "" {
				return podWithout("ROLE.memoryOverheadFactor")(in)
			}
			return impl.Pod(in)
		},
	},
	{
		name: "keys are matched in any letter case", origin: optimizing,
		answer: misread(impl.Pod, func(in *spec.PodInput) {
			key := podKey(*in, "ROLE.memoryOverhead")
			if text, set := in.Conf[strings.ToLower(key)]; set {
				in.Conf = maps.Clone(in.Conf)
				in.Conf[key] = text
			}
		}),
	},
}...))

func TestPodFaultsAreRightButForTheirFault(t *testing.T) {
	t.Parallel()
	if finding := firstFinding(t, engine.NewJob(catalog.Def(props.Pod()), podBugs(0).answer), engine.Options{Cases: new(int64(10_000))}); finding != nil {
		t.Errorf("%s fails on %s", finding.Check, finding.Input)
	}
}

// A finding isolates a fault if mending that one fault mends the finding, and the fault alone gives the same wrong answer.
func TestPodWithEveryListedFaultGetsAFindingForEach(t *testing.T) {
	t.Parallel()
	result := engine.NewJob(catalog.Def(props.Pod()), podAllBugs.answer).Run(t.Context(), engine.Options{Seed: engine.DefaultSeed})
	same := func(a, b podBugs, in spec.PodInput) bool {
		first, firstErr := a.answer(in)
		second, secondErr := b.answer(in)
		return first == second && (firstErr == nil) == (secondErr == nil)
	}
	var isolated podBugs
	for _, finding := range result.Findings {
		var in spec.PodInput
		if err := strictjson.Unmarshal(finding.Input, &in); err != nil {
			t.Fatal(err)
		}
		blamed := "several faults"
		for _, f := range podListed {
			if fewSettings(in) && same(podAllBugs&^f.bug, 0, in) && same(podAllBugs, f.bug, in) {
				isolated, blamed = isolated|f.bug, f.name
			}
		}
		t.Logf("%s on %s: %s", finding.Check, finding.Input, blamed)
	}
	for _, f := range podListed {
		if isolated&f.bug == 0 {
			t.Errorf("no finding isolates %q", f.name)
		}
	}
}

// podEveryday is right on what people write. It takes only that, and checks nothing.
func podEveryday(in spec.PodInput) (spec.PodOutput, error) {
	out, err := impl.Pod(in)
	heap := in.Conf[podKey(in, "ROLE.memory")]
	switch {
	case err != nil:
		return spec.PodOutput{}, nil //nolint:nilerr // answering what Spark refuses is its fault
	case strings.ContainsAny(heap, "kKtTpP \t") || strings.HasPrefix(heap, "0") || strings.ContainsAny(podFactor(in), "eEfFdD+"):
		return out, errors.New("an odd spelling")
	case out.MemoryMB <= 0 || out.MemoryMB > math.MaxInt32 || out.CPURequestMillis <= 0 || out.CPURequestMillis > math.MaxInt32:
		return out, errors.New("an absurd size")
	}
	return out, nil
}

func TestPodClassesSetAsideWhatNobodyWrites(t *testing.T) {
	t.Parallel()
	job := engine.NewJob(catalog.Def(props.Pod()), podEveryday)
	for classes, passes := range map[string]bool{
		"refused absurd odd-spelling": true,
		"unparsable-value factor-out-of-range off-heap-too-small negative-value zero-heap-or-cpu huge-value request-above-limit " +
			"padded-value leading-zero-or-plus rare-unit odd-float": true,
		"absurd odd-spelling": false, "refused odd-spelling": false, "refused absurd": false,
	} {
		var entries []known.Entry
		for class := range strings.FieldsSeq(classes) {
			entries = append(entries, known.Entry{Subject: "pod", Name: class})
		}
		if finding := firstFinding(t, job, engine.Options{Cases: new(int64(10_000)), Known: entries}); (finding == nil) != passes {
			t.Errorf("with %s known: got the finding %+v", classes, finding)
		}
	}
}
