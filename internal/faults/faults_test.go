package faults

import (
	"slices"
	"testing"

	"github.com/allot/allot/internal/catalog"
	"github.com/allot/allot/internal/engine"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/internal/subject"
	"github.com/allot/allot/internal/term"
	"github.com/allot/allot/props"
)

// origin says why a fault is planted.
type origin string

const (
	// listed faults were publicly reported, or are the usual ways to get the subject wrong.
	listed origin = "listed"
	// misremembered faults each get one rule of a history wrong.
	misremembered origin = "misremembered"
	// optimizing faults are of the kinds that tuning brings: a narrower type, a fixed buffer, a fast path, a stale cache.
	optimizing origin = "optimizing"
	// lawBreaking faults exist to show that one law can fail.
	lawBreaking origin = "law"
)

// fault is a wrong candidate.
type fault[In, Out any] struct {
	name   string
	origin origin
	answer func(In) (Out, error)
	// breaks names laws that the fault must be caught by, each when it is the only law in force.
	breaks []string
	// small says whether a finding's input has shrunk far enough. Nil takes the subject's rule.
	small func(In) bool
	// slow marks a fault whose smallest case is so long that only "make strength" waits for the shrinker.
	slow bool
}

// plantedFault is a fault with its types hidden.
type plantedFault struct {
	subject, name string
	origin        origin
	job           engine.Job
	// underLaws is the job with only the laws that keep accepts, all in force under the option LawsOnly.
	underLaws func(keep func(law string) bool) engine.Job
	breaks    []string
	small     func(input []byte) bool
	slow      bool
	// underPlainRapid hunts the fault with the baseline of the strength table.
	underPlainRapid func(t *testing.T, seed int64) catch
}

// planted is every subject's faults. Each subject's file adds its own with plant.
var planted []plantedFault

func plant[In, Out any](s props.Subject[In, Out], small func(In) bool, faults []fault[In, Out]) struct{} {
	def := catalog.Def(s)
	for _, f := range faults {
		if f.small == nil {
			f.small = small
		}
		planted = append(planted, plantedFault{
			subject: def.Name, name: f.name, origin: f.origin, job: engine.NewJob(def, f.answer), breaks: f.breaks, slow: f.slow,
			underLaws: func(keep func(string) bool) engine.Job {
				narrowed := *def
				narrowed.Laws = nil
				for _, law := range def.Laws {
					if law.AnyPolicy = true; keep(law.Name) {
						narrowed.Laws = append(narrowed.Laws, law)
					}
				}
				return engine.NewJob(&narrowed, f.answer)
			},
			small: func(input []byte) bool {
				var in In
				return strictjson.Unmarshal(input, &in) == nil && f.small(in)
			},
			underPlainRapid: func(t *testing.T, seed int64) catch { return huntPlainly(t, s, f.answer, seed) },
		})
	}
	return struct{}{}
}

// misread is a fault in which the right function gets a changed input. change must copy any list or pointer that it alters.
func misread[In, Out any](right func(In) (Out, error), change func(*In)) func(In) (Out, error) {
	return func(in In) (Out, error) {
		change(&in)
		return right(in)
	}
}

// tampered is a fault in which the right function's answer is changed.
func tampered[In, Out any](right func(In) (Out, error), change func(In, *Out)) func(In) (Out, error) {
	return func(in In) (Out, error) {
		out, err := right(in)
		if err == nil {
			change(in, &out)
		}
		return out, err
	}
}

// firstFinding runs the default gate, with the corpus off, up to its first failure.
// The random cases go first, since they are the harder to shrink.
func firstFinding(t *testing.T, job engine.Job, opts engine.Options) *report.Finding {
	t.Helper()
	opts.Seed, opts.Releases, opts.FailFast = engine.DefaultSeed, subject.AllReleases, true
	for _, random := range []bool{true, false} {
		opts.NoScope, opts.NoRandom = random, !random
		if result := job.Run(t.Context(), opts); len(result.Findings) > 0 {
			return &result.Findings[0]
		}
	}
	return nil
}

func TestEveryFaultIsFoundAndShrunk(t *testing.T) {
	for _, f := range planted {
		t.Run(f.subject+"/"+f.name, func(t *testing.T) {
			t.Parallel()
			shrunk := !f.slow || *strength
			finding := firstFinding(t, f.job, engine.Options{NoShrink: !shrunk})
			if finding == nil {
				t.Fatal("the default gate misses it")
			}
			if shrunk && !f.small(finding.Input) {
				t.Errorf("the finding is not small enough:\n%s", finding.Text(f.subject, term.Style{}))
			}
		})
	}
}

func TestEveryLawCanFail(t *testing.T) {
	for _, entry := range catalog.All {
		for _, law := range entry.Laws {
			t.Run(entry.Name+"/"+law.Name, func(t *testing.T) {
				t.Parallel()
				breaker := slices.IndexFunc(planted, func(f plantedFault) bool {
					return f.subject == entry.Name && slices.Contains(f.breaks, law.Name)
				})
				if breaker < 0 {
					t.Fatal("no planted fault claims to break it")
				}
				job := planted[breaker].underLaws(func(name string) bool { return name == law.Name })
				if finding := firstFinding(t, job, engine.Options{LawsOnly: true, NoShrink: true}); finding == nil || finding.Check != law.Name {
					t.Errorf("it does not fail on %q", planted[breaker].name)
				}
			})
		}
	}
}
