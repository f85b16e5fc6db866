package blame

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/store/event"
)

func TestEditsAcrossClocks(t *testing.T) {
	// Each edit is machine:before:after.
	for given, want := range map[string]string{
		"ben:A:B ana::A":                 "ana::A ben:A:B",
		"ben:B:C ben:C:D ana::A ana:A:B": "ana::A ana:A:B ben:B:C ben:C:D",
		"ben:A:B ana:B:A":                "ben:A:B ana:B:A",
		"ana::A ben:A:B ana:C:A":         "ana::A ben:A:B ana:C:A",
		"ben:A:B ben::A ana:X:Y":         "ben:A:B ben::A ana:X:Y",
	} {
		var edits []event.Event
		for id := range strings.FieldsSeq(given) {
			parts := strings.Split(id, ":")
			edits = append(edits, event.Event{ID: id, Machine: parts[0],
				Edit: &event.Edit{Before: &event.Blob{Text: parts[1]}, After: &event.Blob{Text: parts[2]}}})
		}
		var ids []string
		for _, e := range orderAcrossClocks(edits) {
			ids = append(ids, e.ID)
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
}

func TestEditsOfTwoSessionsAcrossAStepOfTheClock(t *testing.T) {
	version := func(text string) *event.Blob { return &event.Blob{Text: text} }
	for view, first := range map[event.View]string{event.FromHook: "fast", event.FromTranscript: "after"} {
		edits := orderAcrossClocks([]event.Event{
			{ID: "after", Order: 2, View: view, Edit: &event.Edit{Before: version("B"), After: version("C")}},
			{ID: "fast", Order: 1, View: view, Edit: &event.Edit{Before: version("A"), After: version("B")}},
		})
		// The order of an import says nothing about the order of events.
		if edits[0].ID != first {
			t.Errorf("in view %d the first is %s", view, edits[0].ID)
		}
	}
}
