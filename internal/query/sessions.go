package query

import (
	"context"
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
)

// Sessions lists a project's sessions.
func (q *Query) Sessions(_ context.Context, arguments api.SessionsArgs) (result api.Sessions, err error) {
	projects, err := q.Project()
	if err != nil {
		return result, err
	}
	for _, s := range q.View.Sessions() {
		if s.Entries+s.Edits == 0 || !projects.All && !slices.ContainsFunc(s.Projects, func(id string) bool { return slices.Contains(projects.IDs, id) }) {
			continue
		}
		if result.Total++; arguments.Limit == 0 || len(result.Sessions) < arguments.Limit {
			result.Sessions = append(result.Sessions, q.describeSession(s))
		}
	}
	return result, nil
}

func (q *Query) describeSession(s store.Session) api.Session {
	// The summary's times only ever widen, and may be those of a hook's record
	// that the transcript's has since replaced.
	for end, backward := range map[*time.Time]bool{&s.First: false, &s.Last: true} {
		for key := range q.View.Keys(store.Range{Lines: []store.Line{store.SessionLine(s.ID)}, Backward: backward}) {
			*end = key.At()
			break
		}
	}
	return api.Session{ID: s.ID, Host: s.Host, Author: s.Author, Project: q.root(s.Project),
		Started: s.First, Last: s.Last, Entries: s.Entries, Edits: s.Edits, Title: s.Title}
}
