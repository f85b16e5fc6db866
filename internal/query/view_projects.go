package query

import (
	"cmp"
	"context"

	"github.com/mindlog/mindlog/internal/api"
)

// ViewProjects lists the projects, and finds the root of the one that an argument names.
func (q *Query) ViewProjects(context.Context, api.ProjectName) (api.Projects, error) {
	named, err := q.Project()
	if err != nil {
		return api.Projects{}, err
	}

	projects := api.Projects{Root: allProjects, Roots: q.rootsOf(q.View.Projects())}
	if !named.All {
		projects.Root = cmp.Or(q.Catalog.Scope(named.Dir).Root, named.Dir)
	}
	return projects, nil
}
