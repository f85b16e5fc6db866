package pi

import (
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
	"github.com/mindlog/mindlog/store/event"
)

func TestSessionFiles(t *testing.T) {
	adapttest.Transcripts(t, Host{}, []adapttest.Case{
		{Name: "only typed words are heard", Records: `
			{"type":"message","id":"1","message":{"role":"user","content":"<file name=\"/a\">\nbody\n</file>\nSum it up."}}
			{"type":"message","id":"2","message":{"role":"user","content":"<skill name=\"review\" location=\"/s\">\nSteps.\n</skill>\n\nthe cart"}}
			{"type":"custom_message","id":"3","content":"An extension speaks."}
			{"type":"message","id":"4","message":{"role":"bashExecution","command":"ls"}}`, Want: `
			heard "Sum it up."
			heard "/skill:review the cart"
			heard "!ls"`},
		{Name: "a file may hold the tag that ends it", Records: `
			{"type":"message","id":"1","message":{"role":"user","content":"<file name=\"/a.qrc\">\n<file>a.png</file>\n</RCC>\n</file>\n<file name=\"/a.png\"></file>\nAdd it."}}`, Want: `
			heard "Add it."`},
		{Name: "a model may give two calls one id", Records: `
			{"type":"message","id":"1","message":{"role":"assistant","content":[{"type":"toolCall","id":"0","name":"bash","arguments":{"command":"make"}}]}}
			{"type":"message","id":"2","message":{"role":"toolResult","toolCallId":"0","isError":true,"content":"Command aborted"}}
			{"type":"message","id":"3","message":{"role":"assistant","content":[{"type":"toolCall","id":"0","name":"bash","arguments":{"command":"make"}}]}}
			{"type":"message","id":"4","message":{"role":"toolResult","toolCallId":"0","content":"ok\n\n[mindlog] A notice."}}`, Want: `
			did bash (interrupted) "make" -> "Command aborted"
			did bash (completed) "make" -> "ok"`},
	})
}

func TestEditsOfOneFileAtOneTimeAreKnownByTheirArguments(t *testing.T) {
	s := adapttest.NewSession(t, Host{})
	hook := func(name, id, replacement, content string) {
		s.Deliver(`{"session_id":"s","cwd":"/shop","hook_event_name":"`+name+`","tool_name":"edit","tool_use_id":"`+id+
			`","tool_input":{"path":"a","edits":[{"oldText":"`+id+`","newText":"`+replacement+`"}]}}`, capture.File{Path: "/shop/a", Exists: true, Text: content})
	}
	hook("PreToolUse", "x", "X", "x y z")
	hook("PreToolUse", "y", "Y", "x y z")
	hook("PostToolUse", "x", "X", "X Y z")
	hook("PostToolUse", "y", "Y", "X Y z")
	hook("PreToolUse", "z", "Z", "X Y z")
	if !s.Decoder.Pending() {
		t.Error("the file's old content would not outlive the daemon")
	}
	hook("PostToolUse", "z", "Z", "X Y Z")
	adapttest.Check(t, s.Observations, `
		did edit (completed) "a"
		edit modify /shop/a @0["-x" "+X"]
		did edit (completed) "a"
		edit modify /shop/a @0["-y" "+Y"]
		did edit (completed) "a"
		edit modify /shop/a before "X Y z" after "X Y Z"`)
}

// The parent may have gone on before the fork's first entry of its own, and that is no part of the fork.
func TestAForkIsMarkedAtTheLastEntryThatItCopied(t *testing.T) {
	observations := adapttest.Read(t, Host{}, "2_fork.jsonl", `
		{"type":"session","id":"fork","timestamp":"2026-12-01T10:05:00Z","parentSession":"/gone/1_parent.jsonl"}
		{"type":"message","id":"1","timestamp":"2026-12-01T10:01:00Z","message":{"role":"user","content":"Copied."}}
		{"type":"message","id":"2","timestamp":"2026-12-01T10:09:00Z","message":{"role":"user","content":"Its own."}}`)
	if len(observations) != 3 {
		t.Fatalf("got %+v", observations)
	}
	if copied, mark := observations[0], observations[1]; mark.Cause != event.Forked || mark.Session != "parent" || !mark.At.Equal(copied.At) {
		t.Errorf("the mark is %q in %s at %v", mark.Cause, mark.Session, mark.At)
	}
}
