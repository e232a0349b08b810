package proptest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/model/spec"
	"github.com/allot/allot/props"
	"github.com/allot/allot/props/proptest"
)

// memoryOnly is a partly right candidate: it computes no vcores.
func memoryOnly(in spec.NormalizeInput) (spec.NormalizeOutput, error) {
	grant, err := impl.Normalize(in)
	return spec.Resource{MemoryMB: grant.MemoryMB}, err
}

// In your own code, this is the body of a test such as TestMemoryOnly(t *testing.T).
func ExampleCheck() {
	failed, _ := inTest(func(t testing.TB) {
		proptest.Check(t, props.Normalize(), memoryOnly, props.Ignore("normalize.vcores"), props.Cases(1000))
	})
	fmt.Println("failed:", failed)
	// Output: failed: false
}

func TestOptionsMirrorTheFlags(t *testing.T) {
	dir := t.TempDir()
	known := filepath.Join(dir, "known.txt")
	if err := os.WriteFile(known, []byte("normalize/default-calculator\nnormalize/dominant-calculator\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	findings := filepath.Join(dir, "findings")
	for _, test := range []struct {
		options []props.Option
		failed  bool
		phrase  string
	}{
		{nil, true, "FINDING normalize/within-limits"},
		{nil, true, "go test -run ^TestMine\\$"},
		{[]props.Option{props.Corpus(findings)}, true, findings + string(filepath.Separator) + "normalize-"},
		{[]props.Option{props.LawsOnly()}, true, "skipped  multiple-of-minimum"},
		{[]props.Option{props.Known(known), props.Seed(7)}, false, "seed 7"},
		{[]props.Option{props.Known(known), props.Spark(spec.Spark24), props.Shard(2, 5)}, false, "for Spark 2.4\n"},
		{[]props.Option{props.Known(known), {}}, false, "rapid 10"},
		{[]props.Option{props.Time(1)}, true, "time ran out"},
		{[]props.Option{props.Timeout(0)}, true, "timeout: 0s"},
		{[]props.Option{props.Ignore("vcores")}, true, "SUBJECT.FIELD"},
	} {
		failed, log := inTest(func(t testing.TB) {
			proptest.Check(t, props.Normalize(), memoryOnly, append(test.options, props.Cases(500), props.Out(findings))...)
		})
		if failed != test.failed || !strings.Contains(log, test.phrase) {
			t.Errorf("want failed %v and %q, got %v:%s", test.failed, test.phrase, failed, log)
		}
	}
}

// recorder stands in for a user's test.
type recorder struct {
	testing.TB
	failed bool
	log    string
}

func (*recorder) Helper()                  {}
func (*recorder) Name() string             { return "TestMine" }
func (*recorder) Context() context.Context { return context.Background() }
func (r *recorder) Log(args ...any)        { r.log += fmt.Sprint(args...) }
func (r *recorder) Error(args ...any)      { r.failed, r.log = true, r.log+fmt.Sprint(args...) }

func (r *recorder) Fatalf(format string, args ...any) {
	r.Error(fmt.Sprintf(format, args...))
	runtime.Goexit()
}

func inTest(body func(testing.TB)) (failed bool, log string) {
	r, done := &recorder{}, make(chan struct{})
	go func() {
		defer close(done)
		body(r)
	}()
	<-done
	return r.failed, r.log
}
