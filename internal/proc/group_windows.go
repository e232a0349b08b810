package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

// Isolate makes cmd start in a process group of its own, for [KillTree] to end.
func Isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillTree ends a started, isolated command and its descendants, if it still runs.
func KillTree(cmd *exec.Cmd) {
	// Once the process has been waited for, its id may be another's.
	_ = cmd.Process.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	})
}
