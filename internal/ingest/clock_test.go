package ingest

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// timedHost is an Archive of records such as {"at":"-10m","say":"hi"}, timed from noon.
type timedHost struct{ quietHost }

func (timedHost) Name() string          { return "timed" }
func (timedHost) Recognize([]byte) bool { return true }

func (timedHost) NewReader(string) capture.Reader {
	return readerFunc(func(record []byte) ([]capture.Observation, error) {
		fields := strings.Split(string(record), `"`)
		observations := said("s1", fields[7])
		offset, err := time.ParseDuration(fields[3])
		if err == nil {
			observations[0].At = noon.Add(offset)
		}
		return observations, nil
	})
}

// importTimed imports a transcript whose records are given as offset=words.
func (f *fixture) importTimed(name, records string) {
	f.t.Helper()
	var content strings.Builder
	for record := range strings.FieldsSeq(records) {
		offset, words, _ := strings.Cut(record, "=")
		fmt.Fprintf(&content, `{"at":%q,"say":%q}`+"\n", offset, words)
	}
	path := filepath.Join(f.dir, name+".jsonl")
	f.write(path, content.String())
	_, err := f.Import(f.t.Context(), []string{path}, func(api.Progress) {})
	f.must(err)
}

// wantTimeline compares the session's entries, in the order of their times, as offset=words.
func (f *fixture) wantTimeline(want string) {
	f.t.Helper()
	var got []string
	f.must(f.store.Read(func(v *store.View) error {
		for record := range v.Events(store.Range{Lines: []store.Line{store.SessionLine("s1")}}) {
			got = append(got, fmt.Sprint(record.At.Sub(noon).Round(time.Second), "=", record.Text))
		}
		return nil
	}))
	if strings.Join(got, " ") != want {
		f.t.Errorf("the timeline is %s, want %s", got, want)
	}
}

func TestASessionsTimeSlowsUntilItsClockHasCaughtUp(t *testing.T) {
	f := newFixture(t, timedHost{})
	for range 2 {
		f.importTimed("t", "9m=a 10m=b 0s=c 0s=d 64s=e 64s=e 10m8s=f 20m=g 15m=h")
		f.wantTimeline("9m0s=a 10m0s=b 10m0s=c 10m0s=d 10m7s=e 10m24s=f 20m0s=g 20m0s=h")
	}
}

func TestAnOldRecordWrittenAgainIsNoStep(t *testing.T) {
	f := newFixture(t, timedHost{})
	f.importTimed("t", "-48h=a 0s=b -48h=a 1m=c")
	f.importTimed("resumed", "2m=d -48h=a 3m=e")
	f.wantTimeline("-48h0m0s=a 0s=b 1m0s=c 2m0s=d 3m0s=e")
}

func TestWhatHappensNowFollowsASessionsLastEvent(t *testing.T) {
	f := newFixture(t)
	fast := time.Now().Add(10 * time.Minute)
	f.observe(event.FromHook, event.Event{ID: "a", Kind: event.Said, Session: "s1", Text: "a", At: fast})
	for _, session := range []string{"s1", "s2"} {
		f.must(f.Record(capture.Observation{Event: event.Event{ID: session, Kind: event.Note, Session: session, Text: "b", At: time.Now()}}))
	}
	entries := f.entries()
	if !entries[1].At.After(entries[0].At) || entries[2].At.After(time.Now()) {
		t.Errorf("after %v come %v in its session and %v in another", entries[0].At, entries[1].At, entries[2].At)
	}
}
