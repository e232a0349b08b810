// Package podsize stands for an operator's own code. It knows the common settings of a pod's memory, and no others.
package podsize

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// MemoryMB is the memory of the pod of a "driver" or an "executor".
func MemoryMB(role string, jvm bool, conf map[string]string) (int64, error) {
	heap, err := mebibytes(cmp.Or(conf["spark."+role+".memory"], "1g"))
	if err != nil {
		return 0, err
	}
	if text, set := conf["spark."+role+".memoryOverhead"]; set {
		overhead, err := mebibytes(text)
		return heap + overhead, err
	}
	factor := 0.4
	if jvm {
		factor = 0.1
	}
	return heap + max(int64(factor*float64(heap)), 384), nil
}

func mebibytes(size string) (int64, error) {
	digits, inGiB := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(size), "b"), "g")
	amount, err := strconv.ParseInt(strings.TrimSuffix(digits, "m"), 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%q is not a size", size)
	}
	if inGiB {
		amount *= 1024
	}
	return amount, nil
}
