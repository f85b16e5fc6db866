//go:build unix

package setup

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner matters under sudo, where a new file would be root's.
func copyOwner(to *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = to.Chown(int(stat.Uid), int(stat.Gid)) // others may not give files away, and need not
	}
}
