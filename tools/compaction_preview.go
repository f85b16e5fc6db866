package tools

import (
	"context"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
)

func compactionTools() []definition {
	return []definition{tool[api.PreviewArgs, api.Preview]{
		name:  "compaction_preview",
		title: "Preview a compaction",
		description: "See what compacting a session's context, or capping one text, would lose: tokens, exact details " +
			"and hidden test failures. Also what past summaries dropped, and the brief given back afterwards.",
		rules: rules{
			"strategy":    oneOf(compaction.Strategies()...),
			"max_chars":   atLeast(1, compaction.DefaultMaxChars),
			"keep_recent": atLeast(0, compaction.DefaultKeepRecent),
			"rounds":      between(1, api.MaxRounds, 1),
		},
		call: func(ctx context.Context, client api.Asker, arguments api.PreviewArgs) (api.Preview, error) {
			return api.PreviewCompaction.Call(ctx, client, api.PreviewQuestion{PreviewArgs: arguments})
		},
	}}
}
