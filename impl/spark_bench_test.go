package impl_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/allot/allot/internal/upstream"
)

// sparkClock is a JVM that times real Spark on one input.
type sparkClock[Out any] struct {
	requests *json.Encoder
	replies  *json.Decoder
}

// benchmarkSpark times the Spark 4.1 in ALLOT_SPARK_HOME, if that is set. The clock runs
// inside the JVM, after a warm-up. Spark has to give impl's answer, so that both did the same work.
func benchmarkSpark[In, Out any](b *testing.B, name, subject string, ours func(In) (Out, error), in In) {
	b.Helper()
	if os.Getenv("ALLOT_SPARK_HOME") == "" {
		return
	}
	want, err := ours(in)
	if err != nil {
		b.Fatal(err)
	}
	var clock *sparkClock[Out]
	b.Run(name, func(run *testing.B) {
		if clock == nil {
			clock = startSparkClock[Out](b)
			clock.measure(run, subject, in, 5000)
		}
		// One measurement outlasts the default -benchtime, so Go does not call this again with a larger N.
		nanoseconds, got := clock.measure(run, subject, in, 1100)
		if diff := cmp.Diff(want, got); diff != "" {
			run.Fatalf("-impl +spark:\n%s", diff)
		}
		run.ReportMetric(nanoseconds, "ns/op")
	})
}

func startSparkClock[Out any](b *testing.B) *sparkClock[Out] {
	b.Helper()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	home, err := upstream.Open(os.Getenv("ALLOT_SPARK_HOME"))
	must(err)
	if home.Release != "4.1" {
		b.Fatalf("the benchmarks' inputs are for Spark 4.1, and ALLOT_SPARK_HOME holds %s", home.Version)
	}
	argv, err := home.Command(b.Context())
	must(err)
	jvm := exec.CommandContext(b.Context(), argv[0], argv[1:]...)
	jvm.Stderr = os.Stderr
	requests, err := jvm.StdinPipe()
	must(err)
	replies, err := jvm.StdoutPipe()
	must(err)
	must(jvm.Start())
	b.Cleanup(func() { _ = jvm.Wait() }) // the end of the context has killed it
	return &sparkClock[Out]{requests: json.NewEncoder(requests), replies: json.NewDecoder(replies)}
}

func (c *sparkClock[Out]) measure(b *testing.B, subject string, in any, milliseconds int) (nanoseconds float64, out Out) {
	b.Helper()
	var reply struct {
		NS     float64
		Output Out
	}
	if err := c.requests.Encode(map[string]any{"subject": subject, "input": in, "benchmark_ms": milliseconds}); err != nil {
		b.Fatal(err)
	}
	if err := c.replies.Decode(&reply); err != nil {
		b.Fatal(err)
	}
	return reply.NS, reply.Output
}
