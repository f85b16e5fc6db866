package compaction

import (
	"strings"

	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// Texts loads the large texts that events keep apart.
type Texts interface {
	Text(event.Blob) string
}

// Session is the record of one session.
type Session struct {
	// Events are oldest first. Kinds that do not matter here are skipped.
	Events []event.Event
	// Texts may be nil if every blob has its text.
	Texts Texts
	// Root is the project's folder. Paths inside it are given relative to it.
	Root string
}

func (s Session) text(blob event.Blob) string {
	if blob.Text != "" || blob.Hash == "" || s.Texts == nil {
		return blob.Text
	}
	return s.Texts.Text(blob)
}

func (s Session) relative(path string) string { return paths.Shorten(s.Root, path) }

func isCompaction(e *event.Event) bool {
	return e.Kind == event.Woke && e.Cause == event.Compacted && e.Agent == ""
}

func isShell(e *event.Event) bool {
	return e.Kind == event.Did && e.Run != nil && e.Run.Class == event.Shell
}

// message is an entry as the agent's context holds it. Only output is ever capped.
type message struct {
	*event.Event
	words, output string
	details       []Detail
}

// contexts splits the main agent's entries at each compaction. Every context but
// the first opens with the compaction that began it.
func (s Session) contexts() [][]*event.Event {
	contexts := [][]*event.Event{nil}
	for i := range s.Events {
		e := &s.Events[i]
		if !e.Kind.IsEntry() || e.Agent != "" {
			continue
		}
		if isCompaction(e) {
			contexts = append(contexts, nil)
		}
		contexts[len(contexts)-1] = append(contexts[len(contexts)-1], e)
	}
	return contexts
}

func (s Session) messages(context []*event.Event) []message {
	messages := make([]message, len(context))
	for i, e := range context {
		messages[i] = s.message(e)
	}
	return messages
}

func (s Session) message(e *event.Event) message {
	m := message{Event: e, words: e.Text}
	switch {
	case isCompaction(e):
		m.words = s.text(e.Summary)
		fallthrough
	case e.Run == nil:
		m.details = Details(m.words)
	default:
		m.words, m.output = s.text(e.Run.Input), s.text(e.Run.Output)
		if command := strings.TrimSpace(m.words); isShell(e) && isQuotable(command) {
			m.details = append(m.details, Detail{Type: Command, Text: command})
		}
		for _, path := range e.Run.Paths {
			m.details = append(m.details, Detail{Type: Path, Text: path})
		}
	}
	for i := range m.details {
		m.details[i].Position = Conversation
	}
	m.details = append(m.details, Details(m.output)...)
	for i := range m.details {
		d := &m.details[i]
		if d.ID = e.ID; d.Type == Path {
			d.Text = s.relative(d.Text)
		}
	}
	return m
}

// survivors are the message's details that are still there once its output is kept.
func (m message) survivors(kept string) []Detail {
	if kept == m.output {
		return m.details
	}
	var left []Detail
	for _, d := range m.details {
		if d.Position == Conversation || strings.Contains(kept, d.Text) {
			left = append(left, d)
		}
	}
	return left
}
