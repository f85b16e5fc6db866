package tools

import (
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

var entryKinds = oneOf(event.Heard, event.Thought, event.Said, event.Did, event.Note, event.Woke)

func readTool() definition {
	return tool[api.ReadArgs, api.Entries]{
		name:  "mindlog_read",
		title: "Read the mindlog",
		description: "Read what agents heard, thought, said and did in this project, across sessions: the newest entries, oldest first. " +
			"Use it to catch up, to open the conversation around a hit, or to fetch one entry whole.",
		rules: rules{"limit": between(1, 200, 40), "kinds": entryKinds},
		call:  api.Read.Call,
	}
}
