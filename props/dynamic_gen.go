package props

import (
	"math"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

func generateDynamic(g *draw.Gen, release spec.Release) spec.DynamicInput {
	h := dynamicHistory{g: g, in: spec.DynamicInput{Spark: sparkKey(g, release)}, tasksLeft: top}
	// The model, Spark and any plain candidate pay for each tick, so few cases last hours and none lasts two days.
	h.horizon = []int64{150_000, 1 << 22, 1 << 25, 1 << 27}[g.Pick(0, 9778, 200, 20, 2)]
	// A history is long by having many steps, or by having steps that repeat one kind of event.
	shape := []struct{ steps, repeats int }{
		{12, 1}, {40, 1}, {16, 6}, {130, 1}, {14, 40}, {26, 320}, {600, 1}, {2_000, 1},
	}[g.Pick(0, 560, 760, 380, 170, 80, 40, 9, 1)]
	h.repeats = shape.repeats
	h.outage = []int64{4_000, 30_000, 300_000}[g.Pick(0, 900, 95, 5)]
	if shape.steps*shape.repeats > 200 {
		h.outage = min(h.outage, 30_000)
	}
	// Only a stage of more than 2^30 tasks can make the ramp overflow.
	h.giant = g.Chance(7)

	h.drawBounds()
	h.drawRates()
	h.drawHabits()
	g.Repeat(0, 4, shape.steps, h.drawStep)
	g.Sometimes(90, h.wait)
	g.Sometimes(50, h.wait)
	h.in.UntilMS = int32(h.now)
	g.Sometimes(3, h.breakSetting)
	return h.in
}

func (h *dynamicHistory) drawBounds() {
	g, in := h.g, &h.in
	// A bound in the millions leaves nothing to ramp or to kill, so most stay small.
	most := []int32{6, 300, top}[g.Pick(0, 70, 15, 15)]
	g.Maybe(35, func() { in.Min = g.Amount(1, 1, 3, most) })
	least := int64(in.Min)
	bounded := 40
	if h.giant {
		most, bounded = top, 15
	}
	g.Sometimes(bounded, func() {
		in.Max = new(g.Amount(max(in.Min, 1), 1, saturated(least+12), top, least, least+1<<g.Int(1, 1, 8)-1))
	})
	start := func() int32 {
		if g.Chance(5) {
			return -1 - g.Amount(0, 0, 2, top)
		}
		if g.Chance(20) {
			return g.Amount(0, 0, 8, top, least, int64(given(in.Max, top)))
		}
		return g.Amount(0, 0, 8, most)
	}
	g.Sometimes(35, func() { in.Initial = start() })
	g.Sometimes(15, func() { in.Instances = start() })
}

func (h *dynamicHistory) drawRates() {
	g, in := h.g, &h.in
	// The two divide the need together, so they tend to be set together. They would shrink a giant stage below overflowing.
	scaled := draw.OneOf(g, 0, 10, 10, 10, 80)
	if h.giant {
		scaled = 10
	}
	g.Sometimes(scaled, func() { in.TasksPerExecutor = new(g.Amount(1, 1, 12, top, 2, 4, 6)) })
	g.Sometimes(scaled, func() {
		switch g.Pick(0, 15, 60, 8, 12, 5) {
		case 0:
			in.Ratio = new(1 / float64(g.Int(1, 1, 10)))
		case 1:
			in.Ratio = new(float64(g.Int(1, 1, 100)) / 100)
		case 2:
			in.Ratio = new(1 - math.Ldexp(1, -int(g.Int(1, 1, 53))))
		case 3:
			in.Ratio = new(math.Ldexp(float64(g.Wide64(1, 1, 1<<53)), -53))
		default:
			in.Ratio = new(math.Ldexp(1, -int(g.Wide(1, 1, 1074))))
		}
	})

	timeout := func(least int32) *int32 {
		switch g.Pick(0, 55, 25, 10, 10) {
		case 0:
			return new(1000 * g.Int(1, 1, 4))
		case 1:
			return new(g.Amount(least, least, 5_999, 9_999, 1000, 2000, 3000))
		case 2:
			return new(max(least, 0) + g.Int(0, 0, int32(h.horizon/4)))
		default:
			return new(max(least, 0) + g.Wide(0, 0, top-max(least, 0)))
		}
	}
	g.Sometimes(35, func() { in.BacklogTimeoutMS = timeout(1000) })
	g.Sometimes(35, func() { in.SustainedTimeoutMS = timeout(1000) })
	g.Maybe(85, func() { in.IdleTimeoutMS = timeout(-999) })
	h.backlog, h.sustained, h.idle = dynamicTimeouts(*in)
}

// breakSetting gives one setting a value that Spark refuses.
func (h *dynamicHistory) breakSetting() {
	g, in := h.g, &h.in
	which, beyond := g.Index(0, 9), g.Amount(0, 0, 2, top, 0, 999)
	switch which {
	case 0:
		in.Min = -1 - beyond
	case 1:
		in.Max = new(-beyond)
	case 2:
		in.Max = new(min(given(in.Max, top), top-1))
		in.Min = saturated(int64(*in.Max) + 1 + int64(beyond))
	case 3:
		in.TasksPerExecutor = new(int32(0))
	case 4:
		in.Ratio = new(float64(-beyond) / 4)
	case 5:
		in.Ratio = new(math.Nextafter(1, 2) + float64(beyond)/4)
	case 6:
		in.BacklogTimeoutMS = new(999 - beyond)
	case 7:
		in.SustainedTimeoutMS = new(999 - beyond)
	default:
		in.IdleTimeoutMS = new(-saturated(1000 + int64(beyond)))
	}
}

// wait lets time pass, often up to a deadline or to just beside one.
func (h *dynamicHistory) wait() {
	g := h.g
	// Each event extends the horizon, and no wait takes more than half of what is left, so time never stands still.
	room := max(h.horizon+2000*int64(len(h.in.Events))-h.now, 0) / 2
	long := 4
	if h.giant || h.horizon > 1<<20 {
		long = 30
	}

	var gap int64
	switch g.Pick(0, 25, 15, 20, 35, long, 3) {
	case 0:
		gap = 1000 * int64(g.Int(1, 1, 5))
	case 1:
		gap = dynamicTickMS * int64(g.Int(1, 1, 12))
	case 2:
		gap = int64(g.Amount(1, 1, 1_200, 10_000, dynamicTickFrom(h.now+1)-h.now))
	case 3:
		deadline := h.nextDeadline(g.Index(0, 5))
		gap = int64(g.Amount(0, 0, int32(min(deadline, room)), int32(room),
			deadline, dynamicTickFrom(h.now+deadline)-h.now, deadline-dynamicTickMS, deadline+dynamicTickMS))
	case 4:
		gap = int64(g.Int(0, 0, int32(room)))
	default:
		gap = int64(g.Wide(0, 0, int32(room)))
	}
	gap = min(gap, room)

	// Both an overflowing ramp and an unreachable cluster manager make the answer grow with time.
	if h.tasksLeft < 1<<30 {
		gap = min(gap, 100*h.sustained)
	}
	if h.unreachable {
		gap = min(gap, max(h.outage, 2*dynamicTickMS))
		h.outage -= gap
	}
	h.now += gap
}

// nextDeadline is the wait until a moment at which something may be due.
func (h *dynamicHistory) nextDeadline(which int) int64 {
	var at int64
	switch which {
	case 0:
		at = h.idleSince + h.idle
	case 1:
		at = h.firstIdleSince + h.idle
	default:
		// The timer's next turn, or one of the two after it.
		at = h.armedAt + h.backlog
		if at <= h.now {
			at = dynamicTickFrom(at)
			at += (max(h.now-at, 0)/h.sustained + 1) * h.sustained
		}
		at += int64(which-2) * h.sustained
	}
	if at <= h.now {
		return h.idle
	}
	return at - h.now
}
