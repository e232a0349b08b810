package props

import (
	"strconv"
	"strings"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

// podWriter writes one configuration. Its percentages are drawn once a case, so
// that most configurations have nothing in them that people would not write.
type podWriter struct {
	g    *draw.Gen
	conf map[string]string
	// odd, absurd and mistaken are the odds that a value has an unusual spelling, a senseless amount or an error in it.
	odd, absurd, mistaken int
	// memory and cpu scale the odds that a key of either kind is set.
	memory, cpu int
}

func generatePod(g *draw.Gen, release spec.Release) spec.PodInput {
	in := spec.PodInput{
		Spark:    sparkKey(g, release),
		Role:     spelled(g, []spec.Role{spec.RoleExecutor, spec.RoleDriver}[g.Pick(1, 70, 30)], spec.RoleExecutor),
		Language: spelled(g, []spec.Language{spec.LanguageJVM, spec.LanguagePython, spec.LanguageR}[g.Pick(2, 40, 45, 15)], spec.LanguageJVM),
		Conf:     map[string]string{},
	}
	w := podWriter{g: g, conf: in.Conf}
	w.odd = []int{0, 15, 50}[g.Pick(0, 76, 12, 12)]
	w.absurd = []int{0, 15, 50}[g.Pick(0, 86, 9, 5)]
	w.mistaken = []int{0, 20}[g.Pick(0, 85, 15)]
	density := [][2]int{{100, 0}, {0, 100}, {100, 100}, {50, 50}, {200, 200}}[g.Pick(1, 15, 4, 50, 21, 10)]
	w.memory, w.cpu = density[0], density[1]

	pod := viewPod(in)
	w.set(g.Maybe, 22*w.memory, podSharedFactorKey, w.factor)
	w.role(pod, g.Maybe, 100)
	w.extras(g.Maybe)

	other := podView{in, podDriverKeys}
	if pod.isDriver() {
		other.keys = podExecutorKeys
	}
	g.Sometimes(45, func() { w.role(other, g.Sometimes, 60) })
	g.Sometimes(25, w.otherKeys)
	return in
}

// set writes a key in so many cases of 10,000.
func (w *podWriter) set(maybe func(int, func()), odds int, key string, value func() string) {
	maybe(min(odds/100, 95), func() { w.conf[key] = value() })
}

// role writes a role's keys, each after those that it is tied to.
func (w *podWriter) role(p podView, maybe func(int, func()), percent int) {
	memory, cpu := w.memory*percent/100, w.cpu*percent/100
	w.set(maybe, 22*memory, p.keys.factor, w.factor)
	w.set(maybe, 15*memory, p.keys.floor, func() string { return w.size(w.smallAmount(384), false) })
	w.set(maybe, 80*memory, p.keys.heap, func() string { return w.size(w.heapAmount(p), false) })
	w.set(maybe, 22*memory, p.keys.overhead, func() string { return w.size(w.smallAmount(p.floor()), false) })
	w.set(maybe, 9*memory, p.keys.oldOverhead, func() string { return w.size(w.smallAmount(p.share()), false) })

	w.set(maybe, 55*cpu, p.keys.cores, w.cores)
	w.set(maybe, 30*cpu, p.keys.request, func() string { return w.quantity(w.requestMillis(p.coreMillis())) })
	w.set(maybe, 30*cpu, p.keys.limit, func() string { return w.quantity(w.limitMillis(p.requestMillis())) })
}

func (w *podWriter) extras(maybe func(int, func())) {
	w.set(maybe, 25*w.memory, podPySparkKey, func() string { return w.size(w.smallAmount(1), false) })
	w.set(maybe, 30*w.memory, podOffHeapSizeKey, func() string { return w.size(max(w.smallAmount(1), 1), true) })
	// The switch mostly comes with a size, since without one it is refused.
	odds := 3 * w.memory
	if _, sized := w.conf[podOffHeapSizeKey]; sized {
		odds = 85 * w.memory
	}
	w.set(maybe, odds, podOffHeapSwitchKey, w.boolean)
}

// heapAmount draws MiB: everyday sizes, round ones that a decimal factor takes a
// whole share of, and those at which the share overtakes the floor.
func (w *podWriter) heapAmount(p podView) int64 {
	g := w.g
	switch g.Pick(0, 35, 12, 23, 13, 17) {
	case 0:
		return draw.OneOf[int64](g, 2, 1024, 4096, 512, 2048, 8192, 16384, 1536, 6144, 10240, 32768, 768, 65536)
	case 1:
		return 1024 * int64(g.Int(1, 1, 256))
	case 2:
		return roundHeap(g, p.factor())
	case 3:
		if crossing := float64(p.floor()+int64(g.Int(0, 0, 2))) / p.factor(); crossing > 2 && crossing < 1<<19 {
			return int64(crossing) + int64(g.Int(0, 0, 2)) - 1
		}
		return 1024
	default:
		return int64(g.Wide(1, 1, 1<<20))
	}
}

// smallAmount draws the MiB of something beside the heap.
func (w *podWriter) smallAmount(anchor int64) int64 {
	if w.g.Chance(40) {
		return int64(w.g.Amount(0, 0, 4096, 1<<20, anchor, 0))
	}
	return draw.OneOf[int64](w.g, 0, 1024, 512, 2048, 256, 4096, 100, 384, 1000, 8192)
}

// requestMillis is mostly a part of the cores, as when a cluster is overcommitted.
func (w *podWriter) requestMillis(cores int64) int64 {
	g := w.g
	switch g.Pick(0, 50, 25, 25, w.absurd) {
	case 0:
		return draw.OneOf[int64](g, 1, 500, 2000, 1000, 100, 250, 1500, 3600, 4000)
	case 1:
		return min(max(cores*int64(g.Int(1, 1, 10))/10, 1), 1_000_000)
	case 2:
		return int64(g.Wide(1, 1, 1_000_000))
	default:
		return g.Wide64(0, 0, podMostMillis)
	}
}

// podMostMillis has the most digits that a CPU amount may have.
const podMostMillis = 999_999_999_999_999

func (w *podWriter) limitMillis(request int64) int64 {
	g := w.g
	var limit int64
	switch g.Pick(2, 35, 25, 4, 30, 4, w.absurd) {
	case 0:
		limit = request
	case 1:
		limit = (request/1000 + int64(g.Int(1, 1, 8))) * 1000
	case 2:
		limit = request - int64(g.Wide(1, 1, 4000))
	case 3:
		limit = request + int64(g.Wide(1, 1, 4000))
	case 4:
		limit = 1000 * int64(g.Int(1, 1, 8))
	default:
		limit = g.Wide64(1, 1, podMostMillis)
	}
	return min(max(limit, 1), podMostMillis)
}

// podOtherKeys play no part in a pod's size, although most look as if they might.
var podOtherKeys = []string{
	"spark.executor.instances", "spark.driver.maxResultSize", "spark.memory.fraction", "spark.task.cpus", "spark.cores.max",
	"spark.python.worker.memory", "spark.driver.pyspark.memory", "spark.yarn.am.memory", "spark.yarn.am.memoryOverhead",
	"spark.yarn.executor.memoryOverheadFactor", "spark.kubernetes.executor.memoryOverheadFactor", "spark.kubernetes.memoryOverhead",
	"spark.kubernetes.executor.limit.memory", "spark.kubernetes.executor.request.memory", "spark.kubernetes.driver.cores",
	"spark.executor.offHeap.size", "spark.app.name", "executor.memory", "",
}

// otherKeys adds keys that must be ignored: real ones, near misses of those that count, and now and then hundreds.
func (w *podWriter) otherKeys() {
	g := w.g
	g.Repeat(1, 1, []int{3, 12, 300}[g.Pick(0, 900, 95, 5)], func() {
		var key string
		switch near := draw.OneOf(g, 0, podSettings...).key; g.Pick(0, 50, 12, 6, 6, 6, 20) {
		case 0:
			key = draw.OneOf(g, 0, podOtherKeys...)
		case 1:
			if key = strings.ToLower(near); key == near {
				key = "S" + near[1:]
			}
		case 2:
			key = strings.ToUpper(near)
		case 3:
			key = near + ".max"
		case 4:
			key = "spark.hadoop." + near
		default:
			key = "spark.custom.setting" + strconv.Itoa(g.Index(0, 1000))
		}
		w.conf[key] = draw.OneOf(g, 0, "2g", "3", "0.5", "true", "512m", "2Gi", "", "${env:SIZE}", "größe", "a b=c")
	})
}
