package model

import (
	"fmt"
	"slices"

	"github.com/allot/allot/model/spec"
)

// cutStages makes a map stage for every wide dependency that the last RDD needs,
// and then the result stage. Two shuffles of one RDD are two stages.
//
// Spark's own stage ids follow the order of a hash table. Here stages are
// numbered by the RDD that holds the dependency, then by its place in that list.
func cutStages(rdds []spec.RDD) ([]spec.Stage, error) {
	last := int32(len(rdds) - 1)
	var tops []int32                       // by stage: the RDD that it computes
	shuffles := make([][]int32, len(rdds)) // by RDD: the stages that it reads
	for _, id := range lineage(last, func(id int32) []int32 { return slices.Concat(rdds[id].Narrow, rdds[id].Wide) }) {
		for _, top := range rdds[id].Wide {
			shuffles[id] = append(shuffles[id], int32(len(tops)))
			tops = append(tops, top)
		}
	}
	tops = append(tops, last)

	stages := make([]spec.Stage, len(tops))
	size := 0
	for i, top := range tops {
		s := &stages[i]
		s.Tasks = rdds[top].Partitions
		s.RDDs = lineage(top, func(id int32) []int32 { return rdds[id].Narrow })
		size += int(s.Tasks)
		for _, id := range s.RDDs {
			s.Parents = append(s.Parents, shuffles[id]...)
			size += 1 + len(rdds[id].Narrow) + len(rdds[id].Wide)
		}
		if size > spec.MaxExpansion {
			return nil, fmt.Errorf("%w: rdds: the stages hold more than %d tasks, RDDs and dependencies",
				spec.ErrInvalid, spec.MaxExpansion)
		}
	}
	return stages, nil
}

// lineage lists an RDD and all that it reaches, in ascending order.
func lineage(top int32, dependencies func(int32) []int32) []int32 {
	var reached []int32
	visited := map[int32]bool{}
	var visit func(int32)
	visit = func(id int32) {
		if visited[id] {
			return
		}
		visited[id] = true
		for _, dependency := range dependencies(id) {
			visit(dependency)
		}
		reached = append(reached, id)
	}
	visit(top)
	slices.Sort(reached)
	return reached
}

// checkFetchFailures makes sure that each failure names things that the job has.
func checkFetchFailures(failures []spec.FetchFailure, stages []spec.Stage) error {
	for i, f := range failures {
		var problem string
		switch {
		case int(f.Stage) >= len(stages):
			problem = fmt.Sprintf("stage: the job has no stage %d", f.Stage)
		case f.Partition >= stages[f.Stage].Tasks:
			problem = fmt.Sprintf("partition: stage %d has no partition %d", f.Stage, f.Partition)
		case !slices.Contains(stages[f.Stage].Parents, f.Parent):
			problem = fmt.Sprintf("parent: stage %d has no parent %d", f.Stage, f.Parent)
		case f.Lost >= stages[f.Parent].Tasks:
			problem = fmt.Sprintf("lost: stage %d has no partition %d", f.Parent, f.Lost)
		default:
			continue
		}
		return fmt.Errorf("%w: failures[%d].%s", spec.ErrInvalid, i, problem)
	}
	return nil
}
