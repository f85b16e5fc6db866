package query

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store"
)

// Projects are what a question's project argument stands for.
type Projects struct {
	IDs []string
	All bool
	// Dir is the folder that the argument names. It is empty for all projects.
	Dir string
}

// folder resolves a project argument. It is empty for all projects.
func (q *Query) folder(argument string) string {
	argument = paths.Here.Native(argument)
	switch {
	case argument == api.AllProjects, argument == "" && q.Caller.AllProjects:
		return ""
	case argument == "~" || strings.HasPrefix(argument, "~/"):
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, argument[1:])
		}
	case paths.IsAbs(argument):
		return argument
	}
	return filepath.Join(q.Caller.Dir, argument)
}

func (q *Query) projects(argument string) (Projects, error) {
	dir := q.folder(argument)
	if dir == "" {
		return Projects{IDs: q.View.Projects(), All: true}, nil
	}

	if _, err := os.Stat(dir); err != nil && argument != "" {
		if dir, err = q.recordedRoot(argument, dir); err != nil {
			return Projects{}, err
		}
	}
	return Projects{IDs: q.Catalog.Scope(dir).IDs(), Dir: dir}, nil
}

// recordedRoot resolves a project argument that is no folder here: the path of a
// project that has gone, or the name of just one. It never falls back on the
// project around it, whose memory would then pass for the one that was meant.
func (q *Query) recordedRoot(argument, dir string) (string, error) {
	path := worktree.Locate(dir).Path
	scope := q.Catalog.Scope(dir)
	if scope.Root == path && q.View.Any(store.Range{Lines: projectLines(scope.IDs())}) {
		return dir, nil
	}

	var named []string
	for _, id := range q.View.Projects() {
		root := q.root(id)
		switch {
		case root == path:
			return dir, nil
		case root != "" && filepath.Base(root) == argument && !slices.Contains(named, root):
			named = append(named, root)
		}
	}

	switch len(named) {
	case 0:
		return "", api.Unknown("project", "%.200q is no folder and no recorded project; give a folder's path, or %q", argument, api.AllProjects)
	case 1:
		return named[0], nil
	}
	return "", api.Unknown("project", "%d projects are called %q, such as %s and %s; give a path", len(named), argument, named[0], named[1])
}

func projectLines(ids []string) []store.Line {
	lines := make([]store.Line, len(ids))
	for i, id := range ids {
		lines[i] = store.ProjectLine(id)
	}
	return lines
}

// root is where a project is, for display.
func (q *Query) root(id string) string {
	root, known := q.roots[id]
	if !known {
		if q.roots == nil {
			q.roots = map[string]string{}
		}
		root = q.Catalog.Root(id)
		q.roots[id] = root
	}
	return root
}

// rootsOf lists, in order, the folders of some projects.
func (q *Query) rootsOf(ids []string) (roots []string) {
	for _, id := range ids {
		roots = append(roots, q.root(id))
	}
	slices.Sort(roots)
	return slices.DeleteFunc(slices.Compact(roots), func(root string) bool { return root == "" })
}
