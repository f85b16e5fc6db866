package query

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// ViewProjects lists the projects, and finds the root of the one that an argument names.
func (q *Query) ViewProjects(context.Context, api.ProjectName) (api.Projects, error) {
	named, err := q.Project()
	if err != nil {
		return api.Projects{}, err
	}

	projects := api.Projects{Root: api.AllProjects, Roots: q.workplaces()}
	projects.Repositories = slices.DeleteFunc(slices.Clone(projects.Roots), func(root string) bool { return git.Dir(root) == "" })
	if !named.All {
		projects.Root = cmp.Or(q.Catalog.Scope(named.Dir).Root, named.Dir)
	}
	return projects, nil
}

// workplaces lists the projects' folders, the last active first.
func (q *Query) workplaces() []string {
	ids := slices.DeleteFunc(q.View.Projects(), func(id string) bool { return !q.isWorkplace(id) })
	active := map[string]int64{}
	for _, id := range ids {
		for key := range q.View.Keys(store.Range{Lines: projectLines([]string{id}), Backward: true}) {
			active[q.root(id)] = max(active[q.root(id)], key.At().UnixMilli())
			break
		}
	}

	roots := q.rootsOf(ids)
	slices.SortStableFunc(roots, func(a, b string) int { return cmp.Compare(active[b], active[a]) })
	return roots
}

// isWorkplace reports whether someone worked in a project, or it is a repository. The log
// has others: any folder elsewhere in which an agent wrote a file, such as that of its plans.
func (q *Query) isWorkplace(id string) bool {
	root := q.root(id)
	if slices.Contains(strings.Split(filepath.ToSlash(root), "/"), ".git") {
		return false
	}
	if q.View.Any(store.Range{Lines: projectLines([]string{id}), Kinds: []event.Kind{event.Heard, event.Said, event.Note}}) {
		return true
	}
	return root != "" && git.Dir(root) != ""
}
