package props

import (
	"cmp"
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// Pod is the subject "pod": from raw Spark settings to the size of a Kubernetes pod.
func Pod() Subject[spec.PodInput, spec.PodOutput] {
	return publish(&subject.Def[spec.PodInput, spec.PodOutput]{
		Name:      "pod",
		Summary:   "What Spark asks Kubernetes for, from raw settings",
		Releases:  []spec.Release{spec.Spark41, spec.Spark35},
		ReleaseOf: func(in spec.PodInput) spec.Release { return in.Spark },
		Model:     model.Pod,
		Refuses:   true,
		Generate:  generatePod,
		Scope:     "each role and language, with every combination of its memory keys, and of its CPU keys, at one to three everyday values",
		Cases:     50_000,
		Laws:      podLaws,
		Classes:   podClasses,
		CloneInput: func(in spec.PodInput) spec.PodInput {
			in.Conf = maps.Clone(in.Conf)
			return in
		},
		SameInput:  func(a, b spec.PodInput) bool { return maps.Equal(a.Conf, b.Conf) },
		SameOutput: equal[spec.PodOutput],
	})
}

const (
	podSharedFactorKey  = "spark.kubernetes.memoryOverheadFactor"
	podOffHeapSwitchKey = "spark.memory.offHeap.enabled"
	podOffHeapSizeKey   = "spark.memory.offHeap.size"
	podPySparkKey       = "spark.executor.pyspark.memory"
)

// podKeys are the keys that each role has its own of.
type podKeys struct {
	heap, overhead, oldOverhead, factor, floor, cores, request, limit string
}

var podDriverKeys, podExecutorKeys = newPodKeys("driver"), newPodKeys("executor")

func newPodKeys(role string) *podKeys {
	own, kubernetes := "spark."+role, "spark.kubernetes."+role
	return &podKeys{
		heap: own + ".memory", overhead: own + ".memoryOverhead", oldOverhead: "spark.yarn." + role + ".memoryOverhead",
		factor: own + ".memoryOverheadFactor", floor: own + ".minMemoryOverhead",
		cores: own + ".cores", request: kubernetes + ".request.cores", limit: kubernetes + ".limit.cores",
	}
}

// podView reads an input for the laws and the classes. A value that does not parse reads as 0.
type podView struct {
	spec.PodInput
	keys *podKeys
}

func viewPod(in spec.PodInput) podView {
	if in.Role == spec.RoleDriver {
		return podView{in, podDriverKeys}
	}
	return podView{in, podExecutorKeys}
}

func (p podView) isDriver() bool { return p.Role == spec.RoleDriver }
func (p podView) isJVM() bool    { return cmp.Or(p.Language, spec.LanguageJVM) == spec.LanguageJVM }

func (p podView) has(key string) bool {
	_, set := p.Conf[key]
	return set
}

func (p podView) mb(key string, absent int64) int64 {
	text, set := p.Conf[key]
	if !set {
		return absent
	}
	if key == podOffHeapSizeKey {
		bytes, _ := sparkvalue.Size(text, sparkvalue.Byte)
		return bytes / int64(sparkvalue.MiB)
	}
	mb, _ := sparkvalue.Size(text, sparkvalue.MiB)
	return mb
}

func (p podView) heap() int64 { return p.mb(p.keys.heap, 1024) }

func (p podView) floor() int64 {
	if p.Spark == spec.Spark35 {
		return 384
	}
	return p.mb(p.keys.floor, 384)
}

// firstSet returns the first of two keys that is set, or "".
func (p podView) firstSet(key, fallback string) string {
	switch {
	case p.has(key):
		return key
	case p.has(fallback):
		return fallback
	}
	return ""
}

func (p podView) overheadKey() string { return p.firstSet(p.keys.overhead, p.keys.oldOverhead) }
func (p podView) factorKey() string   { return p.firstSet(p.keys.factor, podSharedFactorKey) }
func (p podView) computes() bool      { return p.overheadKey() == "" }

func (p podView) factor() float64 {
	if key := p.factorKey(); key != "" {
		factor, _ := sparkvalue.Float(p.Conf[key])
		return factor
	}
	if p.isJVM() {
		return 0.1
	}
	return 0.4
}

func (p podView) share() int64 { return shareOfHeap(p.heap(), p.factor()) }

// shareOfHeap is the float product, cut to a whole number within 32 bits.
func shareOfHeap(heap int64, factor float64) int64 {
	return int64(max(min(float64(heap)*factor, top), -top))
}

func (p podView) overhead() int64 {
	if key := p.overheadKey(); key != "" {
		return p.mb(key, 0)
	}
	return max(p.share(), p.floor())
}

func (p podView) offHeapEnabled() bool {
	return p.has(podOffHeapSwitchKey) && strings.Contains(strings.ToLower(p.Conf[podOffHeapSwitchKey]), "true")
}

// offHeap and pySpark are what the pod adds, which can be less than what is set.
func (p podView) offHeap() int64 {
	if p.isDriver() || !p.offHeapEnabled() {
		return 0
	}
	return p.mb(podOffHeapSizeKey, 0)
}

func (p podView) pySpark() int64 {
	if p.isDriver() || p.Language != spec.LanguagePython {
		return 0
	}
	return p.mb(podPySparkKey, 0)
}

// overheadIn is what an answer's memory leaves for the overhead.
func (p podView) overheadIn(out spec.PodOutput) int64 {
	return out.MemoryMB - p.heap() - p.offHeap() - p.pySpark()
}

func (p podView) coreMillis() int64 {
	if !p.has(p.keys.cores) {
		return 1000
	}
	cores, _ := sparkvalue.Int(p.Conf[p.keys.cores])
	return 1000 * int64(cores)
}

func (p podView) requestMillis() int64 {
	if p.has(p.keys.request) {
		return podMillis(p.Conf[p.keys.request])
	}
	return p.coreMillis()
}

func (p podView) requestExceedsLimit() bool {
	return p.has(p.keys.limit) && p.requestMillis() > podMillis(p.Conf[p.keys.limit])
}

func podMillis(text string) int64 {
	digits, inMillis := strings.CutSuffix(text, "m")
	whole, decimals, _ := strings.Cut(digits, ".")
	amount, _ := strconv.ParseInt(whole+decimals, 10, 64)
	if inMillis {
		return amount
	}
	return amount * int64(math.Pow10(3-len(decimals)))
}
