//go:build unix && !linux

package proc

import "syscall"

// dieWithParent has no counterpart outside Linux. There a child of a killed run sees its input end.
func dieWithParent(*syscall.SysProcAttr) {}
