package change

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// The reasons, beside those of package event, why a file's lines are not shown.
const (
	Generated event.Omission = "generated"
	// Link is a symbolic link, a submodule or a repository within the checkout.
	Link       event.Omission = "link"
	Unreadable event.Omission = "unreadable"
)

// Lines is a run of lines, counted from 1, with both ends.
type Lines struct{ Start, End int }

// Diff is how one file changed.
type Diff struct {
	Old, New []byte
	// Added are numbered as in New, and Removed as in Old.
	Added, Removed []Lines
	Hunks          []event.Hunk
	// Omitted is set for a file that differs, but whose lines are not compared.
	Omitted event.Omission
}

// Diff compares the two versions of a file.
func (c *Change) Diff(f File) (Diff, error) {
	old, oldOmitted := c.read(f.OldPath, f.old)
	content, omitted := c.read(f.Path, f.new)
	if err := c.objects.Err(); err != nil {
		return Diff{}, fmt.Errorf("compare %s: %w", f.Path, err)
	}
	omitted = cmp.Or(omitted, oldOmitted)
	if omitted == "" && string(old) == string(content) {
		return Diff{}, nil
	}

	before, oldOmitted := event.FileText(old)
	after, newOmitted := event.FileText(content)
	omitted = cmp.Or(omitted, newOmitted, oldOmitted)
	if omitted == "" && (f.generated || saysGenerated(cmp.Or(after, before))) {
		omitted = Generated
	}
	if omitted != "" {
		return Diff{Omitted: omitted}, nil
	}

	diff := Diff{Old: old, New: content, Hunks: provenance.Diff(before, after)}
	diff.Added, diff.Removed = changedLines(diff.Hunks)
	return diff, nil
}

func (c *Change) read(path string, v version) ([]byte, event.Omission) {
	switch {
	case v.mode == "":
		return nil, ""
	case !strings.HasPrefix(v.mode, "100"):
		return nil, Link
	case v.blob == "":
		return readFile(filepath.Join(c.root, filepath.FromSlash(path)))
	}

	object := c.objects.Blob(v.blob)
	switch {
	case object.ID == "": // as in a partial clone
		return nil, Unreadable
	case object.Size > event.MaxFileSize:
		return nil, event.Oversized
	}
	return object.Content, ""
}

func readFile(path string) ([]byte, event.Omission) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ""
	case err != nil:
		return nil, Unreadable
	case !info.Mode().IsRegular():
		return nil, Link
	case info.Size() > event.MaxFileSize:
		return nil, event.Oversized
	}

	content, err := os.ReadFile(path)
	if err != nil {
		return nil, Unreadable
	}
	return content, ""
}

func changedLines(hunks []event.Hunk) (added, removed []Lines) {
	for _, hunk := range hunks {
		oldLine := hunk.OldStart
		newLine := hunk.NewStart
		for _, line := range hunk.Lines {
			switch line[0] {
			case '+':
				added = extend(added, newLine)
				newLine++
			case '-':
				removed = extend(removed, oldLine)
				oldLine++
			default:
				oldLine++
				newLine++
			}
		}
	}
	return added, removed
}

func extend(runs []Lines, line int) []Lines {
	if len(runs) > 0 && runs[len(runs)-1].End == line-1 {
		runs[len(runs)-1].End = line
		return runs
	}
	return append(runs, Lines{line, line})
}

// Read gives any file as it was at one of the change's commits.
func (c *Change) Read(commit git.Commit, path string) (content []byte, exists bool) {
	if !c.Has(commit, path) {
		return nil, false
	}
	object := c.objects.Blob(commit.ID + ":" + path)
	return object.Content, object.ID != ""
}

// Has reports whether one of the change's commits holds a file, far faster than Read.
func (c *Change) Has(commit git.Commit, file string) bool {
	if !filepath.IsLocal(file) {
		return false // git would end at a path above the checkout
	}

	folder, name := path.Split(file)
	folder = commit.ID + ":" + folder
	if c.folders[folder] == nil {
		c.folders[folder] = c.objects.Files(folder)
	}
	return c.folders[folder][name]
}
