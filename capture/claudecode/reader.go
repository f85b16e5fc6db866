package claudecode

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
	"github.com/mindlog/mindlog/store/event"
)

type reader struct {
	session
	queue  queue
	owner  owner
	titles titles
	// spoken stamps the main conversation's latest record.
	spoken adapt.Batch
	// turn and models are the latest prompt's id and each agent's latest model.
	turn   string
	models map[string]string
	// calls await their results, in lists because a placeholder such as "REDACTED" may
	// stand for many ids. early holds the latest results that came before their calls.
	calls map[string][]call
	early []earlyResult
	// chains maps a subagent's record to the first of its chain, which names the
	// subagent in versions that give it no id.
	chains map[string]string
	// idle holds the subagents that only warm the host's cache.
	idle map[string]bool
	// boundary is the ID of a compaction whose summary is yet to come.
	boundary string
}

type earlyResult struct {
	result
	call string
	at   time.Time
}

// A result is early by a few records at most, so past these bounds the oldest will
// never meet its call.
const (
	maxEarly      = 128
	maxEarlyBytes = 16 << 20
)

func newReader(path string) *reader {
	r := &reader{models: map[string]string{}, calls: map[string][]call{}, chains: map[string]string{}, idle: map[string]bool{}}
	r.transcript, r.Session = path, filepath.Base(sessionFolder(path))
	r.owner = newOwner(r.Session)
	r.queue = queue{anchor: r.Session, counts: map[string]int{}, unanswered: map[string]string{}}
	return r
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec record
	if err := adapt.UnmarshalText(data, &rec); err != nil {
		if !matters(data) {
			return nil, nil
		}
		return nil, fmt.Errorf("not a Claude Code record: %w", err)
	}
	session := cmp.Or(r.owner.of(&rec), r.Session)
	if (rec.Type == "user" || rec.Type == "assistant") && !rec.Sidechain {
		r.converse(session, adapt.Time(rec.Timestamp, r.At))
	}
	r.Session, r.Dir = session, cmp.Or(rec.Dir, r.Dir)
	r.Version = cmp.Or(rec.Version, r.Version)
	r.Branch = cmp.Or(rec.Branch, r.Branch)
	r.At = adapt.Time(rec.Timestamp, r.At)
	if nested := rec.Data.Message; rec.Data.Type == "agent_progress" && nested != nil {
		nested.Agent, nested.Sidechain = cmp.Or(rec.Data.Agent, "subagent"), true
		r.At = adapt.Time(nested.Timestamp, r.At)
		rec = *nested
	}
	r.Agent = r.agentOf(&rec)
	if r.idle[r.Agent] || adapt.HasAnyPrefix(r.Agent, "acompact-", "aprompt_suggestion-") {
		return nil, nil
	}
	r.turn = cmp.Or(rec.Turn, r.turn)
	r.Turn, r.Model = r.turn, r.models[r.Agent]
	if r.Agent == "" {
		r.Titled(r.titles.after(&rec))
	}

	switch rec.Type {
	case "user":
		r.user(&rec)
	case "assistant":
		r.assistant(&rec)
	case "system":
		r.system(&rec)
	case "queue-operation":
		if prompt, joined := r.queue.apply(rec.Operation, string(rec.Content), r.At); joined {
			r.At = prompt.at
			r.interjected(prompt.id, prompt.text, true)
		}
	case "attachment":
		if a := rec.Attachment; a.Type == "queued_command" {
			r.interjected(r.queue.id("attached", string(a.Prompt)), string(a.Prompt), a.Origin.human() && !a.Meta)
		}
	default:
		if !slices.Contains(bookkeeping, rec.Type) {
			r.NoteUnknown(rec.Type)
		}
	}
	return r.Take(), nil
}

// bookkeeping are the types of record that hold nothing for the log.
var bookkeeping = []string{
	"progress", "summary", "file-history-snapshot", "file-history-delta", "last-prompt", "pr-link", "mode", "permission-mode",
	"ai-title", "custom-title", "tag", "agent-name", "agent-color", "agent-setting", "worktree-state", "bridge-session",
	"api-request", "api-request-blob", "api-request-shape", "api-request-route", "call-started",
	"atis-latch", "cost-state", "tools-used", "attribution-snapshot", "content-replacement",
}

// converse marks the place where the conversation passes from one session to another.
func (r *reader) converse(session string, at time.Time) {
	if r.spoken.Session != "" && r.spoken.Session != session {
		r.spoken.Dir = r.Dir
		r.spoken.Mark(event.Forked, event.ForkID(session))
		r.Observations = append(r.Observations, r.spoken.Take()...)
	}
	r.spoken.Session, r.spoken.At = session, at
}

// interjected is input, for a message that joined the running turn.
func (r *reader) interjected(id, text string, human bool) {
	r.input(id, text, human)
	r.Amend(event.Heard, func(e *event.Event) { e.Cause = event.Interjected })
	for i := range r.Observations {
		r.Observations[i].Late = true
	}
}

