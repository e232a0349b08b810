package workload

import (
	"fmt"
	"math/rand/v2"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
)

// TaskSetToTheEnd runs a set in waves until it finishes. There is a host for
// every 100 tasks. Nine tasks in ten prefer three hosts, and the rest are free. Of
// the first attempts, 2 in 100 fail and 3 in 100 hang until a copy has won.
func TaskSetToTheEnd(release spec.Release, tasks int) (spec.TaskSetInput, error) {
	random := rand.New(rand.NewPCG(1, 1))
	in := spec.TaskSetInput{Spark: release, Tasks: make([][]string, tasks)}
	for host := range max(tasks/100, 4) {
		in.Hosts = append(in.Hosts, fmt.Sprintf("worker-%d", host))
	}
	for task := range in.Tasks {
		if first, n := random.IntN(len(in.Hosts)), len(in.Hosts); task%10 != 0 {
			in.Tasks[task] = []string{in.Hosts[first], in.Hosts[(first+1)%n], in.Hosts[(first+2)%n]}
		}
	}

	const mostWaves, waveMS = 100, 4000
	reported := 0
	for now := int32(0); now < mostWaves*waveMS; now += waveMS {
		for range tasks/8 + 1 {
			in.Events = append(in.Events, spec.TaskSetEvent{AtMS: now, Kind: spec.TaskSetOffer, Host: in.Hosts[random.IntN(len(in.Hosts))]})
		}
		// Reports have to name what the offers launched.
		out, err := impl.TaskSet(in)
		if err != nil || out.Status == spec.TaskSetFinished {
			in.Events = in.Events[:out.EventsUsed]
			return in, err
		}
		wave := out.Launches[reported:]
		for i, l := range wave {
			e := spec.TaskSetEvent{AtMS: now + int32(1000+2000*i/len(wave)), Kind: spec.TaskSetTaskSucceeded, Task: l.Task, Attempt: l.Attempt}
			if fate := random.IntN(100); l.Attempt == 0 && fate < 2 {
				e.Kind = spec.TaskSetTaskFailed
			} else if l.Attempt == 0 && fate < 5 {
				e = spec.TaskSetEvent{AtMS: e.AtMS, Kind: spec.TaskSetCheck}
			}
			in.Events = append(in.Events, e)
		}
		in.Events = append(in.Events, spec.TaskSetEvent{AtMS: now + waveMS, Kind: spec.TaskSetCheck})
		reported = len(out.Launches)
	}
	return in, fmt.Errorf("%d tasks have not finished after %d waves", tasks, mostWaves)
}

// TaskSetSlowHost is the worst case for a search for copies. All tasks but one
// straggle on one host, which is offered again for each of them before another host is.
func TaskSetSlowHost(release spec.Release, tasks int) spec.TaskSetInput {
	in := spec.TaskSetInput{Spark: release, Hosts: []string{"slow", "fast"}, Tasks: make([][]string, tasks), SpeculationQuantile: new(0.0)}
	for range tasks {
		in.Events = append(in.Events, spec.TaskSetEvent{Kind: spec.TaskSetOffer, Host: "slow"})
	}
	in.Events = append(in.Events, spec.TaskSetEvent{Kind: spec.TaskSetTaskSucceeded})
	for range tasks - 1 {
		in.Events = append(in.Events,
			spec.TaskSetEvent{AtMS: 1000, Kind: spec.TaskSetCheck},
			spec.TaskSetEvent{AtMS: 1000, Kind: spec.TaskSetOffer, Host: "slow"},
			spec.TaskSetEvent{AtMS: 1000, Kind: spec.TaskSetOffer, Host: "fast"})
	}
	return in
}
