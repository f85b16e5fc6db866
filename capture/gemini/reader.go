package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

type reader struct {
	adapt.Batch
	path  string
	turns adapt.Turns
	// repeating is set after a summary, while the messages that it kept are written again
	// under new ids. Asked holds the prompts so far, by which those are known.
	repeating bool
	asked     map[string]bool
}

func newReader(path string) *reader {
	r := &reader{path: path, asked: map[string]bool{}}
	r.Session = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return r
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec record
	if err := adapt.Unmarshal(data, &rec); err != nil {
		return nil, fmt.Errorf("not a Gemini CLI record: %w", err)
	}
	if rec.Session != "" {
		r.header(&rec)
	}
	r.message(&rec.message)
	r.turns.Follow(&r.Batch, rec.ID)
	switch {
	case rec.Rewind != "":
		r.turns.TakeBackFrom(&r.Batch, rec.Rewind)
	case rec.Patch != nil:
		r.repeating = false
	case rec.Type == "user" && isSummary(rec.text()):
		r.repeating = true
	case rec.Type == "" && rec.Session == "":
		for _, member := range adapt.Value(data).Object() {
			if strings.HasPrefix(member.Name, "$") && member.Name != "$set" {
				r.NoteUnknown(member.Name)
			}
		}
	}
	for i := range rec.Messages {
		r.message(&rec.Messages[i])
	}
	// A replaced history repeats messages under new ids. Only a summary is news.
	for i := range rec.Set.Messages {
		if m := &rec.Set.Messages[i]; m.Type == "user" && isSummary(m.text()) {
			r.message(m)
		}
	}
	if r.Agent == "" {
		r.Titled(cmp.Or(rec.Set.Summary, rec.Summary))
	}
	return r.Take(), nil
}

func (r *reader) header(rec *record) {
	r.Session, r.At = rec.Session, adapt.Time(rec.Start, r.At)
	if rec.Kind == "subagent" {
		r.Agent = rec.Session
		if parent := filepath.Dir(r.path); filepath.Base(filepath.Dir(parent)) == "chats" {
			r.Session = filepath.Base(parent)
		}
	}
	if r.Dir == "" {
		r.Dir = projectRoot(r.path, rec)
	}
}

func isSummary(text string) bool {
	return adapt.HasAnyPrefix(strings.TrimSpace(text), "<state_snapshot>", "<scratchpad>", "```xml") && strings.Contains(text, "<state_snapshot>")
}

// message reports a message. One that calls tools is written again when they
// end, and the second copy gives the same IDs.
func (r *reader) message(m *message) {
	r.At, r.Model = adapt.Time(m.Timestamp, r.At), cmp.Or(m.Model, r.Model)
	id := m.ID
	if !adapt.Unique(id) {
		id = r.Session + r.Agent + m.ID + m.Timestamp
	}
	switch text := m.text(); {
	case m.Type == "user" && isSummary(text):
		r.Compacted(event.NewID(id), cmp.Or(adapt.Element(text, "state_snapshot"), text))
	case r.repeating && (m.Type == "user" && r.asked[event.NewID(text)] || m.Type == "gemini" && m.Model == ""):
	case m.Type == "user":
		r.asked[event.NewID(text)] = true
		r.prompt(event.NewID(id), text, m.Typed.Content())
	case m.Type == "gemini":
		r.repeating = false
		written := r.At
		for i, thought := range m.Thoughts {
			words := strings.TrimSpace(thought.Description)
			if thought.Subject != "" {
				words = "**" + thought.Subject + "**\n\n" + words
			}
			r.At = adapt.Time(thought.Timestamp, written)
			r.Words(event.Thought, event.NewID(id, "thought", strconv.Itoa(i)), words)
		}
		r.At = written
		r.Words(event.Said, event.NewID(id, "said"), text)
		for i, c := range m.Calls {
			r.At = adapt.Time(c.Timestamp, written)
			ran(&r.Batch, newCall(event.NewID(id, "call", strconv.Itoa(i)), c.ID, c.Name, c.Args, r.Dir), c.Args, c.result())
		}
	case m.Type != "info" && m.Type != "warning" && m.Type != "error":
		r.NoteUnknown(m.Type)
	}
}

// prompt puts a command as it was typed before the prompt that it stands for.
func (r *reader) prompt(id, expanded, typed string) {
	before := len(r.Observations)
	input(&r.Batch, id, expanded)
	if typed = strings.TrimSpace(typed); len(r.Observations) > before && strings.HasPrefix(typed, "/") && !strings.Contains(expanded, typed) {
		r.Observations[before].Text = typed + "\n\n" + r.Observations[before].Text
	}
}
