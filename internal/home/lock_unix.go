//go:build unix

package home

import (
	"errors"
	"os"
	"syscall"
)

// TryLock takes the daemon's lock, or returns nil if another process has it.
// The lock belongs to the open file: it passes to a child that inherits the
// file, and the kernel lets it go when the last holder ends, however it ends.
func (h Home) TryLock() (*os.File, error) {
	file, err := os.OpenFile(h.File(lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return file, nil
	}
	if errors.Is(err, syscall.EWOULDBLOCK) {
		err = nil
	}
	return nil, errors.Join(err, file.Close())
}
