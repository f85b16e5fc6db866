package query

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// largestTraced exceeds what is recorded whole, since hunks can still be placed.
	largestTraced = 4 * event.MaxFileSize
	gitPatience   = 3 * time.Second
)

var errMissingContent = errors.New("a recorded version of the file is missing from the store")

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

func (r *projectRecord) read(path string) *diskFile {
	if r.disk[path] == nil {
		content, stamp, oversized, err := readStamped(r.absolute(path))
		file := &diskFile{stamp: stamp, omitted: event.Oversized, err: err}
		if !oversized {
			file.text, file.omitted = r.asRecorded(path, content)
		}
		if !file.exists {
			file.omitted = ""
		}
		r.disk[path] = file
	}
	return r.disk[path]
}

func (r *projectRecord) asRecorded(path string, content []byte) (string, event.Omission) {
	text, omitted := event.FileText(content)
	if omitted == event.Oversized && bytes.IndexByte(content, 0) < 0 {
		text, omitted = event.ValidText(string(content)), ""
	}
	if omitted != "" {
		return "", omitted
	}
	return r.q.Redactor.File(path, text)
}

func (r *projectRecord) diskUnchanged() bool {
	for path, file := range r.disk {
		if _, now, _, _ := readStamped(r.absolute(path)); now != file.stamp { // an error shows in the stamp
			return false
		}
	}
	return true
}

func (r *projectRecord) Current(path string) (text string, exists bool) {
	file := r.read(path)
	return file.text, file.exists
}

type committedAt struct {
	path   string
	second int64
}

// Earlier takes the file itself if it has not been written since, and otherwise
// what git had committed by then.
func (r *projectRecord) Earlier(path string, before time.Time) (text string, known bool) {
	if file := r.read(path); file.exists && file.modified < before.UnixNano() {
		return file.text, true
	}
	// Git's times are whole seconds, so the same second may be later.
	at := committedAt{path, before.Unix() - 1}
	if _, asked := r.committed[at]; !asked {
		r.committed[at] = r.askGit(at)
	}
	if r.committed[at] == nil {
		return "", false
	}
	return *r.committed[at], true
}

func (r *projectRecord) askGit(at committedAt) *string {
	ctx, cancel := context.WithTimeout(context.Background(), gitPatience)
	defer cancel()
	commit, err := git.Output(ctx, r.scope.Root, "", "rev-list", "-1", fmt.Sprintf("--min-age=%d", at.second), "HEAD")
	if err != nil || commit == "" {
		return nil
	}
	content, err := git.Output(ctx, r.scope.Root, "", "cat-file", "blob", commit[:len(commit)-1]+":./"+at.path)
	if err != nil {
		return nil
	}
	text, _ := r.asRecorded(at.path, []byte(content))
	return &text
}
