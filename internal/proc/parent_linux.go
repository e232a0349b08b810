package proc

import "syscall"

// dieWithParent covers the one signal that this process cannot handle: its own SIGKILL.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
