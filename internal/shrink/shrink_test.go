package shrink

import (
	"math"
	"slices"
	"testing"

	"github.com/allot/allot/internal/draw"
)

func numbers(g *draw.Gen) (list []int32) {
	g.Repeat(0, 0, 40, func() { list = append(list, g.Amount(0, 0, 9, math.MaxInt32, 5000, 70_000)) })
	return list
}

func TestReachesTheMinimumFromAnyStart(t *testing.T) {
	for name, test := range map[string]struct {
		fails func([]int32) bool
		want  []int32
	}{
		"a threshold": {func(l []int32) bool { return len(l) > 0 && slices.Max(l) >= 1234 }, []int32{1234}},
		"a length":    {func(l []int32) bool { return len(l) >= 5 }, []int32{0, 0, 0, 0, 0}},
		"two equals": {func(l []int32) bool {
			return slices.ContainsFunc(l, func(v int32) bool { return v > 20 && slices.Contains(l[slices.Index(l, v)+1:], v) })
		}, []int32{21, 21}},
		"a position": {func(l []int32) bool { return len(l) > 1 && l[0] > 0 && int(l[0]) < len(l) && l[l[0]] > 100 }, []int32{1, 101}},
	} {
		random, starts := draw.NewRandom(1, name), 0
		for number := int64(0); starts < 20; number++ {
			random.Start(number)
			if start, tape := draw.Record(random, numbers); test.fails(start) {
				starts++
				if got, finished := Minimize(tape, numbers, test.fails, &Budget{Left: 1e7}); !finished || !slices.Equal(got, test.want) {
					t.Errorf("%s: %v shrinks to %v, want %v", name, start, got, test.want)
				}
			}
		}
	}
}

func TestStopsAtItsBudget(t *testing.T) {
	start, tape := draw.Record(draw.NewBytes(slices.Repeat([]byte{30}, 200)), numbers)
	calls := 0
	got, finished := Minimize(tape, numbers, func([]int32) bool { calls++; return false }, &Budget{Left: 3 * attemptOverhead})
	if finished || calls > 3 || !slices.Equal(got, start) {
		t.Errorf("finished is %v after %d calls, with %v", finished, calls, got)
	}
}
