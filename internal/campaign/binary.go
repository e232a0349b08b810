package campaign

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/allot/allot/internal/campaign/orders"
	"github.com/allot/allot/internal/proc"
)

// binary is a package's tests, built once for the whole campaign.
type binary struct {
	path, dir, importPath string
	scratch               string
}

// command is a process that ends, with all that it started, when ctx does.
func command(ctx context.Context, dir, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	proc.Isolate(cmd)
	cmd.Cancel = func() error {
		proc.KillTree(cmd)
		return nil
	}
	return cmd
}

func goTool(ctx context.Context, dir string, args ...string) (string, error) {
	var diagnostics bytes.Buffer
	cmd := command(ctx, dir, "go", args...)
	cmd.Stderr = &diagnostics
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("fuzz targets are built with Go, which is not on PATH (see https://go.dev/dl)")
	} else if err != nil {
		return "", fmt.Errorf("go %s: %s", args[0], cmp.Or(strings.TrimSpace(diagnostics.String()+string(out)), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// build compiles the tests of a package, given by folder or by import path, into scratch.
func build(ctx context.Context, pkg, scratch string, forFuzzing bool) (*binary, error) {
	from := ""
	if info, err := os.Stat(pkg); err == nil && info.IsDir() {
		from, pkg = pkg, "." // the folder may belong to another module
	}
	listed, err := goTool(ctx, from, "list", "-f", "{{.ImportPath}} {{.Dir}}", "--", pkg)
	if err != nil {
		return nil, fmt.Errorf("%w\n--package names the folder of a Go package with fuzz targets", err)
	}
	if strings.Contains(listed, "\n") || listed == "" {
		return nil, errors.New("--package must name exactly one package")
	}
	b := &binary{path: filepath.Join(scratch, "targets.exe"), scratch: scratch}
	b.importPath, b.dir, _ = strings.Cut(listed, " ")
	args := []string{"test", "-c", "-vet=off", "-o", b.path}
	if forFuzzing {
		args = append(args, instrumentation(ctx, from)...)
	}
	_, err = goTool(ctx, from, append(args, b.importPath)...)
	return b, err
}

// instrumentation is the flags that count coverage everywhere but in the standard library and
// this module's own requirements. "go test -fuzz" counts it there too, and since the fuzzer
// scans every counter after every input, it runs at half the speed or less.
func instrumentation(ctx context.Context, from string) []string {
	const module = "github.com/allot/allot"
	flags := []string{"-gcflags=all=-d=libfuzzer", "-gcflags=std="}
	// This fails only where the package does not use the module, and then there is nothing to leave out.
	required, _ := goTool(ctx, from, "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", module+"/fuzz")
	for _, path := range slices.Compact(slices.Sorted(strings.FieldsSeq(required))) {
		if path != module {
			flags = append(flags, "-gcflags="+path+"/...=")
		}
	}
	return flags
}

// targets lists the package's fuzz targets.
func (b *binary) targets(ctx context.Context) (names []string, err error) {
	var out []byte
	if _, err := os.Stat(b.path); err == nil { // Go builds nothing for a package with no tests
		if out, err = command(ctx, b.dir, b.path, "-test.list=^Fuzz").CombinedOutput(); err != nil {
			return nil, fmt.Errorf("the tests of %s do not start: %w\n%s", b.importPath, err, out)
		}
	}
	for line := range strings.Lines(string(out)) {
		if words := strings.Fields(line); len(words) == 1 && strings.HasPrefix(words[0], "Fuzz") {
			names = append(names, words[0])
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("%s has no fuzz targets: write one that calls fuzz.Run", b.importPath)
	}
	return names, nil
}

// errand is one run of the binary, which has a folder of its own for its orders and replies.
type errand struct {
	*exec.Cmd
	dir string
}

func (b *binary) prepare(ctx context.Context, given orders.Orders, output io.Writer, args ...string) (*errand, error) {
	dir, err := os.MkdirTemp(b.scratch, "")
	if err != nil {
		return nil, err
	}
	e := &errand{Cmd: command(ctx, b.dir, b.path, args...), dir: dir}
	path := filepath.Join(dir, "orders")
	e.Env, e.Stdout, e.Stderr = append(e.Environ(), orders.Variable+"="+path), output, output
	given.Replies = dir
	return e, orders.Write(path, given)
}

// replies reads what the errand's processes have written so far.
func (e *errand) replies() (all []orders.Reply) {
	for _, path := range filesIn(e.dir, ".json") {
		if reply, err := orders.Read[orders.Reply](path); err == nil {
			all = append(all, reply)
		}
	}
	return all
}

// finish ends whatever the errand left running, and removes its folder.
func (e *errand) finish() {
	if e.Process != nil {
		proc.KillTree(e.Cmd)
	}
	_ = os.RemoveAll(e.dir) // the whole scratch folder goes in the end
}

// ask has a target carry out one step. If it gives no reply, the output says why.
func (b *binary) ask(ctx context.Context, target string, given orders.Orders) (reply *orders.Reply, output string) {
	var tail proc.Tail
	e, err := b.prepare(ctx, given, &tail, "-test.run=^"+target+"$")
	if err != nil {
		return nil, err.Error()
	}
	defer e.finish()
	err = e.Run()
	if replies := e.replies(); len(replies) > 0 {
		return &replies[0], ""
	}
	return nil, cmp.Or(tail.String(), fmt.Sprint(err))
}

// askInSafety asks again, with the candidate isolated, if it takes the process down.
func (b *binary) askInSafety(ctx context.Context, target string, given orders.Orders) (*orders.Reply, string) {
	reply, output := b.ask(ctx, target, given)
	if reply != nil || given.Isolated {
		return reply, output
	}
	given.Isolated = true
	return b.ask(ctx, target, given)
}
