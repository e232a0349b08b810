package impl

import (
	"fmt"
	"math"
	"slices"

	"github.com/allot/allot/model/spec"
)

const (
	dynamicTick  = 100
	dynamicNever = 1 << 40 // later than any deadline, in milliseconds
)

// timeline is dynamic allocation between one moment that matters and the next.
type timeline struct {
	legacy                   bool // Spark 2.4
	backlog, sustained       int64
	ratio, tasksPerExecutor  float64
	ceiling                  int32
	round                    spec.TargetInput // holds the target and the step from round to round
	awake, unreachable       bool             // awake is past start-up
	timer                    int64
	pending, demand, working int32 // demand is pending and running tasks; working is active stages

	stages timelineStages
	fleet  timelineFleet

	requests []spec.DynamicRequest
	kills    []spec.DynamicKill
	room     int64 // what is left of spec.MaxExpansion
}

// Dynamic runs dynamic allocation over a timeline. It does not run every tick,
// but jumps to the next at which anything can happen, so its cost follows the
// events and the answer, not the length of time.
func Dynamic(in spec.DynamicInput) (spec.DynamicOutput, error) {
	if err := in.Validate(); err != nil {
		return spec.DynamicOutput{}, err
	}
	var t timeline
	if err := t.configure(&in); err != nil {
		return spec.DynamicOutput{}, err
	}
	t.send(0, t.round.Target)

	var from int64 // every tick before this time is done
	for i := range in.Events {
		e := &in.Events[i]
		if at := int64(e.AtMS); at > from {
			if !t.runTicks(from, at) {
				return spec.DynamicOutput{}, errTimelineSize
			}
			from = tickFrom(at)
		}
		if broken := t.apply(e); broken != "" {
			return spec.DynamicOutput{}, fmt.Errorf("%w: events[%d].%s", spec.ErrInvalid, i, broken)
		}
	}
	if !t.runTicks(from, int64(in.UntilMS)+1) {
		return spec.DynamicOutput{}, errTimelineSize
	}
	return spec.DynamicOutput{Requests: t.requests, Kills: t.kills, Target: t.round.Target, ToAdd: t.round.ToAdd}, nil
}

var errTimelineSize = fmt.Errorf("%w: until_ms: the requests, kills and timed-out executors pass the limit of %d", spec.ErrInvalid, spec.MaxExpansion)

func (t *timeline) configure(in *spec.DynamicInput) error {
	backlog := orDefault(in.BacklogTimeoutMS, 1000)
	sustained, idle := orDefault(in.SustainedTimeoutMS, backlog), orDefault(in.IdleTimeoutMS, 60_000)
	*t = timeline{
		legacy:           in.Spark == spec.Spark24,
		backlog:          int64(backlog - backlog%1000),
		sustained:        int64(sustained - sustained%1000),
		ratio:            orDefault(in.Ratio, 1),
		tasksPerExecutor: float64(orDefault(in.TasksPerExecutor, 1)),
		ceiling:          orDefault(in.Max, math.MaxInt32),
		round:            spec.TargetInput{Spark: in.Spark, Min: in.Min, Target: max(in.Initial, in.Instances, in.Min), ToAdd: 1},
		timer:            dynamicNever,
		stages:           newTimelineStages(len(in.Events)),
		fleet:            newTimelineFleet(len(in.Events), int64(idle-idle%1000)),
		kills:            []spec.DynamicKill{},
		room:             spec.MaxExpansion,
	}

	var rule string
	switch {
	case in.Min < 0 || t.ceiling < max(in.Min, 1):
		rule = "0 <= min <= max and 1 <= max"
	case min(backlog, sustained) < 1000:
		rule = "backlog_timeout_ms >= 1000 and sustained_timeout_ms >= 1000"
	case idle <= -1000:
		rule = "idle_timeout_ms > -1000"
	case t.tasksPerExecutor < 1:
		rule = "tasks_per_executor >= 1"
	case t.ratio <= 0 || t.ratio > 1:
		rule = "0 < ratio <= 1"
	default:
		return nil
	}
	return fmt.Errorf("%w: the settings do not obey %s", spec.ErrRefused, rule)
}

// tickFrom is the first tick at or after a time.
func tickFrom(ms int64) int64 { return (ms + dynamicTick - 1) / dynamicTick * dynamicTick }

