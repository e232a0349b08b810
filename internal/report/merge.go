package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Part is a report and the file that it came from.
type Part struct {
	File string
	*Report
}

// series is what the shards of one run of one subject have in common.
type series struct {
	verb, candidate, settings string
	seed                      int64
	shards                    int
}

// Merge joins reports. A missing shard makes the result inconclusive. The same
// share given twice is an error, since its cases would be counted twice.
func Merge(parts []Part) (*Report, error) {
	missing, err := missingShards(parts)
	if err != nil {
		return nil, err
	}
	merged := &Report{Version: Version, Verb: parts[0].Verb, Seed: parts[0].Seed, RandomCases: parts[0].RandomCases}
	var candidates, reasons []string
	for _, part := range parts {
		if part.Verb != merged.Verb || part.Seed != merged.Seed {
			merged.Verb = "report"
		}
		candidates, reasons = union(candidates, part.Candidate), union(reasons, part.Reason)
		merged.Notices = union(merged.Notices, part.Notices...)
		merged.Seconds = max(merged.Seconds, part.Seconds)
		merged.Targets = append(merged.Targets, part.Targets...)
		for _, s := range part.Subjects {
			merged.Subject(s.Name).Absorb(s)
		}
	}
	for i := range merged.Subjects {
		s := &merged.Subjects[i]
		s.SortFindings()
		if merged.Verb != "replay" {
			s.FoldRecorded()
		}
	}
	slices.SortStableFunc(merged.Targets, func(a, b Target) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Shard, b.Shard)) })
	merged.Candidate, merged.Reason = strings.Join(candidates, ", "), strings.Join(union(reasons, missing...), "; ")
	merged.Settle()
	return merged, nil
}

func missingShards(parts []Part) (messages []string, err error) {
	type key struct {
		series
		subject string
	}
	var order []key
	files := map[key]map[int]Part{}
	for _, part := range parts {
		shard := *cmp.Or(part.Shard, &Shard{Index: 1, Count: 1})
		for _, s := range part.Subjects {
			k := key{subject: s.Name, series: series{verb: part.Verb, candidate: part.Candidate, seed: part.Seed, shards: shard.Count}}
			if part.Verb == "check" {
				k.settings = fmt.Sprint(*cmp.Or(part.RandomCases, new(int64(-1))), s.Ignored, s.Releases)
			}
			if files[k] == nil {
				order, files[k] = append(order, k), map[int]Part{}
			}
			// A check repeats its cases exactly. Other runs differ, unless one is a copy of the other.
			if old, twice := files[k][shard.Index]; twice && (part.Verb == "check" || old.Seconds == part.Seconds && old.Cases() == part.Cases()) {
				return nil, fmt.Errorf("%s: it holds the same run of %.60q as %s (shard %d/%d)", part.File, s.Name, old.File, shard.Index, shard.Count)
			}
			files[k][shard.Index] = part
		}
	}
	for _, k := range order {
		const mostListed = 10
		var absent []string
		for index := 1; index <= k.shards && len(absent) <= mostListed; index++ {
			if _, present := files[k][index]; !present {
				absent = append(absent, strconv.Itoa(index)+"/"+strconv.Itoa(k.shards))
			}
		}
		if len(absent) > mostListed {
			absent[mostListed] = "more"
		}
		if len(absent) > 0 {
			messages = union(messages, fmt.Sprintf("missing shard %s of the %s with seed %d", strings.Join(absent, ", "), k.verb, k.seed))
		}
	}
	if len(messages) > 1 {
		messages = append(messages, "the shards of one run have the same candidate, seed and options")
	}
	return messages, nil
}

// union adds the texts that are neither empty nor in the list.
func union(list []string, texts ...string) []string {
	for _, text := range texts {
		if text != "" && !slices.Contains(list, text) {
			list = append(list, text)
		}
	}
	return list
}

// Subject returns the report's entry for a subject, which it adds if need be.
func (r *Report) Subject(name string) *Subject {
	return entry(&r.Subjects, Subject{Name: name, Verdict: Skipped}, func(s Subject) string { return s.Name })
}

// entry finds the item with blank's name, or else appends blank.
func entry[T any](list *[]T, blank T, name func(T) string) *T {
	i := slices.IndexFunc(*list, func(item T) bool { return name(item) == name(blank) })
	if i < 0 {
		i, *list = len(*list), append(*list, blank)
	}
	return &(*list)[i]
}

// Absorb adds another run's counts and findings. The graver verdict stands.
func (s *Subject) Absorb(other Subject) {
	gravity := []Verdict{Skipped, Passed, Inconclusive, Failed}
	// Why one run skipped the subject says nothing once another has checked it.
	if s.Reason == "" && (other.Verdict != Skipped || s.Verdict == Skipped) || s.Verdict == Skipped && other.Verdict != Skipped {
		s.Reason, s.Trace = other.Reason, other.Trace
	}
	s.Verdict = gravity[max(slices.Index(gravity, s.Verdict), slices.Index(gravity, other.Verdict))]
	s.Releases, s.Ignored = union(s.Releases, other.Releases...), union(s.Ignored, other.Ignored...)
	for _, e := range other.Engines {
		sum := entry(&s.Engines, Engine{Name: e.Name}, func(e Engine) string { return e.Name })
		sum.Cases, sum.Failed, sum.Excused, sum.Unsupported = sum.Cases+e.Cases, sum.Failed+e.Failed, sum.Excused+e.Excused, sum.Unsupported+e.Unsupported
		sum.Partial, sum.Total = sum.Partial || e.Partial, max(sum.Total, e.Total)
	}
	addCounts(&s.Classes, other.Classes)
	addCounts(&s.Laws, other.Laws)
	for _, k := range other.Known {
		sum := entry(&s.Known, Known{Name: k.Name, Place: k.Place}, func(k Known) string { return k.Name })
		sum.Cases, sum.Stale = sum.Cases+k.Cases, sum.Stale || k.Stale
	}
	for _, f := range other.Findings {
		same := slices.IndexFunc(s.Findings, func(old Finding) bool { return old.SameAs(&f) })
		if same >= 0 && standsBefore(f, s.Findings[same]) < 0 {
			f, s.Findings[same] = s.Findings[same], f
		}
		s.Add(f)
	}
}

func addCounts(sums *[]Count, counts []Count) {
	for _, c := range counts {
		sum := entry(sums, Count{Name: c.Name, Skipped: true}, func(c Count) string { return c.Name })
		sum.Cases, sum.Skipped = sum.Cases+c.Cases, sum.Skipped && c.Skipped
	}
}

// SortFindings puts the findings in the order that a single run meets them.
func (s *Subject) SortFindings() { slices.SortStableFunc(s.Findings, standsBefore) }

// standsBefore orders generated cases by number, and then recorded ones by length.
func standsBefore(a, b Finding) int {
	engines := []string{EngineScope, EngineRandom, EngineRapid, EngineFuzz, EngineCorpus}
	order := cmp.Compare(slices.Index(engines, a.Engine), slices.Index(engines, b.Engine))
	if a.Engine == EngineCorpus || a.Engine == EngineFuzz {
		order = cmp.Or(order, cmp.Compare(len(a.Input), len(b.Input)))
	}
	return cmp.Or(order, cmp.Compare(a.Case, b.Case))
}
