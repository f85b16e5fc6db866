package ingest

import "github.com/mindlog/mindlog/store/event"

// noteCopy finds the forks whose transcripts do not name their origin: they
// repeat another session's events. The last one repeated is where they part.
func (m *merger) noteCopy(original *draft, repeat *candidate) {
	if original.Session == repeat.Session || original.Session == "" || repeat.Session == "" || original.Kind == event.Marked {
		return
	}
	id := event.ForkID(repeat.Session)
	if m.find(id) == nil {
		mark := *repeat
		mark.Event = event.Event{ID: id, Kind: event.Marked, Cause: event.Forked, Host: repeat.Host, View: repeat.View}
		m.add(&mark)
	}
	if mark := m.find(id); mark.Author == "" && original.At.After(mark.At) {
		mark.Session, mark.Project, mark.At = original.Session, original.Project, original.At
	}
}
