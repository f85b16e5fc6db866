package query

import (
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// narrowed is a selection with what a read or a search may ask besides.
type narrowed struct {
	selection
	only api.Only
	// above are the projects whose folders hold the selected one.
	above []string
	// Given a path, edited are the sessions that edited it, and among the positions of
	// the records of their turns that did.
	edited []string
	among  map[uint64]bool
}

func (q *Query) narrow(filter api.Filter, narrow api.Narrow) (n narrowed, err error) {
	if n.selection, err = q.selection(filter); err != nil {
		return n, err
	}

	n.only = narrow.Only
	kind, known := map[api.Only]event.Kind{api.Failures: event.Did, api.Corrections: event.Heard}[n.only]
	switch {
	case n.only == "":
	case !known:
		return n, api.WrongArgument("only", "give %s or %s", api.Failures, api.Corrections)
	case !slices.Contains(n.kinds, kind):
		return n, api.WrongArgument("kinds", "%s are of kind %s; leave kinds out", n.only, kind)
	default:
		n.kinds = []event.Kind{kind}
	}

	if narrow.Path == "" {
		if !n.oneSession {
			n.above = q.projectsAbove(n.projects)
		}
		return n, nil
	}
	edits, err := q.editsUnder(narrow.Path, filter.Project, n.selection)
	n.among = map[uint64]bool{}
	for session, keys := range edits {
		n.edited = append(n.edited, session)
		q.markTurns(session, keys, n.among)
	}
	return n, err
}

func (q *Query) projectsAbove(projects Projects) (above []string) {
	if projects.All {
		return nil
	}
	roots := q.rootsOf(projects.IDs)
	for _, id := range q.View.Projects() {
		if !slices.Contains(projects.IDs, id) && slices.ContainsFunc(roots, func(root string) bool { return paths.Holds(q.root(id), root) }) {
			above = append(above, id)
		}
	}
	return above
}

// editsUnder finds the edits of a file or folder, by session. A relative path is one of
// each selected project, unless that is only the caller's.
func (q *Query) editsUnder(argument, project string, selected selection) (map[string][]store.Key, error) {
	ids := selected.projects.IDs
	name := path.Clean(filepath.ToSlash(argument))
	session, known := q.View.BareSession(selected.session)
	switch absolute := paths.IsAbs(argument) || strings.HasPrefix(argument, "~/"); {
	case !absolute && known:
		ids = session.Projects
	case absolute || project == "" && !selected.projects.All:
		place, err := q.File()
		if err != nil {
			return nil, err
		}
		ids = place.IDs()
		name = place.Path
	}

	edits := map[string][]store.Key{}
	for _, id := range ids {
		for _, file := range q.View.Paths(id) {
			if name != "." && !paths.Holds(paths.Here.Fold(name), paths.Here.Fold(file)) {
				continue
			}
			for edit := range q.View.Events(store.Range{Lines: []store.Line{store.FileLine(id, file)}}) {
				if !selected.oneSession || edit.Session == selected.session {
					edits[edit.Session] = append(edits[edit.Session], edit.Key())
				}
			}
		}
	}
	return edits, nil
}

// markTurns adds the positions of the turns of a session that hold one of some keys.
func (q *Query) markTurns(session string, keys []store.Key, marked map[uint64]bool) {
	slices.SortFunc(keys, store.Key.Compare)
	var turn []uint64
	holds := false
	for key, kind := range q.View.Keys(store.Range{Lines: store.SessionLines(session)}) {
		if kind == event.Heard {
			if heard, _ := q.View.Record(key.Position()); heard.Cause == "" {
				turn = turn[:0]
				holds = false
			}
		}
		turn = append(turn, key.Position())
		if _, found := slices.BinarySearchFunc(keys, key, store.Key.Compare); found || holds {
			holds = true
			for _, position := range turn {
				marked[position] = true
			}
			turn = turn[:0]
		}
	}
}

// keeps applies the argument "only".
func (q *Query) keeps(only api.Only, record *store.Record) bool {
	switch only {
	case api.Failures:
		return fixes.Failed(q.View, &record.Event)
	case api.Corrections:
		return q.turns().IsCorrection(record)
	default:
		return true
	}
}

// timelineOf takes in the sessions that began above the project and worked in it.
func (q *Query) timelineOf(n narrowed) store.Range {
	timeline := n.timeline()
	if n.among != nil {
		timeline.Lines = nil
		for _, session := range n.edited {
			timeline.Lines = append(timeline.Lines, store.SessionLine(session))
		}
	}
	if n.above != nil {
		for _, session := range q.View.BareSessions() {
			if shareAny(session.Projects, n.projects.IDs) && shareAny(session.Projects, n.above) {
				timeline.Lines = append(timeline.Lines, store.SessionLine(session.ID))
			}
		}
	}
	return timeline
}

// walk yields the records of a range that a narrowed selection keeps.
func (q *Query) walk(n narrowed, timeline store.Range) iter.Seq[store.Record] {
	projects := slices.Concat(n.projects.IDs, n.above)
	return func(yield func(store.Record) bool) {
		for key := range q.View.Keys(timeline) {
			if n.among != nil && !n.among[key.Position()] {
				continue
			}
			record, ok := q.View.Record(key.Position())
			if ok && (n.above == nil || slices.Contains(projects, record.Project)) && q.keeps(n.only, &record) && !yield(record) {
				return
			}
		}
	}
}

func shareAny(some, others []string) bool {
	return slices.ContainsFunc(some, func(item string) bool { return slices.Contains(others, item) })
}
