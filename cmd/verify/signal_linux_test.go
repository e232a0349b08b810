package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/allot/allot/internal/report"
)

func waitUntil(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(5 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func hasEnded(pid int) bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return err != nil || strings.Contains(string(status), ") Z ")
}

func TestNoProcessOutlivesTheCommand(t *testing.T) {
	for name, run := range map[string]struct {
		mode   string
		signal syscall.Signal
		code   int
	}{
		"a pass": {"right", 0, 0}, "Ctrl-C": {"silent", syscall.SIGINT, 3}, "SIGTERM": {"silent", syscall.SIGTERM, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pids := filepath.Join(t.TempDir(), "pids")
			args := append([]string{"as-program", "verify", "normalize", "--cases", "0", "--timeout", "1h"}, asProgram("starts-child", pids, run.mode)...)
			command := exec.Command(os.Args[0], args...)
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			var program, child int
			waitUntil(t, "the program has started", func() bool {
				text, _ := os.ReadFile(pids)
				_, err := fmt.Sscan(string(text), &program, &child)
				return err == nil
			})
			_ = command.Process.Signal(run.signal)
			if _ = command.Wait(); command.ProcessState.ExitCode() != run.code {
				t.Errorf("it ends with %v, want exit %d", command.ProcessState, run.code)
			}
			waitUntil(t, "the program and its child have ended", func() bool { return hasEnded(program) && hasEnded(child) })
		})
	}
}

func TestStoppedCampaignLosesNothingAndNeverPasses(t *testing.T) {
	t.Parallel()
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 1, syscall.SIGKILL: -1} {
		args, state := campaignArgs(t, "assign", "backend")
		command := exec.Command(os.Args[0], append(append([]string{"as-program", "verify"}, args...), "--time", "1h")...)
		var stdout strings.Builder
		command.Env, command.Stdout = append(os.Environ(), "TMPDIR="+t.TempDir()), &stdout
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		waitUntil(t, "the fuzzer has a failure", func() bool {
			paths, _ := filepath.Glob(filepath.Join(state, "*", "suspects", "FuzzAssign", "*.json"))
			return slices.ContainsFunc(paths, func(path string) bool {
				text, _ := os.ReadFile(path)
				return strings.Contains(string(text), "changed-input")
			})
		})
		_ = command.Process.Signal(signal)
		if _ = command.Wait(); command.ProcessState.ExitCode() != code {
			t.Errorf("after %v it ends with %v, want exit %d", signal, command.ProcessState, code)
		}
		if signal == syscall.SIGINT {
			if r := (outcome{stdout: stdout.String()}).report(t); r.Reason != "interrupted" || r.Subject("backend").Verdict != report.Inconclusive {
				t.Errorf("an interrupted campaign reports %s", stdout.String())
			}
		}
		// The next campaign has no time to find it again.
		if _, kept := fuzzedFindings(expect(t, 1, append(args, "--time", "0s")).report(t))["assign/changed-input"]; !kept {
			t.Errorf("the failure is lost after %v", signal)
		}
	}
}
