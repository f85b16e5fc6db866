package ingest

import (
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/crashpoint"
	"github.com/mindlog/mindlog/internal/jsonl"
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
	// Size and Modified are the file's when it was last read.
	Size     int64        `json:"size"`
	Modified int64        `json:"modified"`
	Cursor   jsonl.Cursor `json:"cursor"`
	// Seal is a checksum of the bytes before Cursor, to notice a rewritten file.
	Seal   uint32    `json:"seal"`
	Active time.Time `json:"active"`

	path string
	// open has read the file up to Cursor. It holds raw text, so it is never
	// stored: a new one reads the file from the start.
	open *transcript
}

func loadTails(v *store.View) map[string]*tail {
	tails := map[string]*tail{}
	for _, path := range v.StateNames(tailState) {
		if t := (&tail{path: path}); json.Unmarshal(v.State(tailState+path), t) == nil {
			tails[path] = t
		}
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
		if in.tails[path] == nil {
			in.tails[path] = &tail{Host: d.Host, path: path, Active: time.Now()}
			in.tails[path].save(state)
		}
	}
}

// readOn records what a transcript has gained. Only a failure of the store is an
// error: the file may be missing or unreadable, and the hooks' view still stands.
func (in *Ingester) readOn(t *tail) error {
	info, err := os.Stat(t.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == t.Size && info.ModTime().UnixNano() == t.Modified {
		return nil
	}
	host, _ := hosts.Named(t.Host)
	archive, readable := host.(capture.Archive)
	if !readable {
		return nil
	}
	file, err := os.Open(t.path)
	if err != nil {
		return nil
	}
	defer file.Close()

	next := *t
	t.open = nil // if the commit fails, the reader is ahead of the cursor
	next.Size, next.Modified, next.Active = info.Size(), info.ModTime().UnixNano(), time.Now()
	if next.Seal != seal(file, next.Cursor.Offset) || next.Cursor.Offset == 0 {
		next.Cursor, next.open = jsonl.Cursor{}, nil
	}
	if next.open == nil {
		next.open = in.reopen(&next, archive, file, info.ModTime())
	}
	next.open.source.at = info.ModTime()
	scanner := jsonl.NewScanner(io.NewSectionReader(file, next.Cursor.Offset, info.Size()-next.Cursor.Offset), next.Cursor)
	for record, more := scanner.Next(); more; record, more = scanner.Next() {
		if errors.Is(record.Damage, jsonl.ErrUnfinished) {
			break
		}
		if next.open.read(record); next.open.full() {
			if err := in.commit(in.takeLive(&next), nil); err != nil {
				return err
			}
		}
	}
	crashpoint.Here("transcript-read")
	next.Cursor = scanner.Cursor()
	next.Seal = seal(file, next.Cursor.Offset)
	if err := in.commit(in.takeLive(&next), next.save(map[string][]byte{})); err != nil {
		return err
	}
	crashpoint.Here("transcript-committed")
	*t = next
	return nil
}

func (in *Ingester) takeLive(t *tail) []candidate {
	candidates, err := t.open.take()
	if err != nil {
		in.log.Error().Str("file", t.path).Msg(in.Policy().Redactor.Text(err.Error()))
	}
	return candidates
}

// reopen brings a new reader up to the cursor, discarding what it finds there.
func (in *Ingester) reopen(t *tail, host capture.Archive, file *os.File, modified time.Time) *transcript {
	open := in.newTranscript(host, t.path, modified, func(int, error) {})
	scanner := jsonl.NewScanner(io.NewSectionReader(file, 0, t.Cursor.Offset), jsonl.Cursor{})
	for record, more := scanner.Next(); more; record, more = scanner.Next() {
		open.read(record)
		open.discard()
	}
	path := t.path
	open.skipped = func(line int, problem error) {
		in.log.Warn().Str("file", path).Int("line", line).Msg("skipped a record: " + in.Policy().Redactor.Text(problem.Error()))
	}
	return open
}

func seal(file *os.File, offset int64) uint32 {
	window := make([]byte, min(offset, 512))
	n, _ := file.ReadAt(window, offset-int64(len(window))) // a short read gives another sum, as it should
	return crc32.ChecksumIEEE(window[:n])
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
