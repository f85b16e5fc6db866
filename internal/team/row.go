package team

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zstd"

	"github.com/mindlog/mindlog/internal/backup"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// maxEventSize bounds an event with its texts. The schema has the same limit.
	maxEventSize = 32 << 20
	// A batch ends with the event that reaches either limit.
	batchRows  = 1000
	batchBytes = 4 << 20
	// inlineLimit is the length up to which a text costs less in its row than as a blob.
	inlineLimit = 256
)

// row is a row of mindlog.events. Its body is the JSON of an event, less what the
// columns and the feed say. Where At is nil, it is an event.Forget of ids.
type row struct {
	Number  int64
	At      *time.Time
	Size    int32
	ID      string
	Session string
	Body    []byte
	blobs   []string
}

// Both are safe for concurrent use, and only their options could make them fail.
var (
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithEncoderCRC(false))
		return encoder
	})
	decompressor = sync.OnceValue(func() *zstd.Decoder {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxEventSize))
		return decoder
	})
)

// encode makes the row of a loaded event, and adds its long texts to texts by hash.
func encode(loaded *event.Event, texts map[string]string) (row, error) {
	e := loaded.Clone()
	r := row{At: &loaded.At, ID: e.ID, Session: strings.ReplaceAll(e.Session, "\x00", "")}
	if err := check(&e); err != nil {
		return r, err
	}
	e.ID, e.At, e.Session, e.Machine, e.Project = "", time.Time{}, "", "", ""
	size, long := 0, map[string]string{}
	for _, blob := range e.Blobs() {
		if hash := blob.Address(); len(blob.Text) > inlineLimit {
			size, long[hash], r.blobs = size+len(blob.Text), blob.Text, append(r.blobs, hash)
			*blob = event.Blob{Hash: hash}
		}
	}
	var err error
	if r.Body, err = marshalBody(&e); err != nil {
		return r, err
	}
	if size += len(r.Body); size > maxEventSize {
		return r, fmt.Errorf("it is larger than %d MB", maxEventSize>>20)
	}
	r.Size = int32(size)
	maps.Copy(texts, long)
	return r, nil
}

func marshalBody(e *event.Event) ([]byte, error) {
	return json.Marshal(e, json.OmitZeroStructFields(true), jsontext.AllowInvalidUTF8(true))
}

// parse reads a row's event, with its long texts still hashes. It takes from the
// body only what a colleague may say.
func (r *row) parse() (event.Event, error) {
	var e event.Event
	if r.Body == nil {
		return e, errors.New("it is larger than it claims, or than the limit")
	}
	if err := json.Unmarshal(r.Body, &e); err != nil {
		return e, errors.New("it is not the JSON of an event")
	}
	e.ID, e.At, e.Session, e.Machine, e.Author, e.Project = r.ID, r.At.UTC(), r.Session, "", "", ""
	strip(&e)
	return e, nil
}

// load gives a parsed event its texts, and checks it.
func (r *row) load(e *event.Event, texts map[string]string) error {
	for _, blob := range e.Blobs() {
		if blob.Hash != "" {
			text, found := texts[blob.Hash]
			if !found {
				return errors.New("one of its texts is missing or does not match its hash")
			}
			*blob = event.Blob{Text: text}
		}
	}
	if e.Size() > int(r.Size) {
		return errors.New("it is larger than it claims")
	}
	return check(e)
}

// strip removes what is of use only on the machine that recorded an event. A
// compaction's summary may also tell of the session's work in other projects.
func strip(e *event.Event) {
	e.Echo, e.Summary, e.Work = "", event.Blob{}, nil
	if e.Edit != nil {
		e.Edit.RealPath = ""
		if e.Edit.Before != nil && e.Edit.After != nil {
			e.Edit.Hunks = nil // ingest makes them again
		}
	}
}

// travels reports whether events of this sort are shared at all.
func travels(e *event.Event) bool {
	switch e.Kind {
	case event.Did:
		return e.Run != nil && e.Run.Tool != "" // a result without its call is not redacted yet
	case event.Marked:
		return e.Cause == event.TurnEnded // it says which words belong to an edit
	default:
		return e.Kind == event.Edited || e.Kind.IsEntry()
	}
}

// check holds for every event in the database, and is applied both ways.
func check(e *event.Event) error {
	const lastYear = 9999
	if err := backup.Check(e); err != nil {
		return err
	}
	var paths []string
	if e.Run != nil {
		paths = e.Run.Paths
	} else if e.Edit != nil {
		paths = []string{e.Edit.Path, cmp.Or(e.Edit.From, e.Edit.Path)}
	}
	switch {
	case !travels(e):
		return errors.New("events of its kind are not shared")
	case e.At.Year() > lastYear || text.Visible(e.ID) != e.ID:
		return errors.New("its time or its id is impossible")
	case slices.ContainsFunc(paths, func(file string) bool { return !isLocal(file) }):
		return errors.New("it has a path that does not stay within the project")
	}
	return nil
}

// isLocal reports whether a path stays below its root on every kind of system.
func isLocal(file string) bool {
	const maxPath = 4096
	slashed := strings.ReplaceAll(file, `\`, "/")
	hasDrive := len(file) > 1 && file[1] == ':'
	return len(file) <= maxPath && !hasDrive && !strings.ContainsRune(file, 0) && fs.ValidPath(slashed)
}
