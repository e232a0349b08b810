package props

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/allot/allot/model/spec"
)

const (
	chartColumns = 60
	chartRows    = 10
)

// dynamicPicture says where two answers part, and draws both targets over time.
func dynamicPicture(in spec.DynamicInput, want, got spec.DynamicOutput) string {
	at, wanted, actual := firstParting(in, want, got)
	var text strings.Builder
	fmt.Fprintf(&text, "The answers part at %d ms, %s\n", at, describeLastEvent(in.Events, at))
	fmt.Fprintf(&text, "  want: %s\n  got:  %s\n\n", wanted, actual)
	newTargetChart(in, want, got, at).draw(&text)
	return text.String()
}

// firstParting finds the earliest request or kill that differs, or else the state at the end.
func firstParting(in spec.DynamicInput, want, got spec.DynamicOutput) (at int64, wanted, actual string) {
	at, wanted, actual = partingOf(want.Requests, got.Requests, equal, describeRequest, "request",
		func(r spec.DynamicRequest) int32 { return r.AtMS })
	// A differing kill explains the request that follows it, so it wins a tie.
	if killAt, w, g := partingOf(want.Kills, got.Kills, sameDynamicKill, describeKill, "kill",
		func(k spec.DynamicKill) int32 { return k.AtMS }); killAt <= at {
		at, wanted, actual = killAt, w, g
	}
	if at == math.MaxInt64 {
		const state = "an end with target %d and to_add %d"
		return int64(in.UntilMS), fmt.Sprintf(state, want.Target, want.ToAdd), fmt.Sprintf(state, got.Target, got.ToAdd)
	}
	return min(max(at, 0), int64(in.UntilMS)), wanted, actual
}

// partingOf gives the time math.MaxInt64 if the lists are the same.
func partingOf[T any](want, got []T, same func(a, b T) bool, describe func(T) string, noun string, timeOf func(T) int32) (at int64, wanted, actual string) {
	for len(want) > 0 && len(got) > 0 && same(want[0], got[0]) {
		want, got = want[1:], got[1:]
	}
	next := func(rest []T) (int64, string) {
		if len(rest) == 0 {
			return math.MaxInt64, "no further " + noun
		}
		return int64(timeOf(rest[0])), describe(rest[0])
	}
	wantAt, wanted := next(want)
	gotAt, actual := next(got)
	return min(wantAt, gotAt), wanted, actual
}

func describeRequest(r spec.DynamicRequest) string {
	return fmt.Sprintf("a request for %d at %d ms%s", r.Total, r.AtMS, describeAnswer(r.Acknowledged))
}

func describeKill(k spec.DynamicKill) string {
	return fmt.Sprintf("a kill of %s at %d ms%s", describeVictims(k.Executors), k.AtMS, describeAnswer(k.Acknowledged))
}

func describeAnswer(acknowledged bool) string {
	if acknowledged {
		return ""
	}
	return ", not acknowledged"
}

func describeVictims(ids []string) string {
	const most = 8
	if len(ids) > most {
		return fmt.Sprintf("%.40q and %d more", ids[:most], len(ids)-most)
	}
	return fmt.Sprintf("%.40q", ids)
}

func describeLastEvent(events []spec.DynamicEvent, at int64) string {
	count := 0
	for count < len(events) && int64(events[count].AtMS) <= at {
		count++
	}
	if count == 0 {
		return "before any event"
	}
	event, _ := events[count-1].MarshalJSON() // it holds only numbers and strings
	return fmt.Sprintf("after events[%d]: %s", count-1, event)
}

// targetChart has a row for each value that a target takes, so it shows their order and not their scale.
type targetChart struct {
	in        spec.DynamicInput
	want, got *dynamicStory
	to, step  int64 // the last tick shown, and the time that a column covers
	parting   int64
}

func newTargetChart(in spec.DynamicInput, want, got spec.DynamicOutput, parting int64) targetChart {
	c := targetChart{in: in, want: tellDynamicStory(in, want), got: tellDynamicStory(in, got), parting: parting}
	// A long tail would squeeze all that led to the parting into a few columns.
	c.to = min(dynamicTickFrom(int64(in.UntilMS)), max(2*dynamicTickFrom(parting), (chartColumns-1)*dynamicTickMS))
	c.step = max(dynamicTickFrom((c.to+chartColumns-2)/(chartColumns-1)), dynamicTickMS)
	return c
}

// column is the first that shows what happened at a time. It can be off the chart.
func (c targetChart) column(at int64) int { return int((max(at, 0) + c.step - 1) / c.step) }

// sample is the target in each column.
func (c targetChart) sample(s *dynamicStory) []int32 {
	targets := make([]int32, c.column(c.to)+1)
	target, requests := dynamicStart(c.in), s.requests
	if len(s.out.Requests) > 0 {
		target = s.out.Requests[0].Total
	}
	for i := range targets {
		for ; len(requests) > 0 && int64(requests[0].AtMS) <= int64(i)*c.step; requests = requests[1:] {
			if r := requests[0]; r.Acknowledged || r.after != r.before {
				target = r.Total
			}
		}
		targets[i] = target
	}
	return targets
}

func (c targetChart) draw(text *strings.Builder) {
	want, got := c.sample(c.want), c.sample(c.got)
	blank := func() []byte { return []byte(strings.Repeat(" ", len(want))) }
	line := func(label any, cells []byte) {
		fmt.Fprintln(text, strings.TrimRight(fmt.Sprintf("%11v |%s", label, cells), " "))
	}

	fmt.Fprintf(text, "%11s   w want, g got, = both; a column is %d ms\n", "target", c.step)
	for _, level := range chartLevels(want, got, c.column(c.parting)) {
		cells := blank()
		for i := range cells {
			cells[i] = chartMark(want[i] == level, got[i] == level)
		}
		line(level, cells)
	}

	if len(c.want.kills)+len(c.got.kills) > 0 {
		killsIn := func(s *dynamicStory, column int) bool {
			return slices.ContainsFunc(s.kills, func(k toldKill) bool { return c.column(int64(k.AtMS)) == column })
		}
		cells := blank()
		for i := range cells {
			cells[i] = chartMark(killsIn(c.want, i), killsIn(c.got, i))
		}
		line("kills", cells)
	}
	cells := blank()
	for _, e := range c.in.Events {
		if i := c.column(int64(e.AtMS)); i < len(cells) {
			cells[i] = '*'
		}
	}
	line("events", cells)
	fmt.Fprintf(text, "%11s  %*s %d ms\n", "", c.column(c.parting)+1, "^", c.parting)
}

// chartLevels picks the values that get a row, highest first. If there are too many, it keeps those nearest in time to the parting.
func chartLevels(want, got []int32, parting int) []int32 {
	var levels []int32
	for distance := range want {
		for _, i := range []int{parting + distance, parting - distance} {
			if i < 0 || i >= len(want) {
				continue
			}
			for _, level := range []int32{want[i], got[i]} {
				if len(levels) < chartRows && !slices.Contains(levels, level) {
					levels = append(levels, level)
				}
			}
		}
	}
	slices.Sort(levels)
	slices.Reverse(levels)
	return levels
}

func chartMark(wanted, actual bool) byte {
	switch {
	case wanted && actual:
		return '='
	case wanted:
		return 'w'
	case actual:
		return 'g'
	}
	return ' '
}
