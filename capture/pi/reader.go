package pi

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

type reader struct {
	adapt.Batch
	calls adapt.Calls
	own   origin
	// ancestors are set, nearest first, while a fork's file repeats their entries, which are older.
	ancestors []origin
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var entry adapt.Object
	if err := adapt.Unmarshal(data, &entry); err != nil {
		return nil, fmt.Errorf("not an entry of a Pi session: %w", err)
	}
	r.advanceTo(entry.Get("timestamp").Time(r.At))
	// Ids are short, and the first format has none. A fork's copy keeps the id and the time.
	id := event.NewID("pi", cmp.Or(entry.Text("id"), entry.Text("message")), entry.Text("timestamp"))

	switch kind := entry.Text("type"); kind {
	case "session":
		r.header(entry)
	case "message":
		r.message(id, entry.Text("parentId"), entry.Get("message").Object())
	case "compaction":
		r.Compacted(id, entry.Text("summary"))
	case "session_info":
		r.Titled(entry.Text("name"))
	case "model_change", "thinking_level_change", "usage", "label", "custom", "custom_message", "branch_summary", "context_edit":
	default:
		r.NoteUnknown(kind)
	}
	return r.Take(), nil
}

func (r *reader) header(entry adapt.Object) {
	r.Version = "format " + cmp.Or(entry.Text("version"), "1")
	r.own = origin{session: cmp.Or(entry.Text("id"), r.own.session), dir: entry.Text("cwd"), began: r.At}
	r.ancestors = ancestorsOf(entry)
	if r.ancestors != nil {
		r.enter(r.ancestors[0])
	}
}

// advanceTo gives the next entry its time, and the session and folder in which it was first written.
func (r *reader) advanceTo(at time.Time) {
	if r.ancestors != nil && !at.Before(r.own.began) {
		r.Mark(event.Forked, event.ForkID(r.own.session)) // at the last entry that was copied
		r.ancestors = nil
	}

	r.At = at
	r.enter(r.own)
	for _, ancestor := range r.ancestors {
		r.enter(ancestor)
		if !r.At.Before(ancestor.began) {
			break
		}
	}
}

func (r *reader) enter(o origin) {
	r.Session = o.session
	r.Dir = o.dir
}

func (r *reader) message(id, parent string, message adapt.Object) {
	switch role := message.Text("role"); role {
	case "user":
		r.Prompt(id, typed(message.Get("content").Content()))
		r.Amend(event.Heard, func(e *event.Event) { e.Parent = parent })
	case "bashExecution":
		r.Prompt(id, "!"+message.Text("command"))
	case "assistant":
		r.Model = cmp.Or(message.Text("model"), r.Model)
		for i, block := range message.Get("content").List() {
			r.block(event.NewID(id, strconv.Itoa(i)), block.Object())
		}
	case "toolResult":
		r.result(id, message)
	case "system", "custom", "hookMessage", "branchSummary", "compactionSummary":
	default:
		r.NoteUnknown("message/" + role)
	}
}

func (r *reader) block(id string, block adapt.Object) {
	switch kind := block.Text("type"); kind {
	case "thinking":
		if !block.Get("redacted").True() {
			r.Words(event.Thought, id, block.Text("thinking"))
		}
	case "text":
		r.Words(event.Said, id, block.Text("text"))
	case "toolCall":
		r.calls.Begin(&r.Batch, dialect.NewCall(&r.Batch, id, block.Text("id"), block.Text("name"), block.Get("arguments").Args()))
	default:
		r.NoteUnknown("block/" + kind)
	}
}

func (r *reader) result(id string, message adapt.Object) {
	call, found := r.calls.End(&r.Batch, message.Text("toolCallId"))
	if !found {
		return
	}

	// The calls that a script made are known only from here, and without their output.
	for _, item := range message.Get("nestedCalls").Object().Get("calls").List() {
		nested := item.Object()
		inner := dialect.NewCall(&r.Batch, id, nested.Text("id"), nested.Text("name"), nested.Get("arguments").Args())
		var result adapt.Result
		if nested.Text("status") != "ok" {
			result.Status = event.Failed
		}
		r.Start(inner.Call)
		r.Conclude(inner, result)
	}

	result := adapt.Result{Output: message.Get("content").Content()}
	hunks := adapt.Unified(message.Get("details").Object().Text("patch"))
	switch {
	case message.Get("isError").True() && strings.HasSuffix(result.Output, " aborted"):
		result.Status = event.Interrupted
	case message.Get("isError").True():
		result.Status = event.Failed
	case hunks != nil && len(call.Paths) == 1:
		result.Edits = []event.Edit{{Op: event.Modify, Path: call.Paths[0], Hunks: hunks}}
	}
	r.Conclude(call, result)
}
