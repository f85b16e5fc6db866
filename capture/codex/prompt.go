package codex

import (
	"slices"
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

// input reports a prompt: a person's, a timer's or another agent's.
func input(b *adapt.Batch, id, text string) {
	switch tag := adapt.Tag(text); {
	case text == "":
	case b.Agent != "" || tag == "codex_delegation":
		b.Woke(event.Delegated, id, text)
	case tag == "heartbeat":
		b.Woke("", id, text)
	default:
		b.Words(event.Heard, id, text)
	}
}

// wrappers are the elements in which the host gives the model context.
var wrappers = []string{
	"hook_prompt", "user_shell_command", "user_action", "turn_aborted", "subagent_notification", "recommended_plugins",
	"skill", "image", "uploaded_files", "permissions", "collaboration_mode", "system_instruction",
	"environment_context", "goal_context", "codex_internal_context", "app-context", "in-app-browser-context", "user_instructions",
}

func isWrapper(tag string) bool {
	return slices.Contains(wrappers, tag) || strings.HasPrefix(tag, "external_codex_")
}
