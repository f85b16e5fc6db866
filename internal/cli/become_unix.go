//go:build !windows

package cli

import (
	"os"
	"syscall"

	"github.com/mindlog/mindlog/internal/rpc"
)

// becomeServer runs a command of mcp-server, which holds whatever would slow the start
// of every hook. It replaces this process, so that signals and kills reach it.
func becomeServer(args []string, _ bool) error {
	program, err := rpc.ServerProgram()
	if err != nil {
		return err
	}
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
