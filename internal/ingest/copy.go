package ingest

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// copyKey is what an event keeps when its transcript is copied with another path written into it.
type copyKey struct {
	kind  event.Kind
	agent string
	what  string
}

func copyKeyOf(e *event.Event) copyKey {
	if e.Edit != nil {
		return copyKey{e.Kind, e.Agent, e.Edit.Did + " " + path.Base(e.Edit.Path)}
	}
	words := slices.DeleteFunc(strings.Fields(e.Text), func(word string) bool { return strings.ContainsAny(word, `/\`) })
	return copyKey{e.Kind, e.Agent, event.NewID(e.At.String(), strings.Join(words, " "))}
}

// isCopy reports whether the log has a transcript's event under another id. An edit's
// id comes from its file's path, and that of words from any path in them.
func (m *merger) isCopy(c *candidate) bool {
	hasPath := c.Edit != nil || c.Run == nil && strings.ContainsAny(c.Text, `/\`)
	if c.source == "" || !hasPath || c.Session == "" {
		return false
	}

	known := m.copies[c.Session]
	if known == nil {
		known = &originals{sources: map[copyKey]string{}}
		known.stored, _ = m.view.BareSession(c.Session)
		m.copies[c.Session] = known
	}
	if !known.loaded && !c.At.After(known.stored.Last) {
		known.loaded = true
		kinds := []event.Kind{event.Heard, event.Said, event.Thought, event.Woke, event.Edited}
		for record := range m.view.Events(store.Range{Lines: store.SessionLines(c.Session), Kinds: kinds}) {
			if record.View&event.FromTranscript != 0 {
				known.sources[copyKeyOf(&record.Event)] = ""
			}
		}
	}

	key := copyKeyOf(&c.Event)
	source, found := known.sources[key]
	if !found {
		known.sources[key] = c.source
	}
	return found && source != c.source
}

// originals are the events of a session that another may be a copy of.
type originals struct {
	stored store.Session
	loaded bool
	// sources has the transcript of each, or nothing for one in the log.
	sources map[copyKey]string
}

// mapped is a transcript whose paths are read as under other folders. Its events keep their ids.
type mapped struct {
	capture.Transcript
	maps []api.Mapping
}

func (t mapped) Read(ctx context.Context, from capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	return t.Transcript.Read(ctx, from, func(record capture.Record) error {
		for i := range record.Observations {
			o := &record.Observations[i]
			o.Event = o.Clone()
			if o.Edit != nil {
				o.Edit.Path = t.move(o.Dir, o.Edit.Path)
				o.Edit.From = t.move(o.Dir, o.Edit.From)
			}
			if o.Run != nil {
				o.Run.Paths = slices.Clone(o.Run.Paths)
				for j, path := range o.Run.Paths {
					o.Run.Paths[j] = t.move(o.Dir, path)
				}
			}
			o.Dir = t.move("", o.Dir)
		}
		return emit(record)
	})
}

func (t mapped) move(dir, path string) string {
	if path == "" {
		return ""
	}
	path = paths.Join(dir, path)
	resolved := paths.Real(path)
	longest := 0
	for _, m := range t.maps {
		if below, ok := paths.Rel(m.From, resolved); ok && len(m.From) > longest {
			path = filepath.Join(m.To, below)
			longest = len(m.From)
		}
	}
	return path
}
