package props

import (
	"fmt"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

// A pod's memory is one sum of many parts, and the first law that fails names a
// finding. So the laws that can tell exactly which part is missing or extra come
// first, and the overhead's laws get the blame only for what is left. Those have a
// law for each source of the overhead, so a fault in one cannot shrink to another.
var podLaws = []subject.Law[spec.PodInput, spec.PodOutput]{
	podLaw{
		name: "pyspark-memory-added", reads: podMemory,
		says: "The pod is not short by its PySpark memory.",
		when: "a Python executor has PySpark memory", applies: func(p podView) bool { return p.pySpark() > 0 },
		check: podNotOffBy("leaves out the PySpark memory", func(p podView) int64 { return -p.pySpark() }),
	}.law(),
	podLaw{
		name: "off-heap-added", reads: podMemory,
		says: "The pod is not short by its off-heap memory.",
		when: "an executor has off-heap memory enabled", applies: func(p podView) bool { return p.offHeap() > 0 },
		check: podNotOffBy("leaves out the off-heap memory", func(p podView) int64 { return -p.offHeap() }),
	}.law(),
	podLaw{
		name: "pyspark-memory-only-for-python-executor", reads: podMemory,
		says:    "The pod is not over by the PySpark memory.",
		when:    "PySpark memory is set and the pod is a driver or is not Python's",
		applies: func(p podView) bool { return p.mb(podPySparkKey, 0) > 0 && p.pySpark() == 0 },
		check:   podNotOffBy("includes the PySpark memory", func(p podView) int64 { return p.mb(podPySparkKey, 0) }),
	}.law(),
	podLaw{
		name: "off-heap-only-for-enabled-executor", reads: podMemory,
		says:    "The pod is not over by the off-heap size.",
		when:    "an off-heap size is set and the pod is a driver or off-heap memory is not enabled",
		applies: func(p podView) bool { return p.mb(podOffHeapSizeKey, 0) > 0 && p.offHeap() == 0 },
		check:   podNotOffBy("includes the off-heap size", func(p podView) int64 { return p.mb(podOffHeapSizeKey, 0) }),
	}.law(),
	podLaw{
		name: "explicit-overhead-obeyed", reads: podMemory,
		says: "The overhead is memoryOverhead, whatever the factors, the floor and the old name say.",
		when: "memoryOverhead is set", applies: func(p podView) bool { return p.has(p.keys.overhead) },
		check: podOverheadIs("memoryOverhead", podView.overhead),
	}.law(),
	podLaw{
		name: "old-overhead-name-obeyed", reads: podMemory,
		says: "The overhead is spark.yarn.ROLE.memoryOverhead.",
		when: "only that old name is set", applies: func(p podView) bool { return p.overheadKey() == p.keys.oldOverhead },
		check: podOverheadIs("the old name's value", podView.overhead),
	}.law(),
	podLaw{
		name: "memory-covers-heap", anyPolicy: true, reads: podMemory,
		says: "The pod's memory is at least the heap.",
		when: "the overhead is not negative", applies: func(p podView) bool { return p.overhead() >= 0 },
		check: func(p podView, out spec.PodOutput) error {
			if out.MemoryMB < p.heap() {
				return fmt.Errorf("%d MiB for a heap of %d", out.MemoryMB, p.heap())
			}
			return nil
		},
	}.law(),
	podLaw{
		name: "overhead-at-least-floor", reads: podMemory,
		says: "The overhead is at least the floor: 384 MiB, or minMemoryOverhead in Spark 4.1.",
		when: "the overhead is computed", applies: podView.computes,
		check: func(p podView, out spec.PodOutput) error {
			if p.overheadIn(out) < p.floor() {
				return fmt.Errorf("%d MiB leave an overhead of %d, and the floor is %d", out.MemoryMB, p.overheadIn(out), p.floor())
			}
			return nil
		},
	}.law(),
	podShareLaw("role-factor-wins", "the role's own factor", "that factor is set",
		func(p podView) bool { return p.has(p.keys.factor) }),
	podShareLaw("kubernetes-factor-beats-default", "spark.kubernetes.memoryOverheadFactor", "no other factor is set",
		func(p podView) bool { return p.factorKey() == podSharedFactorKey }),
	podShareLaw("jvm-earns-a-tenth", "0.1", "a JVM application sets no factor",
		func(p podView) bool { return p.factorKey() == "" && p.isJVM() }),
	podShareLaw("non-jvm-earns-two-fifths", "0.4", "a Python or R application sets no factor",
		func(p podView) bool { return p.factorKey() == "" && !p.isJVM() }),
	podLaw{
		name: "floor-when-share-is-smaller", reads: podMemory,
		says:    "The overhead is the floor, and no more.",
		when:    "it is computed and the heap times the factor is at most the floor",
		applies: func(p podView) bool { return p.computes() && p.share() <= p.floor() },
		check:   podOverheadIs("the floor", podView.floor),
	}.law(),
	podLaw{
		name: "memory-covers-every-part", anyPolicy: true, reads: podMemory,
		says:    "The pod's memory is at least the heap, the off-heap memory and the PySpark memory together.",
		when:    "the pod has either of the last two",
		applies: func(p podView) bool { return p.offHeap()+p.pySpark() > 0 },
		check: func(p podView, out spec.PodOutput) error {
			if p.overheadIn(out) < 0 {
				return fmt.Errorf("%d MiB for a heap of %d, %d off-heap and %d for PySpark", out.MemoryMB, p.heap(), p.offHeap(), p.pySpark())
			}
			return nil
		},
	}.law(),
	podLaw{
		name: "cpu-request-within-limit", anyPolicy: true, reads: []string{"cpu_request_millis", "cpu_limit_millis"},
		says:    "The CPU request is at most the limit.",
		when:    "an executor of Spark 4.1 has a limit",
		applies: func(p podView) bool { return !p.isDriver() && p.Spark != spec.Spark35 && p.has(p.keys.limit) },
		check: func(_ podView, out spec.PodOutput) error {
			if out.CPULimitMillis != 0 && out.CPURequestMillis > out.CPULimitMillis {
				return fmt.Errorf("a request of %dm and a limit of %dm", out.CPURequestMillis, out.CPULimitMillis)
			}
			return nil
		},
	}.law(),
	podLaw{
		name: "request-cores-win", reads: []string{"cpu_request_millis"},
		says: "The CPU request is request.cores.",
		when: "request.cores is set", applies: func(p podView) bool { return p.has(p.keys.request) },
		check: podRequestIsAsSet,
	}.law(),
	podLaw{
		name: "cores-set-cpu-request", reads: []string{"cpu_request_millis"},
		says: "The CPU request is the role's cores, or one core.",
		when: "request.cores is not set", applies: func(p podView) bool { return !p.has(p.keys.request) },
		check: podRequestIsAsSet,
	}.law(),
	podLaw{
		name: "cpu-limit-obeyed", reads: []string{"cpu_limit_millis"},
		says: "The CPU limit is limit.cores.",
		when: "limit.cores is set", applies: func(p podView) bool { return p.has(p.keys.limit) },
		check: func(p podView, out spec.PodOutput) error {
			if text := p.Conf[p.keys.limit]; out.CPULimitMillis != podMillis(text) {
				return fmt.Errorf("a limit of %dm, and limit.cores is %q", out.CPULimitMillis, text)
			}
			return nil
		},
	}.law(),
	podLaw{
		name: "no-cpu-limit-by-default", reads: []string{"cpu_limit_millis"},
		says: "There is no CPU limit.",
		when: "limit.cores is not set", applies: func(p podView) bool { return !p.has(p.keys.limit) },
		check: func(_ podView, out spec.PodOutput) error {
			if out.CPULimitMillis != 0 {
				return fmt.Errorf("a limit of %dm that nothing sets", out.CPULimitMillis)
			}
			return nil
		},
	}.law(),
}

var podMemory = []string{"memory_mb"}

// podLaw is a law whose condition depends on the settings alone.
type podLaw struct {
	name, says, when string
	reads            []string
	anyPolicy        bool
	applies          func(podView) bool
	check            func(podView, spec.PodOutput) error
}

func (l podLaw) law() subject.Law[spec.PodInput, spec.PodOutput] {
	return subject.Law[spec.PodInput, spec.PodOutput]{
		Name: l.name, Says: l.says, When: l.when, Reads: l.reads, AnyPolicy: l.anyPolicy,
		Applies: func(in spec.PodInput, _ spec.PodOutput) bool { return l.applies(viewPod(in)) },
		Check:   func(in spec.PodInput, out spec.PodOutput) error { return l.check(viewPod(in), out) },
	}
}

// podNotOffBy fails only if the answer is wrong by exactly one part. Another
// fault then cannot break the law, and so cannot take its place in shrinking.
func podNotOffBy(blunder string, part func(podView) int64) func(podView, spec.PodOutput) error {
	return func(p podView, out spec.PodOutput) error {
		if excess := p.overheadIn(out) - p.overhead(); excess == part(p) {
			return fmt.Errorf("%d MiB %s, of %d", out.MemoryMB, blunder, max(excess, -excess))
		}
		return nil
	}
}

func podOverheadIs(source string, due func(podView) int64) func(podView, spec.PodOutput) error {
	return func(p podView, out spec.PodOutput) error {
		if left := p.overheadIn(out); left != due(p) {
			return fmt.Errorf("%d MiB leave an overhead of %d beside a heap of %d, and %s is %d", out.MemoryMB, left, p.heap(), source, due(p))
		}
		return nil
	}
}

func podShareLaw(name, factor, when string, applies func(podView) bool) subject.Law[spec.PodInput, spec.PodOutput] {
	return podLaw{
		name: name, reads: podMemory,
		says:    "The overhead is the heap times " + factor + ", in floating point and rounded down.",
		when:    when + ", the overhead is computed and that product is above the floor",
		applies: func(p podView) bool { return applies(p) && p.computes() && p.share() > p.floor() },
		check:   podOverheadIs("the heap times "+factor, podView.share),
	}.law()
}

func podRequestIsAsSet(p podView, out spec.PodOutput) error {
	if out.CPURequestMillis != p.requestMillis() {
		return fmt.Errorf("a request of %dm, and the settings say %dm", out.CPURequestMillis, p.requestMillis())
	}
	return nil
}