func (r *reader) agentOf(rec *record) string {
	switch {
	case !rec.Sidechain:
		return ""
	case rec.Agent != "":
		return rec.Agent
	}
	agent := cmp.Or(r.chains[rec.Parent], rec.UUID, "subagent")
	r.chains[rec.UUID] = agent
	return agent
}

// id names one block of a record. Forks copy records with their uuids, so the
// session counts only where the uuid is no real one.
func (r *reader) id(rec *record, index int, text string) string {
	if adapt.Unique(rec.UUID) {
		return event.NewID(rec.UUID, strconv.Itoa(index), text)
	}
	return event.NewID(r.Session, rec.UUID, rec.Timestamp, strconv.Itoa(index), text)
}

func (r *reader) user(rec *record) {
	var texts []string
	answersCall := false
	for _, b := range rec.Message.Content {
		switch b.Type {
		case "tool_result":
			res := result{output: withoutReminders(string(b.Content)), failed: b.Failed}
			if !answersCall {
				res.detail = rec.Detail
			}
			r.result(b.Call, res)
			answersCall = true
		case "text":
			if b.Text == "[Request interrupted by user]" && r.Agent == "" {
				r.Mark(event.BrokenOff, r.id(rec, 0, b.Text))
			}
			if text := adapt.Unwrap(b.Text, isWrapper); !isHostText(text) {
				texts = append(texts, text)
			}
		}
	}
	text := adapt.Join("\n", texts...)
	id := r.id(rec, 0, text)
	switch {
	case text == "":
	case rec.Summary || strings.HasPrefix(text, summaryOpening):
		r.Compacted(cmp.Or(r.boundary, id), text)
		r.boundary = ""
	case r.Agent != "" && text == "Warmup":
		r.idle[r.Agent] = true
	case rec.Meta && rec.Origin.human() && !adapt.HasAnyPrefix(text, "Stop hook feedback", "<task-notification") && !slices.Contains(r.scheduled, text):
	case r.Agent != "":
		r.input(id, text, false)
	default:
		r.input(r.queue.began(id, cmp.Or(commandIn(text), text)), text, rec.Origin.human() && !rec.Meta)
		for i := range r.Observations {
			if e := &r.Observations[i]; e.Kind == event.Heard && adapt.Unique(rec.Parent) {
				e.Parent = rec.Parent
			}
		}
	}
}

// withoutReminders drops what the host appends to a tool's output.
func withoutReminders(output string) string {
	for strings.HasSuffix(strings.TrimRight(output, "\n"), "</system-reminder>") {
		start := strings.LastIndex(output, "\n<system-reminder>")
		if start < 0 {
			break
		}
		output = strings.TrimRight(output[:start], "\n")
	}
	return output
}

func (r *reader) assistant(rec *record) {
	if rec.Message.Model == "<synthetic>" {
		return
	}
	clear(r.queue.unanswered)
	r.Model, r.models[r.Agent] = rec.Message.Model, rec.Message.Model
	for i, b := range rec.Message.Content {
		switch b.Type {
		case "thinking":
			if text := strings.TrimSpace(b.Thinking); text != "" {
				r.Add(event.Thought, r.id(rec, i, text), text)
			}
		case "text":
			r.Words(event.Said, r.id(rec, i, b.Text), b.Text)
		case "tool_use":
			c := r.newCall(b.ID, b.Name, b.Input)
			if c.ID == "" {
				c.ID = r.id(rec, i, c.Input)
			}
			r.call(c)
		case "redacted_thinking", "server_tool_use", "web_search_tool_result", "image":
		default:
			r.NoteUnknown("block/" + b.Type)
		}
	}
}

func (r *reader) call(c call) {
	r.Start(c.Call)
	c.Input = ""
	i := slices.IndexFunc(r.early, func(early earlyResult) bool { return early.call == c.HostID })
	if i < 0 {
		r.calls[c.HostID] = append(r.calls[c.HostID], c)
		return
	}
	early := r.early[i]
	r.early = slices.Delete(r.early, i, i+1)

	now := r.At
	if early.at.After(now) {
		r.At = early.at
	}
	r.finish(c, early.result)
	r.At = now
}

func (r *reader) result(id string, res result) {
	if c, found := adapt.Shift(r.calls, id); found {
		r.finish(c, res)
		return
	}
	r.early = append(r.early, earlyResult{res, id, r.At})

	size := 0
	for i, early := range slices.Backward(r.early) {
		if size > maxEarlyBytes || len(r.early)-i > maxEarly {
			r.early = slices.Delete(r.early, 0, i+1)
			return
		}
		size += len(early.output)
		for _, member := range early.detail {
			size += len(member.Value)
		}
	}
}

func (r *reader) system(rec *record) {
	switch id := r.id(rec, 0, string(rec.Content)); rec.Subtype {
	case "compact_boundary":
		r.boundary = id
		r.Compacted(id, "")
	case "local_command":
		if command := commandIn(string(rec.Content)); command != "" {
			r.input(r.queue.reported(id, command), command, true)
		}
	}
}
