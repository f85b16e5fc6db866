// Package disk holds the file operations that differ between platforms or must
// survive a crash.
package disk

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/mindlog/mindlog/internal/crashpoint"
)

// WriteFile writes a private file whole or not at all, and returns once it is
// on disk. While it is being written its name ends in ".tmp".
func WriteFile(path string, parts ...[]byte) error { return write(path, parts, nil) }

// WriteUnsynced is WriteFile for a file that need outlive only its writer, not the
// machine, and that nobody else writes.
func WriteUnsynced(path string, content []byte) error {
	if err := os.WriteFile(path+".tmp", content, 0o600); err != nil {
		return err
	}
	return Rename(path+".tmp", path)
}

// ErrChanged means that a file no longer holds what its writer had read.
var ErrChanged = errors.New("another program keeps changing it")

// Replace is WriteFile for a file that others also write, if it still holds old.
// It follows links, and keeps the file's mode and owner.
func Replace(path string, old, content []byte) error {
	path = Target(path)
	return write(path, [][]byte{content}, func(draft *os.File) error {
		current, _ := os.ReadFile(path) // a missing file holds nothing
		if !bytes.Equal(current, old) {
			return ErrChanged
		}

		info, err := os.Stat(path)
		if err != nil {
			return nil // a new file stays private
		}
		copyOwner(draft, info)
		return draft.Chmod(info.Mode().Perm())
	})
}

// Refused reports whether an error means that this process may not write somewhere.
func Refused(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// Target follows symbolic links, even to a file that does not exist yet.
func Target(path string) string {
	const mostLinks = 40
	for range mostLinks {
		if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(dir, filepath.Base(path))
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	return path
}

// write gives approve, if set, the last word on the synced draft.
func write(path string, parts [][]byte, approve func(draft *os.File) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err == nil {
			_, err = file.Write(part)
		}
	}
	crashpoint.Here("file-written")
	if err == nil {
		err = syncFile(file)
	}
	if err == nil && approve != nil {
		err = approve(file)
	}
	if err = errors.Join(err, file.Close()); err == nil {
		crashpoint.Here("file-synced")
		err = Rename(file.Name(), path)
		crashpoint.Here("file-renamed")
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the write's error is the one to report
	}
	return err
}
