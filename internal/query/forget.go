package query

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/forget"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

var errOneSelector = errors.New("give exactly one of --session ID, --project DIR, --before DATE and --id ID")

// ForgetSelector resolves the arguments of "mindlog forget". It also returns them
// in a form that does not depend on the time or on the caller.
func (q *Query) ForgetSelector(arguments api.ForgetArgs) (what event.Forget, exact api.ForgetArgs, err error) {
	switch session, project, before := arguments.Session, arguments.Project, strings.TrimSpace(arguments.Before); {
	case arguments.ID != "" && session+project+before == "":
		var entry store.Record
		entry, err = q.find("id", arguments.ID)
		what.IDs, exact.ID = []string{entry.ID}, entry.ID
	case arguments.ID != "":
		err = errOneSelector
	case session != "" && project+before == "":
		if what.Session, _, err = q.session(session); err == nil && what.Session == "" {
			err = errors.New("no session is recorded here")
		}
		exact.Session = what.Session
	case project != "" && session+before == "":
		what.Projects, exact.Project, err = q.projectToForget(project)
	case before != "" && session+project == "":
		what.Before, err = ParseTime("before", before, q.Now, false)
		if what.Before.After(q.Now) {
			what.Before = q.Now
		}
		what.Before = what.Before.UTC().Truncate(time.Millisecond)
		exact.Before = what.Before.Format(time.RFC3339Nano)
	default:
		err = errOneSelector
	}
	return what, exact, err
}

// projectToForget is stricter than a question: a mistyped or unrecorded folder
// must not stand for a project above it.
func (q *Query) projectToForget(argument string) (ids []string, root string, err error) {
	dir := q.folder(argument)
	if dir == "" {
		return q.View.Projects(), api.AllProjects, nil
	}
	place, scope := worktree.Locate(dir), q.Catalog.Scope(dir)
	_, missing := os.Stat(dir)
	if scope.Root != place.Path && (place.Root == "" || missing != nil) && !slices.ContainsFunc(scope.IDs(), func(id string) bool { return q.root(id) == place.Path }) {
		return nil, "", fmt.Errorf("%s is not a project of its own: it lies in %s, which is the folder to give if all of that should go", dir, scope.Root)
	}
	projects, err := q.projects(dir) // by path, never by name
	return projects.IDs, cmp.Or(scope.Root, place.Path), err
}

// DescribePlan says what a plan erases.
func (q *Query) DescribePlan(plan forget.Plan, arguments api.ForgetArgs) api.Forgotten {
	const titleLength = 60
	result := api.Forgotten{ForgetArgs: arguments}
	for id, loss := range plan.Sessions {
		result.Entries, result.Edits = result.Entries+loss.Entries, result.Edits+loss.Edits
		if result.First.IsZero() || loss.First.Before(result.First) {
			result.First = loss.First
		}
		result.Last = later(result.Last, loss.Last)
		if loss.Entries+loss.Edits == 0 || id == "" {
			continue
		}
		stored, _ := q.View.BareSession(id)
		session := q.describeSession(stored)
		session.ID, session.Entries, session.Edits, session.Started, session.Last = id, loss.Entries, loss.Edits, loss.First, loss.Last
		session.Title = text.Shorten(text.OneLine(session.Title), titleLength)
		result.Sessions = append(result.Sessions, session)
	}
	slices.SortFunc(result.Sessions, func(a, b api.Session) int { return cmp.Or(b.Last.Compare(a.Last), cmp.Compare(a.ID, b.ID)) })
	return result
}
