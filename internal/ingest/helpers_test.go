package ingest

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

var noon = time.Date(2025, 3, 1, 12, 0, 0, 0, time.UTC)

// fixture is an ingester on a real store, with hosts made for the tests.
type fixture struct {
	*Ingester
	t   *testing.T
	dir string
}

func newFixture(t *testing.T, hosts ...capture.Host) *fixture {
	t.Parallel()
	f := &fixture{t: t, dir: t.TempDir()}
	h := home.Home(t.TempDir())
	s, err := store.Open(h.Store(), zerolog.Nop())
	f.must(err)
	t.Cleanup(func() { f.must(s.Close()) })
	f.Ingester = &Ingester{store: s, home: h, hosts: hosts}
	f.restart()
	return f
}

// restart leaves only what the next daemon would find.
func (f *fixture) restart() {
	hosts := f.hosts
	f.Ingester = New(f.store, f.home, zerolog.Nop(), func(event.Event, time.Time) {})
	f.hosts = hosts
}

func (f *fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) write(path, content string) {
	f.t.Helper()
	f.must(os.WriteFile(path, []byte(content), 0o600))
}

// observe commits events as one view reports them.
func (f *fixture) observe(view event.View, events ...event.Event) {
	f.t.Helper()
	var observations []capture.Observation
	for _, e := range events {
		observations = append(observations, capture.Observation{Event: e, Dir: f.dir})
	}
	f.must(f.commit(f.prepare(origin{host: "test", view: view, at: noon}, observations), nil))
}

// entries are the latest records of the log's entries, in recorded order.
func (f *fixture) entries() (entries []event.Event) {
	f.t.Helper()
	f.must(f.store.Read(func(v *store.View) error {
		for record := range v.Log(0) {
			if record.Kind.IsEntry() {
				v.Load(&record.Event)
				entries = append(entries, record.Event)
			}
		}
		return nil
	}))
	return entries
}

func (f *fixture) wantTexts(want ...string) {
	f.t.Helper()
	var got []string
	for _, e := range f.entries() {
		got = append(got, e.Text)
	}
	if !slices.Equal(got, want) {
		f.t.Fatalf("the log has %q, want %q", got, want)
	}
}
