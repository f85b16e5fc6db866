package blame

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"syscall"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/store/event"
)

const (
	// largestTraced exceeds what is recorded whole, since hunks can still be placed.
	largestTraced = 4 * event.MaxFileSize
)

// diskFile is a file as a question found it.
type diskFile struct {
	stamp
	// text is as the log would keep it.
	text    string
	omitted event.Omission
	err     error
}

// stamp differs for different contents. Times alone would miss a quick second change.
type stamp struct {
	exists   bool
	modified int64
	sum      uint64
}

func readStamped(path string) (content []byte, _ stamp, oversized bool, err error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, stamp{}, false, nil
	case err != nil:
		return nil, stamp{exists: true}, false, err
	case !info.Mode().IsRegular():
		return nil, stamp{}, false, fmt.Errorf("%s is not a file; give the path of one", path)
	case info.Size() <= largestTraced:
		content, err = os.ReadFile(path)
	}
	return content, stamp{true, info.ModTime().UnixNano(), xxhash.Sum64(content)}, info.Size() > largestTraced, err
}

func (r *record) read(path string) *diskFile {
	if r.files[path] == nil {
		r.files[path] = r.load(path)
		r.loaded += len(r.files[path].text)
	}
	return r.files[path]
}

func (r *record) load(path string) *diskFile {
	if r.version != nil && r.version.Other != nil {
		if content, exists := r.version.Other(path); exists {
			return r.fileOf(path, content)
		}
		return &diskFile{}
	}

	content, stamp, oversized, err := readStamped(r.Absolute(path))
	file := &diskFile{stamp: stamp, err: err}
	if oversized {
		file.omitted = event.Oversized
	} else if file.exists {
		file.text, file.omitted = r.asRecorded(path, content)
	}
	return file
}

// fileOf is a file of a Version, which may have been written until its very moment.
func (r *record) fileOf(path string, content []byte) *diskFile {
	file := &diskFile{stamp: stamp{exists: true, modified: math.MaxInt64}, omitted: event.Oversized}
	if len(content) <= largestTraced {
		file.text, file.omitted = r.asRecorded(path, content)
	}
	return file
}

func (r *record) asRecorded(path string, content []byte) (string, event.Omission) {
	text, omitted := event.FileText(content)
	if omitted == event.Oversized && bytes.IndexByte(content, 0) < 0 {
		return r.redactor.File(path, event.ValidText(string(content)))
	}
	if omitted != "" {
		return "", omitted
	}
	return r.redactor.File(path, text)
}

func (r *record) diskUnchanged() bool {
	for path, size := range r.sizes {
		if sizeOf(r.Absolute(path)) != size {
			return false
		}
	}
	for path, file := range r.files {
		_, now, _, _ := readStamped(r.Absolute(path)) // an error shows in the stamp
		if now != file.stamp {
			return false
		}
	}
	return true
}

// Exists spares reading the many files that are merely related to the one asked about.
func (r *record) Exists(path string) bool {
	if r.files[path] != nil {
		return r.files[path].exists
	}
	if r.version != nil && r.version.Has != nil {
		return r.version.Has(path)
	}
	return r.size(path) != noFile
}

const noFile = -1

func (r *record) size(path string) int64 {
	if _, asked := r.sizes[path]; !asked {
		r.sizes[path] = sizeOf(r.Absolute(path))
	}
	return r.sizes[path]
}

func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return noFile
	}
	return info.Size()
}

func (r *record) Current(path string) (text string, exists bool) {
	file := r.read(path)
	return file.text, file.exists
}
