package query

import (
	"sync"

	"github.com/mindlog/mindlog/internal/api"
)

// Enter binds a query to the project and the file that its arguments name. Each is
// resolved once, and a wrong one fails only an answer that depends on it.
func (q *Query) Enter(arguments any) api.Answerer {
	q.Project = sync.OnceValues(func() (Projects, error) {
		name := ""
		if about, ok := arguments.(api.AboutProject); ok {
			name = about.ProjectArgument()
		}
		return q.projects(name)
	})
	if about, ok := arguments.(api.AboutFile); ok {
		q.File = sync.OnceValues(func() (File, error) { return q.locateFile(about.FileArgument()) })
	}
	return q
}
