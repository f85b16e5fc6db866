package blame

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
)

// Checkout is a project's files as the log knows them. Its paths start from the
// scope's root, under whichever identity an edit was recorded.
type Checkout struct {
	project.Scope
	View *store.View
}

// Absolute is where a path lies on disk.
func (c Checkout) Absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.Root, filepath.FromSlash(path))
}

// fromMember turns a path that was recorded under a member into one of the checkout's.
func (c Checkout) fromMember(member project.Project, path string) string {
	if member.Root == c.Root || path == "" || filepath.IsAbs(path) {
		return path
	}
	absolute := filepath.Join(member.Root, filepath.FromSlash(path))
	if relative, err := filepath.Rel(c.Root, absolute); err == nil {
		return filepath.ToSlash(relative)
	}
	return absolute
}

// EditsOf is the range of the log that holds a path's edits.
func (c Checkout) EditsOf(path string) (edits store.Range) {
	for _, member := range c.Members {
		if member.Root == c.Root || filepath.IsAbs(path) {
			edits.Lines = append(edits.Lines, store.FileLine(member.ID, path))
		} else if recorded, ok := member.Rel(c.Absolute(path)); ok {
			edits.Lines = append(edits.Lines, store.FileLine(member.ID, recorded))
		}
	}
	return edits
}

// Edited reports whether a path has a recorded edit.
func (c Checkout) Edited(path string) bool {
	for range c.View.Keys(c.EditsOf(path)) {
		return true
	}
	return false
}

// Paths lists, in order, the paths that the index has. Some may have no edit left.
func (c Checkout) Paths() (paths []string) {
	for _, member := range c.Members {
		for _, recorded := range c.View.Paths(member.ID) {
			paths = append(paths, c.fromMember(member, recorded))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// PathsLike lists a few edited paths with the same file name, in any case. Those that
// end in the whole of path hide the others.
func (c Checkout) PathsLike(path string) []string {
	const few = 5
	var byName, byEnd []string
	for _, other := range c.Paths() {
		switch {
		case strings.HasSuffix(other, "/"+path):
			byEnd = append(byEnd, other)
		case strings.EqualFold(filepath.Base(other), filepath.Base(path)):
			byName = append(byName, other)
		}
	}
	if len(byEnd) > 0 {
		byName = byEnd
	}

	byName = slices.DeleteFunc(byName, func(other string) bool { return !c.Edited(other) })
	return byName[:min(len(byName), few)]
}

// pathsShowing lists, for each line, some paths with an edit that shows it.
func (c Checkout) pathsShowing(lines []string) [][]string {
	const plenty = 64
	found := make([][]string, len(lines))
	for _, member := range c.Members {
		for i, paths := range c.View.PathsShowing(member.ID, lines, plenty) {
			for _, path := range paths {
				found[i] = append(found[i], c.fromMember(member, path))
			}
		}
	}
	return found
}
