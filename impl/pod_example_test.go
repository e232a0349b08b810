package impl_test

import (
	"errors"
	"fmt"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
)

// A gang scheduler needs the size of every pod before any of them starts.
func ExamplePod() {
	conf := map[string]string{
		"spark.app.name":                          "nightly-report",
		"spark.driver.memory":                     "512m",
		"spark.executor.memory":                   "10g",
		"spark.executor.pyspark.memory":           "1G",
		"spark.executor.cores":                    "4",
		"spark.kubernetes.executor.request.cores": "3500m",
	}
	for _, role := range []spec.Role{spec.RoleDriver, spec.RoleExecutor} {
		pod, err := impl.Pod(spec.PodInput{Role: role, Language: spec.LanguagePython, Conf: conf})
		if err != nil {
			fmt.Println(err)
			return
		}
		// These are the forms that Kubernetes' resource.ParseQuantity takes.
		fmt.Printf("%s: memory %dMi, cpu %dm\n", role, pod.MemoryMB, pod.CPURequestMillis)
	}
	// Output:
	// driver: memory 896Mi, cpu 1000m
	// executor: memory 15360Mi, cpu 3500m
}

// An admission webhook can turn down what Spark would, and say which setting is at fault.
func ExamplePod_refused() {
	_, err := impl.Pod(spec.PodInput{Conf: map[string]string{"spark.executor.memory": "2Gi"}})
	fmt.Println(errors.Is(err, spec.ErrRefused))
	fmt.Println(err)
	// Output:
	// true
	// refused: spark.executor.memory: "2Gi" is not a size: Spark takes a whole number and one of b, k, m, g, t or p, as in 1536m or 2g
}
