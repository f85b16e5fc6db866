package tools

import "github.com/mindlog/mindlog/internal/api"

func followThroughTools() []definition {
	return []definition{tool[api.FollowThroughArgs, api.DraftCheck]{
		name:  "follow_through",
		title: "Check a draft answer",
		description: "Check a draft final answer against the record: does it promise work while nothing is running (hold), " +
			"or claim a success that the last test, build or lint run denies (unbacked_claim)? " +
			"Also lists what is running in the background, and earlier promises left open.",
		call: api.FollowThrough.Call,
	}}
}
