package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

const maxSettingsSize = 128 << 20

// readSettings returns a file's content, which is nil only if there is no file.
func readSettings(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSettingsSize:
		return nil, fmt.Errorf("it is larger than %d MB", maxSettingsSize>>20)
	}
	content, err := os.ReadFile(path)
	return append([]byte{}, content...), err
}

// realPath follows symbolic links, even to a file that does not exist yet.
func realPath(path string) string {
	for range 40 {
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

// checkWritable honours a read-only mode, which a rename would get round.
func checkWritable(path string) error {
	if info, err := os.Stat(path); err == nil && info.Mode()&0o200 == 0 {
		return errors.New("it is read-only")
	}
	return nil
}

// missingFolders lists the folders that a file lacks, innermost first.
func missingFolders(path string) []string {
	var missing []string
	for dir := filepath.Dir(realPath(path)); !exists(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = append(missing, dir)
	}
	return missing
}

var errChanged = errors.New("another program keeps changing it")

// replaceFile gives the file behind path new content, whole or not at all, if it
// still has the old. It keeps the file's mode and owner. A new file is private.
func replaceFile(path string, old, content []byte) error {
	path = realPath(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".mindlog-*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if info, statErr := os.Stat(path); statErr == nil {
		err = errors.Join(err, draft.Chmod(info.Mode().Perm()))
		copyOwner(draft, info)
	}
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if now, err := readSettings(path); err != nil || !bytes.Equal(now, old) {
		return errChanged
	}
	return os.Rename(draft.Name(), path)
}
