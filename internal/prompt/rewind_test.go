package prompt_test

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store/event"
)

func TestWithoutRewound(t *testing.T) {
	// A prompt is its name and its parent, a reply has no parent, and N is a person's note.
	for script, want := range map[string]string{
		"A0 a B1 b C2 c":       "AaBbCc",
		"A0 a B1 b C1 c":       "AaCc",
		"A0 a B1 N C2 c D1":    "AaND",
		"A0 a B1 b C1 c D0 d":  "Dd",
		"A0 a B1 b C2 D1 d E2": "AaBbE",
	} {
		var events []event.Event
		for word := range strings.FieldsSeq(script) {
			e := event.Event{Kind: event.Said, Session: "s", Text: word[:1], Parent: word[1:]}
			if e.Parent != "" {
				e.Kind = event.Heard
			} else if word == "N" {
				e = event.Event{Kind: event.Note, Text: word}
			}
			events = append(events, e)
		}

		got := ""
		for _, e := range prompt.WithoutRewound(events) {
			got += e.Text
		}
		if got != want {
			t.Errorf("%s leaves %s, want %s", script, got, want)
		}
	}
}
