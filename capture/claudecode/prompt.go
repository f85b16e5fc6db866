package claudecode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// input reports a message that reached the model in the user's role. Most are
// not a person's. Human is false where the host says that this one is not.
func (s *session) input(id, text string, human bool) {
	text = adapt.Unwrap(text, isWrapper)
	switch tag := adapt.Tag(text); {
	case text == "" || strings.HasPrefix(text, capture.Marker) || isHostText(text):
	case tag == "task-notification":
		s.notified(id, text)
	case strings.HasPrefix(text, "Stop hook feedback"):
		if !adapt.Own(text) {
			s.Woke(event.HookFeedback, id, text)
		}
	case strings.HasPrefix(text, summaryOpening):
		s.Compacted(id, text)
	case s.Agent != "":
		s.Woke(event.Delegated, id, text)
	case slices.Contains(s.scheduled, cmp.Or(commandIn(text), text)):
		s.Woke("", id, cmp.Or(commandIn(text), text)).Work = adapt.Ended(wakeup)
	case commandIn(text) != "":
		s.heard(id, commandIn(text))
	case strings.HasPrefix(tag, "command-"):
	case !human || slices.Contains(messengers, tag) || isRelayed(text):
		s.Woke("", id, text)
	default:
		s.heard(id, text)
	}
}

// commandIn returns a command as it was typed, if the text is the record of one.
func commandIn(text string) string {
	switch tag := adapt.Tag(text); tag {
	case "command-name", "command-message":
		// A skill that the model loads is announced in the same form.
		if name := adapt.Element(text, "command-name"); name != "" && !strings.HasPrefix(adapt.Element(text, "command-message"), `The "`) {
			return adapt.Join(" ", "/"+strings.TrimPrefix(name, "/"), adapt.Element(text, "command-args"))
		}
	case "bash-input":
		return "!" + adapt.Element(text, tag)
	case "user-memory-input":
		return "# " + adapt.Element(text, tag)
	}
	return ""
}

const summaryOpening = "This session is being continued from a previous conversation"

// The host's words around a plan that it hands to a cleared context.
const (
	planOpening = "Implement the following plan:"
	planClosing = "\nIf you need specific details from before exiting plan mode"
)

func (s *session) heard(id, text string) {
	if end := strings.LastIndex(text, planClosing); end >= 0 && strings.HasPrefix(text, planOpening) {
		text = text[:end]
	}
	text = strings.TrimSpace(text)
	typed := text
	// The transcript spells out the plugin of a command that was typed without it.
	if name, _, _ := strings.Cut(text, " "); strings.HasPrefix(name, "/") && strings.Contains(name, ":") {
		typed = "/" + text[strings.LastIndex(name, ":")+1:]
	}
	s.Add(event.Heard, id, text).Echo = s.Echo(event.Heard, typed)
}

// isWrapper recognises the elements in which the host adds context to a prompt.
func isWrapper(tag string) bool {
	return adapt.HasAnyPrefix(tag, "system-reminder", "system_instruction", "ide_", "local-command-", "bash-std", "bash-exit") ||
		strings.HasSuffix(tag, "-hook")
}

// messengers are the elements in which other agents and timers speak.
var messengers = []string{"teammate-message", "agent-message", "cross-session-message", "agent-notification", "bash-notification", "channel", "tick", "scheduled-task"}

// isRelayed recognises the host's own line above another agent's message.
func isRelayed(text string) bool {
	opening, message, _ := strings.Cut(text, "\n")
	return strings.Contains(opening, " sent a message") && slices.Contains(messengers, adapt.Tag(strings.TrimSpace(message)))
}

func isHostText(text string) bool {
	return adapt.HasAnyPrefix(text, "[Request interrupted", "Operation stopped by hook", "Caveat: The messages below",
		"Base directory for this skill", "[Image: ", "[Image source: ", "Unknown slash command: ", "Unknown skill: ",
		"<local-command-", "<bash-std", "<system-reminder") ||
		text == "Tool loaded." || text == "(no content)"
}
