package impl

import (
	"slices"

	"github.com/allot/allot/model/spec"
)

// masterPool holds the workers. The whole history is known in advance, so each
// id gets a slot in id order, and from then on comparing slots compares ids.
type masterPool struct {
	ids       []string
	slots     []masterSlot
	live      []int32 // ascending
	cores     int32   // of all live workers
	addresses [spec.MaxMasterAddress/64 + 1]uint64

	// ranking has a key for each worker with a free core, the best last. It is
	// right for all but the unranked, which are moved only when an app needs it.
	ranking  []int64
	unranked []int32
	newKeys  []int64 // a buffer
	// freed lists the workers that have joined or gained room since the last pass.
	freed []int32
}

type masterSlot struct {
	coresFree, memoryFree int32
	cores, address        int32
	launchBytes           int64
	// rankedCores is what its key in the ranking says: 0 if it has none.
	rankedCores                   int32
	live, unranked, freed, inLine bool
	lastExecutor                  spec.MasterExecutor
	drivers                       []int32 // removed ones too
}

func newMasterPool(ids []string) masterPool {
	slices.Sort(ids)
	ids = slices.Compact(ids)
	return masterPool{
		ids: ids, slots: make([]masterSlot, len(ids)),
		live: make([]int32, 0, len(ids)), ranking: make([]int64, 0, len(ids)),
	}
}

func (p *masterPool) find(id string) (slot int32, live bool) {
	i, found := slices.BinarySearch(p.ids, id)
	return int32(i), found && p.slots[i].live
}

func (p *masterPool) holds(address int32) bool { return p.addresses[address/64]>>(address%64)&1 != 0 }

func (p *masterPool) toggle(address int32) { p.addresses[address/64] ^= 1 << (address % 64) }

func (p *masterPool) add(slot int32, e *spec.MasterEvent) {
	w := &p.slots[slot]
	w.live, w.cores, w.address = true, e.Cores, e.Address
	w.launchBytes = int64(spec.MasterLaunchBytes + len(e.Worker))
	for _, c := range []byte(e.Worker) {
		if c < 0x20 || c == '"' || c == '\\' {
			w.launchBytes += 5 // the rest of its escape
		}
	}
	w.lastExecutor, w.drivers = spec.MasterExecutor{App: -1}, w.drivers[:0]
	place, _ := slices.BinarySearch(p.live, slot)
	p.live = slices.Insert(p.live, place, slot)
	p.cores += w.cores
	p.toggle(w.address)
	p.release(slot, e.Cores, e.MemoryMB)
}

// remove leaves the slot with nothing free, which takes it out of the ranking.
func (p *masterPool) remove(slot int32) {
	w := &p.slots[slot]
	w.live = false
	place, _ := slices.BinarySearch(p.live, slot)
	p.live = slices.Delete(p.live, place, place+1)
	p.cores -= w.cores
	p.toggle(w.address)
	p.take(slot, w.coresFree, w.memoryFree)
}

func (p *masterPool) take(slot, cores, memory int32) {
	w := &p.slots[slot]
	w.coresFree -= cores
	w.memoryFree -= memory
	if !w.unranked {
		w.unranked = true
		p.unranked = append(p.unranked, slot)
	}
}

func (p *masterPool) release(slot, cores, memory int32) {
	p.take(slot, -cores, -memory)
	if w := &p.slots[slot]; !w.freed {
		w.freed = true
		p.freed = append(p.freed, slot)
	}
}

func (p *masterPool) forgetFreed() {
	for _, slot := range p.freed {
		p.slots[slot].freed = false
	}
	p.freed = p.freed[:0]
}

// gained is the most cores, and the most memory, that any freed worker has.
func (p *masterPool) gained() (most masterSize) {
	for _, slot := range p.freed {
		w := &p.slots[slot]
		size := masterSizeOf(w.coresFree, w.memoryFree)
		most = masterSize{max(most.cores, size.cores), max(most.memory, size.memory)}
	}
	return most
}

// ranked returns the keys in ascending order. A key is a worker's free cores
// and then its slot, so among equals the greater id is the better.
func (p *masterPool) ranked() []int64 {
	for _, slot := range p.unranked {
		w := &p.slots[slot]
		w.unranked = false
		// An executor that is replaced on the spot leaves its worker where it was.
		if w.rankedCores == w.coresFree {
			continue
		}
		if w.rankedCores > 0 {
			place, _ := slices.BinarySearch(p.ranking, int64(w.rankedCores)<<32|int64(slot))
			p.ranking = slices.Delete(p.ranking, place, place+1)
		}
		if w.rankedCores = w.coresFree; w.rankedCores > 0 {
			p.newKeys = append(p.newKeys, int64(w.rankedCores)<<32|int64(slot))
		}
	}

	// Merged in from the best down, the new keys move each old one at most once.
	slices.Sort(p.newKeys)
	end := len(p.ranking)
	p.ranking = p.ranking[:end+len(p.newKeys)]
	for before, key := range slices.Backward(p.newKeys) {
		place, _ := slices.BinarySearch(p.ranking[:end], key)
		copy(p.ranking[place+before+1:], p.ranking[place:end])
		p.ranking[place+before], end = key, place
	}
	p.unranked, p.newKeys = p.unranked[:0], p.newKeys[:0]
	return p.ranking
}
