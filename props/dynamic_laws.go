package props

import (
	"errors"
	"fmt"
	"slices"

	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/model/spec"
)

type dynamicLaw = subject.Law[spec.DynamicInput, spec.DynamicOutput]

var dynamicShapeLaws = []dynamicLaw{
	{
		Name: "starts-at-largest-setting", Reads: []string{"requests"},
		Says: "The first request, at time 0 and acknowledged, is for the largest of min, initial and instances.",
		Check: func(in spec.DynamicInput, out spec.DynamicOutput) error {
			if len(out.Requests) == 0 {
				return errors.New("there is no request")
			}
			if want := (spec.DynamicRequest{Total: dynamicStart(in), Acknowledged: true}); out.Requests[0] != want {
				return fmt.Errorf("the first is %s, where the largest setting is %d", describeRequest(out.Requests[0]), want.Total)
			}
			return nil
		},
	},
	{
		Name: "acts-on-ticks", Reads: []string{"requests.at_ms", "kills.at_ms"},
		Says: "Requests and kills are listed in order, each at a tick of the timeline, with at most one kill a tick.",
		Check: func(in spec.DynamicInput, out spec.DynamicOutput) error {
			offTick := func(at int32, earliest int64) bool {
				return int64(at) < earliest || at > in.UntilMS || at%dynamicTickMS != 0
			}
			var earliest int64
			for i, r := range out.Requests {
				if offTick(r.AtMS, earliest) {
					return fmt.Errorf("request %d is at %d ms, which is no tick in %d..%d", i, r.AtMS, earliest, in.UntilMS)
				}
				earliest = int64(r.AtMS)
			}
			earliest = 0
			for i, k := range out.Kills {
				if offTick(k.AtMS, earliest) {
					return fmt.Errorf("kill %d is at %d ms, which is no tick in %d..%d", i, k.AtMS, earliest, in.UntilMS)
				}
				earliest = int64(k.AtMS) + 1
			}
			return nil
		},
	},
	{
		Name: "acknowledged-when-reachable", AnyPolicy: true, Reads: []string{"requests", "kills"},
		Says: "A request or a kill is acknowledged exactly when the cluster manager is reachable.",
		Check: ofStory(func(s *dynamicStory) error {
			for _, r := range s.requests {
				if r.Acknowledged != r.reachable {
					return fmt.Errorf("the request at %d ms has acknowledged %t while reachable is %t", r.AtMS, r.Acknowledged, r.reachable)
				}
			}
			for _, k := range s.kills {
				if k.Acknowledged != k.reachable {
					return fmt.Errorf("the kill at %d ms has acknowledged %t while reachable is %t", k.AtMS, k.Acknowledged, k.reachable)
				}
			}
			return nil
		}),
	},
}

