package props

import (
	"slices"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model"
	"github.com/allot/allot/model/spec"
)

// taskScript writes the events of one set. A report drawn blindly would hardly
// ever name a running attempt, so it asks the model what its offers have launched.
type taskScript struct {
	g   *draw.Gen
	in  spec.TaskSetInput
	now int32

	// Per case: the odds of a partial offer, of a stray report, and of each way for time to pass.
	partial, stray int
	pace           [6]int
	tick           int32

	launches  []spec.TaskLaunch // as of the last look at the model
	running   []spec.TaskLaunch
	offered   bool // since that look
	lookWork  int
	done      []bool
	durations []int32 // ascending
	ended     bool
	encore    int // events still to write once the set has ended
}

// The kinds of step.
const (
	offerStep = iota
	checkStep
	succeedStep
	failStep
	succeedAndCheckStep
	failAndOfferStep
	checkAndOfferStep
	finishRaceStep
)

func generateTaskEvents(g *draw.Gen, in spec.TaskSetInput, size taskSetSize, racing bool) []spec.TaskSetEvent {
	s := &taskScript{
		g: g, in: in, done: make([]bool, len(in.Tasks)), encore: g.Index(0, 3),
		partial: draw.OneOf(g, 0, 0, 30, 70), stray: draw.OneOf(g, 0, 0, 0, 5, 20),
		tick: draw.OneOf[int32](g, 0, 10, 100, 400, 2_000, 100_000),
		pace: [...]int{30, draw.OneOf(g, 0, 15, 3, 40), draw.OneOf(g, 0, 10, 2, 25), 0, draw.OneOf(g, 0, 0, 0, 0, 3), 0},
	}
	if g.Chance(4) {
		s.pace[leapTime] = 4
	}
	s.in.Events = make([]spec.TaskSetEvent, 0, size.steps)
	odds := [...]int{
		offerStep: 8, checkStep: draw.OneOf(g, 0, 2, 4, 0), succeedStep: draw.OneOf(g, 0, 2, 1, 3, 0), failStep: draw.OneOf(g, 0, 2, 4, 1, 0),
		succeedAndCheckStep: draw.OneOf(g, 0, 1, 0, 2), failAndOfferStep: draw.OneOf(g, 0, 2, 0, 6), checkAndOfferStep: draw.OneOf(g, 0, 4, 0, 8),
		finishRaceStep: draw.OneOf(g, 0, 4, 0, 12),
	}

	opening := 40
	if racing {
		odds[succeedStep], odds[succeedAndCheckStep], odds[failAndOfferStep], odds[checkAndOfferStep] = 1, 0, 6, 6
		opening = 95
	}
	if size.retries() {
		odds[offerStep], odds[failAndOfferStep] = 2, 20
	}

	// Many sets open as real ones do, with a round of offers and a first success. Speculation needs both.
	g.Sometimes(opening, func() {
		g.Repeat(fewestOf(g, 0, len(in.Tasks)+2), 0, len(in.Tasks)*3/2+2, s.offer)
		g.Sometimes(85, func() { s.report(spec.TaskSetTaskSucceeded) })
	})
	g.Repeat(0, 5, size.steps, func() {
		now := odds
		if len(s.running) == 0 && !s.offered && s.stray == 0 {
			now[succeedStep], now[failStep], now[succeedAndCheckStep], now[failAndOfferStep] = 0, 0, 0, 0
		}
		if len(s.durations) == 0 {
			now[finishRaceStep] = 0
		}
		step := g.Pick(failStep, now[:]...)
		if step != offerStep {
			s.consultModel()
		}
		burst := size.burst
		if step == checkStep || step == finishRaceStep || step != offerStep && len(in.Tasks) <= 6 && burst <= 3 {
			burst = 1
		}
		g.Repeat(1, 1, burst, func() { s.step(step) })
	})
	return s.in.Events
}

func (s *taskScript) step(step int) {
	switch step {
	case succeedStep, succeedAndCheckStep:
		s.report(spec.TaskSetTaskSucceeded)
	case failStep, failAndOfferStep:
		s.report(spec.TaskSetTaskFailed)
	case finishRaceStep:
		s.finishRace()
	}
	if step == checkStep || step == succeedAndCheckStep || step == checkAndOfferStep {
		s.g.Group(s.check)
	}
	if step == offerStep || step == failAndOfferStep || step == checkAndOfferStep {
		s.g.Group(s.offer)
	}
}

// consultModel learns what the offers so far have launched. Each look costs a
// whole run, so a long script stops looking and reports on what it knows.
func (s *taskScript) consultModel() {
	if !s.offered || s.ended || s.lookWork > 15_000 {
		return
	}
	s.offered, s.lookWork = false, s.lookWork+len(s.in.Events)*(1+len(s.in.Tasks)/100)
	if out, err := model.TaskSet(s.in); err == nil && len(out.Launches) >= len(s.launches) {
		s.running = append(s.running, out.Launches[len(s.launches):]...)
		s.launches, s.ended = out.Launches, out.Status != spec.TaskSetRunning
	}
}

