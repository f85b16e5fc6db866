package tools

import "github.com/mindlog/mindlog/internal/api"

func searchTools() []definition {
	return []definition{tool[api.SearchArgs, api.Found]{
		name:  "mindlog_search",
		title: "Search the mindlog",
		description: "Search past prompts, reasoning, replies, notes, commands, tool output and edited paths. " +
			"Best first, each with a snippet. Use it to learn whether something was tried, decided or seen before.",
		rules: rules{"limit": between(1, 100, 20), "kinds": entryKinds},
		call:  api.Search.Call,
	}}
}
