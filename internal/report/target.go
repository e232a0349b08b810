package report

import "fmt"

// Target is what a campaign did with one native fuzz target.
type Target struct {
	Name string `json:"name"`
	// Subject names the entry of Subjects that holds the target's findings.
	Subject string `json:"subject"`
	// Shard is the index of the shard that ran the target, if the campaign had shards.
	Shard int `json:"shard,omitzero"`
	// Seconds is the target's share of the time.
	Seconds float64 `json:"seconds"`
	// Progress has the target's totals at some moments, in order. The last is its end.
	Progress []Sample `json:"progress"`
}

// Sample is a target's totals so far.
type Sample struct {
	// Seconds counts from the start of the campaign.
	Seconds    float64 `json:"seconds"`
	Executions int64   `json:"executions"`
	// Kept is how many inputs the fuzzer keeps for the coverage that they reach, earlier campaigns' included.
	Kept     int64 `json:"kept"`
	Findings int   `json:"findings"`
}

// Last is the target's totals at its end.
func (t *Target) Last() Sample {
	if len(t.Progress) == 0 {
		return Sample{}
	}
	return t.Progress[len(t.Progress)-1]
}

func (t *Target) label() string {
	if t.Shard == 0 {
		return t.Name
	}
	return fmt.Sprintf("%s, shard %d", t.Name, t.Shard)
}

// rate is the executions in a second of the target's own time.
func (t *Target) rate() int64 {
	if t.Seconds <= 0 {
		return 0
	}
	return int64(float64(t.Last().Executions) / t.Seconds)
}
