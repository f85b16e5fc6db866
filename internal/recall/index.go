// Package recall finds what an agent should be told unasked, and words it.
//
// Start with [Index], which reads the [Projection]. Its look-ups cost the same at any
// size of log, and nearly always find nothing. What they do find is only a lead:
// package query checks it against the log before it makes a [Notice] of it.
package recall

import (
	"cmp"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// The kinds of key. Each is followed by a store.Line and the hash of a text.
const (
	// symptomKey, of a project and a symptom, leads to the runs that failed so.
	symptomKey = 's'
	// lineKey, of a file and a line, leads to the edits that wrote it in answer to a
	// failing test or a correction.
	lineKey = 'l'
	// noteKey, of a project and a file's name, leads to the notes that have that name.
	noteKey = 'n'
	// compactionKey, of a session and an agent, leads to its compactions.
	compactionKey = 'c'
	// answeringKey, of a session and an agent, leads to how many more of its edits may be such an answer.
	answeringKey = 'a'
	// noticeKey, of a session and a notice's id, leads to its text.
	noticeKey = 't'
)

func prefixOf(kind byte, line store.Line) []byte { return append([]byte{kind}, line[:]...) }

func keyOf(kind byte, line store.Line, text string) []byte {
	return binary.BigEndian.AppendUint64(prefixOf(kind, line), xxhash.Sum64String(text))
}

// A Source is an event that a notice may quote. A key's sources come newest first.
type Source struct {
	ID      string `json:"i"`
	Session string `json:"s,omitzero"`
	Agent   string `json:"a,omitzero"`
	// At is in milliseconds.
	At int64 `json:"t"`
	// Name is how a note spells a file.
	Name string `json:"n,omitzero"`
}

// SourceOf identifies an event.
func SourceOf(e *event.Event) Source {
	return Source{ID: e.ID, Session: e.Session, Agent: e.Agent, At: e.At.UnixMilli()}
}

func sourcesAt(keys projection.Reader, key []byte) (sources []Source) {
	if value := keys.Get(key); value != nil {
		_ = json.Unmarshal(value, &sources) // this version wrote it; damage reads as no lead
	}
	return sources
}

// Index reads the projection in one view of the log.
type Index struct {
	view *store.View
	keys projection.Reader
}

// Open waits for the projection to have the whole view.
func Open(view *store.View) Index { return Index{view, view.Projection(Projection)} }

// gather merges the sources of a text under each identity of a project or a file.
func (x Index) gather(kind byte, lines []store.Line, text string) (sources []Source) {
	for _, line := range lines {
		sources = append(sources, sourcesAt(x.keys, keyOf(kind, line, text))...)
	}
	slices.SortStableFunc(sources, newestFirst)
	return sources
}

func newestFirst(a, b Source) int { return cmp.Compare(b.At, a.At) }

// Failures are the runs of a project that may have had a symptom.
func (x Index) Failures(project []store.Line, symptom fixes.Symptom) []Source {
	return x.gather(symptomKey, project, symptom.Key())
}

// Writers are the edits that may have had a proven reason to write a line in a file.
func (x Index) Writers(file []store.Line, line string) []Source {
	if !saysSomething(line) {
		return nil
	}
	return x.gather(lineKey, file, text.Squeeze(line))
}

// HasWriters reports whether any line of a file has.
func (x Index) HasWriters(file []store.Line) bool {
	for _, line := range file {
		for range x.keys.Scan(prefixOf(lineKey, line), nil) {
			return true
		}
	}
	return false
}

// Notes are those of a project that name a file, given by its path from the root.
func (x Index) Notes(project []store.Line, file string) []Source {
	return slices.DeleteFunc(x.gather(noteKey, project, path.Base(file)), func(note Source) bool { return !canName(note.Name, file) })
}

// Given counts the notices in the log.
func (x Index) Given() (count int) {
	for range x.keys.Scan([]byte{noticeKey}, nil) {
		count++
	}
	return count
}

// Listener is an agent that a notice would be given to.
type Listener struct {
	agent string
	// sessions are its own, and those that it was forked from.
	sessions []string
	// compacted is when it last lost its context.
	compacted int64
	// told is the text of every notice so far.
	told string
}

// Listener describes a session's main agent, or one of its subagents.
func (x Index) Listener(session, agent string) Listener {
	l := Listener{agent: agent, sessions: []string{session}}
	for fork := range x.view.Forks(session) {
		l.sessions = append(l.sessions, fork.Session)
	}

	for _, session := range l.sessions {
		line := store.SessionLine(session)
		if compactions := sourcesAt(x.keys, keyOf(compactionKey, line, agent)); len(compactions) > 0 {
			l.compacted = max(l.compacted, compactions[0].At)
		}
		for _, text := range x.keys.Scan(prefixOf(noticeKey, line), nil) {
			l.told += string(text)
		}
	}
	return l
}

// Sees reports whether an event is still in the agent's own context.
func (l Listener) Sees(s Source) bool {
	return slices.Contains(l.sessions, s.Session) && s.Agent == l.agent && s.At > l.compacted
}

// WasTold reports whether a notice in the session has quoted an event.
func (l Listener) WasTold(s Source) bool { return strings.Contains(l.told, s.ID) }

// Knows reports whether an event would be no news.
func (l Listener) Knows(s Source) bool { return l.Sees(s) || l.WasTold(s) }
