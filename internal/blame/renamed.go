package blame

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/provenance"
)

// RenamedFrom lists the files to which a person may have renamed one that is gone.
func (c Checkout) RenamedFrom(ctx context.Context, gone map[string]bool) (paths []string) {
	if len(gone) == 0 {
		return nil
	}
	for _, path := range filesUnder(ctx, c.Root) {
		if ctx.Err() == nil && c.sharesLinesWith(path, gone) {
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
func (c Checkout) sharesLinesWith(path string, others map[string]bool) bool {
	const sampled, shortest = 64, 12
	content, _, _, _ := readStamped(c.Absolute(path)) // an unreadable file has no lines
	lines := slices.DeleteFunc(provenance.Lines(string(content)), func(line string) bool { return len(strings.TrimSpace(line)) < shortest })

	var sample []string
	for i := 0; i < len(lines); i += len(lines)/sampled + 1 {
		sample = append(sample, lines[i])
	}
	return slices.ContainsFunc(slices.Concat(c.pathsShowing(sample)...), func(other string) bool { return others[other] })
}
