package props_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/leanovate/gopter"
	"github.com/leanovate/gopter/gen"
	"github.com/leanovate/gopter/prop"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
)

func TestPod(t *testing.T) { suite(t, props.Pod(), impl.Pod) }

// podSet returns a copy of the input with a key set or, if the value is empty, without it.
func podSet(in spec.PodInput, key, value string) spec.PodInput {
	key = "spark." + strings.ReplaceAll(key, "ROLE", string(in.Role))
	in.Conf = maps.Clone(in.Conf)
	if in.Conf[key] = value; value == "" {
		delete(in.Conf, key)
	}
	return in
}

// acceptedPods makes memory settings that Spark accepts, with the same values for both roles.
func acceptedPods() gopter.Gen {
	keys := []string{"ROLE.memory", "ROLE.memoryOverhead", "yarn.ROLE.memoryOverhead", "ROLE.minMemoryOverhead",
		"ROLE.memoryOverheadFactor", "kubernetes.memoryOverheadFactor", "executor.pyspark.memory", "memory.offHeap.size"}
	size := gen.IntRange(1, 20_000).Map(func(mb int) string { return fmt.Sprint(mb, "m") })
	factor := gen.IntRange(1, 150).Map(func(percent int) string { return fmt.Sprint(percent, "e-2") })
	rarely := func(value gopter.Gen) gopter.Gen { return gen.OneGenOf(value, gen.Const(""), gen.Const("")) }
	return gopter.CombineGens(size, rarely(size), rarely(size), rarely(size), rarely(factor), rarely(factor), rarely(size), rarely(size),
		gen.OneConstOf(spec.Spark35, spec.Spark41), gen.OneConstOf(spec.LanguageJVM, spec.LanguagePython, spec.LanguageR),
		gen.OneConstOf(spec.RoleDriver, spec.RoleExecutor),
	).Map(func(v []any) spec.PodInput {
		in := spec.PodInput{Spark: v[8].(spec.Release), Language: v[9].(spec.Language), Conf: map[string]string{}}
		for _, in.Role = range []spec.Role{spec.RoleDriver, spec.RoleExecutor} {
			for i, key := range keys {
				in = podSet(in, key, v[i].(string))
			}
		}
		in.Role = v[10].(spec.Role)
		return podSet(in, "memory.offHeap.enabled", fmt.Sprint(v[7] != ""))
	})
}

func TestPodRelations(t *testing.T) {
	type memory func(spec.PodInput) int64
	right := memory(func(in spec.PodInput) int64 {
		out, err := model.Pod(in)
		if err != nil {
			t.Fatal(err)
		}
		return out.MemoryMB
	})
	withHeap := func(in spec.PodInput, amount int, unit string) spec.PodInput {
		return podSet(in, "ROLE.memory", fmt.Sprint(amount, unit))
	}
	in := func(language spec.Language, pod spec.PodInput) spec.PodInput {
		pod.Language = language
		return pod
	}

	sixteenBits := func(pod spec.PodInput) int64 { return right(pod) % (1 << 16) }
	relation(t, "a larger heap never gets less", right, sixteenBits, func(f memory) gopter.Prop {
		return prop.ForAll(func(pod spec.PodInput, heap, more int) bool {
			return f(withHeap(pod, heap+more, "m")) >= f(withHeap(pod, heap, "m"))
		}, acceptedPods(), gen.IntRange(0, 100_000), gen.IntRange(0, 5000))
	})

	decimalUnits := func(pod spec.PodInput) int64 {
		return right(podSet(pod, "ROLE.memory", strings.Replace(pod.Conf["spark."+string(pod.Role)+".memory"], "g", "000m", 1)))
	}
	relation(t, "a size means the same in every unit", right, decimalUnits, func(f memory) gopter.Prop {
		return prop.ForAll(func(pod spec.PodInput, gib int) bool {
			want := f(withHeap(pod, gib, "g"))
			return f(withHeap(pod, gib<<10, "")) == want && f(withHeap(pod, gib<<10, "MB")) == want && f(withHeap(pod, gib<<20, "k")) == want
		}, acceptedPods(), gen.IntRange(0, 500))
	})

	rIsJVM := func(pod spec.PodInput) int64 {
		if pod.Language == spec.LanguageR {
			pod.Language = spec.LanguageJVM
		}
		return right(pod)
	}
	relation(t, "R lies between the JVM and Python, and equals Python but for PySpark memory", right, rIsJVM, func(f memory) gopter.Prop {
		return prop.ForAll(func(pod spec.PodInput) bool {
			r, python := f(in(spec.LanguageR, pod)), in(spec.LanguagePython, pod)
			return f(in(spec.LanguageJVM, pod)) <= r && r <= f(python) && r == f(podSet(python, "executor.pyspark.memory", ""))
		}, acceptedPods())
	})

	chargesForCores := func(pod spec.PodInput) int64 { return right(pod) + int64(len(pod.Conf["spark.executor.cores"])) }
	relation(t, "CPU keys never change memory", right, chargesForCores, func(f memory) gopter.Prop {
		return prop.ForAll(func(pod spec.PodInput, cores, request, room int) bool {
			withCPU := podSet(pod, "ROLE.cores", fmt.Sprint(cores))
			withCPU = podSet(withCPU, "kubernetes.ROLE.request.cores", fmt.Sprint(request, "m"))
			return f(podSet(withCPU, "kubernetes.ROLE.limit.cores", fmt.Sprint(request+room, "m"))) == f(pod)
		}, acceptedPods(), gen.IntRange(1, 64), gen.IntRange(1, 64_000), gen.IntRange(0, 1000))
	})

	factorNotHandedOn := func(pod spec.PodInput) int64 {
		if pod.Role == spec.RoleExecutor {
			pod.Language = spec.LanguageJVM
		}
		return right(pod)
	}
	relation(t, "without off-heap and PySpark memory the roles are sized alike", right, factorNotHandedOn, func(f memory) gopter.Prop {
		return prop.ForAll(func(pod spec.PodInput) bool {
			driver := podSet(podSet(pod, "memory.offHeap.enabled", ""), "executor.pyspark.memory", "")
			executor := driver
			driver.Role, executor.Role = spec.RoleDriver, spec.RoleExecutor
			return f(driver) == f(executor)
		}, acceptedPods())
	})
}
