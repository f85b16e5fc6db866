// Package disk holds the file operations that differ between platforms or must
// survive a crash.
package disk

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/internal/crashpoint"
)

// WriteFile writes a private file whole or not at all, and returns once it is
// on disk. While it is being written its name ends in ".tmp".
func WriteFile(path string, parts ...[]byte) error {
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
	if err = errors.Join(err, file.Close()); err == nil {
		crashpoint.Here("file-synced")
		err = os.Rename(file.Name(), path)
		crashpoint.Here("file-renamed")
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the write's error is the one to report
	}
	return err
}
