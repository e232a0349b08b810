package explain

import (
	"errors"
	"strings"

	"github.com/allot/allot/internal/sparkvalue"
	"github.com/allot/allot/model/spec"
)

// leastHeapMB is the smallest heap that Spark's memory manager starts with.
const leastHeapMB = 450

// checkSubmit makes spark-submit's own checks, which see the raw text whatever the manager.
func (j *job) checkSubmit() {
	dynamic, _ := j.conf.Get(keyDynamic)
	for _, name := range []string{keyExecutorMemory, keyDriverMemory, keyExecutorCores, keyCoresMax, keyInstances} {
		s, set := j.conf.Get(name)
		if !set || name == keyInstances && strings.EqualFold(dynamic.Value, "true") {
			continue
		}
		small, err := sparkvalue.Int(s.Value)
		amount := int64(small)
		if name == keyExecutorMemory || name == keyDriverMemory {
			amount, err = sparkvalue.Size(s.Value, sparkvalue.Byte)
		}
		if err == nil && amount <= 0 {
			err = errors.New("it must be above 0")
		}
		if err != nil {
			j.badValue(s, "spark-submit", err)
		}
	}
}

// checkStartUp makes the checks that the driver makes as it starts.
func (j *job) checkStartUp() error {
	j.checkHeap(j.values[keyExecutorMemory], true)
	j.checkHeap(j.values[keyDriverMemory], j.bareDriverIsBytes())

	cores, cpus := j.values[keyExecutorCores], j.values[keyTaskCPUs]
	switch elastic := j.Manager == standalone && !cores.set; {
	case cpus.n < 1:
		j.badValue(cpus.Setting, "Spark", errors.New("it must be above 0"))
	case !elastic && cores.n < cpus.n:
		j.problem(noteBadValue, cpus.Setting, "is %d, above the %s of %s, so Spark fails to start.", cpus.n, count(cores.n, "core"), cores.cite())
	}
	if size := j.values[keyOffHeapSize]; j.values[keyOffHeapEnabled].b && size.n < 1 {
		j.problem(noteBadValue, size.Setting, "is under 1 MiB while off-heap memory is enabled, so Spark fails to start.")
		return errStop
	}
	for _, name := range []string{"spark.executor.memoryOverheadFactor", "spark.driver.memoryOverheadFactor"} {
		if factor := j.values[name]; !(factor.f > 0) {
			j.badValue(factor.Setting, "Spark", errors.New("it must be above 0"))
			return errStop
		}
	}
	switch {
	case !j.clusterMode():
	case j.submit.Shell():
		j.problem(noteBadValue, general, "spark-submit refuses to run a shell in cluster mode.")
	case j.Manager == standalone && j.submit.Language() != spec.LanguageJVM:
		j.problem(noteBadValue, general, "spark-submit refuses a Python or R application in cluster mode on a standalone cluster.")
	}
	return nil
}

func (j *job) checkHeap(heap value, bareIsBytes bool) {
	if bareIsBytes && isBare(heap.text) {
		if bytes, _ := sparkvalue.Size(heap.text, sparkvalue.Byte); bytes < leastHeapMB*int64(sparkvalue.MiB) {
			j.problem(noteMisread, heap.Setting, "has no unit, so at start-up Spark reads %s as bytes, under the %d MiB that it needs, and fails. Write %[1]s%[3]s.",
				heap.text, leastHeapMB, likelyUnit(bytes))
		} else {
			j.warn(noteMisread, heap.Setting, "has no unit: Spark reads it as bytes at start-up and on a standalone cluster, and as MiB for a container or a pod.")
		}
	} else if heap.n < leastHeapMB {
		j.problem(noteBadValue, heap.Setting, "is %d MiB, under the %d MiB that Spark needs, so it fails to start.", heap.n, leastHeapMB)
	}
}

func likelyUnit(bare int64) string {
	if bare < leastHeapMB {
		return "g"
	}
	return "m"
}
