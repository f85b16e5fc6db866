package query

import (
	"context"
	"sync"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/project"
)

// Projects are what a question's project argument stands for.
type Projects struct {
	IDs []string
	All bool
}

// File is what a question's path argument stands for.
type File struct {
	Scope project.Scope
	// Path starts from the scope's root.
	Path string
}

// Enter binds a query to the project and the file that its arguments name. Each is
// resolved once, and a wrong one fails only an answer that depends on it.
func (q *Query) Enter(arguments any) api.Answerer {
	q.Project = sync.OnceValues(func() (projects Projects, err error) {
		name := ""
		if about, ok := arguments.(api.AboutProject); ok {
			name = about.ProjectArgument()
		}
		projects.IDs, projects.All, err = q.projects(name)
		return projects, err
	})
	if about, ok := arguments.(api.AboutFile); ok {
		q.File = sync.OnceValues(func() (file File, err error) {
			file.Scope, file.Path, err = q.locateFile(about.FileArgument())
			return file, err
		})
	}
	return q
}

// ViewHead is the log's last position, which tells a page that it has changed.
func (q *Query) ViewHead(context.Context, api.None) (uint64, error) { return q.View.Head(), nil }
