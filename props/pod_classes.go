package props

import (
	"math"
	"slices"
	"strings"

	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

// An adopter who is right on what people really write can set aside "refused",
// "absurd" and "odd-spelling", and then trade each for the finer classes after it.
var podClasses = []subject.Class[spec.PodInput, spec.PodOutput]{
	podClass("driver", "The pod is the driver's.", podView.isDriver),
	podClass("executor", "The pod is an executor's.", func(p podView) bool { return !p.isDriver() }),
	podClass("python", "The application is in Python.", func(p podView) bool { return p.Language == spec.LanguagePython }),
	podClass("r", "The application is in R.", func(p podView) bool { return p.Language == spec.LanguageR }),
	podClass("explicit-overhead", "The overhead is set, under either name.", func(p podView) bool { return !p.computes() }),
	podClass("old-overhead-name", "The overhead is set under its old name from YARN.", func(p podView) bool { return p.has(p.keys.oldOverhead) }),
	podClass("role-factor", "The role has its own overhead factor.", func(p podView) bool { return p.has(p.keys.factor) }),
	podClass("kubernetes-factor", "spark.kubernetes.memoryOverheadFactor is set.", func(p podView) bool { return p.has(podSharedFactorKey) }),
	podClass("own-floor", "The role's minMemoryOverhead is set.", func(p podView) bool { return p.has(p.keys.floor) }),
	podClass("on-the-floor", "The floor decides the overhead.", func(p podView) bool { return p.computes() && p.share() < p.floor() }),
	podClass("product-falls-short", "The heap times the factor falls just short of a whole number in floating point.", func(p podView) bool {
		return p.factorKey() != "" && p.computes() && fallsShort(p.heap(), p.factor())
	}),
	podClass("off-heap", "An executor has off-heap memory enabled.", func(p podView) bool { return !p.isDriver() && p.offHeapEnabled() }),
	podClass("unused-off-heap", "An off-heap size is set and does not count.", func(p podView) bool {
		return p.has(podOffHeapSizeKey) && (p.isDriver() || !p.offHeapEnabled())
	}),
	podClass("pyspark-memory", "A Python executor has PySpark memory.", func(p podView) bool { return p.pySpark() > 0 }),
	podClass("unused-pyspark-memory", "PySpark memory is set and does not count.", func(p podView) bool { return p.has(podPySparkKey) && p.pySpark() == 0 }),
	podClass("cpu-request", "The role's request.cores is set.", func(p podView) bool { return p.has(p.keys.request) }),
	podClass("cpu-limit", "The role's limit.cores is set.", func(p podView) bool { return p.has(p.keys.limit) }),
	podClass("other-keys", "Some key plays no part in any pod's size.", func(p podView) bool {
		for key := range p.Conf {
			if !slices.ContainsFunc(podSettings, func(s podSetting) bool { return s.key == key }) {
				return true
			}
		}
		return false
	}),

	podValueClass("unitless-size", "A size has no unit.", podSize, func(v podValue) bool { return v.suffix() == "" }),
	podValueClass("upper-case-unit", "A size's unit has a capital, as in 4G.", podSize, podValue.hasCapital),
	podValueClass("two-letter-unit", "A size's unit has two letters, as in 4gb.", podSize, func(v podValue) bool { return len(v.suffix()) == 2 }),
	podValueClass("capital-in-bool", "The off-heap switch has a capital, as in False.", podBool, podValue.hasCapital),

	podValueClass("odd-spelling", "A value is a padded-value or a part-of-a-mib, or has a leading-zero-or-plus, a rare-unit or an odd-float.", podAnyKind, func(v podValue) bool {
		return v.isPadded() || v.hasIdlePrefix() || v.kind == podSize && (v.hasRareUnit() || v.hasPartOfMiB()) || v.kind == podFloat && v.isOddFloat()
	}),
	podValueClass("padded-value", "A value has blanks around it.", podAnyKind, podValue.isPadded),
	podValueClass("leading-zero-or-plus", "A number starts with a plus or a needless zero.", podAnyKind, podValue.hasIdlePrefix),
	podValueClass("rare-unit", "A size is in b, k, t or p.", podSize, podValue.hasRareUnit),
	podValueClass("odd-float", "A factor has an exponent, a suffix, or a point with no digit on one side.", podFloat, podValue.isOddFloat),
	podValueClass("part-of-a-mib", "A size is no whole number of MiB.", podSize, podValue.hasPartOfMiB),

	podClass("absurd", "There is a negative-value, a zero-heap-or-cpu, a huge-value or a request-above-limit.", func(p podView) bool {
		return p.requestExceedsLimit() || p.anyValue(podAnyKind, func(v podValue) bool { return v.isNegative() || v.isNothing() || v.isHuge() })
	}),
	podValueClass("negative-value", "A number has a minus.", podAnyKind, podValue.isNegative),
	podValueClass("zero-heap-or-cpu", "A heap is under 1 MiB, or cores or request.cores is 0.", podSize|podInt|podCPU, podValue.isNothing),
	podValueClass("huge-value", "A size is above 1 TiB, a factor above 10 or a CPU amount above 1,000 cores.", podAnyKind, podValue.isHuge),
	podClass("request-above-limit", "The CPU request is above the limit, which only Spark 4.1 refuses, and only for an executor.", podView.requestExceedsLimit),

	podValueClass("unparsable-value", "Spark refuses a value that it cannot parse.", podAnyKind, podValue.isUnparsable),
	podValueClass("factor-out-of-range", "Spark refuses a factor that is negative, NaN or, for a role, 0.", podFloat, func(v podValue) bool {
		factor, err := sparkvalue.Float(v.text)
		return err == nil && (math.IsNaN(factor) || factor < 0 || factor == 0 && v.key != podSharedFactorKey)
	}),
	podClass("off-heap-too-small", "Spark refuses off-heap memory that is enabled and under 1 MiB.", func(p podView) bool {
		return !p.isDriver() && p.offHeapEnabled() && p.offHeap() < 1
	}),
	podClass("driver-keys-beside-executor", "An executor's settings have driver keys, which Spark checks too.", func(p podView) bool {
		return !p.isDriver() && p.anyValue(podAnyKind, func(v podValue) bool { return v.owner == podDriverKeys })
	}),
	podClass("unread-key", "A key is set that this pod never reads, so any value passes: the executor's for a driver, the old overhead name beside the new, or the floor in Spark 3.5.",
		func(p podView) bool {
			return slices.ContainsFunc(podSettings, func(s podSetting) bool { return !p.reads(s) && p.has(s.key) })
		}),
}

func podClass(name, says string, is func(podView) bool) subject.Class[spec.PodInput, spec.PodOutput] {
	return subject.Class[spec.PodInput, spec.PodOutput]{
		Name: name, Says: says, Is: func(in spec.PodInput, _ spec.PodOutput) bool { return is(viewPod(in)) },
	}
}

// podValueClass holds the inputs in which test is true of a value that Spark reads.
func podValueClass(name, says string, kinds podKind, test func(podValue) bool) subject.Class[spec.PodInput, spec.PodOutput] {
	return podClass(name, says, func(p podView) bool { return p.anyValue(kinds, test) })
}

// fallsShort says whether exact decimals would give 1 MiB more than floating point does.
func fallsShort(heap int64, factor float64) bool {
	product := float64(heap) * factor
	gap := math.Ceil(product) - product
	return gap > 0 && gap < product*1e-15
}

// podKind is a set of types of value.
type podKind int

const (
	podSize podKind = 1 << iota
	podFloat
	podInt
	podBool
	podCPU
	podAnyKind = podSize | podFloat | podInt | podBool | podCPU
)

// podSetting is a key that sizes some pod. Its owner is nil if both roles use it.
type podSetting struct {
	key   string
	kind  podKind
	owner *podKeys
}

var podSettings = slices.Concat(podDriverKeys.settings(), podExecutorKeys.settings(), []podSetting{
	{podSharedFactorKey, podFloat, nil},
	{podOffHeapSwitchKey, podBool, podExecutorKeys},
	{podOffHeapSizeKey, podSize, podExecutorKeys},
	{podPySparkKey, podSize, podExecutorKeys},
})

func (k *podKeys) settings() []podSetting {
	return []podSetting{
		{k.heap, podSize, k}, {k.overhead, podSize, k}, {k.oldOverhead, podSize, k}, {k.floor, podSize, k},
		{k.factor, podFloat, k}, {k.cores, podInt, k}, {k.request, podCPU, k}, {k.limit, podCPU, k},
	}
}

func (p podView) reads(s podSetting) bool {
	switch {
	case s.owner == nil:
		return true
	case s.owner == podExecutorKeys && p.isDriver():
		return false
	case s.key == s.owner.oldOverhead:
		return !p.has(s.owner.overhead)
	default:
		return s.key != s.owner.floor || p.Spark != spec.Spark35
	}
}

func (p podView) anyValue(kinds podKind, test func(podValue) bool) bool {
	for _, s := range podSettings {
		if s.kind&kinds == 0 {
			continue
		}
		if text, set := p.Conf[s.key]; set && p.reads(s) && test(podValue{s, text}) {
			return true
		}
	}
	return false
}

// podValue is a setting as it was written.
type podValue struct {
	podSetting
	text string
}

func (v podValue) trimmed() string {
	return strings.TrimFunc(v.text, func(r rune) bool { return r <= ' ' })
}

func (v podValue) suffix() string   { return strings.TrimLeft(v.trimmed(), "-0123456789") }
func (v podValue) isPadded() bool   { return v.trimmed() != v.text }
func (v podValue) hasCapital() bool { return strings.ToLower(v.text) != v.text }
func (v podValue) isNegative() bool { return strings.HasPrefix(v.trimmed(), "-") }

func (v podValue) hasIdlePrefix() bool {
	text := strings.TrimPrefix(v.trimmed(), "-")
	return len(text) > 1 && (text[0] == '+' || text[0] == '0' && '0' <= text[1] && text[1] <= '9')
}

func (v podValue) hasRareUnit() bool {
	suffix := v.suffix()
	return suffix != "" && strings.ContainsAny(suffix[:1], "bktpBKTP")
}

func (v podValue) hasPartOfMiB() bool {
	bytes, _ := sparkvalue.Size(v.text, sparkvalue.Byte)
	return (v.suffix() != "" || v.key == podOffHeapSizeKey) && bytes%int64(sparkvalue.MiB) != 0
}

func (v podValue) isOddFloat() bool {
	text := strings.TrimLeft(v.trimmed(), "+-")
	return strings.ContainsAny(text, "eEfFdD") || strings.HasPrefix(text, ".") || strings.HasSuffix(text, ".")
}

// amount is the value in MiB, in cores or as a factor, and whether it parses.
func (v podValue) amount() (amount float64, parses bool) {
	switch v.kind {
	case podSize:
		unit := sparkvalue.MiB
		if v.key == podOffHeapSizeKey {
			unit = sparkvalue.Byte
		}
		size, err := sparkvalue.Size(v.text, unit)
		return float64(size / int64(sparkvalue.MiB/unit)), err == nil
	case podFloat:
		factor, err := sparkvalue.Float(v.text)
		return factor, err == nil
	case podInt:
		cores, err := sparkvalue.Int(v.text)
		return float64(cores), err == nil
	case podCPU:
		return float64(podMillis(v.text)) / 1000, true
	default:
		_, err := sparkvalue.Bool(v.text)
		return 0, err == nil
	}
}

func (v podValue) isUnparsable() bool {
	_, parses := v.amount()
	return !parses
}

func (v podValue) isNothing() bool {
	if v.kind != podInt && v.kind != podCPU && (v.owner == nil || v.key != v.owner.heap) {
		return false
	}
	amount, parses := v.amount()
	return parses && amount == 0
}

func (v podValue) isHuge() bool {
	amount, _ := v.amount()
	switch v.kind {
	case podSize:
		return amount > 1<<20
	case podFloat:
		return amount > 10
	default:
		return amount > 1000
	}
}
