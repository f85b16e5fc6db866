package api

import (
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Edit is one change of one file, with the words recorded in its turn.
type Edit struct {
	ID   string    `json:"id"`
	At   time.Time `json:"at"`
	Path string    `json:"path"`
	Op   event.Op  `json:"op,omitzero"`
	// RenamedFrom is the path before a rename.
	RenamedFrom string `json:"renamed_from,omitzero"`

	SessionID string `json:"session_id,omitzero"`
	Host      string `json:"host,omitzero"`
	Model     string `json:"model,omitzero"`
	// Author is the colleague whose agent it was.
	Author     string `json:"author,omitzero"`
	ToolCallID string `json:"tool_call_id,omitzero"`
	ToolName   string `json:"tool_name,omitzero"`
	// Command is the start of the shell command that made the edit.
	Command string `json:"command,omitzero"`

	// Branch is the git branch on which it was made.
	Branch string `json:"branch,omitzero"`

	// Reasons best explain the lines asked about, the best first.
	Reasons []Reason `json:"reasons,omitempty"`
	// Replaces is the edit that wrote the earlier form of those lines.
	Replaces string `json:"replaces,omitzero"`

	UserRequest string `json:"user_request,omitzero"`
	// RequestID is the entry that holds the request whole.
	RequestID      string `json:"request_id,omitzero"`
	EarlierRequest string `json:"earlier_request,omitzero"`
	Proposal       string `json:"proposal,omitzero"`
	// SubagentTask is what the subagent that made the edit was told.
	SubagentTask  string `json:"subagent_task,omitzero"`
	Thinking      string `json:"thinking,omitzero"`
	AssistantText string `json:"assistant_text,omitzero"`

	Diff      string `json:"diff,omitzero"`
	Added     int    `json:"added,omitzero"`
	Removed   int    `json:"removed,omitzero"`
	NextCheck *Entry `json:"next_check,omitzero"`
	// Check covers the runs after the edit, to the end of the first turn that has any.
	Check Check `json:"check,omitzero"`

	// Notice says what the record lacks, such as any reasoning.
	Notice string `json:"notice,omitzero"`
	// Truncated means that a text was cut, where it has an ellipsis.
	Truncated bool `json:"truncated,omitzero"`
}

// The notices of edits that an answer names, but that are no reason for its lines.
const (
	OnlySeen  = "This edit did not write the lines and says nothing of why they exist. They were already in the file."
	OnlyMoved = "This edit only moved the lines. Its words explain the move, not why the lines were written."
)

// NoReasoning is the notice of an edit whose turn has no thinking.
const NoReasoning = "No reasoning was recorded for this edit."

// roomForReasons is the limit of an edit's words below which only its best reason is kept.
const roomForReasons = 400

// Abridged cuts each of the edit's words to wordLimit characters, keeping those
// nearest the edit, and its diff to diffLimit, keeping the part around the line
// focus. A limit of 0 cuts nothing.
func (e Edit) Abridged(wordLimit, diffLimit int, focus string) Edit {
	whole := e
	if wordLimit > 0 {
		for _, request := range []*string{&e.UserRequest, &e.EarlierRequest, &e.SubagentTask} {
			*request = bothEnds(*request, wordLimit)
		}
		for _, words := range []*string{&e.Proposal, &e.Thinking, &e.AssistantText} {
			if kept := text.LastWords(*words, wordLimit); kept != *words {
				*words = "…" + kept
			}
		}
	}
	if wordLimit > 0 && wordLimit < roomForReasons && len(e.Reasons) > 0 {
		best := e.Reasons[0]
		best.Text = text.FirstWords(best.Text, wordLimit)
		e.Reasons = []Reason{best}
	}
	if diffLimit > 0 {
		e.Diff = diffAround(e.Diff, focus, diffLimit)
	}
	e.Truncated = e.Truncated || e.texts() != whole.texts()
	return e
}

func (e Edit) texts() [7]string {
	return [...]string{e.UserRequest, e.EarlierRequest, e.SubagentTask, e.Proposal, e.Thinking, e.AssistantText, e.Diff}
}

// Brief leaves out the turn's words, for which the reasons stand, and the details that
// mindlog_read gives.
func (e Edit) Brief(diffLimit int, focus string) Edit {
	const longestCommand = 120
	brief := Edit{ID: e.ID, At: e.At, Path: e.Path, RenamedFrom: e.RenamedFrom, SessionID: e.SessionID, Host: e.Host, Author: e.Author,
		ToolCallID: e.ToolCallID, Branch: e.Branch, Command: text.Shorten(e.Command, longestCommand), RequestID: e.RequestID, Replaces: e.Replaces}
	brief.Check = BriefCheck(e.Check)
	if e.Op != event.Modify {
		brief.Op = e.Op
	}
	if diffLimit > 0 {
		brief.Diff = diffAround(e.Diff, focus, diffLimit)
	}
	brief.Notice = strings.TrimSpace(strings.Replace(e.Notice, NoReasoning, "", 1))
	return brief
}

// bothEnds keeps the opening of a request too, since that often states its aim.
func bothEnds(request string, n int) string {
	if text.Head(request, n) == request {
		return request
	}
	return text.FirstWords(request, n/2) + " […] " + text.LastWords(request, n/2)
}

// ChangesLine reports whether a line of a diff adds or removes a line, whatever its spaces.
func ChangesLine(diffLine, line string) bool {
	return strings.IndexAny(diffLine, "+-") == 0 && strings.TrimSpace(line) != "" && text.Squeeze(diffLine[1:]) == text.Squeeze(line)
}

// diffAround keeps whole lines of a diff, from a little before the first that adds
// or removes focus.
func diffAround(diff, focus string, limit int) string {
	if text.Head(diff, limit) == diff {
		return diff
	}
	const lead = 4
	lines := strings.SplitAfter(diff, "\n")
	start := 0
	for i, line := range lines {
		if ChangesLine(line, focus) {
			for start = i; start > 0 && i-start < lead && len(strings.Join(lines[start-1:i], "")) < limit/2; {
				start--
			}
			break
		}
	}
	rest := strings.Join(lines[start:], "")
	kept := text.Head(rest, limit)
	if kept != rest {
		if end := strings.LastIndexByte(kept, '\n'); end > len(kept)/2 {
			kept = kept[:end+1]
		}
		kept += "…\n"
	}
	if start > 0 {
		kept = "…\n" + kept
	}
	return kept
}
