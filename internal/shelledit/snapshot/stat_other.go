//go:build !linux && !darwin

package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"
)

// handle is a folder's path.
type handle string

func openDir(path string) (handle, stat, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", stat{}, err
	}
	if !info.IsDir() {
		return "", stat{}, fs.ErrNotExist
	}
	return handle(path), statOf(info), nil
}

// file stats a regular file in the folder.
func (h handle) file(name string) (stat, bool) {
	info, err := os.Lstat(filepath.Join(string(h), name))
	if err != nil {
		return stat{}, false
	}
	return statOf(info), info.Mode().IsRegular()
}

func (h handle) close() {}

func statOf(info fs.FileInfo) stat {
	modified := info.ModTime().UnixNano()
	return stat{size: info.Size(), modified: modified, changed: modified}
}
