package props

import (
	"math"
	"sort"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

// containerHeadroom is kept free below 2^31, so that a default heap and overhead fit beside whatever was drawn before them.
const containerHeadroom = 2048

func generateContainer(g *draw.Gen, release spec.Release) spec.ContainerInput {
	c := &containerView{
		Spark:      sparkKey(g, release),
		Role:       spelled(g, []spec.Role{spec.RoleExecutor, spec.RoleDriver, spec.RoleAM}[g.Pick(2, 60, 22, 18)], spec.RoleExecutor),
		Calculator: spelled(g, draw.OneOf(g, 1, spec.CalculatorDefault, spec.CalculatorDominant), spec.CalculatorDefault),
	}
	// The small scope varies the settings or the cluster; the two together would be too many cases.
	focus := g.Pick(1, 10, 10, 80)
	settings, cluster := 1, 1
	switch focus {
	case 0:
		cluster = 0
	case 1:
		settings = 0
	}

	generateContainerSteps(g, c, cluster)
	request := generateContainerMemory(g, c, settings)
	step, most := c.increment(), int32(top)
	if release == spec.Spark24 {
		most -= step.VCores - 1
	}
	g.Maybe(60, func() {
		c.Cores = new(g.Amount(1, 2, 5, most, int64(step.VCores)*int64(g.Int(1, 1, 3)), int64(c.maximum().VCores), 2))
	})
	generateContainerCeilings(g, c, request, cluster)
	return spec.ContainerInput(*c)
}

// generateContainerSteps draws a minimum and an increment that a scheduler would start with.
func generateContainerSteps(g *draw.Gen, c *containerView, scale int) {
	g.Maybe(30*scale, func() {
		c.Increment = &spec.Resource{
			MemoryMB: g.Amount(1, 2, 1024, top-containerHeadroom, everydayMemory(g), 512, 1024),
			VCores:   g.Amount(1, 2, 2, top, 1),
		}
	})
	g.Maybe(60*scale, func() {
		least, most := int32(1), spec.Resource{MemoryMB: top - containerHeadroom, VCores: top}
		step := given(c.Increment, spec.Resource{MemoryMB: 1 << 30, VCores: 1 << 30})
		if c.Increment != nil {
			least, most.MemoryMB = 0, top
		}
		if c.Spark == spec.Spark24 {
			most = spec.Resource{MemoryMB: top - step.MemoryMB + 1, VCores: top - step.VCores + 1}
		}
		c.Minimum = &spec.Resource{
			MemoryMB: g.Amount(least, 2, 2048, most.MemoryMB, everydayMemory(g), 512, int64(c.increment().MemoryMB)),
			VCores:   g.Amount(least, 1, 2, most.VCores, 1),
		}
	})
}

// generateContainerMemory draws each part of the request within the room that
// the others leave under 2^31, and returns their sum. An ignored field is unbounded.
func generateContainerMemory(g *draw.Gen, c *containerView, scale int) (request int64) {
	step := int64(c.increment().MemoryMB)
	room := top - step
	most := func(counts bool) int32 {
		if counts {
			return saturated(room - containerHeadroom)
		}
		return top
	}
	g.Maybe(30*scale, func() { c.OffHeapMB = g.Amount(1, 1, 2048, most(c.isExecutor()), everydayMemory(g)) })
	room -= c.offHeap()
	g.Maybe(30*scale, func() { c.PySparkMB = g.Amount(1, 1, 2048, most(c.isExecutor()), everydayMemory(g)) })
	room -= c.pySpark()
	g.Maybe(30, func() { c.OverheadMB = new(g.Amount(0, 0, 1024, most(true), 0, 384, everydayMemory(g))) })
	g.Maybe(30*scale, func() {
		c.MinOverheadMB = new(g.Amount(0, 1, 1024, most(c.hasFloor() && c.computes()), 0, 384, everydayMemory(g)))
	})
	g.Maybe(45*scale, func() {
		if c.OverheadFactor = new(containerFactor(g)); c.hasFactor() && c.computes() {
			*c.OverheadFactor = min(*c.OverheadFactor, float64(room/2))
		}
	})

	factor, floor := c.factor(), c.floor()
	withOverhead := func(heap int64) int64 {
		if c.OverheadMB != nil {
			return heap + int64(*c.OverheadMB)
		}
		return heap + max(shareOfHeap(heap, factor), floor)
	}
	largestHeap := func(limit int64) int64 {
		return int64(sort.Search(int(max(limit, 0)), func(below int) bool { return withOverhead(int64(below)+1) > limit }))
	}
	extras, odds := c.offHeap()+c.pySpark(), 85
	if withOverhead(c.heap()) > room {
		odds = 100
	}
	g.Maybe(odds, func() {
		var anchor int64
		largest := largestHeap(room)
		switch g.Pick(0, 25, 18, 12, 28, 17) {
		case 0:
			anchor = everydayMemory(g)
		case 1:
			c.MemoryMB = new(int32(min(roundHeap(g, factor), largest)))
			return
		case 2: // the share overtakes the floor
			anchor = int64(min(float64(floor+1)/factor, top))
		case 3: // the request needs no rounding
			anchor = largestHeap(step*int64(g.Int(1, 1, 8)) - extras)
		default:
			anchor = largestHeap(int64(c.maximum().MemoryMB) - extras)
		}
		c.MemoryMB = new(g.Amount(1, 2, 6000, int32(largest), anchor))
	})
	return withOverhead(c.heap()) + extras
}

func containerFactor(g *draw.Gen) float64 {
	switch g.Pick(0, 30, 45, 10, 8, 7) {
	case 0:
		return draw.OneOf(g, 1, 0.5, 1, 0.1, 0.2, 0.4, 0.25, 0.1875, 0.07, 2)
	case 1:
		return float64(g.Int(1, 1, 150)) / 100
	case 2:
		return float64(g.Int(1, 1, 9999)) / 1000
	case 3:
		return 1 / float64(g.Wide(1, 1, top))
	default:
		return float64(g.Int(1, 1, 99)) * math.Pow10(int(g.Wide(0, 0, 306))*draw.OneOf(g, 0, 1, -1))
	}
}

// generateContainerCeilings ties the maximum to the request, and the node to about what is granted.
func generateContainerCeilings(g *draw.Gen, c *containerView, request int64, scale int) {
	minimum, step, stock := c.minimum(), c.increment(), c.maximum()
	rounded := func(request int64, minimum, step int32) int64 {
		return (max(request, int64(minimum)) + int64(step) - 1) / int64(step) * int64(step)
	}
	memory, vcores := rounded(request, minimum.MemoryMB, step.MemoryMB), rounded(int64(c.cores()), minimum.VCores, step.VCores)

	// Most maximums let the request through, since a refusal leaves little to check.
	ceiling := func(minimum int32, request, rounded int64) int32 {
		least := max(minimum, saturated(request))
		if g.Flip(12) {
			least = max(minimum, saturated(request>>g.Index(0, 4)-1))
		}
		return g.Amount(least, least, saturated(4*rounded), top, request, rounded, rounded*int64(g.Int(1, 1, 8)))
	}
	odds := 65 * scale
	switch {
	case minimum.MemoryMB > stock.MemoryMB || minimum.VCores > stock.VCores:
		odds = 100
	case request > int64(stock.MemoryMB)+1 || c.cores() > stock.VCores+1:
		odds = 90 * scale
	}
	g.Maybe(odds, func() {
		c.Maximum = &spec.Resource{MemoryMB: ceiling(minimum.MemoryMB, request, memory), VCores: ceiling(minimum.VCores, int64(c.cores()), vcores)}
	})

	memory, vcores = min(memory, int64(c.maximum().MemoryMB)), min(vcores, int64(c.maximum().VCores))
	g.Sometimes(65*scale, func() {
		fit := int64(g.Wide(1, 1, 300))
		c.Node = &spec.Resource{
			MemoryMB: g.Amount(0, 0, saturated(12*memory), top, fit*memory, fit*request, 8*everydayMemory(g)),
			VCores:   g.Amount(0, 0, saturated(12*vcores), top, fit*vcores, fit*int64(c.cores())),
		}
	})
}

// roundHeap draws a heap of which a factor with two decimals takes a whole share,
// if it is exact. It mostly moves on to one nearby at which floating point is not.
func roundHeap(g *draw.Gen, factor float64) int64 {
	heap := 100 * int64(g.Int(1, 1, 400))
	if g.Chance(75) {
		for next := heap; next < heap+10_000; next += 100 {
			if fallsShort(next, factor) {
				return next
			}
		}
	}
	return heap
}
