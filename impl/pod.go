package impl

import "github.com/allot/allot/model/spec"

// Pod returns the memory and CPU that Spark asks Kubernetes for, for the driver
// or for one executor of an application in cluster mode. Pass the application's
// whole configuration as it was written: other keys are ignored, and a nil map
// gives Spark's defaults. It allocates nothing unless it fails.
//
// Memory is the heap plus the overhead. An executor adds off-heap memory if that
// is enabled, and PySpark memory if the language is Python. With ROLE standing
// for "driver" or "executor", the keys are these:
//
//	spark.ROLE.memory                      the heap; 1g
//	spark.ROLE.memoryOverhead              if absent, the next key
//	spark.yarn.ROLE.memoryOverhead         if absent, heap × factor, at least the floor
//	spark.ROLE.memoryOverheadFactor        if absent, the next key
//	spark.kubernetes.memoryOverheadFactor  0.1, or 0.4 for Python and R
//	spark.ROLE.minMemoryOverhead           the floor; 384m, and always so in Spark 3.5
//	spark.memory.offHeap.enabled           false
//	spark.memory.offHeap.size              0
//	spark.executor.pyspark.memory          0
//	spark.kubernetes.ROLE.request.cores    if absent, the next key
//	spark.ROLE.cores                       1
//	spark.kubernetes.ROLE.limit.cores      no limit
//
// Sizes are Spark's, not Kubernetes quantities: "512m" is 512 MiB, "2G" is 2 GiB,
// and "2Gi" and "1.5g" are refused. Bare digits are MiB, but bytes for off-heap.
//
// An error names the key, its value and the cause. It wraps [spec.ErrRefused] if
// Spark would not build the pod, which for an executor includes a bad driver
// setting. It wraps [spec.ErrInvalid] for what Pod does not cover, such as a
// ${...} reference: see [spec.PodInput.Validate].
//
// Like Spark's own pod builder, Pod accepts some settings that could never run,
// such as 0 cores or a negative driver heap. It knows nothing of pod templates,
// sidecars, or resource profiles other than the default one.
func Pod(in spec.PodInput) (spec.PodOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.PodOutput{}, err
	}
	r := podReader{conf: in.Conf}
	factor := 0.1
	if in.Language == spec.LanguagePython || in.Language == spec.LanguageR {
		factor = 0.4
	}
	if written, set := r.factor("spark.kubernetes.memoryOverheadFactor"); set {
		factor = written
	}

	pod := r.process(&driverKeys, in.Spark, factor)
	if in.Role != spec.RoleDriver {
		pod = r.process(&executorKeys, in.Spark, factor)
		pod.MemoryMB += r.offHeapMB()
		if python, _ := r.megabytes("spark.executor.pyspark.memory", true); in.Language == spec.LanguagePython {
			pod.MemoryMB += python
		}
		if in.Spark != spec.Spark35 && 0 < pod.CPULimitMillis && pod.CPULimitMillis < pod.CPURequestMillis {
			r.refuse(executorKeys.limit, "is below the executor's CPU request")
		}
	}
	if r.err != nil {
		return spec.PodOutput{}, r.err
	}
	return pod, nil
}

// roleKeys spells out a role's keys, so that no call has to build one.
type roleKeys struct {
	heap, overhead, oldOverhead, factor, floor, cores, request, limit string
	// unsigned says that Spark refuses a negative heap or overhead.
	unsigned bool
}

var driverKeys, executorKeys = keysOf("driver", false), keysOf("executor", true)

func keysOf(role string, unsigned bool) roleKeys {
	return roleKeys{
		heap:        "spark." + role + ".memory",
		overhead:    "spark." + role + ".memoryOverhead",
		oldOverhead: "spark.yarn." + role + ".memoryOverhead",
		factor:      "spark." + role + ".memoryOverheadFactor",
		floor:       "spark." + role + ".minMemoryOverhead",
		cores:       "spark." + role + ".cores",
		request:     "spark.kubernetes." + role + ".request.cores",
		limit:       "spark.kubernetes." + role + ".limit.cores",
		unsigned:    unsigned,
	}
}

// process sizes what the two roles have in common. Like Spark, it reads a setting even where another overrides it.
func (r *podReader) process(keys *roleKeys, release spec.Release, factor float64) spec.PodOutput {
	heap, set := r.megabytes(keys.heap, keys.unsigned)
	if !set {
		heap = 1024
	}
	if own, set := r.factor(keys.factor); set {
		if factor = own; own == 0 {
			r.refuse(keys.factor, "is not above 0")
		}
	}
	floor := int64(384)
	if release != spec.Spark35 {
		if written, set := r.megabytes(keys.floor, false); set {
			floor = written
		}
	}
	overhead, set := r.megabytes(keys.overhead, keys.unsigned)
	if !set {
		overhead, set = r.megabytes(keys.oldOverhead, keys.unsigned)
	}
	if !set {
		overhead = max(heapShare(heap, factor), floor)
	}

	pod := spec.PodOutput{MemoryMB: heap + overhead, CPURequestMillis: r.cores(keys.cores) * 1000}
	if request, set := r.conf[keys.request]; set {
		pod.CPURequestMillis = cpuMillis(request)
	}
	if limit, set := r.conf[keys.limit]; set {
		pod.CPULimitMillis = cpuMillis(limit)
	}
	return pod
}

func (r *podReader) offHeapMB() int64 {
	const switchKey, sizeKey = "spark.memory.offHeap.enabled", "spark.memory.offHeap.size"
	bytes, set := r.size(sizeKey, 0, true)
	if !r.enabled(switchKey) {
		return 0
	}
	if !set {
		r.refuse(switchKey, "needs "+sizeKey+" to be set")
	} else if bytes>>mebi == 0 {
		r.refuse(sizeKey, "is under 1 MiB while off-heap memory is enabled; with no unit it is in bytes")
	}
	return bytes >> mebi
}
