package codex

import (
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// input reports a message in the user's role, without the host's additions.
func input(b *adapt.Batch, id, text string) {
	text = adapt.Unwrap(text, isWrapper)
	if _, request, found := strings.Cut(text, "## My request for Codex:"); found && adapt.HasAnyPrefix(text, "# ", "## ") {
		text = strings.TrimSpace(request)
	}
	switch {
	case text == "" || isWrapper(adapt.Tag(text)):
	case adapt.HasAnyPrefix(text, capture.Marker, "# AGENTS.md instructions"):
	case b.Agent != "":
		b.Woke(event.Delegated, id, text)
	default:
		b.Words(event.Heard, id, text)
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
