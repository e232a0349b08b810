package model

import (
	"cmp"

	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/model/spec"
)

// Pod is the size of a driver's or an executor's pod on Kubernetes, in cluster
// mode, from the raw settings.
//
// An answer does not mean that the job would run: spark-submit, the driver's
// start-up and the API server have checks of their own.
func Pod(in spec.PodInput) (spec.PodOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.PodOutput{}, err
	}
	conf := &podConf{values: in.Conf}

	// The driver starts the executors, so settings that it refuses give no executor either.
	pod := driverPod(in, conf)
	if in.Role != spec.RoleDriver {
		pod = executorPod(in, conf)
	}
	if err := cmp.Or(conf.invalid, conf.refused); err != nil {
		return spec.PodOutput{}, err
	}
	return pod, nil
}

// driverPod checks no amount: a negative heap or overhead goes into the sum.
func driverPod(in spec.PodInput, conf *podConf) spec.PodOutput {
	heap := conf.size("spark.driver.memory", sparkvalue.MiB, 1024)
	pod := podCPU(conf, "driver")
	pod.MemoryMB = heap + podOverhead(in, conf, "driver", heap)
	return pod
}

func executorPod(in spec.PodInput, conf *podConf) spec.PodOutput {
	heap := conf.size("spark.executor.memory", sparkvalue.MiB, 1024)
	conf.require(heap >= 0, "spark.executor.memory", "is negative")
	overhead := podOverhead(in, conf, "executor", heap)
	conf.require(overhead >= 0, podOverheadKey(conf, "executor"), "is negative")

	pod := podCPU(conf, "executor")
	pod.MemoryMB = heap + overhead + podOffHeap(conf) + podPySpark(in, conf)
	if in.Spark != spec.Spark35 && pod.CPULimitMillis != 0 {
		conf.require(pod.CPURequestMillis <= pod.CPULimitMillis,
			"spark.kubernetes.executor.limit.cores", "is below the CPU request")
	}
	return pod
}

// podOverhead reads the factors and the floor even beside an explicit overhead,
// so a bad one is refused although it would go unused.
func podOverhead(in spec.PodInput, conf *podConf, role string, heap int64) int64 {
	// The driver settles this factor and hands it on to the executors. It keeps its own role's factor to itself.
	factor := defaultOverheadFactor
	if in.Language == spec.LanguagePython || in.Language == spec.LanguageR {
		factor = 0.4
	}
	factor = conf.float("spark.kubernetes.memoryOverheadFactor", factor)
	conf.require(factor >= 0, "spark.kubernetes.memoryOverheadFactor", "is not 0 or more")

	if key := "spark." + role + ".memoryOverheadFactor"; conf.has(key) {
		factor = conf.float(key, factor)
		conf.require(factor > 0, key, "is not above 0")
	}

	floor := int64(defaultMinOverheadMB)
	if in.Spark != spec.Spark35 {
		floor = conf.size("spark."+role+".minMemoryOverhead", sparkvalue.MiB, floor)
	}
	return conf.size(podOverheadKey(conf, role), sparkvalue.MiB, computedOverhead(heap, factor, floor))
}

// podOverheadKey falls back on the old name from YARN, which counts on Kubernetes too.
func podOverheadKey(conf *podConf, role string) string {
	if key := "spark." + role + ".memoryOverhead"; conf.has(key) {
		return key
	}
	return "spark.yarn." + role + ".memoryOverhead"
}

// podOffHeap reads the one size that is in bytes when it has no unit.
func podOffHeap(conf *podConf) int64 {
	const key = "spark.memory.offHeap.size"
	bytes := conf.size(key, sparkvalue.Byte, 0)
	conf.require(bytes >= 0, key, "is negative")
	if !conf.bool("spark.memory.offHeap.enabled") {
		return 0
	}
	mb := bytes / int64(sparkvalue.MiB)
	conf.require(mb > 0, key, "must be 1 MiB or more while off-heap memory is enabled")
	return mb
}

func podPySpark(in spec.PodInput, conf *podConf) int64 {
	const key = "spark.executor.pyspark.memory"
	mb := conf.size(key, sparkvalue.MiB, 0)
	conf.require(mb >= 0, key, "is negative")
	if in.Language != spec.LanguagePython {
		return 0
	}
	return mb
}

// podCPU reads the cores even beside a request. The limit has no default.
func podCPU(conf *podConf, role string) spec.PodOutput {
	cores := conf.int("spark."+role+".cores", 1)
	return spec.PodOutput{
		CPURequestMillis: conf.cpuMillis("spark.kubernetes."+role+".request.cores", 1000*int64(cores)),
		CPULimitMillis:   conf.cpuMillis("spark.kubernetes."+role+".limit.cores", 0),
	}
}
