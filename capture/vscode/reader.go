package vscode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// conversation is what the two copies of a session have in common. They share no
// ids but those of calls, so events are named by what they say.
type conversation struct {
	adapt.Batch
	counter adapt.Counter
}

func newConversation(path, storage string) conversation {
	session := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	c := conversation{Batch: adapt.Batch{Session: session}}
	c.Enter(adapt.WorkspaceRoots(storage))
	return c
}

func (c *conversation) words(kind event.Kind, text string) { c.counter.Words(&c.Batch, kind, text) }

func (c *conversation) newCall(id, name string, args adapt.Value) adapt.OpenCall {
	id = callID(id)
	return dialect.NewCall(&c.Batch, c.counter.ID(&c.Batch, event.Did, id), id, name, args.Args())
}

// reader reads a transcript.
type reader struct {
	conversation
	calls adapt.Calls
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec adapt.Object
	if err := adapt.Unmarshal(data, &rec); err != nil {
		return nil, fmt.Errorf("not a record of a VS Code transcript: %w", err)
	}
	r.At = rec.Get("timestamp").Time(r.At)
	p := rec.Get("data").Object()

	switch kind := rec.Text("type"); kind {
	case "session.start":
		r.Session = cmp.Or(p.Text("sessionId"), r.Session)
		r.Dir = cmp.Or(p.Get("context").Object().Text("cwd"), r.Dir)
		r.Version = p.Text("vscodeVersion")
	case "user.message":
		r.words(event.Heard, p.Text("content"))
	case "assistant.message":
		r.words(event.Thought, p.Text("reasoningText"))
		r.words(event.Said, p.Text("content"))
	case "tool.execution_start":
		r.calls.Begin(&r.Batch, r.newCall(p.Text("toolCallId"), p.Text("toolName"), p.Get("arguments")))
	case "tool.execution_complete":
		if call, found := r.calls.End(&r.Batch, callID(p.Text("toolCallId"))); found {
			result := resultOf(call.Name, p.Get("result").Object().Text("content"))
			if !p.Get("success").True() {
				result.Status = event.Failed
			}
			r.Conclude(call, result)
		}
	case "assistant.turn_start", "assistant.turn_end":
	default:
		r.NoteUnknown(kind)
	}
	return r.Take(), nil
}
