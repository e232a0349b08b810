package props

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/allot/allot/internal/draw"
	"github.com/allot/allot/model/spec"
)

// taskSetSize bounds one generated set. Its events come in steps, each a burst of one kind.
type taskSetSize struct{ tasks, hosts, steps, burst int }

var taskSetSizes = []taskSetSize{
	{tasks: 4, hosts: 4, steps: 20, burst: 2},
	{tasks: 6, hosts: 6, steps: 44, burst: 3},
	{tasks: 16, hosts: 8, steps: 24, burst: 10},
	{tasks: 3, hosts: 12, steps: 5, burst: 120},
	{tasks: 90, hosts: 6, steps: 8, burst: 50},
	{tasks: 12, hosts: 300, steps: 12, burst: 10},
	{tasks: 400, hosts: 40, steps: 4, burst: 200},
	{tasks: 1_500, hosts: 10, steps: 5, burst: 1_000},
}

func generateTaskSet(g *draw.Gen, release spec.Release) spec.TaskSetInput {
	size := taskSetSizes[g.Pick(0, 4400, 4400, 600, 280, 220, 140, 150, 1)]
	// Settings drawn one by one seldom let attempts race for long, so some sets get all that it takes.
	racing := g.Chance(35)
	in := spec.TaskSetInput{Spark: sparkKey(g, release)}
	name := hostSpellings[g.Pick(0, 12, 2, 2, 1, 1, 1)]
	in.Hosts = []string{name(0)}
	if !g.Chance(5) {
		g.Repeat(fewestOf(g, 1, size.hosts-1), 1, size.hosts-1, func() { in.Hosts = append(in.Hosts, name(len(in.Hosts))) })
	}
	g.Sometimes(20, func() { slices.Reverse(in.Hosts) })
	in.Tasks = generatePreferences(g, size.tasks, in.Hosts, name)

	g.Sometimes(60, func() { in.LocalityWaitMS = new(g.Amount(0, 0, 300, top, 0, 0, 100, 3000)) })
	g.Sometimes(60, func() { in.MaxTaskFailures = new(g.Amount(1, 1, 6, 100, 3, 100)) })
	g.Sometimes(70, func() { in.SpeculationQuantile = new(generateQuantile(g, len(in.Tasks))) })
	g.Sometimes(60, func() { in.SpeculationMultiplier = new(generateMultiplier(g)) })
	if racing {
		in.SpeculationQuantile = new(0.0)
	}
	if racing || size.retries() {
		g.Sometimes(70, func() { in.MaxTaskFailures = new(100 - g.Wide(0, 0, 95)) })
	}
	in.Events = generateTaskEvents(g, in, size, racing)
	// The limit matters most when it is just the number of failures that some task meets.
	g.Sometimes(25, func() {
		if failures := mostTaskFailures(in); failures > 0 {
			in.MaxTaskFailures = new(min(failures, 100))
		}
	})
	return in
}

func mostTaskFailures(in spec.TaskSetInput) int32 {
	failures := make([]int32, len(in.Tasks))
	for _, e := range in.Events {
		if e.Kind == spec.TaskSetTaskFailed {
			failures[e.Task]++
		}
	}
	return slices.Max(failures)
}

// retries says that the set has few tasks and long bursts, which is room for many retries.
func (s taskSetSize) retries() bool { return s.burst > 10*s.tasks }

// fewestOf draws a lower bound for the length of a list, so that long ones are
// common. It is a choice of its own, which lets the list shrink.
func fewestOf(g *draw.Gen, least, most int) int { return max(least, most*g.Pick(0, 2, 0, 2, 3)/4) }

// hostSpellings give distinct names for distinct numbers: plain ones, then ones
// that differ only at the far end, by case, or in what does not print plainly.
var hostSpellings = []func(int) string{
	func(i int) string {
		if i < 26 {
			return string(rune('a' + i))
		}
		return "h" + strconv.Itoa(i)
	},
	func(i int) string { return "node" + strconv.Itoa(1+i/3) + strings.Repeat("x0", i%3) },
	func(i int) string { return "10.0." + strconv.Itoa(i%2) + "." + strconv.Itoa(1+i/2) },
	func(i int) string {
		return strings.Repeat("rack-7.", 10) + strconv.Itoa(i/2) + []string{".example", ".example."}[i%2]
	},
	func(i int) string { return []string{"host", "HOST", "Host"}[i%3] + strconv.Itoa(i/3) },
	func(i int) string {
		return []string{"", "0", " ", "é", "e\u0301", "机", `"\`, "h:"}[i%8] + strconv.Itoa(i/8)
	},
}

func generatePreferences(g *draw.Gen, longest int, hosts []string, name func(int) string) [][]string {
	picky, dead := draw.OneOf(g, 0, 60, 100, 0, 85, 100, 25), draw.OneOf(g, 0, 0, 0, 10, 40, 100, 0)
	most := []int{2, 1, 3, len(hosts) + 1}[g.Pick(0, 4, 4, 2, 1)]
	// With few popular hosts, offers from the rest have to wait.
	popular := draw.OneOf(g, 0, len(hosts), 1, (len(hosts)+1)/2)

	var tasks [][]string
	g.Repeat(fewestOf(g, 1, longest), 2, longest, func() {
		var preferred []string
		g.Maybe(picky, func() {
			g.Repeat(1, 1, most, func() {
				host := hosts[g.Index(0, popular)]
				g.Sometimes(dead, func() { host = name(len(hosts) + g.Index(0, 3)) })
				if !slices.Contains(preferred, host) {
					preferred = append(preferred, host)
				}
			})
		})
		tasks = append(tasks, preferred)
	})
	return tasks
}

// generateQuantile favours low values, which let speculation start, and those
// whose product with the number of tasks is on the edge of a whole number.
func generateQuantile(g *draw.Gen, tasks int) float64 {
	switch g.Pick(0, 5, 3, 3, 1) {
	case 0:
		return draw.OneOf(g, 0, 0, 0, 0.1, 0.25, 0.5, 0.75, 0.9, 1)
	case 1:
		return float64(g.Int(0, 0, 100)) / 100
	case 2:
		edge := float64(g.Index(0, tasks+1)) / float64(tasks)
		return math.Nextafter(edge, draw.OneOf(g, 0, edge, edge, 0, 1))
	default:
		return math.Ldexp(1, -int(g.Wide(0, 0, 1074)))
	}
}

func generateMultiplier(g *draw.Gen) float64 {
	switch g.Pick(0, 10, 6, 2, 1) {
	case 0:
		return draw.OneOf(g, 0, 0, 1, 0.5, 1.1, 1.5, 2, 3)
	case 1:
		return float64(g.Int(0, 0, 400)) / 100
	case 2:
		return float64(g.Wide(0, 0, top)) / draw.OneOf(g, 0, 1.0, 1e3, 1e9)
	default:
		return math.Ldexp(1, int(g.Wide(0, 0, 1023))*draw.OneOf(g, 0, 1, -1))
	}
}
