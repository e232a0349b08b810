package explain

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

func (j *job) explainKubernetes() error {
	// Only a driver that Spark starts in a pod tells the executors the language.
	language := j.submit.Language()
	executorLanguage := language
	if !j.clusterMode() {
		executorLanguage = spec.LanguageJVM
	}
	executor, err := j.pod(spec.RoleExecutor, executorLanguage, "Executor pod")
	if err != nil {
		return err
	}
	title := "Driver pod"
	if !j.clusterMode() {
		title += " (only with --deploy-mode cluster)"
	}
	driver, err := j.pod(spec.RoleDriver, language, title)
	if err != nil {
		return err
	}
	j.Executor, j.Driver = executor, driver
	if inCluster, err := model.Pod(j.podInput(spec.RoleExecutor, language)); err == nil && inCluster != executor {
		j.warn(noteNoEffect, general, "In client mode Spark sizes the executors of a Python or R application as for Java. With --deploy-mode cluster each pod is %d MiB.", inCluster.MemoryMB)
	}
	for _, role := range []string{"driver", "executor"} {
		if s, set := j.conf.Get("spark.kubernetes." + role + ".podTemplateFile"); set {
			j.warn(noteNotCovered, s, "is not read: other containers in the template make the pod larger.")
		}
	}
	if wanted, limit := j.wanted(); wanted != nil {
		j.Limit = &limit
	}
	j.missing("", "The nodes' sizes and the namespace's quota decide how many pods start, and Spark's settings hold neither.")
	j.Summary = fmt.Sprintf("An executor with a heap of %d MiB takes a pod of %d MiB and %s.",
		j.values[keyExecutorMemory].n, executor.MemoryMB, cpus(executor.CPURequestMillis))
	return nil
}

func (j *job) podInput(role spec.Role, language spec.Language) spec.PodInput {
	conf := map[string]string{}
	for name, v := range j.values {
		if v.set {
			conf[name] = v.text
		}
	}
	return spec.PodInput{Spark: j.Spark, Role: role, Language: language, Conf: conf}
}

func (j *job) pod(role spec.Role, language spec.Language, title string) (spec.PodOutput, error) {
	p := j.process(role, language)
	prefix := "spark.kubernetes." + string(role)
	j.use(prefix + ".request.cores")
	limit := j.use(prefix + ".limit.cores")
	pod, err := model.Pod(j.podInput(role, language))
	if errors.Is(err, spec.ErrRefused) {
		name, why, _ := strings.Cut(strings.TrimPrefix(err.Error(), spec.ErrRefused.Error()+": "), ": ")
		j.problem(noteBadValue, j.values[name].Setting, "%s, so Spark refuses to make the pod.", why)
		return pod, errStop
	} else if err != nil {
		return pod, err
	}

	cpu := "and " + cpus(pod.CPURequestMillis) + ", with no CPU limit"
	if pod.CPULimitMillis != 0 {
		cpu = "and " + cpus(pod.CPURequestMillis) + ", limited to " + cpus(pod.CPULimitMillis)
	}
	switch {
	case pod.MemoryMB < 0 || pod.CPURequestMillis < 0:
		j.problem(noteBadValue, general, "The %s's pod asks for a negative amount, which Kubernetes refuses.", role)
	case pod.CPULimitMillis != 0 && pod.CPURequestMillis > pod.CPULimitMillis && (role == spec.RoleExecutor || j.clusterMode()):
		j.problem(noteBadValue, limit.Setting, "is below the request of %s, so Kubernetes refuses the pod.", cpus(pod.CPURequestMillis))
	}
	// The model gives the sum, so the overhead is what the settings leave unexplained.
	l := p.ledger(title, pod.MemoryMB-int64(p.heap.n)-int64(p.offHeap.n)-int64(p.pySpark.n))
	l.add("= pod", pod.MemoryMB, cpu)
	j.ledgers = append(j.ledgers, l)
	return pod, nil
}

// podFactor is the overhead factor of a role that sets none. Its default is
// for show: the model is never given it.
func (j *job) podFactor(language spec.Language) value {
	switch factor := j.values[keyPodFactor]; {
	case factor.set:
		return factor
	case language == spec.LanguageJVM:
		return presetValue(keyPodFactor, "0.1", 0)
	}
	return presetValue(keyPodFactor, "0.4", 0)
}

func cpus(millis int64) string {
	if millis%1000 == 0 {
		return count(millis/1000, "CPU")
	}
	return strconv.FormatFloat(float64(millis)/1000, 'f', -1, 64) + " CPUs"
}
