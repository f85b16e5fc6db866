package codex

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// replayGap is longer than any pause while a fork copies its parent's records.
const replayGap = time.Second

// reader reads all three generations of rollout: bare response items; response
// items with events beside them ("legacy"); and with completed items ("paginated").
type reader struct {
	adapt.Batch
	own       thread
	began     time.Time
	paginated bool
	// ownFrom is the ordinal of the first record that is not a copy of the parent's.
	ownFrom int
	// forkedAt is set while a legacy fork replays its parent's records.
	forkedAt time.Time
	// hasEvents means that words are read from events, which response items repeat.
	hasEvents bool
	reviewing bool
	// counts tells apart the same words, or the same short id, when they recur.
	counts map[string]int

	calls     map[string][]*call
	processes map[string]*call
	scripts   []*script
	turns     adapt.Turns
}

func newReader(path string) *reader {
	r := &reader{counts: map[string]int{}, calls: map[string][]*call{}, processes: map[string]*call{}}
	r.Session = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return r
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec record
	if err := adapt.UnmarshalText(data, &rec); err != nil {
		return nil, fmt.Errorf("not a Codex record: %w", err)
	}
	r.At = adapt.Time(rec.Timestamp.Text(), r.At)
	if r.own.housekeeping || rec.Ordinal < r.ownFrom {
		return nil, nil
	}
	if !r.forkedAt.IsZero() && r.isOwn(&rec) {
		r.forkedAt, r.Session, r.Agent = time.Time{}, r.own.session, r.own.agent
	}
	switch p := rec.Payload; {
	case p == nil:
		r.bare(adapt.Value(data).Object())
	case rec.Type == "session_meta":
		r.meta(p)
	case rec.Type == "turn_context":
		r.Dir, r.Model, r.Turn = cmp.Or(adapt.LocalPath(p.Text("cwd")), r.Dir), cmp.Or(p.Text("model"), r.Model), cmp.Or(p.Text("turn_id"), r.Turn)
	case rec.Type == "compacted":
		r.Compacted(r.id("", "compaction", ""), p.Text("message"))
	case rec.Type == "response_item":
		r.response(p)
	case rec.Type == "event_msg":
		r.hasEvents = true
		r.event(p)
	case !slices.Contains([]string{"world_state", "token_usage_record", "inter_agent_communication_metadata"}, rec.Type):
		r.NoteUnknown(rec.Type)
	}
	return r.Take(), nil
}

// bare reads a record of the oldest rollouts, in which only the header has a time.
func (r *reader) bare(fields adapt.Object) {
	switch header := fields.Get("session").Object(); {
	case header != nil:
		r.At = adapt.Time(header.Text("timestamp"), r.At)
		r.meta(header)
		for _, item := range fields.Get("items").List() {
			r.response(item.Object())
		}
	case fields.Get("type") != nil:
		r.response(fields)
	case fields.Get("id") != nil:
		r.meta(fields)
	}
}

func (r *reader) meta(p adapt.Object) {
	t := threadOf(p)
	switch {
	case t.id == "":
		return
	case r.own.id == "" || t.id != r.own.id && r.forkedAt.IsZero() && r.At.Sub(r.began) > replayGap:
		r.began = r.At
		r.own, r.paginated, r.ownFrom = t, p.Text("history_mode") == "paginated", p.Get("subagent_history_start_ordinal").Int()
	case t.id != r.own.id:
		r.forkedAt = r.At
	}
	r.Session, r.Agent, r.Dir = t.session, t.agent, cmp.Or(adapt.LocalPath(p.Text("cwd")), r.Dir)
	r.Version = p.Text("cli_version")
	r.Branch = p.Get("git").Object().Text("branch")
}

// isOwn reports whether a fork's replay is over. Ids begin with their time, so a
// turn of its own sorts after the thread; and the replay is written all at once.
func (r *reader) isOwn(rec *record) bool {
	const version = 14 // the place of a UUID's version
	if turn := rec.Payload.Text("turn_id"); rec.Payload.Text("type") == "task_started" && len(turn) == len(r.own.id) &&
		len(turn) > version && turn[version] == '7' && turn > r.own.id {
		return true
	}
	over := r.At.Sub(r.forkedAt) > replayGap
	r.forkedAt = r.At
	return over
}

// id names words by their turn and by how often they came before in the same
// source, since most records have no id, and a fork or a migration rewrites the rest.
func (r *reader) id(source, kind, words string) string {
	scope := r.Turn
	if !adapt.Unique(scope) {
		scope = r.Session + r.Agent
	}
	key := event.NewID(scope, kind, text.Squeeze(words))
	r.counts[source+key]++
	return event.NewID(key, strconv.Itoa(r.counts[source+key]))
}

func (r *reader) words(source string, kind event.Kind, text string) {
	switch {
	case kind != event.Heard:
		r.Words(kind, r.id(source, string(kind), text), text)
	case !r.reviewing: // the prompt of a review is the host's
		text = typed(text)
		input(&r.Batch, r.id(source, string(kind), text), text)
		r.turns.Follow(&r.Batch, r.Turn)
	}
}

