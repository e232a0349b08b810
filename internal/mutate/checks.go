package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/allot/allot/internal/catalog"
)

// check is one test, which can be run with any mutant on.
type check struct {
	binary, dir, test string
	// kills is the fate of a mutant that fails it.
	kills fate
	// takes and reaches are of a run with no mutant: its time, and the mutants that could have changed it.
	takes   time.Duration
	reaches map[int]bool
}

// prepareChecks builds the tests with the overlay, and puts them in the order to try: generated cases first, and quick before slow.
func prepareChecks(ctx context.Context, overlay, scratch string) (checks []*check, err error) {
	for _, dir := range []string{"internal/mutate", "impl", "model/spec"} {
		binary := filepath.Join(scratch, filepath.Base(dir)+".exe")
		if out, err := exec.CommandContext(ctx, "go", "test", "-c", "-vet=off", "-overlay", overlay, "-o", binary, "./"+dir).CombinedOutput(); err != nil {
			return nil, fmt.Errorf("building %s: %w\n%s", dir, err, out)
		}
		tests, kills := []string{}, byTests
		if dir == "internal/mutate" {
			for _, name := range catalog.Names() {
				tests, kills = append(tests, "TestGate/^"+name+"$/few", "TestGate/^"+name+"$/all"), byGate
			}
		} else {
			out, err := exec.CommandContext(ctx, binary, "-test.list=^Test").Output()
			if tests = strings.Fields(string(out)); err != nil {
				return nil, fmt.Errorf("listing the tests of %s: %w", dir, err)
			}
		}
		for _, test := range tests {
			checks = append(checks, &check{binary: binary, dir: dir, test: "^" + test + "$", kills: kills})
		}
	}

	var mutex sync.Mutex
	inParallel(checks, func(c *check) {
		failure := c.baseline(ctx, filepath.Join(scratch, "trace-"+strconv.Itoa(slices.Index(checks, c))))
		mutex.Lock()
		defer mutex.Unlock()
		err = errors.Join(err, failure)
	})
	slices.SortFunc(checks, func(a, b *check) int { return cmp.Or(cmp.Compare(a.kills, b.kills), cmp.Compare(a.takes, b.takes)) })
	return checks, err
}

func (c *check) command(ctx context.Context, variables ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.binary, "-test.failfast", "-test.run="+c.test)
	cmd.Dir, cmd.Env = c.dir, append(append(os.Environ(), "GOMAXPROCS=1"), variables...)
	return cmd
}

func (c *check) baseline(ctx context.Context, trace string) error {
	started := time.Now()
	if out, err := c.command(ctx, "ALLOT_MUTANT=0", "ALLOT_MUTANT_TRACE="+trace).CombinedOutput(); err != nil {
		return fmt.Errorf("%s fails with no mutant: %w\n%s", c.test, err, out)
	}
	c.takes, c.reaches = time.Since(started), map[int]bool{}
	ids, err := os.ReadFile(trace)
	for word := range strings.FieldsSeq(string(ids)) {
		id, _ := strconv.Atoi(word) // the switch wrote it
		c.reaches[id] = true
	}
	return err
}

// hunt settles the mutant's fate.
func (m *mutant) hunt(ctx context.Context, checks []*check) {
	for _, c := range checks {
		if !c.reaches[m.id] {
			continue
		}
		limited, cancel := context.WithTimeout(ctx, 4*c.takes+2*time.Second)
		err := c.command(limited, "ALLOT_MUTANT="+strconv.Itoa(m.id)).Run()
		late := limited.Err() != nil
		cancel()
		if err != nil {
			if m.fate = c.kills; late {
				m.fate = timedOut
			}
			return
		}
	}
}

func inParallel[T any](items []T, do func(T)) {
	queue := make(chan T)
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for item := range queue {
				do(item)
			}
		})
	}
	for _, item := range items {
		queue <- item
	}
	close(queue)
	workers.Wait()
}
