package tools

import "github.com/mindlog/mindlog/internal/api"

func fileHistoryTool() definition {
	return tool[api.HistoryArgs, api.History]{
		name:        "file_history",
		title:       "How did this file come to be?",
		description: "List the agent edits of a file, newest first and across renames, each with its request, reasoning and diff.",
		rules:       rules{"limit": atLeast(1, 20)},
		call:        api.FileHistory.Call,
	}
}
