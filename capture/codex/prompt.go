package codex

import (
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// typed is a message in the user's role without the host's additions, which may
// be all that it has.
func typed(text string) string {
	text = adapt.Unwrap(text, isWrapper)
	if _, request, found := strings.Cut(text, "## My request for Codex:"); found && adapt.HasAnyPrefix(text, "# ", "## ") {
		text = strings.TrimSpace(request)
	}
	if isWrapper(adapt.Tag(text)) || adapt.HasAnyPrefix(text, capture.Marker, "# AGENTS.md instructions") {
		return ""
	}
	return text
}

// input reports a person's prompt, or a subagent's task.
func input(b *adapt.Batch, id, text string) {
	if b.Agent == "" {
		b.Words(event.Heard, id, text)
	} else if text != "" {
		b.Woke(event.Delegated, id, text)
	}
}

func isWrapper(tag string) bool {
	switch tag {
	case "environment_context", "user_instructions", "hook_prompt", "user_shell_command", "user_action", "turn_aborted",
		"subagent_notification", "recommended_plugins", "skill", "image", "in-app-browser-context", "system_instruction":
		return true
	default:
		return false
	}
}
