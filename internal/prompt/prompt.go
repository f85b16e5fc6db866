// Package prompt tells the prompts that set a task from those that only steer
// the agent, or speak to its host.
package prompt

import (
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// ApprovedPlan opens the words of a plan that a person approved.
const ApprovedPlan = "Approved plan:\n\n"

// housekeeping are the slash commands that set no task even if the agent speaks
// next, as it does when one is typed while it works.
const housekeeping = " clear compact model cost context status config login logout resume exit quit help mcp usage effort permissions" +
	" theme ide plugin hooks memory agents doctor export rename rewind stats vim fast add-dir "

// IsCommand reports whether a prompt is a slash command or a shell escape. Such
// a prompt is a request only if the agent replies to it.
func IsCommand(text string) bool { return commandName(text) != "" || strings.HasPrefix(text, "!") }

// IsRequest reports whether a prompt was meant for the agent, not for its host.
func IsRequest(text string, gotReply func() bool) bool {
	return !IsCommand(text) || !IsHousekeeping(text) && gotReply()
}

// IsHousekeeping reports whether a prompt is a command that is never a request.
func IsHousekeeping(text string) bool {
	name := commandName(text)
	return name != "" && among(housekeeping, name)
}

func commandName(text string) string {
	name, slashed := strings.CutPrefix(strings.TrimSpace(text), "/")
	if end := strings.IndexAny(name, " \t\n"); end >= 0 {
		name = name[:end]
	}
	if !slashed || strings.ContainsAny(name, "/.") { // a path
		return ""
	}
	return name
}

// Reply judges an event that follows a command. Settled is false if the event
// does not show whether the agent replied.
func Reply(e *event.Event) (replied, settled bool) {
	switch e.Kind {
	case event.Thought, event.Said, event.Did, event.Edited:
		return true, e.Agent == ""
	case event.Heard:
		return false, e.Cause == ""
	case event.Woke:
		return e.Cause == event.Delegated, e.Cause == event.Delegated || e.Cause == event.TaskFinished || e.Cause == event.Resumed
	default:
		return false, false
	}
}

// BeginsTurn reports whether the host began a turn with a prompt, given the id of
// the turn of the one before it.
func BeginsTurn(heard *event.Event, previousTurn string) bool {
	return heard.Cause == "" && (heard.Turn == "" || heard.Turn != previousTurn)
}

// JoinsTurn reports whether a prompt came in the middle of the turn that holds
// the one before it. An approved plan sets a task of its own.
func JoinsTurn(heard, previous *event.Event) bool {
	return heard.Cause != "" || !BeginsTurn(heard, previous.Turn) && !strings.HasPrefix(heard.Text, ApprovedPlan)
}

func among(list, word string) bool { return strings.Contains(list, " "+word+" ") }
