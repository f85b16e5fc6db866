package rpc

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives the daemon a hidden console of its own, so that it outlives the
// host whose hook started it, and git opens no window.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// keepDescriptors has nothing to do: a child inherits only the handles that it is given.
func keepDescriptors() {}
