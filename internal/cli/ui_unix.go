//go:build !windows

package cli

import (
	"os"
	"syscall"
)

// become replaces this process, so that signals and kills reach the program.
func become(program string, args []string) error {
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
