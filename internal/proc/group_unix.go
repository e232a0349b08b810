//go:build unix

package proc

import (
	"os/exec"
	"syscall"
)

// Isolate makes cmd start in a process group of its own, for [KillTree] to end.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
}

// KillTree ends a started, isolated command and its descendants, if any still run.
func KillTree(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails only if they have all gone
}
