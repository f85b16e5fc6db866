package blame

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/provenance"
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
	return c.View.Any(c.EditsOf(path))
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

// RecordedAs is the spelling under which the log has a path's edits. It may not be the
// disk's: the file may be gone, or a colleague's disk may spell it otherwise.
func (c Checkout) RecordedAs(system paths.System, path string) string {
	if !system.IgnoresCase() || c.Edited(path) {
		return path
	}

	folded := system.Fold(path)
	for _, other := range c.Paths() {
		if system.Fold(other) == folded && c.Edited(other) && !c.areTwoFiles(path, other) {
			return other
		}
	}
	return path
}

// areTwoFiles allows for a disk that tells apart more names than its system's usual one.
func (c Checkout) areTwoFiles(a, b string) bool {
	first, firstErr := os.Lstat(c.Absolute(a))
	second, secondErr := os.Lstat(c.Absolute(b))
	return (firstErr == nil) != (secondErr == nil) || firstErr == nil && !os.SameFile(first, second)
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

// RenamedFrom lists the files to which a person may have renamed one that is gone.
func (c Checkout) RenamedFrom(ctx context.Context, gone map[string]bool) (paths []string) {
	if len(gone) == 0 {
		return nil
	}
	search := c.searchLines()
	for _, path := range filesUnder(ctx, c.Root) {
		if ctx.Err() == nil && c.sharesLinesWith(search, path, gone) {
			paths = append(paths, path)
		}
	}
	return paths
}

// filesUnder lists what git does not ignore or, without git, a folder's first files.
func filesUnder(ctx context.Context, root string) (paths []string) {
	const mostFiles = 10_000
	if listed, err := git.Output(ctx, root, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard"); err == nil {
		return strings.FieldsFunc(listed, func(r rune) bool { return r == 0 })
	}

	_ = fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error { // what cannot be read is passed over
		switch {
		case err != nil || path == ".":
		case len(paths) == mostFiles:
			return fs.SkipAll
		case !entry.IsDir():
			paths = append(paths, path)
		case entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		}
		return nil
	})
	return paths
}

// sharesLinesWith is a quick test, on a sample of lines, of whether a trace is worth its time.
func (c Checkout) sharesLinesWith(search lineSearches, path string, others map[string]bool) bool {
	const sampled, shortest = 64, 12
	content, _, _, _ := readStamped(c.Absolute(path)) // an unreadable file has no lines
	lines := slices.DeleteFunc(provenance.Lines(string(content)), func(line string) bool { return len(strings.TrimSpace(line)) < shortest })

	for i := 0; i < len(lines); i += len(lines)/sampled + 1 {
		if slices.ContainsFunc(search.pathsShowing(lines[i]), func(other string) bool { return others[other] }) {
			return true
		}
	}
	return false
}
