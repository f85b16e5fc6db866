package ingest

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	tailState = "transcript/"
	// followFor is how long a transcript is watched after it last grew.
	// The next hook of its session brings it back.
	followFor = 48 * time.Hour
)

// tail follows a transcript that a hook has named. Its exported fields are kept
// in the store, in the same commit as the events that they account for.
type tail struct {
	Host string `json:"host"`
	capture.Cursor
	Active time.Time `json:"active"`

	path string
	open *transcript
}

func loadTails(v *store.View) map[string]*tail {
	tails := map[string]*tail{}
	for _, path := range v.StateNames(tailState) {
		stored := v.State(tailState + path)
		t := &tail{path: path}
		if json.Unmarshal(stored, t) != nil {
			continue
		}
		if t.Position == nil && t.Sessions == nil { // the first release kept an archivePosition's fields beside the tail's own
			t.Position = stored
		}
		tails[path] = t
	}
	return tails
}

func (t *tail) save(state map[string][]byte) map[string][]byte {
	state[tailState+t.path], _ = json.Marshal(t) // plain fields always encode
	return state
}

// follow starts to watch the transcripts that a delivery names.
func (in *Ingester) follow(d *capture.Delivery, state map[string][]byte) {
	if in.Policy().Settings.ExcludesProject(d.Signal.Dir) {
		return
	}
	for _, path := range d.Signal.Transcripts {
		if !filepath.IsAbs(path) || len(path) > maxPath || event.ValidText(path) != path {
			continue
		}
		t := in.tails[path]
		if t == nil {
			t = &tail{Host: d.Host, path: path, Active: time.Now()}
			in.tails[path] = t
		}
		session := event.ValidText(text.HeadBytes(d.Signal.Session, maxName))
		if !slices.Contains(t.Sessions, session) {
			t.Sessions = append(t.Sessions, session)
			t.save(state)
		}
	}
}

// readOn records what a transcript has gained since a cursor. Only the end of ctx or a
// failure of the store is an error: without the file, the hooks' view still stands.
func (in *Ingester) readOn(ctx context.Context, t *tail, from capture.Cursor) error {
	if t.open == nil {
		host := in.hostNamed(t.Host)
		source := claimant(t.path, host)
		if archive, ok := host.(capture.Archive); ok && source == nil {
			source = archiveSource{archive}
		}
		if source == nil {
			return nil
		}
		t.open = openTranscript(source, t.path)
		t.open.live = true
		if t.Position != nil {
			t.open.lastRead = t.Active
		}
	}

	var storeErr error
	last, position, err := in.readTranscript(ctx, t.open, from, func(p piece) error {
		storeErr = in.commitLive(t, p, nil)
		return storeErr
	})
	if _, unopened := errors.AsType[*fs.PathError](err); unopened || storeErr != nil || ctx.Err() != nil {
		return errors.Join(storeErr, ctx.Err())
	}
	if err != nil {
		last.skipped = append(last.skipped, capture.Record{Err: err})
	}
	if err != nil || bytes.Equal(position, from.Position) {
		return in.commitLive(t, last, nil)
	}
	crashpoint.Here("transcript-read")

	in.draining.Lock() // a delivery may be adding a session
	defer in.draining.Unlock()
	next := *t
	next.Position = position
	next.Active = time.Now()
	if err := in.commitLive(t, last, next.save(map[string][]byte{})); err != nil {
		return err
	}
	crashpoint.Here("transcript-committed")
	*t = next
	return nil
}

func (in *Ingester) commitLive(t *tail, p piece, state map[string][]byte) error {
	for _, record := range p.skipped {
		if !record.Unfinished {
			in.log.Warn().Str("file", t.path).Int("line", record.Line).Msg("skipped a record: " + in.Policy().Redactor.Text(record.Err.Error()))
		}
	}
	return in.commit(p.candidates, state)
}

// releaseTails stops following the transcripts that have gone quiet.
func (in *Ingester) releaseTails() error {
	state := map[string][]byte{}
	for path, t := range in.tails {
		if time.Since(t.Active) > maxHold {
			t.open = nil
		}
		if time.Since(t.Active) > followFor {
			state[tailState+path] = nil
			delete(in.tails, path)
		}
	}
	return in.commit(nil, state)
}
