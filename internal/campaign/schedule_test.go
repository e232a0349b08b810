package campaign

import (
	"fmt"
	"testing"
	"time"
)

func TestTimeGoesToTargetsThatFindCoverage(t *testing.T) {
	const budget = 10 * time.Minute
	accounts, news := []*account{{}, {}, {}}, []int64{0, 40, 0}
	had := make([]time.Duration, len(accounts))
	left := budget
	for {
		next, length := nextTurn(accounts, budget, left)
		if next < 0 {
			break
		}
		accounts[next].charge(length, 0, news[next])
		had[next], left = had[next]+length, left-length
	}
	if left < 0 || left >= shortestTurn || had[1] < 3*had[0] || min(had[0], had[2]) == 0 {
		t.Errorf("the targets had %v, with %v left", had, left)
	}
}

func TestShortBudgetStillReachesEveryTarget(t *testing.T) {
	accounts := []*account{{}, {}, {}, {}}
	for left, turn := 3*time.Second, 0; turn < len(accounts); turn++ {
		next, length := nextTurn(accounts, 3*time.Second, left)
		if next != turn {
			t.Fatalf("turn %d goes to %d", turn, next)
		}
		accounts[next].charge(length, 0, 100)
		left -= length
	}
}

func TestOnlyABareDeadlineIsTheEndOfTheBudget(t *testing.T) {
	const opening = "fuzz: elapsed: 3s, execs: 1200 (400/sec), new interesting: 1 (total: 9)\n--- FAIL: FuzzA (3.01s)\n"
	for ending, want := range map[string]bool{
		"    context deadline exceeded\nFAIL\n":                                           true,
		"    a_test.go:9: context deadline exceeded\nFAIL\n":                              false,
		"    context deadline exceeded\n    Failing input written to testdata/fuzz/A/1\n": false,
	} {
		var log goLog
		fmt.Fprint(&log, opening[:20])
		fmt.Fprint(&log, opening[20:]+ending)
		if heard := log.now(); heard.ranOutOfTime() != want || heard.executions != 1200 {
			t.Errorf("%q is heard as %+v", ending, heard)
		}
	}
}