// runTicks covers the ticks from one up to the time end, before which no event
// comes. It reports whether the answer is still within its limit.
func (t *timeline) runTicks(now, end int64) bool {
	t.round.Executors = t.fleet.present
	t.round.Needed = int32(math.Ceil(float64(t.demand) * t.ratio / t.tasksPerExecutor))
	for now < end && t.room >= 0 {
		now = tickFrom(t.runTick(now, end))
	}
	return t.room >= 0
}

// runTick runs the tick at now, and returns the earliest time at which a tick can do something new.
//
// A tick that leaves the target and the step alone would be repeated exactly
// until an event, a deadline or the timer changes what it reads. An
// acknowledged kill is no exception: it leaves no surplus, or nobody to kill.
func (t *timeline) runTick(now, end int64) int64 {
	horizon := min(end, t.fleet.expire(now))
	t.awake = t.awake || len(t.fleet.expired) > 0
	requests, kills, room := len(t.requests), len(t.kills), t.room

	settled := true
	if lowering := t.round.Needed < t.round.Target; t.awake && (lowering || t.timer <= now) {
		settled = t.runRound(now)
		if t.legacy && !lowering {
			t.timer = now + t.sustained
			if settled && len(t.requests) == requests {
				// 2.4 repeats an empty round once a period, and only the timer's phase outlives that.
				t.timer += (horizon - now - 1) / t.sustained * t.sustained
			}
		}
	}
	t.reap(now)

	if !settled {
		return now + 1
	}
	if t.timer > now {
		horizon = min(horizon, t.timer)
	}
	// 2.4 never retries at the next tick: it waits for its timer, and forgets whom it failed to kill.
	if t.unreachable && !t.legacy && t.room < room {
		t.retry(int32((horizon-now-1)/dynamicTick), requests, kills, room-t.room)
	}
	return horizon
}

// runRound reports whether the round left the target and the step as they were.
func (t *timeline) runRound(now int64) bool {
	result := targetRound(&t.round, t.ceiling, true)
	if result.Requested {
		t.send(now, result.Target)
		if t.unreachable {
			result = targetRound(&t.round, t.ceiling, false)
		}
	}
	if result.Delta > 0 {
		t.timer = now + t.sustained
	}
	settled := result.Delta == 0 && result.ToAdd == t.round.ToAdd
	t.round.Target, t.round.ToAdd = result.Target, result.ToAdd
	return settled
}

// reap kills what it can of the expired executors. With no surplus it does not look at them.
func (t *timeline) reap(now int64) {
	surplus := t.fleet.alive - t.round.Target
	if len(t.fleet.expired) == 0 || surplus < 1 && !t.legacy {
		return
	}
	expired := t.fleet.sweep()
	t.room -= int64(expired)
	if count := min(int(surplus), expired); count > 0 {
		victims := t.fleet.choose(count, !t.unreachable)
		t.kills = append(t.kills, spec.DynamicKill{AtMS: int32(now), Executors: victims, Acknowledged: !t.unreachable})
		t.room--
		t.send(now, t.round.Target)
	}
	if t.legacy {
		t.fleet.shelve()
	}
}

func (t *timeline) send(now int64, total int32) {
	t.requests = append(t.requests, spec.DynamicRequest{AtMS: int32(now), Total: total, Acknowledged: !t.unreachable})
	t.room--
}

// retry copies the failed tick, whose requests and kill start at the given
// places, to the next ticks. Knowing their cost, it turns down days of retries
// before it lists any.
func (t *timeline) retry(ticks int32, firstRequest, firstKill int, cost int64) {
	if t.room -= int64(ticks) * cost; t.room < 0 {
		return
	}
	requests, kills := t.requests[firstRequest:], t.kills[firstKill:]
	t.requests = slices.Grow(t.requests, int(ticks)*len(requests))
	t.kills = slices.Grow(t.kills, int(ticks)*len(kills))
	for tick := range ticks {
		delay := (tick + 1) * dynamicTick
		for _, request := range requests {
			request.AtMS += delay
			t.requests = append(t.requests, request)
		}
		for _, kill := range kills {
			t.kills = append(t.kills, spec.DynamicKill{AtMS: kill.AtMS + delay, Executors: slices.Clone(kill.Executors)})
		}
	}
}
