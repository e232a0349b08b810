package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/allot/allot/impl"
	"github.com/allot/allot/internal/report"
	"github.com/allot/allot/internal/strictjson"
	"github.com/allot/allot/model/spec"
)

// The test binary doubles as the programs under test, and as the command itself.
func init() {
	if len(os.Args) > 2 && os.Args[1] == "as-program" {
		actAsProgram(os.Args[2], os.Args[3:])
		os.Exit(0)
	}
	// Under the race detector a process lingers for a second as it exits, which would pass for a hang.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0")
}

// actAsProgram answers normalize rightly, except that it misbehaves in the named way on a request of 5 MiB or more with 3 vcores or more.
func actAsProgram(mode string, args []string) {
	switch mode {
	case "verify":
		os.Args = append(os.Args[:1], args...)
		main()
	case "dies-at-start":
		fmt.Fprintln(os.Stderr, "cannot open its library")
		os.Exit(4)
	case "sleeps":
		time.Sleep(time.Hour)
	case "starts-child":
		child := exec.Command(os.Args[0], "as-program", "sleeps")
		if child.Start() == nil {
			_ = os.WriteFile(args[0]+".new", fmt.Append(nil, os.Getpid(), child.Process.Pid), 0o666)
			_ = os.Rename(args[0]+".new", args[0])
		}
		mode = args[1]
	}

	out := bufio.NewWriterSize(os.Stdout, 1<<20)
	defer out.Flush() //nolint:errcheck // the program is ending
	for requests := json.NewDecoder(os.Stdin); ; {
		var request struct {
			Subject string
			Input   json.RawMessage
		}
		var in spec.NormalizeInput
		if requests.Decode(&request) != nil {
			return
		}
		reply := `{"unsupported":true}` + "\n"
		if request.Subject == "normalize" && json.Unmarshal(request.Input, &in) == nil {
			reply = misbehave(mode, in)
		}
		if fmt.Fprint(out, reply); mode != "never-flushes" {
			_ = out.Flush()
		}
	}
}

func misbehave(mode string, in spec.NormalizeInput) string {
	grant, _ := impl.Normalize(in)
	right := fmt.Sprintf(`{"output":%s}`+"\n", strictjson.Marshal(grant))
	overflows := int64(max(in.Request.MemoryMB, in.Minimum.MemoryMB))+int64(cmp.Or(in.Increment, &in.Minimum).MemoryMB)-1 > 1<<31-1
	switch {
	case mode == "silent":
		time.Sleep(time.Hour)
	case mode == "crlf":
		return "\r\n" + strings.TrimSpace(right) + "\r\n"
	case mode == "no-vcores":
		return fmt.Sprintf(`{"output":{"memory_mb":%d}}`+"\n", grant.MemoryMB)
	case mode == "shuns-overflow" && overflows:
		return `{"unsupported":true}` + "\n"
	case mode == "crashes-on-overflow" && overflows:
		os.Exit(9)
	case in.Request.MemoryMB < 5 || in.Request.VCores < 3:
		return right
	}

	fmt.Fprintln(os.Stderr, "last words \x1b[31m")
	switch mode {
	case "crashes":
		os.Exit(7)
	case "hangs":
		time.Sleep(time.Hour)
	case "floods":
		for block := bytes.Repeat([]byte("x"), 1<<16); ; {
			_, _ = os.Stdout.Write(block)
		}
	case "prints-junk":
		return "Traceback \x1b[2J\n"
	case "answers-twice":
		return right + right
	case "omits-a-key":
		return `{"output":{"memory_mb":1}}` + "\n"
	case "stops-mid-line":
		fmt.Print(right[:12])
		os.Exit(0)
	case "refuses":
		return `{"error":"too large"}` + "\n"
	case "overgrants":
		grant.MemoryMB = in.Maximum.MemoryMB
		return fmt.Sprintf(`{"output":%s}`+"\n", strictjson.Marshal(grant))
	}
	return right
}

// asProgram is the end of a command line whose candidate behaves in the named way.
func asProgram(mode ...string) []string {
	return append([]string{"--", os.Args[0], "as-program"}, mode...)
}

// outcome is what one command line did.
type outcome struct {
	code           int
	stdout, stderr string
}

func verifyWith(ctx context.Context, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := execute(ctx, args, strings.NewReader(stdin), &stdout, &stderr)
	return outcome{code: code, stdout: stdout.String(), stderr: stderr.String()}
}

// expect runs a command line, and demands an exit code and some phrases of its output.
func expect(t *testing.T, code int, args []string, phrases ...string) outcome {
	t.Helper()
	got := verifyWith(t.Context(), "", args...)
	if got.code != code {
		t.Fatalf("%q exits %d, want %d:\n%s%s", args, got.code, code, got.stdout, got.stderr)
	}
	flat := strings.Join(strings.Fields(got.stdout+got.stderr), " ")
	for _, phrase := range phrases {
		if !strings.Contains(flat, phrase) {
			t.Errorf("%q does not print %q:\n%s%s", args, phrase, got.stdout, got.stderr)
		}
	}
	return got
}

func (o outcome) report(t *testing.T) report.Report {
	t.Helper()
	var r report.Report
	if err := strictjson.Unmarshal([]byte(o.stdout), &r); err != nil {
		t.Fatalf("%v in %s", err, o.stdout)
	}
	return r
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
