package spec

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

// Language is what an application is written in. The zero value means [LanguageJVM].
type Language string

const (
	// LanguageJVM is Java or Scala.
	LanguageJVM Language = "jvm"
	// LanguagePython is PySpark.
	LanguagePython Language = "python"
	// LanguageR is SparkR.
	LanguageR Language = "r"
)

// PodInput is a Spark application on Kubernetes in cluster mode, and which of its pods to size.
type PodInput struct {
	_ struct{}
	// Spark is [Spark35] or [Spark41].
	Spark Release `json:"spark,omitzero"`
	// Role is [RoleExecutor] or [RoleDriver].
	Role     Role     `json:"role,omitzero"`
	Language Language `json:"language,omitzero"`
	// Conf is the settings as they were written, such as "spark.executor.memory": "4g".
	// Keys that play no part in a pod's size are ignored, whatever their value.
	Conf map[string]string `json:"conf"`
}

// PodOutput is the resources of the pod's Spark container. Spark accepts some
// absurd settings, such as negative cores, so an amount can be 0 or negative.
type PodOutput struct {
	_ struct{}
	// MemoryMB is both the memory request and the memory limit, in MiB.
	MemoryMB int64 `json:"memory_mb"`
	// CPURequestMillis is the CPU request, in thousandths of a core.
	CPURequestMillis int64 `json:"cpu_request_millis"`
	// CPULimitMillis is the CPU limit, in thousandths of a core, or 0 if there is none.
	CPULimitMillis int64 `json:"cpu_limit_millis"`
}

// podSetting is a key, and a test that says why a value is outside the format or gives "".
type podSetting struct {
	key     string
	outside func(value string) string
}

// The driver reads only its own settings. An executor depends on both lists.
var (
	podDriverSettings = []podSetting{
		{"spark.driver.memory", outsideSize},
		{"spark.driver.memoryOverhead", outsideSize},
		{"spark.yarn.driver.memoryOverhead", outsideSize},
		{"spark.driver.minMemoryOverhead", outsideSize},
		{"spark.driver.memoryOverheadFactor", outsideFloat},
		{"spark.kubernetes.memoryOverheadFactor", outsideFloat},
		{"spark.driver.cores", outsideText},
		{"spark.kubernetes.driver.request.cores", outsideCPU},
		{"spark.kubernetes.driver.limit.cores", outsideCPULimit},
	}
	podExecutorSettings = []podSetting{
		{"spark.executor.memory", outsideSize},
		{"spark.executor.memoryOverhead", outsideSize},
		{"spark.yarn.executor.memoryOverhead", outsideSize},
		{"spark.executor.minMemoryOverhead", outsideSize},
		{"spark.executor.memoryOverheadFactor", outsideFloat},
		{"spark.memory.offHeap.enabled", outsideText},
		{"spark.memory.offHeap.size", outsideSize},
		{"spark.executor.pyspark.memory", outsideSize},
		{"spark.executor.cores", outsideText},
		{"spark.kubernetes.executor.request.cores", outsideCPU},
		{"spark.kubernetes.executor.limit.cores", outsideCPULimit},
	}
)

// Validate returns an [ErrInvalid] if the input is outside the format. In the
// settings that size the pod, that is ${...}, text that is not ASCII, a blank
// beside a size's minus, a hexadecimal float, a CPU limit of 0, and a CPU amount
// written otherwise than 2, 0.125 or 500m.
//
// A size of 2^31 MiB or more and an infinite float are invalid too, but it takes
// parsing to tell. A value that Spark cannot parse is in the format, and refused.
func (in PodInput) Validate() error {
	if err := cmp.Or(
		oneOf("spark", in.Spark, Spark35, Spark41),
		oneOf("role", in.Role, RoleExecutor, RoleDriver),
		oneOf("language", in.Language, LanguageJVM, LanguagePython, LanguageR),
		in.validateSettings(podDriverSettings),
	); err != nil || in.Role == RoleDriver {
		return err
	}
	return in.validateSettings(podExecutorSettings)
}

func (in PodInput) validateSettings(settings []podSetting) error {
	for _, setting := range settings {
		if value, set := in.Conf[setting.key]; set {
			if why := setting.outside(value); why != "" {
				return invalid(fmt.Sprintf("conf[%q]", setting.key), "%.40q %s", value, why)
			}
		}
	}
	return nil
}

func outsideText(value string) string {
	for i := range len(value) {
		if value[i] > unicode.MaxASCII {
			return "is not ASCII"
		}
		if value[i] == '$' && strings.HasPrefix(value[i:], "${") {
			return "has a ${...} reference, which must be substituted first"
		}
	}
	return ""
}

func outsideSize(value string) string {
	before, after, signed := strings.Cut(value, "-")
	if signed {
		leads := !strings.ContainsFunc(before, func(r rune) bool { return r > ' ' })
		if leads && (before != "" || after != "" && after[0] <= ' ') {
			return "has a blank beside its minus"
		}
	}
	return outsideText(value)
}

func outsideFloat(value string) string {
	if x := strings.IndexAny(value, "xX"); x > 0 && value[x-1] == '0' && strings.ContainsAny(value[x:], "pP") {
		return "is a hexadecimal float"
	}
	return outsideText(value)
}

func outsideCPU(value string) string {
	whole, decimals, pointed := strings.Cut(value, ".")
	if !pointed {
		whole = strings.TrimSuffix(whole, "m")
	}
	// Fifteen digits of cores are thousandths that fit in 64 bits.
	if !isDigits(whole, 15) || pointed && !isDigits(decimals, 3) {
		return "is not a CPU amount such as 2, 0.125 or 500m, with at most 15 digits and 3 decimals"
	}
	return ""
}

func outsideCPULimit(value string) string {
	why := outsideCPU(value)
	if why == "" && !strings.ContainsAny(value, "123456789") {
		return "is a limit of 0; leave the key out for no limit"
	}
	return why
}

func isDigits(text string, most int) bool {
	return text != "" && len(text) <= most && !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}
