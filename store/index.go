package store

import (
	"encoding/binary"
	"slices"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/store/event"
)

// Totals counts events.
type Totals struct {
	Entries int `json:"entries"`
	Edits   int `json:"edits"`
}

func (t *Totals) add(e *event.Event, n int) {
	switch {
	case e.Kind == event.Edited:
		t.Edits += n
	case e.Kind.IsEntry() && !e.LacksCall():
		t.Entries += n
	}
}

type counters struct {
	Totals
	Head      uint64 `json:"head"`
	BlobPages uint64 `json:"blob_pages"`
}

func (v *View) counters() (c counters) {
	v.getJSON([]byte{countersPrefix}, &c)
	return c
}

// Totals counts the whole log.
func (v *View) Totals() Totals { return v.counters().Totals }

// Head is the position of the newest record. While it stands, no answer from
// the log changes.
func (v *View) Head() uint64 { return v.counters().Head }

// Session sums up one conversation.
type Session struct {
	Totals
	ID     string `json:"id"`
	Host   string `json:"host,omitzero"`
	Author string `json:"author,omitzero"`
	// Project is the one in which the session last was.
	Project string `json:"project,omitzero"`
	// Projects are all that it has an event in.
	Projects []string  `json:"projects,omitempty"`
	First    time.Time `json:"first"`
	Last     time.Time `json:"last"`
	// Title is the beginning of the first request.
	Title string `json:"title,omitzero"`
	// Command is the beginning of a slash command that becomes the title if the
	// agent replies to it.
	Command string `json:"command,omitzero"`
}

// BareSession returns the session with this id, which may lack its title.
func (v *View) BareSession(id string) (Session, bool) {
	var session Session
	found := v.getJSON(nameKey(sessionPrefix, id), &session)
	return session, found
}

// BareSessions lists every session, the most recently active first. They may lack
// their titles.
func (v *View) BareSessions() []Session {
	var sessions []Session
	for item := range v.scan([]byte{sessionPrefix}, nil) {
		var session Session
		v.fail(item.Value(func(value []byte) error { return json.Unmarshal(value, &session) }))
		sessions = append(sessions, session)
	}
	slices.SortStableFunc(sessions, func(a, b Session) int { return b.Last.Compare(a.Last) })
	return sessions
}

// index brings the store's own indexes up to date with one record.
func (b *batch) index(r *Record, replaces uint64) {
	position := binary.AppendUvarint(nil, r.Position)
	b.set(nameKey(idPrefix, r.ID), position)
	if r.Alias != "" {
		b.set(nameKey(idPrefix, r.Alias), position)
	}
	if replaces != 0 {
		old, _ := b.before.Record(replaces) // the view keeps the error
		for _, line := range linesOf(&old.Event) {
			b.fail(b.txn.Delete(lineKey(line, old.Key())))
		}
		b.count(&old.Event, -1)
	}
	code := byte(max(slices.Index(kindCodes[:], r.Kind), 0))
	for _, line := range linesOf(&r.Event) {
		b.fail(b.txn.SetEntry(badger.NewEntry(lineKey(line, r.Key()), nil).WithMeta(code)))
	}
	if r.Kind == event.Located || r.Kind == event.Forgot {
		return
	}
	b.count(&r.Event, 1)
	b.setOnce(nameKey(projectPrefix, r.Project))
	if r.Edit != nil {
		b.setOnce(pathKey(r.Project, r.Edit.Path))
	}
	if r.Session != "" {
		b.session(r.Session).include(&r.Event)
	}
}

// setOnce adds a key with no value, unless the store or the batch has it.
func (b *batch) setOnce(key []byte) {
	if _, err := b.txn.Get(key); err != nil {
		b.set(key, nil)
	}
}

func (b *batch) count(e *event.Event, n int) {
	b.counters.add(e, n)
	if e.Session != "" {
		b.session(e.Session).add(e, n)
	}
}

func (b *batch) session(id string) *Session {
	if b.sessions[id] == nil {
		session, _ := b.before.BareSession(id)
		session.ID = id
		b.sessions[id] = &session
	}
	return b.sessions[id]
}

func (s *Session) include(e *event.Event) {
	if s.First.IsZero() {
		s.First = e.At
		s.Host = e.Host
		s.Author = e.Author
		s.Project = e.Project
	}
	if e.At.Before(s.First) {
		s.First = e.At
	}
	if !e.At.Before(s.Last) {
		s.Last = e.At
		if e.Kind != event.Edited {
			s.Project = e.Project
		}
	}
	if !slices.Contains(s.Projects, e.Project) {
		s.Projects = append(s.Projects, e.Project)
	}
}
