package ingest

import (
	"context"
	"os"
	"time"

	_ "modernc.org/sqlite" // for the hosts that keep a database

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// piece is a stretch of one transcript, ready to commit.
type piece struct {
	candidates []candidate
	// size is the bytes of text that it holds, and offset where in its file it ends.
	size   int
	offset int64
	// skipped are the records that could not be read.
	skipped []capture.Record
	// readable means that some record could.
	readable bool
}

// transcript is one file being read through its host's source.
type transcript struct {
	capture.Transcript
	host, path string
	// live means that hooks report its session, and lastRead is when the last reading began.
	live     bool
	lastRead time.Time
	clock    transcriptClock
}

func openTranscript(source capture.Source, path string) *transcript {
	return &transcript{Transcript: source.Open(path), host: source.Name(), path: path}
}

// readTranscript gives each full piece after a cursor to emit. It returns the last
// piece, which belongs in one commit with the position after it.
func (in *Ingester) readTranscript(ctx context.Context, t *transcript, from capture.Cursor, emit func(piece) error) (last piece, position []byte, err error) {
	const maxRecords = 2000
	var next piece
	var observations []capture.Observation
	began := time.Now()
	paused := in.newPauseFilter(t)
	take := func() piece {
		taken := next
		if len(observations) > 0 {
			err := contain(func() error {
				taken.candidates = append(taken.candidates, in.prepare(origin{host: t.host, view: event.FromTranscript, at: modified(t.path)}, observations)...)
				return nil
			})
			if err != nil {
				taken.skipped = append(taken.skipped, capture.Record{Err: err})
			}
		}
		next = piece{}
		observations = nil
		return taken
	}

	err = contain(func() (err error) {
		position, err = t.Read(ctx, from, func(record capture.Record) error {
			kept, pausedIDs := paused.apply(record.Observations)
			in.keepOrder(t, kept)
			for i := range kept {
				next.size += kept[i].Size()
			}
			observations = append(observations, kept...)
			next.candidates = append(next.candidates, pausedIDs...)
			in.noteUnknown(t.host, record.Unknown)
			next.offset = record.Offset
			next.readable = next.readable || record.Err == nil
			if record.Err != nil {
				next.skipped = append(next.skipped, record)
			}
			if next.size < batchBytes && len(observations)+len(next.candidates)+len(next.skipped) < maxRecords {
				return ctx.Err()
			}
			return emit(take())
		})
		return err
	})
	if err == nil {
		t.lastRead = began
	} else {
		t.clock = transcriptClock{} // the same records will come again
	}
	return take(), position, err
}

// noteUnknown leaves word for "mindlog doctor" of kinds of record that went unread.
func (in *Ingester) noteUnknown(host string, kinds []capture.Unknown) {
	const longest = 60
	safe := func(words string) string {
		return text.Head(text.OneLine(in.Policy().Redactor.Text(event.ValidText(words))), longest)
	}
	for _, unknown := range kinds {
		if _, noted := in.unknown.LoadOrStore([3]string{host, unknown.Version, unknown.Kind}, true); !noted {
			in.home.NoteUnknown(home.UnknownRecord{Host: host, Version: safe(unknown.Version), Kind: safe(unknown.Kind)})
		}
	}
}

// modified is when a file last changed, or the zero time.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
