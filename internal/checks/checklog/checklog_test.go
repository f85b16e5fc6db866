package checklog_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/mindlog/mindlog/internal/checks"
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

func TestChecksOfEditsAndSessions(t *testing.T) {
	asked := func(second int64) event.Event {
		return event.Event{ID: fmt.Sprint("asked", second), Kind: event.Heard, Session: "s", At: time.Unix(second, 0), Text: "Go on."}
	}
	edited := func(path string, second int64) event.Event {
		return event.Event{ID: path, Kind: event.Edited, Session: "s", At: time.Unix(second, 0), Edit: &event.Edit{Op: event.Modify, Path: path}}
	}
	events := []event.Event{
		asked(1), edited("untried.go", 2),
		asked(3), edited("tax.go", 4), ran("red", 5, "go test ./...", red), edited("rate.go", 6), ran("green", 7, "go test ./tax", green),
		asked(8), edited("cart.go", 9), ran("logged", 10, "go test ./... > run.log; true", ""), ran("lint", 11, "go vet ./...", ""),
		asked(12), ran("shown", 13, "tail run.log", red), ran("again", 14, "go test ./...", green), edited("README.md", 15),
	}

	inOldStore(t, events, func(v *store.View) {
		r := checklog.NewReader(v)
		for path, want := range map[string]string{"untried.go": "passed green", "tax.go": "passed green", "cart.go": "failed logged", "README.md": "none "} {
			edit, _ := v.Event(path)
			if check := r.OfEdit(&edit.Event); string(check.State)+" "+check.ID != want {
				t.Errorf("%s: %+v, want %s", path, check, want)
			}
		}
		for id, want := range map[string]string{"red": "green", "logged": "again", "green": ""} {
			run, _ := v.Event(id)
			if by, _ := r.MadeGood(&run.Event); by.ID != want {
				t.Errorf("%s was made good by %q, want %q", id, by.ID, want)
			}
		}
		hasVerdicts(t, v, map[string]event.Verdict{"logged": event.Fail, "shown": "", "lint": ""})
		if check := r.OfSession("s"); check.State != checks.Passed {
			t.Errorf("after an edit of prose: %+v", check)
		}
	})

	fork := event.Event{ID: event.ForkID("f"), Kind: event.Marked, Cause: event.Forked, Session: "s", At: time.Unix(6, 0)}
	inOldStore(t, append(events, edited("late.go", 16), fork), func(v *store.View) {
		for session, want := range map[string]checks.State{"s": checks.Stale, "f": checks.Failed, "unknown": checks.None} {
			if check := checklog.NewReader(v).OfSession(session); check.State != want {
				t.Errorf("session %s: %+v, want %s", session, check, want)
			}
		}
	})
}

func TestAPassedCheckNamesTheTestsOfTheSameCode(t *testing.T) {
	for file, want := range map[string]string{"README.md": "tests", "tax.go": "lint"} {
		edit := event.Event{ID: "edit", Kind: event.Edited, Session: "s", At: time.Unix(3, 0), Edit: &event.Edit{Path: file, Op: event.Modify}}
		first := event.Event{Session: "s", At: time.Unix(1, 0), ID: "first", Kind: event.Edited, Edit: &event.Edit{Path: "tax.go", Op: event.Modify}}
		events := []event.Event{first, ran("tests", 2, "go test ./...", green), edit, ran("lint", 4, "golangci-lint run", "0 issues.\n")}

		inOldStore(t, events, func(v *store.View) {
			reader := checklog.NewReader(v)
			stored, _ := v.Event("first")
			for _, got := range []checks.Check{reader.OfSession("s"), reader.OfEdit(&stored.Event)} {
				if got.State != checks.Passed || got.ID != want {
					t.Errorf("with %s edited between the runs, the check is %+v, want that of %s", file, got, want)
				}
			}
		})
	}
}
