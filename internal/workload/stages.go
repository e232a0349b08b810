package workload

import "github.com/allot/allot/model/spec"

// StagesLineage is an iterative job: a chain of RDDs of 8 partitions, in which
// every second link is a shuffle. Every tenth stage meets one fetch failure.
func StagesLineage(rdds int) spec.StagesInput {
	in := spec.StagesInput{RDDs: []spec.RDD{{Partitions: 8}}}
	for id := int32(1); int(id) < rdds; id++ {
		rdd := spec.RDD{Partitions: 8, Narrow: []int32{id - 1}}
		if id%2 == 0 {
			rdd.Narrow, rdd.Wide = nil, rdd.Narrow
		}
		in.RDDs = append(in.RDDs, rdd)
		if stage := id / 2; id%20 == 0 {
			in.Failures = append(in.Failures, spec.FetchFailure{Stage: stage, Partition: stage % 8, Parent: stage - 1, Lost: stage % 7})
		}
	}
	return in
}

// StagesUnion is one RDD that reads a shuffle from each of the others, so that
// its stage is woken once for each of them.
func StagesUnion(rdds int) spec.StagesInput {
	var in spec.StagesInput
	union := spec.RDD{Partitions: 8}
	for id := range int32(rdds - 1) {
		in.RDDs, union.Wide = append(in.RDDs, spec.RDD{Partitions: 8}), append(union.Wide, id)
	}
	in.RDDs = append(in.RDDs, union)
	return in
}