func (r *reader) event(p adapt.Object) {
	switch kind := p.Text("type"); kind {
	case "task_started", "turn_started":
		r.Turn = p.Text("turn_id")
	case "task_complete", "turn_complete", "turn_aborted":
		r.reviewing = false
		r.endTurn(kind == "turn_aborted")
	case "thread_rolled_back":
		r.turns.TakeBack(&r.Batch, p.Get("num_turns").Int())
	case "user_message":
		r.words("event", event.Heard, p.Text("message"))
	case "agent_message":
		r.words("event", event.Said, p.Text("message"))
	case "agent_reasoning", "agent_reasoning_raw_content":
		r.words("event", event.Thought, p.Text("text"))
	case "entered_review_mode":
		r.Turn = cmp.Or(p.Text("turn_id"), r.Turn)
		r.review(p)
	case "exited_review_mode":
		r.reviewing = false
	case "exec_command_end":
		r.commandEnded(p.Text("call_id"), p, r.At)
	case "patch_apply_end":
		r.patchEnded(p.Text("call_id"), p, p.Get("success").True())
	case "mcp_tool_call_end":
		result := p.Get("result").Object()
		r.mcpEnded(p.Text("call_id"), p.Get("invocation").Object(), result.Get("Ok"), result.Text("Err"))
	case "item_completed":
		started := r.At
		if ms, err := strconv.ParseInt(p.Text("started_at_ms"), 10, 64); err == nil && ms > 0 && ms < r.At.UnixMilli() {
			started = time.UnixMilli(ms).UTC()
		}
		r.item(p.Get("item").Object(), started)
	}
}

func (r *reader) review(p adapt.Object) {
	r.words("event", event.Heard, "/review "+p.Text("user_facing_hint"))
	r.reviewing = true
}

func (r *reader) item(item adapt.Object, started time.Time) {
	switch id := item.Text("id"); item.Text("type") {
	case "UserMessage":
		r.words("item", event.Heard, item.Get("content").Content())
	case "AgentMessage":
		r.words("item", event.Said, item.Get("content").Content())
	case "Plan":
		r.words("item", event.Said, item.Text("text"))
	case "Reasoning":
		for _, part := range append(item.Get("summary_text").List(), item.Get("raw_content").List()...) {
			r.words("item", event.Thought, part.Content())
		}
	case "EnteredReviewMode":
		r.review(item)
	case "ExitedReviewMode":
		r.reviewing = false
	case "CommandExecution":
		r.commandEnded(id, item, started)
	case "FileChange":
		r.patchEnded(id, item, cmp.Or(item.Text("status"), "completed") == "completed")
	case "McpToolCall":
		r.mcpEnded(id, item, item.Get("result"), item.Get("error").Object().Text("message"))
	case "SubAgentActivity":
		switch agent := item.Text("agent_thread_id"); item.Text("kind") {
		case "started":
			r.Work(r.id("item", "started", agent), adapt.Started(agent, "subagent", item.Text("agent_path")))
		case "completed", "interrupted", "errored":
			r.Work(r.id("item", "ended", agent), adapt.Ended(agent))
		}
	case "HookPrompt", "ContextCompaction", "CollabAgentToolCall", "WebSearch", "ImageView", "ImageGeneration", "DynamicToolCall", "Sleep":
	// A response item tells these.
	default:
		r.NoteUnknown("item/" + item.Text("type"))
	}
}

func (r *reader) response(p adapt.Object) {
	switch p.Text("type") {
	case "message":
		r.message(p)
	case "reasoning":
		if !r.hasEvents {
			for _, part := range append(p.Get("summary").List(), p.Get("content").List()...) {
				r.words("response", event.Thought, part.Content())
			}
		}
	case "agent_message":
		text, cause := p.Get("content").Content(), event.Delegated
		if strings.HasPrefix(text, "Message Type: FINAL_ANSWER") || r.Agent == "" {
			cause = event.TaskFinished
		}
		_, words, _ := strings.Cut(text, "\nPayload:\n") // a task may be encrypted
		r.Woke(cause, r.id("response", "woke", text), cmp.Or(strings.TrimSpace(words), "A message from "+p.Text("author")+" to "+p.Text("recipient")+"."))
	case "function_call", "custom_tool_call", "local_shell_call":
		r.called(p)
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output":
		r.answered(p.Text("call_id"), p.Get("output"))
	case "web_search_call":
		t := adapt.Describe("web_search", "", p.Get("action").Object(), r.Dir)
		r.Ran(adapt.Call{ID: r.id("response", "search", t.Input), Tool: t}, event.Completed, "")
	case "additional_tools", "tool_search_call", "tool_search_output", "image_generation_call", "ghost_snapshot", "compaction", "compaction_summary":
	default:
		r.NoteUnknown("response_item/" + p.Text("type"))
	}
}

func (r *reader) message(p adapt.Object) {
	if role := p.Text("role"); role != "user" {
		if role == "assistant" && !r.hasEvents {
			r.words("response", event.Said, p.Get("content").Content())
		}
		return
	}
	text := strings.TrimSpace(p.Get("content").Content())
	switch tag := adapt.Tag(text); tag {
	case "hook_prompt":
		if _, feedback, _ := strings.Cut(strings.TrimSuffix(text, "</hook_prompt>"), ">"); !adapt.Own(text) {
			r.Woke(event.HookFeedback, r.id("response", "woke", text), feedback)
		}
	case "subagent_notification":
		notice := adapt.Value(adapt.Element(text, tag)).Object()
		agent := notice.Text("agent_path", "agent_id")
		r.Woke(event.TaskFinished, r.id("response", "woke", text), "Subagent "+agent+" finished.").Work = adapt.Ended(agent)
	case "user_shell_command":
		r.words("response", event.Heard, "!"+adapt.Element(text, "command"))
	case "environment_context":
		_, old, _ := strings.Cut(text, "Current working directory: ")
		old, _, _ = strings.Cut(old, "\n")
		r.Dir = cmp.Or(r.Dir, adapt.Element(text, "cwd"), old)
	default:
		if !r.hasEvents {
			r.words("response", event.Heard, text)
		}
	}
}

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
