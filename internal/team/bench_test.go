package team

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// BenchmarkSync times a first sync of 100,000 events and a later one of 10, on the
// machine that pushes them and on one that pulls them.
func BenchmarkSync(b *testing.B) {
	const first, later = 100_000, 10
	server := testbox.StartPostgres(b)
	withoutVariables(b)
	repo := b.TempDir()
	start := exec.Command("sh", "-c", "git init -q && git -c user.name=Dev -c user.email=dev@example.com commit -q --allow-empty -m Start")
	start.Dir = repo
	if output, err := start.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	admin, spent := server.Connect(b, "admin", "postgres"), map[string]time.Duration{}
	for b.Loop() {
		if _, err := admin.Exec(b.Context(), "DROP SCHEMA IF EXISTS mindlog CASCADE"); err != nil {
			b.Fatal(err)
		}
		pusher, puller := benchService(b), benchService(b)
		work := newWorkload(b, pusher.ingest.Catalog().Scope(repo).ID)
		for _, events := range []int{first, later} {
			work.record(pusher.store, events)
			for i, service := range []*Service{pusher, puller} {
				began := time.Now()
				result, err := service.Sync(b.Context(), repo, api.SyncArgs{URL: server.URL("admin", "postgres")}, func(api.SyncProgress) {})
				spent[fmt.Sprintf("ms/%s-%d", []string{"push", "pull"}[i], events)] += time.Since(began)
				if err != nil {
					b.Fatal(err)
				}
				if got := result.Projects[0]; got.Pushed.Entries+got.Pushed.Edits+got.Pulled.Entries+got.Pulled.Edits != events {
					b.Fatalf("%+v", got)
				}
			}
		}
	}
	for unit, total := range spent {
		b.ReportMetric(total.Seconds()*1000/float64(b.N), unit)
	}
	var size float64
	err := admin.QueryRow(b.Context(), "SELECT sum(pg_total_relation_size(oid))::float8 FROM pg_class WHERE relnamespace = 'mindlog'::regnamespace AND relkind = 'r'").Scan(&size)
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(size/(first+later), "db-B/event")
	b.ReportMetric(0, "ns/op")
}

func benchService(b *testing.B) *Service {
	h := home.Home(b.TempDir())
	s, err := store.Open(h.Store(), zerolog.Nop())
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = s.Close() })
	return NewService(h, s, ingest.New(s, h, zerolog.Nop(), func(event.Event, time.Time) {}), zerolog.Nop())
}

// A workload makes turns of ten events from the lines of this module's source: a
// prompt, a thought, two replies, five tool runs and an edit of a 150-line file.
type workload struct {
	b       *testing.B
	project string
	random  *rand.Rand
	lines   []string
	files   map[string][]string
	made    int
}

func newWorkload(b *testing.B, project string) *workload {
	w := &workload{b: b, project: project, random: rand.New(rand.NewPCG(1, 2)), files: map[string][]string{}}
	sources, _ := filepath.Glob("../../store/*.go")
	for _, source := range sources {
		content, err := os.ReadFile(source)
		if err != nil {
			b.Fatal(err)
		}
		w.lines = slices.AppendSeq(w.lines, strings.Lines(string(content)))
	}
	return w
}

func (w *workload) stretch(lines int) []string {
	at := w.random.IntN(len(w.lines) - lines)
	return append([]string{fmt.Sprintf("// %d\n", w.made)}, w.lines[at:at+lines-1]...)
}

func (w *workload) text(lines int) string { return strings.Join(w.stretch(lines), "") }

func (w *workload) next() event.Event {
	w.made++
	e := event.Event{ID: event.NewID(fmt.Sprint(w.made)), At: time.Now(), Project: w.project, Host: "claude-code", Model: "a-model",
		Session: event.NewID("session", fmt.Sprint(w.made/500)), Turn: event.NewID("turn", fmt.Sprint(w.made/10))}
	switch step := w.made % 10; {
	case step < 4:
		e.Kind, e.Text = []event.Kind{event.Heard, event.Thought, event.Said, event.Said}[step], w.text(8)
	case step < 9:
		e.Kind, e.Text, e.Call = event.Did, "go test ./...", e.ID
		e.Run = &event.Run{Tool: "Bash", Class: event.Shell, Status: event.Completed, Input: event.Blob{Text: e.Text}, Output: event.Blob{Text: w.text(40)}}
	default:
		path := fmt.Sprintf("src/file%d.go", w.made/100)
		if w.files[path] == nil {
			w.files[path] = w.stretch(150)
		}
		before := strings.Join(w.files[path], "")
		copy(w.files[path][w.random.IntN(145):], w.stretch(5))
		e.Kind, e.Edit = event.Edited, &event.Edit{Op: event.Modify, Path: path, Before: &event.Blob{Text: before}, After: &event.Blob{Text: strings.Join(w.files[path], "")}}
	}
	return e
}

func (w *workload) record(s *store.Store, count int) {
	for ; count > 0; count -= 1000 {
		events := make([]event.Event, min(count, 1000))
		for i := range events {
			events[i] = w.next()
		}
		if err := s.Append(events, nil); err != nil {
			w.b.Fatal(err)
		}
	}
}
