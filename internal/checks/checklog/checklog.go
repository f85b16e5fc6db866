// Package checklog keeps, as a projection of the log, what each run showed, and
// says from it how the checks of an edit, a turn or a session stand.
//
// A record holds the verdict that was read when it was written. The projection
// holds the one that today's reader gives.
package checklog

import (
	"bytes"
	"fmt"
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
	"github.com/mindlog/mindlog/store/projection"
)

// version must rise whenever package checks would read some run differently.
const version = 6

// Projection is to be given to store.OpenWith. It has a checks.Run under each run's key.
var Projection = projection.New("checks", version, add)

func add(keys projection.Keys, log projection.Log, r *projection.Record) error {
	if r.Run == nil {
		return nil
	}
	if r.Replaces != 0 {
		earlier, _ := log.Record(r.Replaces)
		if key := keyOf(&earlier.Event); keys.Get(key) != nil {
			keys.Set(key, nil)
		}
	}

	run, bears := checks.Read(&r.Event, log.Text)
	if !bears {
		return nil
	}
	value, err := json.Marshal(run, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("encode run %s: %w", r.ID, err)
	}
	keys.Set(keyOf(&r.Event), value)
	return nil
}

// keyOf orders a session's runs as the log does. It needs no position, so that an
// event alone finds its key.
func keyOf(e *event.Event) []byte {
	record := store.Record{Event: *e}
	return append(keyAt(e.Session, record.Key()), e.ID...)
}

// keyAt comes before the key of any run at that place.
func keyAt(session string, at store.Key) []byte {
	const timeAndOrder = 11
	return slices.Concat(prefixOf(session), at[:timeAndOrder])
}

func prefixOf(session string) []byte {
	line := store.SessionLine(session)
	return line[:]
}

func decode(value []byte) (run checks.Run) {
	_ = json.Unmarshal(value, &run) // this version wrote it; damage reads as a run that showed nothing
	return run
}

// mayHaveVerdict is far quicker than decoding a run.
func mayHaveVerdict(value []byte) bool {
	return bytes.Contains(value, []byte(`"verdict":`)) || bytes.Contains(value, []byte(`"logs":`))
}

// Verdict is that of an event's run, if it has one.
func Verdict(v *store.View, e *event.Event) event.Verdict {
	if e.Run == nil {
		return ""
	}
	if e.Run.Class != event.Shell {
		return e.Run.Verdict
	}

	key := keyOf(e)
	value := v.Projection(Projection).Get(key)
	if !mayHaveVerdict(value) {
		return ""
	}
	var run struct { // of a checks.Run, without its long lists
		Verdict event.Verdict `json:"verdict"`
		Logs    []string      `json:"logs"`
	}
	_ = json.Unmarshal(value, &run) // as in decode
	if len(run.Logs) == 0 {
		return run.Verdict
	}
	return history(v, e.Session, key, append(key, 0))[0].Verdict
}

// Next is a session's first run after a key that has a verdict.
func Next(v *store.View, session string, after store.Key) (store.Record, bool) {
	for key, value := range v.Projection(Projection).Scan(prefixOf(session), keyAt(session, after)) {
		if !mayHaveVerdict(value) {
			continue
		}
		run := decode(value)
		if len(run.Logs) > 0 {
			run = history(v, session, key, append(slices.Clip(key), 0))[0]
		}
		if run.Verdict == "" {
			continue
		}
		if record, ok := v.Event(run.ID); ok && record.Key().Compare(after) > 0 {
			return record, true
		}
	}
	return store.Record{}, false
}

// runs yields a session's runs from a key on, each as it was read alone.
func runs(v *store.View, session string, from []byte) iter.Seq2[[]byte, checks.Run] {
	return func(yield func([]byte, checks.Run) bool) {
		for key, value := range v.Projection(Projection).Scan(prefixOf(session), from) {
			if !yield(key, decode(value)) {
				return
			}
		}
	}
}

// lateRuns is how many runs past a stretch its logs may still be read.
const lateRuns = 100

// history is a session's runs from one key up to another, or to the end if that is nil.
func history(v *store.View, session string, from, until []byte) checks.History {
	var h checks.History
	wanted, logged := 0, false
	for key, run := range runs(v, session, from) {
		if until == nil || bytes.Compare(key, until) < 0 {
			wanted++
			logged = logged || len(run.Logs) > 0
		} else if !logged || len(h) >= wanted+lateRuns {
			break
		}
		h = append(h, run)
	}
	h.Join()
	return h[:wanted]
}
