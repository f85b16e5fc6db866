package tools

import "github.com/mindlog/mindlog/internal/api"

func provenanceTools() []definition { return []definition{whyLineTool(), fileHistoryTool()} }

func whyLineTool() definition {
	return tool[api.WhyArgs, api.Why]{
		name:  "why_line",
		title: "Why does this line exist?",
		description: "Find the agent edit that wrote a line, with the request, reasoning and diff recorded then and how the next test run ended. " +
			"Call it before changing code whose purpose is unclear. Follows moves, renames and reformatting.",
		rules: rules{"line": atLeast(1, 0), "end_line": atLeast(1, 0)},
		call:  api.WhyLine.Call,
	}
}
