//go:build unix

package rpc

import "syscall"

// detached gives the daemon a session of its own, so that it outlives the host
// whose hook started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
