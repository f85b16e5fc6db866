package generic_test

import (
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/generic"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func TestEvents(t *testing.T) {
	adapttest.Hooks(t, generic.Host{}, []adapttest.Case{
		{Name: "an id makes a repeat harmless",
			Records: strings.Repeat(`{"session_id":"s","kind":"heard","id":"1","text":"a"}`+"\n"+`{"session_id":"s","kind":"heard","text":"b"}`+"\n", 2),
			Want:    "heard \"a\"\nheard \"b\"\nheard \"b\""},
		{Name: "every form of edit",
			Records: `{"session_id":"s","kind":"did","edits":[{"path":"a","before":"","after":"x"},{"path":"b","diff":"--- b\n+++ b\n@@ -2 +2 @@\n-x\n+y"},{"path":"c","from":"d"},{"path":"e","deleted":true}]}`,
			Want: `did edit (completed) "a"
				edit create a before "" after "x"
				edit modify b @2["-x" "+y"]
				edit rename d c
				edit delete e after ""`},
		{Name: "a subagent's task", Records: `{"session_id":"s","kind":"heard","agent_id":"a","text":"Count."}`, Want: `woke subagent @a "Count."`},
	})
}

func TestAMistakeIsNamed(t *testing.T) {
	for payload, want := range map[string]string{
		`{"kind":"said"}`:                                        "session_id",
		`{"session_id":"s","kind":"spoke"}`:                      "kind must be one of",
		`{"session_id":"s","kind":"did","status":"ok"}`:          "status must be one of",
		`{"session_id":"s","kind":"said","at":"today"}`:          "RFC 3339",
		`{"session_id":"s","kind":"did","edits":[{"path":"a"}]}`: "edits[0]",
	} {
		if _, err := (generic.Host{}).Inspect([]byte(payload)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want a mention of %s", payload, err, want)
		}
	}
}