var dynamicTargetLaws = []dynamicLaw{
	{
		Name: "never-below-min", AnyPolicy: true, Reads: []string{"requests.total", "target"},
		Says: "No request is below min, nor is the final target.",
		Check: func(in spec.DynamicInput, out spec.DynamicOutput) error {
			return everyTotal(out, in.Min, top, "below the min", in.Min)
		},
	},
	{
		Name: "never-above-max", AnyPolicy: true, Reads: []string{"requests.total", "target"},
		Says:    "No request is above max, nor is the final target.",
		When:    "initial and instances are at most max",
		Applies: func(in spec.DynamicInput, _ spec.DynamicOutput) bool { return dynamicStart(in) <= given(in.Max, top) },
		Check: func(in spec.DynamicInput, out spec.DynamicOutput) error {
			return everyTotal(out, -top-1, given(in.Max, top), "above the max", given(in.Max, top))
		},
	},
	{
		Name: "no-rise-past-max", AnyPolicy: true, Reads: []string{"requests"},
		Says: "No request for more than the target is above max, so a target above max never rises.",
		Check: ofStory(func(s *dynamicStory) error {
			for _, r := range s.requests {
				if most := given(s.in.Max, top); r.Total > max(r.before, most) {
					return fmt.Errorf("at %d ms it asks to go from %d to %d, with a max of %d", r.AtMS, r.before, r.Total, most)
				}
			}
			return nil
		}),
	},
	{
		Name: "kill-resends-target", Reads: []string{"requests", "kills.at_ms"},
		Says: "Each kill is followed by one request for the unchanged target, and no other request repeats the target.",
		Check: ofStory(func(s *dynamicStory) error {
			kills := s.kills
			for i, r := range s.requests {
				lastOfTick := i+1 == len(s.requests) || s.requests[i+1].AtMS != r.AtMS
				afterKill := lastOfTick && len(kills) > 0 && kills[0].AtMS == r.AtMS
				switch {
				case afterKill && r.isRound():
					return fmt.Errorf("the kill at %d ms is followed by a request for %d, where the target was %d", r.AtMS, r.Total, r.before)
				case afterKill:
					kills = kills[1:]
				case !r.isRound():
					return fmt.Errorf("the request at %d ms repeats the target of %d, and follows no kill", r.AtMS, r.Total)
				}
			}
			if len(kills) > 0 {
				return fmt.Errorf("no request follows the kill at %d ms", kills[0].AtMS)
			}
			return nil
		}),
	},
	{
		Name: "target-was-requested", Reads: []string{"requests", "target"},
		Says: "The final target is the last total that was acknowledged, or that 2.4 lowered to.",
		Check: ofStory(func(s *dynamicStory) error {
			if s.out.Target != s.target {
				return fmt.Errorf("the target ends at %d, and the requests leave it at %d", s.out.Target, s.target)
			}
			return nil
		}),
	},
	{
		Name: "no-rise-past-needed", Reads: []string{"requests"},
		Says: "No request for more than the target is above what the tasks need.",
		Check: ofStory(func(s *dynamicStory) error {
			for _, r := range s.requests {
				if r.Total > max(r.before, r.needed) {
					return fmt.Errorf("at %d ms it asks to go from %d to %d, where the tasks need %d", r.AtMS, r.before, r.Total, r.needed)
				}
			}
			return nil
		}),
	},
	{
		Name: "falls-to-needed", Reads: []string{"requests"},
		Says: "A request for less than the target is for what the tasks need, or for min if that is more.",
		When: cannotOverflow, Applies: rampCannotOverflow,
		Check: ofStory(func(s *dynamicStory) error {
			for _, r := range s.requests {
				if r.Total < r.before && r.Total != max(r.needed, s.in.Min) {
					return fmt.Errorf("at %d ms it asks to go from %d to %d, where the tasks need %d and min is %d", r.AtMS, r.before, r.Total, r.needed, s.in.Min)
				}
			}
			return nil
		}),
	},
	{
		Name: "rises-wait-for-timeout", Reads: []string{"requests"},
		Says: "Two rises of the target are at least the shorter of the two backlog timeouts apart.",
		Check: ofStory(func(s *dynamicStory) error {
			backlog, sustained, _ := dynamicTimeouts(s.in)
			wait := min(backlog, sustained)
			last := -wait
			for _, r := range s.requests {
				if r.after > r.before {
					if int64(r.AtMS)-last < wait {
						return fmt.Errorf("the target rises at %d ms and again at %d ms, within the timeout of %d ms", last, r.AtMS, wait)
					}
					last = int64(r.AtMS)
				}
			}
			return nil
		}),
	},
	{
		Name: "backlog-is-answered", Reads: []string{"requests"},
		Says: "While tasks are pending and the target is below both needed and max, a request comes within the longer backlog timeout and a tick.",
		When: cannotOverflow, Applies: rampCannotOverflow,
		Check: ofStory(func(s *dynamicStory) error {
			if backlog, sustained, _ := dynamicTimeouts(s.in); s.longestWait >= max(backlog, sustained)+dynamicTickMS {
				return fmt.Errorf("tasks wait from %d ms to %d ms with no request, though the longer timeout is %d ms",
					s.waitStart, s.waitStart+s.longestWait, max(backlog, sustained))
			}
			return nil
		}),
	},
	{
		Name: "doubles-only-after-full-step", Reads: []string{"requests", "to_add"},
		Says:  "The step of each rise, and to_add at the end, is 1 or else twice a last rise that equalled its own step.",
		Check: ofStory(checkDoublesOnlyAfterFullStep),
	},
	{
		Name: "full-step-doubles", Reads: []string{"requests"},
		Says:  "If a rise counts from the target and the next comes with no event between, the next takes twice the step.",
		Check: ofStory(checkFullStepDoubles),
	},
}

// checkDoublesOnlyAfterFullStep allows a step of 1 at any time, since a round that sends nothing can restart the ramp unseen.
func checkDoublesOnlyAfterFullStep(s *dynamicStory) error {
	step := int64(1) // what it is, unless it went back to 1
	for _, r := range s.requests {
		if r.Total <= r.before {
			continue
		}
		if total := int64(r.Total); total != s.rampBy(r, step) && total != s.rampBy(r, 1) {
			return fmt.Errorf("at %d ms it asks to go from %d to %d with %d executors, where the step is at most %d, which gives %d",
				r.AtMS, r.before, r.Total, r.present, step, s.rampBy(r, step))
		}
		if rise := int64(r.after) - int64(r.before); rise == step || rise == 1 {
			step = 2 * rise
		} else if rise > 0 {
			step = 1
		}
	}
	if s.out.ToAdd != 1 && s.out.ToAdd != int32(step) {
		return fmt.Errorf("to_add ends at %d, where the rises earn a step of %d", s.out.ToAdd, int32(step))
	}
	return nil
}

