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
