package disk

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const errInUse = windows.ERROR_SHARING_VIOLATION

// Free is the number of bytes that this user can still write where dir is.
func Free(dir string) (free uint64, err error) {
	path, err := windows.UTF16PtrFromString(dir)
	if err != nil {
		return 0, err
	}
	err = windows.GetDiskFreeSpaceEx(path, &free, nil, nil)
	return free, err
}

// Used is the number of bytes that a file takes.
func Used(info fs.FileInfo) int64 { return info.Size() }

// SyncFolder does nothing: Windows cannot flush a folder.
func SyncFolder(string) error { return nil }

func syncFile(file *os.File) error { return file.Sync() }

// Private reports whether dir is a folder. Windows gives each user a temporary
// folder of their own.
func Private(dir string) bool {
	info, err := os.Lstat(dir)
	return err == nil && info.IsDir()
}

// copyOwner has nothing to do where a file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
