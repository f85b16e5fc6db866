// Package checklog keeps, as a projection of the log, what each run showed. A
// record holds the verdict that was read when it was written; this holds the one
// that today's reader gives.
package checklog

import (
	"slices"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// version must rise whenever package checks would read some run differently.
const version = 1

// Projection is to be given to store.OpenWith.
var Projection = projection.New("checks", version, add)

func add(keys projection.Keys, log projection.Log, r *projection.Record) error {
	if r.Run == nil || r.Run.Class != event.Shell {
		return nil
	}
	if r.Replaces != 0 {
		earlier, _ := log.Record(r.Replaces)
		keys.Set(keyOf(&earlier.Event), nil)
	}

	verdict := checks.Judge(log.Text(r.Run.Input), log.Text(r.Run.Output), r.Run.Status)
	if verdict == "" {
		verdict = r.Run.Verdict // it was read before the output was cut or withheld
	}
	if verdict != "" {
		keys.Set(keyOf(&r.Event), []byte(verdict))
	}
	return nil
}

// keyOf orders a session's runs as the log does. It needs no position, so that
// an event alone finds its key.
func keyOf(e *event.Event) []byte {
	record := store.Record{Event: *e}
	return append(keyAt(e.Session, record.Key()), e.ID...)
}

func keyAt(session string, at store.Key) []byte {
	return slices.Concat(prefixOf(session), at[:timeAndOrder])
}

// timeAndOrder is the length of a store.Key without its position.
const timeAndOrder = 11

func prefixOf(session string) []byte {
	line := store.SessionLine(session)
	return line[:]
}

// Verdict is that of an event's run, if it has one.
func Verdict(v *store.View, e *event.Event) event.Verdict {
	if e.Run == nil {
		return ""
	}
	if e.Run.Class == event.Shell {
		if verdict := v.Projection(Projection).Get(keyOf(e)); verdict != nil {
			return event.Verdict(verdict)
		}
	}
	return e.Run.Verdict
}

// Next is a session's first run after a key that has a verdict.
func Next(v *store.View, session string, after store.Key) (store.Record, bool) {
	from := keyAt(session, after)
	for key := range v.Projection(Projection).Scan(prefixOf(session), from) {
		run, ok := v.Event(string(key[len(from):]))
		if ok && run.Key().Compare(after) > 0 {
			return run, true
		}
	}
	return store.Record{}, false
}
