package opencode

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

type session struct {
	id, parent, dir, title, version string
	// root is the session itself, or the one whose subagent it is, at any depth.
	root string
	// diffs are the turn's net changes, of the files that none of its steps so far has changed.
	// They are kept only if every message is read.
	diffs map[string]string
	whole bool
	// replyBegan and replyEnded are the times of the last reply, as far as it has come.
	replyBegan, replyEnded time.Time
}

func (s *session) batch() *adapt.Batch {
	b := &adapt.Batch{Session: s.root, Dir: s.dir, Version: s.version}
	if s.id != s.root {
		b.Agent = s.id
	}
	return b
}

// titled is the record of the session's title, once the host has made one up.
func (s *session) titled(at adapt.Value) capture.Record {
	b := s.batch()
	b.At = at.Time(b.At)
	if b.Agent == "" && !strings.HasPrefix(s.title, "New session - ") {
		b.Titled(s.title)
	}
	return b.Record(nil)
}

// read tells what a message holds so far.
func (s *session) read(info adapt.Object, parts []adapt.Object) capture.Record {
	b := s.batch()
	times := info.Get("time").Object()
	b.At = times.Get("created").Time(b.At)
	b.Model = info.Text("modelID")
	// A fork copies messages with their times, and gives them new ids.
	id := event.NewID("opencode", s.dir, b.Agent, info.Text("role"), times.Text("created"))
	ended := times.Get("completed") != nil || info.Get("error") != nil

	switch role := info.Text("role"); {
	case role == "user":
		b.Prompt(event.NewID(id, words(parts)), words(parts))
		if b.At.After(s.replyBegan) && b.At.Before(s.replyEnded) {
			b.Amend(event.Heard, func(e *event.Event) { e.Cause = event.Interjected })
		}
		s.beginTurn(info)
	case role != "assistant":
		b.NoteUnknown("message/" + role)
	case info.Get("summary").True():
		if ended && info.Get("error") == nil {
			b.Compacted(id, words(parts))
		}
	case len(parts) == 1 && parts[0].Text("tool") == "bash": // the person's own command has no step around it
	default:
		s.replyBegan = b.At
		for i, part := range parts {
			s.readPart(b, event.NewID(id, strconv.Itoa(i)), part, ended)
		}
		s.replyEnded = times.Get("completed").Time(b.At)
	}
	return b.Record(nil)
}

// words joins a message's texts, without those that the host added.
func words(parts []adapt.Object) string {
	var texts []string
	for _, part := range parts {
		if part.Text("type") == "text" && !part.Get("synthetic").True() && !part.Get("ignored").True() {
			texts = append(texts, part.Text("text"))
		}
	}
	return adapt.Join("\n", texts...)
}

func (s *session) readPart(b *adapt.Batch, id string, part adapt.Object, ended bool) {
	switch kind := part.Text("type"); kind {
	case "text", "reasoning":
		times := part.Get("time").Object()
		if !ended && times.Get("end") == nil || part.Get("synthetic").True() {
			return
		}
		b.At = times.Get("start").Time(b.At)
		if kind == "text" {
			b.Words(event.Said, event.NewID(id, part.Text("text")), part.Text("text"))
		} else {
			b.Words(event.Thought, event.NewID(id, part.Text("text")), part.Text("text"))
		}
	case "tool":
		s.readCall(b, id, part)
	case "patch":
		for _, file := range part.Get("files").List() {
			delete(s.diffs, file.Text())
		}
	case "step-start", "step-finish", "snapshot", "file", "agent", "subtask", "retry", "compaction":
	default:
		b.NoteUnknown("part/" + kind)
	}
}

func (s *session) readCall(b *adapt.Batch, id string, part adapt.Object) {
	state := part.Get("state").Object()
	if state.Text("status") == "pending" { // its arguments are still coming
		return
	}
	times := state.Get("time").Object()
	call := dialect.NewCall(b, id, part.Text("callID"), part.Text("tool"), state.Get("input").Object())

	b.At = times.Get("start").Time(b.At)
	b.Start(call.Call)
	if state.Text("status") != "running" {
		b.At = times.Get("end").Time(b.At)
		result := resultOf(state)
		result.Edits = s.overwritten(call)
		b.Conclude(call, result)
	}
}

func (s *session) beginTurn(info adapt.Object) {
	s.diffs = map[string]string{}
	for _, diff := range info.Get("summary").Object().Get("diffs").List() {
		if s.whole {
			s.diffs[paths.Join(s.dir, diff.Object().Text("file"))] = diff.Object().Text("patch")
		}
	}
}

// overwritten recovers what a write replaced from the turn's diff, which shows the
// whole file. That is sound if the write was the turn's first change of the file,
// and left it as the turn did.
func (s *session) overwritten(call adapt.OpenCall) []event.Edit {
	if len(call.Intended) != 1 {
		return nil
	}
	edit := call.Intended[0]
	hunks := adapt.Unified(s.diffs[edit.Path])
	delete(s.diffs, edit.Path)
	if edit.After == nil || len(hunks) != 1 {
		return nil
	}

	var before strings.Builder
	var after []string
	for _, line := range hunks[0].Lines {
		if line[0] != '+' {
			before.WriteString(line[1:] + "\n")
		}
		if line[0] != '-' {
			after = append(after, line[1:])
		}
	}
	if !slices.Equal(after, adapt.Lines(edit.After.Text)) {
		return nil
	}
	return []event.Edit{adapt.Whole(event.Modify, edit.Path, new(before.String()), &edit.After.Text)}
}
