package query

import (
	"slices"
	"strconv"
	"strings"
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
		r.Lines = sessionLines(s.session)
	}
	return r
}

// ParseTime reads the value of the named argument: a time, a date or an age. A
// date stands for its first moment, or its last if endOfDay.
func ParseTime(name, value string, now time.Time, endOfDay bool) (time.Time, error) {
	value = strings.TrimSpace(value)
	if value == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, value, now.Location()); err == nil {
			return at, nil
		}
	}

	if back, ok := map[string]int{"today": 0, "yesterday": -1}[value]; ok {
		value = now.AddDate(0, 0, back).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, value, now.Location()); err == nil {
		if endOfDay {
			return day.AddDate(0, 0, 1).Add(-time.Millisecond), nil
		}
		return day, nil
	}

	if age, err := time.ParseDuration(value); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	days := map[byte]int{'d': 1, 'w': 7}[value[len(value)-1]]
	if n, err := strconv.ParseUint(value[:len(value)-1], 10, 16); err == nil && days > 0 {
		return now.AddDate(0, 0, -days*int(n)), nil
	}
	return time.Time{}, api.WrongArgument(name, "%.60q is not a time; give RFC 3339 (2026-03-01T09:00:00Z), a date (2026-03-01) or an age (2h, 3d)", value)
}
