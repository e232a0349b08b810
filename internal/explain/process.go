package explain

import (
	"fmt"

	"github.com/allot/allot/model/spec"
)

// process is the settings that size an executor, a driver or an application master.
type process struct {
	role                                 spec.Role
	heap, overhead, factor, floor, cores value
	offHeap, pySpark                     value
}

var roleNames = map[spec.Role]string{spec.RoleExecutor: "executor", spec.RoleDriver: "driver", spec.RoleAM: "application master"}

// process gathers a role's settings, and warns of those that others make moot.
func (j *job) process(role spec.Role, language spec.Language) process {
	prefix := "spark." + string(role) + "."
	if role == spec.RoleAM {
		prefix = "spark.yarn.am."
	}
	p := process{
		role: role, heap: j.use(prefix + "memory"),
		overhead: j.use(prefix+"memoryOverhead", "spark.yarn."+string(role)+".memoryOverhead"),
		factor:   j.values[prefix+"memoryOverheadFactor"], floor: j.values[prefix+"minMemoryOverhead"],
	}
	if j.Manager == kubernetes && !p.factor.set {
		p.factor = j.podFactor(language)
	}
	moot := func(v value, why string) {
		if v.set {
			j.warn(noteNoEffect, v.Setting, "has no effect on the %s: %s.", roleNames[role], why)
		}
	}
	if p.overhead.set {
		moot(p.factor, p.overhead.Key+" sets the overhead outright")
		moot(p.floor, p.overhead.Key+" sets the overhead outright")
	} else {
		if j.Spark >= spec.Spark35 {
			j.list(p.factor)
		}
		if j.Spark >= spec.Spark41 {
			j.list(p.floor)
		}
	}
	p.cores = j.use(prefix + "cores")
	if role != spec.RoleExecutor {
		return p
	}
	if j.values[keyOffHeapEnabled].b {
		j.use(keyOffHeapEnabled)
		p.offHeap = j.use(keyOffHeapSize)
	} else {
		moot(j.values[keyOffHeapSize], keyOffHeapEnabled+" is not true")
	}
	switch {
	case language == spec.LanguagePython:
		p.pySpark = j.use(keyPySparkMemory)
	case j.submit.Language() == spec.LanguagePython:
		moot(j.values[keyPySparkMemory], "on Kubernetes it counts only in cluster mode")
	default:
		moot(j.values[keyPySparkMemory], "it counts only for a Python application, so name a .py file")
	}
	return p
}

// ledger lists the parts of the request, given the overhead that the model found.
func (p process) ledger(title string, overheadMB int64) ledger {
	l := ledger{title: title}
	l.add("  heap", int64(p.heap.n), p.heap.cite())
	switch {
	case p.overhead.set:
		l.add("+ overhead", overheadMB, p.overhead.cite())
	case p.role == spec.RoleAM:
		l.add("+ overhead", overheadMB, "Spark adds 0.1 of the heap, and at least 384 MiB")
	default:
		l.add("+ overhead", overheadMB, fmt.Sprintf("Spark adds %s of the heap, and at least %d MiB", p.factor.text, p.floor.n))
	}
	if p.offHeap.n != 0 {
		l.add("+ off-heap", int64(p.offHeap.n), p.offHeap.cite())
	}
	if p.pySpark.n != 0 {
		l.add("+ PySpark", int64(p.pySpark.n), p.pySpark.cite())
	}
	return l
}