func checkFullStepDoubles(s *dynamicStory) error {
	var last toldRequest
	for _, r := range s.requests {
		if !r.isRound() {
			continue
		}
		rise := int64(last.after) - int64(last.before)
		if rise > 0 && last.present <= last.before && r.events == last.events && r.Total > r.before && int64(r.Total) != s.rampBy(r, 2*rise) {
			return fmt.Errorf("the target rises by %d at %d ms, so the request at %d ms should be for %d, and it is for %d",
				rise, last.AtMS, r.AtMS, s.rampBy(r, 2*rise), r.Total)
		}
		last = r
	}
	return nil
}

// rampBy is where a step leads at the moment of a request.
func (s *dynamicStory) rampBy(r toldRequest, step int64) int64 {
	return min(int64(max(r.before, r.present))+step, int64(r.needed), int64(given(s.in.Max, top)))
}

var dynamicKillLaws = []dynamicLaw{
	{
		Name: "kills-once", AnyPolicy: true, Reads: []string{"kills"},
		Says: "A kill takes only executors that are present and not dying already.",
		Check: everyVictim(func(_ *dynamicStory, _ *toldKill, victim toldExecutor) error {
			switch {
			case !victim.present:
				return errors.New("is not present")
			case victim.dying:
				return errors.New("was killed before")
			}
			return nil
		}),
	},
	{
		Name: "kills-only-idle", AnyPolicy: true, Reads: []string{"kills"},
		Says: "A kill takes only executors that have been idle for the whole idle timeout.",
		Check: everyVictim(func(s *dynamicStory, k *toldKill, victim toldExecutor) error {
			if victim.tasks > 0 {
				return fmt.Errorf("runs %d tasks", victim.tasks)
			}
			if _, _, timeout := dynamicTimeouts(s.in); int64(k.AtMS)-int64(victim.idleSince) < timeout {
				return fmt.Errorf("has been idle since %d ms, less than the timeout of %d ms", victim.idleSince, timeout)
			}
			return nil
		}),
	},
	{
		Name: "kill-leaves-target", AnyPolicy: true, Reads: []string{"requests", "kills"},
		Says: "A kill leaves at least the target alive.",
		Check: ofStory(func(s *dynamicStory) error {
			for _, k := range s.kills {
				if int(k.alive)-len(k.victims) < int(k.target) {
					return fmt.Errorf("the kill at %d ms takes %d of %d living executors, with a target of %d", k.AtMS, len(k.victims), k.alive, k.target)
				}
			}
			return nil
		}),
	},
	{
		Name: "victims-in-text-order", Reads: []string{"kills.executors"},
		Says: "A kill lists at least one executor, in text order of id.",
		Check: func(_ spec.DynamicInput, out spec.DynamicOutput) error {
			for i, k := range out.Kills {
				if len(k.Executors) == 0 || !slices.IsSorted(k.Executors) {
					return fmt.Errorf("kill %d lists %s", i, describeVictims(k.Executors))
				}
			}
			return nil
		},
	},
}

func ofStory(check func(*dynamicStory) error) func(spec.DynamicInput, spec.DynamicOutput) error {
	return func(in spec.DynamicInput, out spec.DynamicOutput) error { return check(dynamicStoryOf(in, out)) }
}

func everyVictim(check func(*dynamicStory, *toldKill, toldExecutor) error) func(spec.DynamicInput, spec.DynamicOutput) error {
	return ofStory(func(s *dynamicStory) error {
		for i := range s.kills {
			k := &s.kills[i]
			for j, victim := range k.victims {
				if err := check(s, k, victim); err != nil {
					return fmt.Errorf("the kill at %d ms takes executor %.40q, which %w", k.AtMS, k.Executors[j], err)
				}
			}
		}
		return nil
	})
}

func everyTotal(out spec.DynamicOutput, least, most int32, beyond string, bound int32) error {
	for i, r := range out.Requests {
		if r.Total < least || r.Total > most {
			return fmt.Errorf("request %d is for %d, %s of %d", i, r.Total, beyond, bound)
		}
	}
	if out.Target < least || out.Target > most {
		return fmt.Errorf("the target ends at %d, %s of %d", out.Target, beyond, bound)
	}
	return nil
}

const cannotOverflow = "the stages have fewer than 2^30 tasks in all, so the ramp cannot overflow"

// rampCannotOverflow rests on the step being at most one more than the target that it was earned by.
func rampCannotOverflow(in spec.DynamicInput, _ spec.DynamicOutput) bool {
	var tasks int64
	for i := range in.Events {
		if e := &in.Events[i]; e.Kind == spec.DynamicStageSubmitted {
			tasks += int64(e.Tasks)
		}
	}
	return tasks < 1<<30
}
