package checklog_test

import (
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	red   = "--- FAIL: TestTax (0.00s)\nFAIL\nFAIL\tshop/tax\t0.1s\n"
	green = "ok  \tshop/tax\t0.1s\n"
)

func ran(id string, second int64, command, output string) event.Event {
	return event.Event{ID: id, Kind: event.Did, Session: "s", At: time.Unix(second, 0), Text: command, Run: &event.Run{
		Tool: "Bash", Class: event.Shell, Status: event.Completed, Input: event.Blob{Text: command}, Output: event.Blob{Text: output},
	}}
}

// inOldStore writes events where the projection is unknown, and reads them where it is known.
func inOldStore(t *testing.T, events []event.Event, read func(*store.View)) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	old, err := store.Open(dir, zerolog.Nop())
	check(err)
	for _, e := range events {
		check(old.Append([]event.Event{e}, nil))
	}
	check(old.Close())

	s, err := store.OpenWith(dir, zerolog.Nop(), checklog.Projection)
	check(err)
	defer s.Close()
	check(s.Read(func(v *store.View) error {
		read(v)
		return nil
	}))
}

func hasVerdicts(t *testing.T, v *store.View, wanted map[string]event.Verdict) {
	t.Helper()
	for id, want := range wanted {
		record, _ := v.Event(id)
		if got := checklog.Verdict(v, &record.Event); got != want {
			t.Errorf("%s has the verdict %q, want %q", id, got, want)
		}
	}
}

func TestAnOldLogGetsTodaysReader(t *testing.T) {
	misread := ran("misread", 2, "go test", red)
	misread.Run.Verdict = event.Pass
	withheld := ran("withheld", 3, "go test; cat .env", "[withheld]")
	withheld.Run.Verdict = event.Fail
	events := []event.Event{ran("unread", 1, "go test", green), misread, withheld, ran("quote", 4, "cat ci.txt", red)}

	inOldStore(t, events, func(v *store.View) {
		hasVerdicts(t, v, map[string]event.Verdict{"unread": event.Pass, "misread": event.Fail, "withheld": event.Fail, "quote": ""})
	})
}

func TestAFullerRecordTakesItsRunsPlace(t *testing.T) {
	events := []event.Event{ran("moved", 1, "go test", green), ran("other", 2, "go test", green), ran("moved", 3, "go test", green+red)}

	inOldStore(t, events, func(v *store.View) {
		hasVerdicts(t, v, map[string]event.Verdict{"moved": event.Fail})
		if first, _ := checklog.Next(v, "s", store.Key{}); first.ID != "other" {
			t.Errorf("the first run is %q", first.ID)
		}
	})
}
