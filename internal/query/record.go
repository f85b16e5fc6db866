package query

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// projectRecord is the provenance.Record of one checkout. Its paths start from
// the scope's root, under whichever identity an edit was recorded. Failures to
// read the store are kept by the view.
type projectRecord struct {
	// q is the question being answered: a record outlasts it in the cache.
	q     *Query
	scope project.Scope
	// disk holds each file that has been looked at, and committed each answer of git.
	disk      map[string]*diskFile
	committed map[committedAt]*string
}

func newProjectRecord(q *Query, scope project.Scope) *projectRecord {
	return &projectRecord{q: q, scope: scope, disk: map[string]*diskFile{}, committed: map[committedAt]*string{}}
}

func (r *projectRecord) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(r.scope.Root, filepath.FromSlash(path))
}

func (r *projectRecord) fromMember(member project.Project, path string) string {
	if member.Root == r.scope.Root || path == "" || filepath.IsAbs(path) {
		return path
	}
	absolute := filepath.Join(member.Root, filepath.FromSlash(path))
	if relative, err := filepath.Rel(r.scope.Root, absolute); err == nil {
		return filepath.ToSlash(relative)
	}
	return absolute
}

func (r *projectRecord) linesOf(path string) (lines []store.Line) {
	for _, member := range r.scope.Members {
		if member.Root == r.scope.Root || filepath.IsAbs(path) {
			lines = append(lines, store.FileLine(member.ID, path))
		} else if recorded, ok := member.Rel(r.absolute(path)); ok {
			lines = append(lines, store.FileLine(member.ID, recorded))
		}
	}
	return lines
}

func (r *projectRecord) Edits(path string) (edits []event.Event, _ error) {
	for record := range r.q.View.Events(store.Range{Lines: r.linesOf(path)}) {
		at := slices.IndexFunc(r.scope.Members, func(member project.Project) bool { return member.ID == record.Project })
		if edit := record.Edit; edit != nil && at >= 0 {
			edit.Path, edit.From = r.fromMember(r.scope.Members[at], edit.Path), r.fromMember(r.scope.Members[at], edit.From)
			edits = append(edits, record.Event)
		}
	}
	return acrossClocks(edits), nil
}

func (r *projectRecord) Text(blob event.Blob) (string, error) {
	if text := r.q.View.Text(blob); text != "" {
		return text, nil
	}
	return "", errMissingContent
}

func (r *projectRecord) Sharing(lines []string) ([][]string, error) {
	const plenty = 64
	found := make([][]string, len(lines))
	for _, member := range r.scope.Members {
		for i, paths := range r.q.View.PathsShowing(member.ID, lines, plenty) {
			for _, path := range paths {
				found[i] = append(found[i], r.fromMember(member, path))
			}
		}
	}
	return found, nil
}

func (r *projectRecord) TurnStart(edit *event.Event) (time.Time, error) {
	start := edit.At
	for key, kind := range r.q.View.Keys(store.Range{Lines: []store.Line{store.SessionLine(edit.Session)}, Backward: true, Past: r.q.keyOf(edit)}) {
		if start = key.At(); kind == event.Heard {
			break
		}
	}
	return start, nil
}

// keyOf is an event's place in its lines.
func (q *Query) keyOf(e *event.Event) store.Key {
	record, _ := q.View.Event(e.ID)
	return record.Key()
}
