package tools

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

func appendTool() definition {
	return tool[api.NoteArgs, api.Appended]{
		name:        "mindlog_append",
		title:       "Write a note",
		description: "Write down a decision or a fact for later sessions to find. Prompts, replies, commands and edits are recorded without this.",
		writes:      true,
		rules:       rules{"kind": oneOf(event.Note, event.Thought)},
		call: func(ctx context.Context, client api.Asker, note api.NoteArgs) (api.Appended, error) {
			return api.Append.Call(ctx, client, note.Once())
		},
	}
}
