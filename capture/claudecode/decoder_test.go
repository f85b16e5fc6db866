package claudecode_test

import (
	"testing"

	"github.com/mindlog/mindlog/capture/claudecode"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func hook(name, fields string) string {
	return `{"session_id":"s","cwd":"/shop","hook_event_name":"` + name + `",` + fields + "}\n"
}

func TestHooks(t *testing.T) {
	yes := hook("UserPromptSubmit", `"prompt":"yes"`)
	adapttest.Hooks(t, claudecode.Host{}, []adapttest.Case{
		{Name: "without prompt ids, two hooks give one prompt and two turns give two",
			Records: yes + yes + hook("Stop", `"stop_hook_active":false`) + yes,
			Want:    "heard \"yes\"\nmark stop\nheard \"yes\""},
		{Name: "Cursor's calls are left to its own adapter", Records: hook("UserPromptSubmit", `"prompt":"yes","cursor_version":"2.4"`)},
		{Name: "a stop lists tasks and schedules",
			Records: hook("Stop", `"last_assistant_message":"Waiting.","background_tasks":[{"id":"b1","status":"running"},{"id":"b2","status":"completed"}],"session_crons":[{"id":"c1"}]`),
			Want:    "said \"Waiting.\"\nmark stop +b1 +c1 all"},
		{Name: "timers are not people",
			Records: hook("Stop", `"background_tasks":[],"session_crons":[{"id":"c1","prompt":"Check CI."}]`) + hook("UserPromptSubmit", `"prompt":"Check CI."`) +
				hook("UserPromptSubmit", `"prompt":"Go on.","source":"system"`),
			Want: "mark stop +c1 all\nwoke \"Check CI.\" -wakeup\nwoke \"Go on.\""},
		{Name: "a compaction is one event",
			Records: hook("PreCompact", `"trigger":"auto"`) + hook("SubagentStop", `"agent_id":"a","agent_type":"","last_assistant_message":"<summary>"`) +
				hook("SessionStart", `"source":"compact"`) + hook("PostCompact", `"compact_summary":"<analysis>a</analysis><summary>Tax is done.</summary>"`),
			Want: `woke compaction "The context was compacted." summary "Tax is done."`},
		{Name: "mindlog's own tools",
			Records: hook("PostToolUse", `"tool_name":"mcp__memory__why_line","tool_use_id":"1","tool_input":{"path":"a.js"},"tool_response":[{"type":"text","text":"x"}]`),
			Want:    `did mcp__memory__why_line (completed) recall "a.js" -> "x"`},
	})
}

func TestAPluginsCommandIsPairedWithWhatWasTyped(t *testing.T) {
	session := adapttest.NewSession(t, claudecode.Host{})
	session.Deliver(hook("UserPromptSubmit", `"prompt":"/plan  the cart"`))
	read := adapttest.Read(t, claudecode.Host{}, "s.jsonl", user("<command-name>/tools:plan</command-name><command-args>the cart</command-args>"))
	if typed, written := session.Observations[0], read[0]; typed.Echo != written.Echo {
		t.Errorf("%q and %q would be two prompts", typed.Text, written.Text)
	}
}
