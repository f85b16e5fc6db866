//go:build unix

package rpc

import (
	"os"
	"strconv"
	"syscall"
)

// detached gives the daemon a session of its own, so that it outlives the host
// whose hook started it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// keepDescriptors keeps from any child the descriptors that this process inherited.
// A daemon would hold their pipes and locks open long after the hook has ended.
func keepDescriptors() {
	const first, usual = 3, 256
	for fd := first; fd < usual; fd++ { // not every system lists them
		syscall.CloseOnExec(fd)
	}
	open, _ := os.ReadDir("/dev/fd")
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd >= usual {
			syscall.CloseOnExec(fd)
		}
	}
}
