package home

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// TryLock takes the daemon's lock, or returns nil if another process has it.
// The lock is a file opened without sharing: it passes to a child that inherits
// the handle, and the kernel lets it go when the last holder ends.
func (h Home) TryLock() (*os.File, error) {
	path, err := windows.UTF16PtrFromString(h.File(lockFile))
	if err != nil {
		return nil, err
	}
	handle, err := windows.CreateFile(path, windows.GENERIC_READ|windows.GENERIC_WRITE, 0, nil, windows.OPEN_ALWAYS, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), h.File(lockFile)), nil
}
