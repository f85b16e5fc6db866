package ingest

import (
	"testing"
	"time"

	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func (f *fixture) pause(from, until time.Time) {
	f.t.Helper()
	_, err := f.home.SetPaused(true, from)
	f.must(err)
	_, err = f.home.SetPaused(false, until)
	f.must(err)
}

func TestNeitherAnImportNorACopyBringsBackAPause(t *testing.T) {
	f := newFixture(t, timedHost{})
	f.pause(noon.Add(time.Minute), noon.Add(2*time.Minute))
	f.importTimed("t", "59s=before 60s=narwhal none=untimed 119s=walrus 120s=after")
	f.restart()
	f.importTimed("fork", "1h=before 1h=narwhal 1h=forked")
	f.wantTexts("before", "after", "forked")
}

func TestATranscriptWithoutTimesIsKeptOutIfWrittenInAPause(t *testing.T) {
	f := newFixture(t, timedHost{})
	f.pause(noon, noon.Add(time.Minute))
	f.importTimed("later", "none=kept")
	f.pause(time.Now().Add(-time.Minute), time.Now().Add(time.Minute))
	f.importTimed("during", "none=narwhal")
	f.wantTexts("kept")
}

func TestASummaryCannotRetellAPause(t *testing.T) {
	f := newFixture(t, timedHost{})
	f.pause(noon.Add(-time.Hour), noon.Add(-time.Minute))
	f.importTimed("t", "-5m=narwhal")
	for _, session := range []string{"s1", "s2"} {
		f.observe(event.FromHook, event.Event{ID: session, Kind: event.Woke, Session: session, Text: "Compacted.", Summary: event.Blob{Text: "Of the narwhal."}})
	}
	entries := f.entries()
	if len(entries) != 2 || !entries[0].Summary.Empty() || entries[1].Summary.Empty() {
		t.Errorf("the log has %+v", entries)
	}
}

func TestACommandThatRunsThroughAPauseLosesItsEdits(t *testing.T) {
	f := newFixture(t)
	f.pause(noon.Add(-time.Hour), noon.Add(-time.Minute))
	for id, since := range map[string]time.Duration{"through": 2 * time.Hour, "after": time.Second} {
		edit := event.Edit{Path: id, Since: noon.Add(-since), After: &event.Blob{Text: "a\n"}}
		f.observe(event.FromHook, event.Event{ID: id, Kind: event.Edited, Session: "s1", Edit: &edit})
	}

	f.must(f.store.Read(func(v *store.View) error {
		_, through := v.Event("through")
		_, after := v.Event("after")
		if through || !after {
			t.Errorf("recorded: through the pause %t, after it %t", through, after)
		}
		return nil
	}))
}
