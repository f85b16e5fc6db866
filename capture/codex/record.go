package codex

import (
	"cmp"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// record is one line of a rollout. Its payload has dozens of shapes, in which
// one name may have several types, so members are decoded as they are needed.
type record struct {
	Type      string       `json:"type"`
	Timestamp adapt.Value  `json:"timestamp"`
	Ordinal   int          `json:"ordinal"`
	Payload   adapt.Object `json:"payload"`
}

// thread is whose records a rollout holds.
type thread struct {
	id, session, agent string
	// housekeeping is set for a thread that the host runs for its own ends.
	housekeeping bool
}

func threadOf(meta adapt.Object) thread {
	t := thread{id: meta.Text("id")}
	t.session = cmp.Or(meta.Text("session_id"), t.id)
	subagent := meta.Get("source").Object().Get("subagent")
	if subagent == nil {
		return t
	}
	t.agent = t.id
	if t.session == t.id {
		t.session = cmp.Or(meta.Text("parent_thread_id"), subagent.Object().Get("thread_spawn").Object().Text("parent_thread_id"), t.id)
	}
	switch cmp.Or(subagent.Object().Text("other"), subagent.Text()) {
	case "guardian", "compact", "memory_consolidation":
		t.housekeeping = true
	}
	return t
}
