// Package change reads from git what a commit, a range or the uncommitted work changed,
// and which commit brought a line. It touches neither the checkout nor the index.
//
// Start with [Open]. Lines are compared as package provenance compares them, so that the
// two agree on which of several equal lines is new.
package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/store/event"
)

// Change is the difference between two versions of a checkout.
type Change struct {
	// Base has no ID before the first commit, and Tip none for uncommitted work.
	Base, Tip git.Commit
	// Files are in order of path. Some may turn out not to differ.
	Files []File

	root    string
	objects *git.Objects
	// folders holds the names of the files in each that Has has looked in.
	folders map[string]map[string]bool
}

// File is a path that a change touches.
type File struct {
	// OldPath differs from Path after a rename.
	Path, OldPath string
	old, new      version
	generated     bool
}

// Op is what the change does to the file.
func (f File) Op() event.Op {
	switch {
	case f.old.mode == "":
		return event.Create
	case f.new.mode == "":
		return event.Delete
	case f.Path != f.OldPath:
		return event.Rename
	}
	return event.Modify
}

// version is one side of a file, as git lists it. The zero value is an absent file, and
// one with a mode alone is on disk.
type version struct{ mode, blob string }

const regularMode = "100644"

// Open lists the files at or below a path, or "." for all, that a revision changed: a commit
// against its first parent, A..B or A...B as git diff takes them, or "" for what is not
// committed. Close the change.
func Open(ctx context.Context, root, revision, below string) (*Change, error) {
	if git.Dir(root) == "" {
		return nil, api.Unknown("project", "%s is not in a git repository, so it has no changes to explain; ask about a file's history instead", root)
	}

	c := &Change{root: root, objects: git.NewObjects(ctx, root), folders: map[string]map[string]bool{}}
	err := c.resolve(ctx, strings.TrimSpace(revision))
	if err == nil {
		err = c.list(ctx, below)
	}
	if err != nil {
		c.Close()
		return nil, cmp.Or(c.objects.Err(), err)
	}
	return c, nil
}

// Close ends the git process.
func (c *Change) Close() { c.objects.Close() }

func (c *Change) resolve(ctx context.Context, revision string) (err error) {
	if revision == "" {
		c.Base, _ = c.objects.ReadCommit("HEAD") // there is none before the first commit
		return nil
	}

	from, to, isRange := strings.Cut(revision, "..")
	if !isRange {
		if c.Tip, err = c.commit(revision); err != nil || len(c.Tip.Parents) == 0 {
			return err
		}
		if c.Base, err = c.commit(c.Tip.Parents[0]); err != nil {
			return api.Unknown("revision", "this clone lacks the parent of %.80q; \"git fetch --deepen 1\" gets it", revision)
		}
		return nil
	}

	to, sinceFork := strings.CutPrefix(to, ".")
	if c.Base, err = c.commit(cmp.Or(from, "HEAD")); err != nil {
		return err
	}
	if c.Tip, err = c.commit(cmp.Or(to, "HEAD")); err != nil || !sinceFork {
		return err
	}
	fork, err := git.Output(ctx, c.root, "", "merge-base", c.Base.ID, c.Tip.ID)
	if err != nil {
		return cmp.Or(ctx.Err(), api.Unknown("revision", "the two sides of %.80q have no common ancestor in this clone", revision))
	}
	c.Base, err = c.commit(strings.TrimSpace(fork))
	return err
}

func (c *Change) commit(name string) (git.Commit, error) {
	const longest = 1024
	if strings.HasPrefix(name, "-") || len(name) > longest || strings.ContainsRune(name, 0) {
		return git.Commit{}, api.WrongArgument("revision", "%.80q is no revision; give a commit, A..B or A...B, and no option", name)
	}
	commit, ok := c.objects.ReadCommit(name)
	if !ok {
		return commit, api.Unknown("revision", "git knows no commit %.80q in %s; give a commit, A..B or A...B", name, c.root)
	}
	return commit, nil
}

func (c *Change) list(ctx context.Context, below string) error {
	var compare, untracked []string
	switch {
	case c.Tip.ID != "" && c.Base.ID != "":
		compare = []string{"diff-tree", "-r", "-z", "-M", c.Base.ID, c.Tip.ID, "--"}
	case c.Tip.ID != "":
		compare = []string{"diff-tree", "-r", "-z", "--root", "--no-commit-id", c.Tip.ID, "--"}
	case c.Base.ID != "":
		compare = []string{"diff-index", "-z", "-M", "--ignore-submodules=dirty", c.Base.ID, "--"}
		untracked = []string{"ls-files", "-z", "--exclude-standard", "--others"}
	default:
		untracked = []string{"ls-files", "-z", "--exclude-standard", "--others", "--cached"}
	}

	compared, err := c.fields(ctx, compare)
	if err != nil {
		return err
	}
	names, err := c.fields(ctx, untracked)
	if err != nil {
		return err
	}
	c.Files = withUntracked(parseRaw(compared), names)

	within := func(path string) bool { return below == "." || path == below || strings.HasPrefix(path, below+"/") }
	c.Files = slices.DeleteFunc(c.Files, func(f File) bool { return !within(f.Path) && !within(f.OldPath) })
	slices.SortStableFunc(c.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return c.markGenerated(ctx)
}

// fields runs git, if there are arguments, and splits what -z makes it print.
func (c *Change) fields(ctx context.Context, args []string) ([]string, error) {
	if args == nil {
		return nil, nil
	}
	output, err := git.Output(ctx, c.root, "", args...)
	if err != nil {
		return nil, fmt.Errorf("list the changed files: %w", err)
	}
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), nil
}

// parseRaw reads ":MODE MODE BLOB BLOB STATUS" and a path, or two for a rename.
func parseRaw(fields []string) (files []File) {
	side := func(mode, blob string) (v version) {
		if strings.Trim(mode, "0") != "" {
			v.mode = mode
		}
		if strings.Trim(blob, "0") != "" {
			v.blob = blob
		}
		return v
	}

	for len(fields) > 1 {
		head := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		file := File{OldPath: fields[1], old: side(head[0], head[2]), new: side(head[1], head[3])}
		if strings.HasPrefix(head[4], "R") {
			fields = fields[1:]
		}
		file.Path = fields[1]
		files = append(files, file)
		fields = fields[2:]
	}
	return files
}

// withUntracked adds files that are only on disk. Git lists one that was taken out of
// the index as deleted too.
func withUntracked(files []File, names []string) []File {
	listed := map[string]int{}
	for i, file := range files {
		listed[file.Path] = i
	}
	for _, name := range names {
		if at, ok := listed[name]; ok {
			files[at].new = version{mode: regularMode}
		} else {
			files = append(files, File{Path: name, OldPath: name, new: version{mode: regularMode}})
		}
	}
	return files
}
