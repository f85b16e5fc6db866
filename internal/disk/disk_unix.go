//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

const errInUse = syscall.EBUSY

// Free is the number of bytes that this user can still write where dir is.
func Free(dir string) (uint64, error) {
	var stat syscall.Statfs_t
	err := syscall.Statfs(dir, &stat)
	return stat.Bavail * uint64(stat.Bsize), err
}

// Used is the number of bytes that a file takes, which for a sparse file is
// less than its size.
func Used(info fs.FileInfo) int64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Blocks * 512
	}
	return info.Size()
}

// SyncFolder makes the renames in a folder survive a power cut.
func SyncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// syncFile is plain fsync. On macOS File.Sync also flushes the drive's whole
// cache, which would add tens of milliseconds to every hook.
func syncFile(file *os.File) error {
	for {
		if err := syscall.Fsync(int(file.Fd())); !errors.Is(err, syscall.EINTR) {
			return err
		}
	}
}

// Private reports whether dir is a folder that this user alone can enter.
func Private(dir string) bool {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() || info.Mode().Perm()&0o077 != 0 {
		return false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Getuid()
}

// copyOwner matters under sudo, where a new file would be root's.
func copyOwner(to *os.File, from fs.FileInfo) {
	if stat, ok := from.Sys().(*syscall.Stat_t); ok {
		_ = to.Chown(int(stat.Uid), int(stat.Gid)) // others may not give files away, and need not
	}
}
