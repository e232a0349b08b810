package impl

import "math"

// masterSize is cores and memory, each plus one. That leaves the zero value
// below every real size, and masterAbsent above.
type masterSize struct{ cores, memory uint32 }

var masterAbsent = masterSize{math.MaxUint32, math.MaxUint32}

func masterSizeOf(cores, memory int32) masterSize {
	return masterSize{uint32(cores) + 1, uint32(memory) + 1}
}

// masterQueue holds, by number, the room that must come free before a driver or
// app is worth another try. A newcomer needs none, so the next pass tries it.
//
// It is a binary tree in an array, with the root at 1 and the numbers at the
// leaves. A node has the least cores and the least memory below it, so a search
// skips whole runs of those that are too large.
type masterQueue struct {
	nodes  []masterSize
	length int64
}

func (q *masterQueue) has(number int32) bool {
	leaves := len(q.nodes) / 2
	return int(number) < leaves && q.nodes[leaves+int(number)] != masterAbsent
}

func (q *masterQueue) admit(number int32) {
	for int(number) >= len(q.nodes)/2 {
		q.double()
	}
	q.length++
	q.set(number, masterSize{})
}

func (q *masterQueue) drop(number int32) {
	q.length--
	q.set(number, masterAbsent)
}

func (q *masterQueue) set(number int32, need masterSize) {
	node := len(q.nodes)/2 + int(number)
	for q.nodes[node] = need; node > 1; node /= 2 {
		sibling := q.nodes[node^1]
		need = masterSize{min(need.cores, sibling.cores), min(need.memory, sibling.memory)}
		q.nodes[node/2] = need
	}
}

func (q *masterQueue) double() {
	old := q.nodes[len(q.nodes)/2:]
	q.nodes = make([]masterSize, max(4*len(old), 16))
	for i := range q.nodes {
		q.nodes[i] = masterAbsent
	}
	for number, need := range old {
		q.set(int32(number), need)
	}
}

// next returns the first number, from the given one on, whose need is within room.
func (q *masterQueue) next(from int32, room masterSize) (number int32, found bool) {
	leaves := len(q.nodes) / 2
	within := func(node int) bool { return q.nodes[node].cores <= room.cores && q.nodes[node].memory <= room.memory }
	if int(from) >= leaves || !within(1) {
		return 0, false
	}
	for node := leaves + int(from); ; {
		switch {
		case within(node) && node >= leaves:
			return int32(node - leaves), true
		case within(node):
			node *= 2
		default:
			for node%2 == 1 {
				node /= 2
			}
			if node == 0 {
				return 0, false
			}
			node++
		}
	}
}
