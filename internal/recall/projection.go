package recall

import (
	"path"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// version must rise whenever package fixes would give a run other symptoms.
const version = 2

// Projection is to be given to store.OpenWith.
var Projection = projection.New("recall", version, add)

// add leaves the keys of a replaced record in place, since a lead is checked anyway. It
// skips a colleague's events: their text is never put to this user's agent as mindlog's own.
func add(keys projection.Keys, log projection.Log, r *projection.Record) error {
	session := store.SessionLine(r.Session)
	switch {
	case r.Author != "":
	case r.Run != nil:
		addRun(keys, log, r)
	case r.Edit != nil:
		addEdit(keys, log, r)
	case r.Kind == event.Heard && turns.NewReader(store.ViewOf(log)).IsCorrection(store.RecordOf(r)):
		expectAnswer(keys, r)
	case r.Kind == event.Note:
		for _, name := range filesNamed(r.Text) {
			note := SourceOf(&r.Event)
			note.Name = name
			remember(keys, keyOf(noteKey, store.ProjectLine(r.Project), path.Base(name)), note)
		}
	case r.Cause == event.Compacted:
		remember(keys, keyOf(compactionKey, session, r.Agent), SourceOf(&r.Event))
	case r.Cause == event.Noticed:
		keys.Set(keyOf(noticeKey, session, r.ID), []byte(r.Text))
	}
	return nil
}

func addRun(keys projection.Keys, log projection.Log, r *projection.Record) {
	if r.Run.Status != event.Failed && r.Run.Verdict != event.Fail {
		return
	}
	for _, symptom := range fixes.Symptoms(&r.Event, log.Text) {
		remember(keys, keyOf(symptomKey, store.ProjectLine(r.Project), symptom.Key()), SourceOf(&r.Event))
		if symptom.Test != "" {
			expectAnswer(keys, r)
		}
	}
}

// expectAnswer has the lines of an agent's next edits kept.
func expectAnswer(keys projection.Keys, r *projection.Record) {
	const edits = 10
	keys.Set(keyOf(answeringKey, store.SessionLine(r.Session), r.Agent), []byte{edits})
}

func addEdit(keys projection.Keys, log projection.Log, r *projection.Record) {
	file := store.FileLine(r.Project, r.Edit.Path)
	if r.Edit.From != "" {
		copyLines(keys, store.FileLine(r.Project, r.Edit.From), file)
	}

	answering := keyOf(answeringKey, store.SessionLine(r.Session), r.Agent)
	left := keys.Get(answering)
	if len(left) == 0 || left[0] == 0 || r.Edit.Uncertain {
		return
	}
	if r.Replaces == 0 {
		keys.Set(answering, []byte{left[0] - 1})
	}
	for _, line := range ChangeOf(r.Edit, log.Text).fewAdded() {
		remember(keys, keyOf(lineKey, file, text.Squeeze(line)), SourceOf(&r.Event))
	}
}

// copyLines follows a rename.
func copyLines(keys projection.Keys, from, to store.Line) {
	prefix := prefixOf(lineKey, from)
	copies := map[string][]byte{}
	for key, value := range keys.Scan(prefix, nil) {
		copies[string(prefixOf(lineKey, to))+string(key[len(prefix):])] = slices.Clone(value)
	}
	for key, value := range copies {
		keys.Set([]byte(key), value)
	}
}

// remember keeps a key's newest sources. One session cannot crowd out the others.
func remember(keys projection.Keys, key []byte, source Source) {
	const most, mostAlike = 12, 3
	sources := slices.DeleteFunc(sourcesAt(keys, key), func(s Source) bool { return s.ID == source.ID && s.Name == source.Name })
	sources = slices.Insert(sources, 0, source)
	slices.SortStableFunc(sources, newestFirst)

	alike := 0
	sources = slices.DeleteFunc(sources, func(s Source) bool {
		if s.Session != source.Session || s.Name != source.Name {
			return false
		}
		alike++
		return alike > mostAlike
	})
	value, _ := json.Marshal(sources[:min(len(sources), most)], jsontext.AllowInvalidUTF8(true)) // plain fields always encode
	keys.Set(key, value)
}
