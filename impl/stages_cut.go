package impl

import (
	"fmt"
	"slices"

	"github.com/allot/allot/model/spec"
)

// cutJob cuts the graph into stages without recursion.
func cutJob(rdds []spec.RDD) ([]spec.Stage, error) {
	tops, firstShuffle := numberShuffles(rdds)
	stages := make([]spec.Stage, len(tops))
	seenBy := make([]int32, len(rdds)) // the last stage to reach each RDD, counted from 1
	var reached, parents []int32
	var lists listArena
	size := 0
	for id, top := range tops {
		stamp := int32(id + 1)
		reached = append(reached[:0], top)
		for next := 0; next < len(reached); next++ {
			rdd := &rdds[reached[next]]
			size += 1 + len(rdd.Narrow) + len(rdd.Wide)
			for _, dependency := range rdd.Narrow {
				if seenBy[dependency] != stamp {
					seenBy[dependency] = stamp
					reached = append(reached, dependency)
				}
			}
		}
		if size += int(rdds[top].Partitions); size > spec.MaxExpansion {
			return nil, fmt.Errorf("%w: rdds: the stages hold more than %d tasks, RDDs and dependencies",
				spec.ErrInvalid, spec.MaxExpansion)
		}
		slices.Sort(reached)

		// Each RDD's shuffles have consecutive numbers, so ascending RDDs give ascending parents.
		parents = parents[:0]
		for _, rdd := range reached {
			for place := range rdds[rdd].Wide {
				parents = append(parents, firstShuffle[rdd]+int32(place))
			}
		}
		stages[id] = spec.Stage{RDDs: lists.clone(reached), Parents: lists.clone(parents), Tasks: rdds[top].Partitions}
	}
	return stages, nil
}

// numberShuffles returns the RDD that each stage computes, and for each RDD the
// stage of its first wide dependency.
func numberShuffles(rdds []spec.RDD) (tops, firstShuffle []int32) {
	// Dependencies point backwards, so one sweep from the end finds all that is needed.
	last := len(rdds) - 1
	needed := make([]bool, len(rdds))
	needed[last] = true
	for id := last; id >= 0; id-- {
		if !needed[id] {
			continue
		}
		for _, dependency := range rdds[id].Narrow {
			needed[dependency] = true
		}
		for _, dependency := range rdds[id].Wide {
			needed[dependency] = true
		}
	}
	tops, firstShuffle = make([]int32, 0, len(rdds)), make([]int32, len(rdds))
	for id := range rdds {
		if needed[id] {
			firstShuffle[id] = int32(len(tops))
			tops = append(tops, rdds[id].Wide...)
		}
	}
	return append(tops, int32(last)), firstShuffle
}

// listArena carves many short lists out of few allocations. Each list has no
// spare capacity, so a caller that appends to one cannot reach the next.
type listArena struct {
	free []int32
	used int
}

func (a *listArena) take(n int) []int32 {
	if a.used += n; n > len(a.free) {
		a.free = make([]int32, n+a.used/2)
	}
	list := a.free[:n:n]
	a.free = a.free[n:]
	return list
}

func (a *listArena) clone(from []int32) []int32 {
	list := a.take(len(from))
	copy(list, from)
	return list
}

// misnamedFailure returns the key and the reason if the failure names something that the job lacks.
func misnamedFailure(f spec.FetchFailure, stages []spec.Stage) string {
	if int(f.Stage) >= len(stages) {
		return fmt.Sprintf("stage: the job has no stage %d", f.Stage)
	}
	if f.Partition >= stages[f.Stage].Tasks {
		return fmt.Sprintf("partition: stage %d has no partition %d", f.Stage, f.Partition)
	}
	if _, found := slices.BinarySearch(stages[f.Stage].Parents, f.Parent); !found {
		return fmt.Sprintf("parent: stage %d has no parent %d", f.Stage, f.Parent)
	}
	if f.Lost >= stages[f.Parent].Tasks {
		return fmt.Sprintf("lost: stage %d has no partition %d", f.Parent, f.Lost)
	}
	return ""
}
