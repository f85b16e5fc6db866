package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// quietHost has hooks that only name a transcript.
type quietHost struct{ capture.Host }

func (quietHost) Folders(string, func(string) string) []string            { return nil }
func (quietHost) NewDecoder() capture.Decoder                             { return quietHost{} }
func (quietHost) Decode(*capture.Delivery) ([]capture.Observation, error) { return nil, nil }
func (quietHost) Pending() bool                                           { return false }

func said(session, words string) []capture.Observation {
	return []capture.Observation{{Event: event.Event{ID: event.NewID(session, words), Kind: event.Said, Session: session, Text: words}}}
}

// linesHost is an Archive of records such as {"say":"hi"}. Its reader numbers them,
// which shows whether it has seen the ones before.
type linesHost struct{ quietHost }

func (linesHost) Name() string                    { return "lines" }
func (linesHost) Recognize(record []byte) bool    { return bytes.HasPrefix(record, []byte(`{"say"`)) }
func (linesHost) NewReader(string) capture.Reader { return new(linesReader) }

type linesReader struct{ count int }

func (r *linesReader) Read(record []byte) ([]capture.Observation, error) {
	r.count++
	return said("s1", fmt.Sprint(r.count, " ", strings.Split(string(record), `"`)[3])), nil
}

func lines(words ...string) string {
	return `{"say":"` + strings.Join(words, "\"}\n{\"say\":\"") + "\"}\n"
}

// tableHost is a Source that keeps all its sessions in one file, as words such as s1:hi.
type tableHost struct{ quietHost }

func (tableHost) Name() string                        { return "table" }
func (tableHost) Claims(path string) bool             { return filepath.Ext(path) == ".table" }
func (tableHost) Open(path string) capture.Transcript { return table(path) }

type table string

func (t table) Read(_ context.Context, from capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	content, err := os.ReadFile(string(t))
	if err != nil {
		return nil, err
	}
	rows := strings.Fields(string(content))
	done, _ := strconv.Atoi(string(from.Position))
	for _, row := range rows[done:] {
		fields := strings.Split(row, ":")
		if from.Sessions == nil || slices.Contains(from.Sessions, fields[0]) {
			if err := emit(capture.Record{Observations: said(fields[0], fields[1])}); err != nil {
				return nil, err
			}
		}
	}
	return []byte(strconv.Itoa(len(rows))), nil
}

// hook delivers a hook that names a transcript in the fixture's folder.
func (f *fixture) hook(host, session, name string) (path string) {
	f.t.Helper()
	path = filepath.Join(f.dir, name)
	signal := capture.Signal{Session: session, Dir: f.dir, Transcripts: []string{path}}
	f.must(capture.NewDelivery(host, signal, nil, time.Now()).Save(f.home.Spool()))
	return path
}

func (f *fixture) writeAndCatchUp(path, content string) {
	f.t.Helper()
	f.write(path, content)
	f.must(f.CatchUp(f.t.Context()))
}

func (f *fixture) importFolder() api.Imported {
	f.t.Helper()
	result, err := f.Import(f.t.Context(), []string{f.dir}, func(api.Progress) {})
	f.must(err)
	return result
}

func TestALiveTranscriptIsReadOnAcrossARestart(t *testing.T) {
	f := newFixture(t, linesHost{})
	path := f.hook("lines", "s1", "t.jsonl")
	f.writeAndCatchUp(path, lines("a"))
	f.writeAndCatchUp(path, lines("a", "b"))
	f.restart()
	f.writeAndCatchUp(path, lines("a", "b", "c"))
	f.wantTexts("1 a", "2 b", "3 c")
}

func TestAnUnfinishedRecordWaitsForItsEnd(t *testing.T) {
	f := newFixture(t, linesHost{})
	path := f.hook("lines", "s1", "t.jsonl")
	f.writeAndCatchUp(path, lines("a")+`{"say":"b`)
	f.wantTexts("1 a")
	f.writeAndCatchUp(path, lines("a", "bc"))
	f.wantTexts("1 a", "2 bc")
}

func TestARewrittenTranscriptIsReadFromItsStart(t *testing.T) {
	f := newFixture(t, linesHost{})
	path := f.hook("lines", "s1", "t.jsonl")
	f.writeAndCatchUp(path, lines("a"))
	f.writeAndCatchUp(path, lines("x", "y"))
	f.wantTexts("1 a", "1 x", "2 y")
}

