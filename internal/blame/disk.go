package blame

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"strings"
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
	for path, file := range r.files {
		_, now, _, _ := readStamped(r.Absolute(path)) // an error shows in the stamp
		if now != file.stamp {
			return false
		}
	}
	return true
}

func (r *record) Current(path string) (text string, exists bool) {
	file := r.read(path)
	return file.text, file.exists
}

// Earlier takes the file itself if it has not been written since the edit's turn
// began, and otherwise what git had committed by then.
func (r *record) Earlier(path string, edit *event.Event) (text string, known bool) {
	start, _ := r.TurnStart(edit)
	file := r.read(path)
	if file.exists && file.modified < start.UnixNano() {
		return file.text, true
	}

	// Git's times are whole seconds. A commit of the turn's own second is earlier if
	// it still has the edited file, which has gone since.
	second := start.Unix()
	if r.read(edit.Edit.Path).exists || r.committedBy(second, edit.Edit.Path) == nil {
		second--
	}
	content := r.committedBy(second, path)
	if content == nil {
		return "", false
	}
	return *content, true
}

type committedAt struct {
	second int64
	path   string
}

// committedBy is a file's text in the last commit up to a time, or nil.
func (r *record) committedBy(second int64, path string) *string {
	at := committedAt{second, path}
	if text, asked := r.committed[at]; asked {
		return text
	}
	r.committed[at] = nil

	ctx, cancel := context.WithTimeout(r.ctx, gitPatience)
	defer cancel()
	commit, err := git.Output(ctx, r.Root, "", "rev-list", "-1", fmt.Sprintf("--min-age=%d", second), "HEAD")
	if err != nil || commit == "" {
		return nil
	}
	if content, err := git.Output(ctx, r.Root, "", "cat-file", "blob", strings.TrimSpace(commit)+":./"+path); err == nil {
		text, _ := r.asRecorded(path, []byte(content))
		r.committed[at] = &text
	}
	return r.committed[at]
}
