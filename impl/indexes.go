package impl

// lowestFirst is a binary min-heap. The standard one would box every item.
type lowestFirst []int32

func (h *lowestFirst) push(item int32) {
	heap := append(*h, item)
	at := len(heap) - 1
	for ; at > 0 && heap[(at-1)/2] > item; at = (at - 1) / 2 {
		heap[at] = heap[(at-1)/2]
	}
	heap[at], *h = item, heap
}

func (h *lowestFirst) pop() int32 {
	heap := *h
	last := len(heap) - 1
	lowest, item, at := heap[0], heap[last], 0
	for child := 1; child < last; child = 2*at + 1 {
		if heap[child+1] < heap[child] {
			child++
		}
		if item <= heap[child] {
			break
		}
		heap[at], at = heap[child], child
	}
	heap[at], *h = item, heap[:last]
	return lowest
}

// groupedLists is a list of lists in two allocations.
type groupedLists struct {
	items []int32
	ends  []int32 // list i is items[ends[i]:ends[i+1]]
}

// of returns a list without spare capacity, so that appending to it is safe.
func (g groupedLists) of(i int32) []int32 { return g.items[g.ends[i]:g.ends[i+1]:g.ends[i+1]] }

// invertLists turns each owner's list of keys into each key's list of owners, in descending order.
func invertLists(owners, keys int, keysOf func(owner int) []int32) groupedLists {
	ends := make([]int32, keys+1)
	for owner := range owners {
		for _, key := range keysOf(owner) {
			ends[key]++
		}
	}
	for key := range keys {
		ends[key+1] += ends[key]
	}
	items := make([]int32, ends[keys])
	for owner := range owners {
		for _, key := range keysOf(owner) {
			ends[key]--
			items[ends[key]] = int32(owner)
		}
	}
	return groupedLists{items: items, ends: ends}
}