func TestACursorOfTheFirstReleaseIsReadOnFrom(t *testing.T) {
	f := newFixture(t, linesHost{})
	path := filepath.Join(f.dir, "t.jsonl")
	read := lines("a")
	stored := fmt.Appendf(nil, `{"host":"lines","size":%d,"modified":1,"cursor":{"offset":%[1]d,"lines":1},"seal":%d,"active":"2026-01-01T00:00:00Z"}`,
		len(read), crc32.ChecksumIEEE([]byte(read)))
	f.must(f.store.Append(nil, map[string][]byte{"transcript/" + path: stored}))
	f.restart()
	f.hook("lines", "s1", "t.jsonl")
	f.must(f.Drain())
	f.restart()
	f.writeAndCatchUp(path, lines("a", "b"))
	f.wantTexts("2 b")
}

func TestACancelledReadingLosesNothing(t *testing.T) {
	f := newFixture(t, linesHost{})
	path := f.hook("lines", "s1", "t.jsonl")
	f.writeAndCatchUp(path, lines("a"))
	f.write(path, lines("a", "b", "c"))

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := f.CatchUp(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("catching up gave %v", err)
	}
	if _, err := f.Import(ctx, []string{path}, func(api.Progress) {}); !errors.Is(err, context.Canceled) {
		t.Errorf("importing gave %v", err)
	}
	f.wantTexts("1 a")

	f.must(f.CatchUp(t.Context()))
	f.wantTexts("1 a", "2 b", "3 c")
}

func TestASourceGetsBackItsPositionAndTheSessionsThatHooksNamed(t *testing.T) {
	f := newFixture(t, tableHost{})
	path := f.hook("table", "s1", "all.table")
	f.writeAndCatchUp(path, "s1:a old:b")
	f.hook("table", "s2", "all.table")
	f.must(f.Drain())
	f.restart()
	f.writeAndCatchUp(path, "s1:behind old:b s2:c old:d s1:e")
	f.wantTexts("a", "c", "e")
}

func TestForgettingASessionErasesTheCursorsThatKnowIt(t *testing.T) {
	f := newFixture(t, tableHost{})
	f.writeAndCatchUp(f.hook("table", "s1", "gone.table"), "s1:a")
	kept := f.hook("table", "s2", "kept.table")
	f.writeAndCatchUp(kept, "s2:b")

	_, err := f.Forget(t.Context(), event.Forget{Session: "s1"})
	f.must(err)
	f.must(f.store.Read(func(v *store.View) error {
		if names := v.StateNames(tailState); !slices.Equal(names, []string{kept}) {
			t.Errorf("cursors are left for %q", names)
		}
		return nil
	}))
}

func TestImportFindsEachFilesHostAndPassesOverOtherFiles(t *testing.T) {
	f := newFixture(t, linesHost{}, tableHost{})
	f.write(filepath.Join(f.dir, "a.jsonl"), "junk\n"+lines("a"))
	f.write(filepath.Join(f.dir, "b.table"), "s2:b s3:c")
	f.write(filepath.Join(f.dir, "settings.json"), `{"theme":"dark"}`)
	f.write(filepath.Join(f.dir, "notes.txt"), lines("no transcript"))

	got := f.importFolder()
	if fmt.Sprint(got.Files) != "map[lines:1 table:1]" || got.Sessions != 3 || got.Entries != 3 || got.Skipped != 1 || got.Problems[0].Line != 1 {
		t.Errorf("the import gave %+v", got)
	}
	if again := f.importFolder(); again.Entries != 0 {
		t.Errorf("a second import gave %+v", again)
	}
}

func TestAHostThatPanicsCostsOnlyWhatItCouldNotRead(t *testing.T) {
	f := newFixture(t, linesHost{}, tableHost{})
	f.write(filepath.Join(f.dir, "a.jsonl"), lines("a")+"{}\n"+lines("b"))
	f.write(filepath.Join(f.dir, "b.table"), "s2:c no-colon s2:d")
	if got := f.importFolder(); got.Entries != 3 || got.Skipped != 2 {
		t.Errorf("the import gave %+v", got)
	}
}

func TestADamagedDeliveryIsSetAsideAndBlocksNoOther(t *testing.T) {
	f := newFixture(t, linesHost{})
	f.hook("no-such-host", "s0", "other.jsonl")
	f.writeAndCatchUp(f.hook("lines", "s1", "t.jsonl"), lines("a"))
	f.wantTexts("1 a")

	waiting, err := f.Waiting()
	f.must(err)
	aside, err := f.home.Spool().Aside().List()
	f.must(err)
	if len(waiting) != 0 || len(aside) != 1 {
		t.Errorf("%d deliveries wait and %d are set aside", len(waiting), len(aside))
	}
}
