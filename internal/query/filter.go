package query

import (
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

var entryKinds = []event.Kind{event.Heard, event.Thought, event.Said, event.Did, event.Note, event.Woke}

// selection is a filter with its arguments resolved.
type selection struct {
	kinds        []event.Kind
	since, until time.Time
	// A session is selected whole, whichever projects it has been in.
	oneSession bool
	session    string
	projects   Projects
	// notice says which session was taken for the current one.
	notice string
}

func (q *Query) selection(filter api.Filter) (s selection, err error) {
	if s.kinds = filter.Kinds; len(s.kinds) == 0 {
		s.kinds = entryKinds
	}
	for _, kind := range s.kinds {
		if !slices.Contains(entryKinds, kind) {
			return s, api.WrongArgument("kinds", "%.40q is not a kind; choose from %v", kind, entryKinds)
		}
	}
	if s.since, err = ParseTime("since", filter.Since, q.Now, false); err != nil {
		return s, err
	}
	if s.until, err = ParseTime("until", filter.Until, q.Now, true); err != nil {
		return s, err
	}
	if s.projects, err = q.Project(); err != nil {
		return s, err
	}
	if s.oneSession = filter.SessionID != ""; s.oneSession {
		s.session, s.notice, err = q.session(filter.SessionID)
	}
	return s, err
}

// timeline is the selection as a range of the store.
func (s selection) timeline() store.Range {
	r := store.Range{Lines: projectLines(s.projects.IDs), Kinds: s.kinds, Since: s.since, Until: s.until}
	if s.oneSession {
		r.Lines = store.SessionLines(s.session)
	}
	return r
}
