package draw

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"testing"
)

// sample uses every kind of choice.
func sample(g *Gen) (values []int32) {
	values = append(values, int32(g.Pick(2, 0, 1, 3, 1)))
	g.Repeat(0, 2, 9, func() { values = append(values, g.Amount(5, 6, 9, math.MaxInt32, 1000)) })
	g.Sometimes(50, func() { values = append(values, g.Int(-3, -3, 3)) })
	return values
}

func TestOdometerListsTheSmallScopeOnce(t *testing.T) {
	var got []string
	for o, more := (&Odometer{}), true; more; more = o.Advance() {
		got = append(got, fmt.Sprint(sample(New(o))))
	}
	var want []string
	for _, pick := range []string{"1", "2"} {
		for _, list := range []string{"", " 5", " 6", " 5 5", " 5 6", " 6 5", " 6 6"} {
			want = append(want, "["+pick+list+"]")
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTapesAndBytesGiveBackTheSeededCase(t *testing.T) {
	random := NewRandom(1, "sample")
	for number := range int64(500) {
		random.Start(number)
		want := sample(New(random))
		random.Start(number)
		transcriber := &Transcriber{Random: random}
		recorded, tape := Record(transcriber, sample)
		replayed, _ := Replay(tape, sample)
		for _, got := range [][]int32{recorded, replayed, sample(New(NewBytes(transcriber.Data)))} {
			if !slices.Equal(got, want) {
				t.Fatalf("case %d is %v, and came back as %v", number, want, got)
			}
		}
	}
}

func TestNothingGivesThePlainestCase(t *testing.T) {
	replayed, _ := Replay(&Tape{}, sample)
	if fuzzed := sample(New(NewBytes(nil))); !slices.Equal(fuzzed, []int32{1}) || !slices.Equal(replayed, fuzzed) {
		t.Errorf("no bytes give %v, and an empty tape %v", fuzzed, replayed)
	}
}

func TestWideReachesEveryMagnitudeAndStaysInRange(t *testing.T) {
	g, seen := New(NewRandom(1, "wide")), map[int]bool{}
	for range 5000 {
		seen[bits.Len32(uint32(g.Wide(0, 0, math.MaxInt32)))] = true
		if v := g.Wide(-7, 0, 100); v < -7 || v > 100 {
			t.Fatalf("%d is out of range", v)
		}
	}
	if len(seen) != 32 {
		t.Errorf("only %d of 32 magnitudes came up", len(seen))
	}
}

func TestNearbySeedsShareNoStream(t *testing.T) {
	seen := map[uint64]bool{}
	for seed := range uint64(20) {
		for _, name := range []string{"a", "b"} {
			random := NewRandom(seed, name)
			for number := range int64(50) {
				random.Start(number)
				for range 20 {
					seen[random.Uint64()] = true
				}
			}
		}
	}
	if len(seen) != 20*2*50*20 {
		t.Errorf("only %d numbers are distinct", len(seen))
	}
}