func (s *taskScript) write(e spec.TaskSetEvent) {
	if s.ended {
		if s.encore--; s.encore < 0 {
			return
		}
	}
	e.AtMS = s.now
	s.in.Events = append(s.in.Events, e)
}

func (s *taskScript) offer() {
	host := s.in.Hosts[s.g.Index(1, len(s.in.Hosts))]
	partial := s.g.Chance(s.partial)
	s.passTime(s.pace)
	s.write(spec.TaskSetEvent{Kind: spec.TaskSetOffer, Host: host, Partial: partial})
	s.offered = true
}

func (s *taskScript) check() {
	if s.g.Chance(80) {
		pace := s.pace
		pace[thresholdTime] = 80
		s.passTime(pace)
	} else {
		s.now = saturated(int64(s.now) + 3000)
	}
	s.write(spec.TaskSetEvent{Kind: spec.TaskSetCheck})
}

func (s *taskScript) report(kind spec.TaskSetEventKind) {
	g := s.g
	if len(s.running) == 0 {
		s.consultModel()
	}
	e := spec.TaskSetEvent{Kind: kind}
	switch {
	case g.Chance(s.stray):
		e.Task, e.Attempt = int32(g.Index(0, len(s.in.Tasks))), g.Amount(0, 0, 2, top, 0, 256, 65536)
	case len(s.running) > 0:
		last := int32(len(s.running) - 1)
		chosen := s.running[g.Amount(0, 0, last, last, int64(last))]
		e.Task, e.Attempt = chosen.Task, chosen.Attempt
	default:
		return
	}
	s.writeReport(e)
}

// finishRace ends both attempts of the task that was copied last, in either order. The first mostly succeeds.
func (s *taskScript) finishRace() {
	var rivals []spec.TaskLaunch
	for _, l := range slices.Backward(s.running) {
		if len(rivals) == 0 && l.Speculative || len(rivals) == 1 && l.Task == rivals[0].Task {
			rivals = append(rivals, l)
		}
	}
	if s.g.Chance(50) {
		slices.Reverse(rivals)
	}
	for place, l := range rivals {
		kind := spec.TaskSetTaskSucceeded
		if s.g.Chance(15 + 45*place) {
			kind = spec.TaskSetTaskFailed
		}
		s.writeReport(spec.TaskSetEvent{Kind: kind, Task: l.Task, Attempt: l.Attempt})
	}
}

func (s *taskScript) writeReport(e spec.TaskSetEvent) {
	s.g.Group(func() { s.passTime(s.pace) })
	s.write(e)

	place := slices.IndexFunc(s.running, func(l spec.TaskLaunch) bool { return l.Task == e.Task && l.Attempt == e.Attempt })
	if place < 0 {
		return
	}
	if e.Kind == spec.TaskSetTaskSucceeded && !s.done[e.Task] {
		duration := s.now - s.launchTime(s.running[place])
		rank, _ := slices.BinarySearch(s.durations, duration)
		s.durations, s.done[e.Task] = slices.Insert(s.durations, rank, duration), true
		s.ended = s.ended || len(s.durations) == len(s.done)
	}
	s.running = slices.Delete(s.running, place, place+1)
}

func (s *taskScript) launchTime(l spec.TaskLaunch) int32 { return s.in.Events[l.Event].AtMS }

// The ways for time to pass.
const (
	noTime = iota
	tickTime
	waitTime
	thresholdTime
	anyTime
	leapTime
)

// passTime moves the clock, often to the very moment when a wait runs out or an attempt is overdue.
func (s *taskScript) passTime(pace [6]int) {
	g, target := s.g, int64(s.now)
	switch g.Pick(noTime, pace[:]...) {
	case tickTime:
		target += int64(g.Int(1, 1, s.tick))
	case waitTime: // the timer is at the start or at some recent offer
		var since int32
		if back := int(g.Wide(1, 1, 12)); back <= len(s.in.Events) {
			since = s.in.Events[len(s.in.Events)-back].AtMS
		}
		target = int64(since) + int64(localityWait(s.in)) + draw.OneOf[int64](g, 0, 0, -1, 0, 1)
	case thresholdTime:
		if len(s.running) > 0 {
			since := s.launchTime(s.running[len(s.running)-1-g.Index(0, len(s.running))])
			target = int64(since) + s.likelyThreshold() + draw.OneOf[int64](g, 0, 1, 0, 1, 2)
		}
	case anyTime:
		target += int64(g.Wide(0, 0, top))
	case leapTime:
		target += (top - target) * int64(g.Int(4, 4, 8)) / 8
	}
	s.now = max(s.now, saturated(target))
}

// likelyThreshold is the age at which an attempt is overdue, by some reading of "median".
func (s *taskScript) likelyThreshold() int64 {
	n := len(s.durations)
	if n == 0 {
		return 100
	}
	lower, upper := float64(s.durations[(n-1)/2]), float64(s.durations[n/2])
	multiplier := 3.0
	if s.in.Spark == spec.Spark24 || s.in.Spark == spec.Spark35 {
		multiplier = 1.5
	}
	threshold := given(s.in.SpeculationMultiplier, multiplier) * draw.OneOf(s.g, 0, upper, (lower+upper)/2)
	return int64(min(max(threshold, 100), top))
}
