package codex_test

import (
	"fmt"
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/codex"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
	"github.com/mindlog/mindlog/store/event"
)

func line(kind, payload string) string {
	return `{"timestamp":"2026-01-01T00:00:00Z","type":"` + kind + `","payload":` + payload + "}\n"
}

func told(kind, fields string) string { return line("event_msg", `{"type":"`+kind+`",`+fields+`}`) }

func typed(text string) string {
	return line("response_item", fmt.Sprintf(`{"type":"message","role":"user","content":[{"text":%q}]}`, text)) + told("user_message", fmt.Sprintf(`"message":%q`, text))
}

func call(id, name, arguments string) string {
	return line("response_item", fmt.Sprintf(`{"type":"function_call","call_id":%q,"name":%q,"arguments":%q}`, id, name, arguments))
}

func custom(id, name, input string) string {
	return line("response_item", fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"name":%q,"input":%q}`, id, name, input))
}

func output(id, text string) string {
	return line("response_item", fmt.Sprintf(`{"type":"function_call_output","call_id":%q,"output":%q}`, id, text))
}

const (
	patch   = "*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@ def f():\n-x\n+y\n*** Delete File: c\n*** End Patch"
	success = "Success. Updated the following files:"
)

var meta = line("session_meta", `{"id":"s","cwd":"/shop"}`)

func TestRollouts(t *testing.T) {
	patched := `edit rename /shop/a /shop/b @0["-x" "+y"]
		edit delete /shop/c after ""`
	adapttest.Transcripts(t, codex.Host{}, []adapttest.Case{
		{Name: "a turn that was broken off", Records: line("session_meta", `{"id":"s","cwd":"/shop"}`) + told("turn_aborted", `"reason":"interrupted"`), Want: "mark interrupt"},
		{Name: "oldest",
			Records: `{"id":"s","timestamp":"2025-08-01T00:00:00Z","instructions":null}
				{"record_type":"state"}
				{"type":"message","role":"user","content":[{"text":"<environment_context>\nCurrent working directory: /shop\n</environment_context>"}]}
				{"type":"message","role":"user","content":[{"text":"Rename it."}]}
				{"type":"reasoning","summary":[{"text":"A move."}]}
				` + fmt.Sprintf(`{"type":"function_call","call_id":"1","name":"shell","arguments":%q}`, fmt.Sprintf(`{"command":["apply_patch",%q]}`, patch)) + `
				{"type":"function_call_output","call_id":"1","output":"{\"output\":\"` + success + `\",\"metadata\":{\"exit_code\":0}}"}
				{"type":"message","role":"assistant","content":[{"text":"Renamed."}]}`,
			Want: `heard "Rename it."
				thought "A move."
				did apply_patch (completed) "b, c" -> "` + success + `"
				` + patched + `
				said "Renamed."`},
		{Name: "text that is recorded twice, and typed twice", Records: meta + typed("yes") + typed("yes"), Want: "heard \"yes\"\nheard \"yes\""},
		{Name: "an image before the first event",
			Records: meta + line("response_item", `{"type":"message","role":"user","content":[{"text":"<image name=[Image #1]>"},{"image_url":"x"},{"text":"</image>"},{"text":"Like this."}]}`) +
				told("user_message", `"message":"Like this."`),
			Want: `heard "Like this."`},
		{Name: "an editor's context", Records: meta + typed("# Context from my IDE setup:\n\n## Open tabs:\n- a\n\n## My request for Codex:\nFix it."), Want: `heard "Fix it."`},
		{Name: "a review's prompt is the host's",
			Records: meta + told("entered_review_mode", `"user_facing_hint":"current changes"`) + typed("Review the code.") + told("exited_review_mode", `"x":1`) + typed("Fix them."),
			Want:    "heard \"/review current changes\"\nheard \"Fix them.\""},
		{Name: "a failed patch has no flag",
			Records: meta + custom("1", "apply_patch", patch) + output("1", "Failed to find expected lines"),
			Want:    `did apply_patch (failed) "b, c" -> "Failed to find expected lines"`},
		{Name: "a patch through the shell",
			Records: meta + call("1", "shell", fmt.Sprintf(`{"command":["bash","-lc",%q],"workdir":"/"}`, "cd shop && apply_patch <<'EOF'\n"+patch+"\nEOF")) +
				output("1", "Exit code: 0\nWall time: 0 seconds\nOutput:\n"+success),
			Want: `did apply_patch (completed) "b, c" -> "` + success + "\"\n" + patched},
		{Name: "polls are one run",
			Records: meta + call("1", "exec_command", `{"cmd":"go test"}`) + output("1", "Chunk ID: a\nProcess running with session ID 7\nOutput:\nok a\n") +
				call("2", "write_stdin", `{"session_id":7,"chars":""}`) + output("2", "Chunk ID: b\nProcess exited with code 1\nOutput:\nFAIL b"),
			Want: `did Bash (failed) "go test" -> "ok a\nFAIL b" +7
				mark work -7`},
		{Name: "a script's commands",
			Records: meta + custom("1", "exec", "await Promise.all([tools.exec_command({cmd: 'ls \\'a\\''}), tools.exec_command({\"cmd\": `make`})])") +
				output("1", "Script running with cell ID 3\nOutput:\n") + call("2", "wait", `{"cell_id":"3"}`) +
				line("response_item", `{"type":"function_call_output","call_id":"2","output":[{"text":"Script completed\nOutput:\n"},{"text":"a"},{"text":"{\"exit_code\":2,\"output\":\"no rule\"}"}]}`),
			Want: `did Bash (completed) "ls 'a'" -> "a"
				did Bash (failed) "make" -> "no rule"`},
		{Name: "a script's patch",
			Records: meta + custom("1", "exec", fmt.Sprintf("const patch = %q; text(await tools.apply_patch(patch));", patch)) +
				told("patch_apply_end", `"call_id":"exec-1","success":true,"changes":{"/shop/a":{"type":"update","unified_diff":"@@ -3 +3 @@\n-x\n+y\n","move_path":"/shop/b"}}`) +
				output("1", "Script completed\nOutput:\n{}"),
			Want: `did apply_patch (completed) "b"
				edit rename /shop/a /shop/b @3["-x" "+y"]`},
		{Name: "the host's own threads",
			Records: line("session_meta", `{"id":"g","source":{"subagent":{"other":"guardian"}}}`) + typed("Assess this action.")},
	})
}

func TestAForksReplayIsItsParentsEvents(t *testing.T) {
	const parent, turn, child, ownTurn = "01900000-0000-7000-8000-000000000001", "01900000-0001-7000-8000-000000000001",
		"01900000-0002-7000-8000-000000000001", "01900000-0003-7000-8000-000000000001"
	history := line("session_meta", `{"id":"`+parent+`"}`) + told("task_started", `"turn_id":"`+turn+`"`) + typed("Get help.")
	fork := line("session_meta", `{"id":"`+child+`","source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+parent+`"}}}}`) + history +
		told("task_started", `"turn_id":"`+ownTurn+`"`) + typed("Count the words.")
	observations := append(adapttest.Read(t, codex.Host{}, "parent", history), adapttest.Read(t, codex.Host{}, "fork", fork)...)
	adapttest.Check(t, observations, "heard \"Get help.\"\nwoke subagent @"+child+` "Count the words."`)
	for _, o := range observations {
		if o.Session != parent {
			t.Errorf("%q is in session %s", o.Text, o.Session)
		}
	}
}

func TestHooksReadAPatchsFilesBeforeAndAfter(t *testing.T) {
	hook := func(name string) string {
		return fmt.Sprintf(`{"session_id":"s","cwd":"/shop","hook_event_name":%q,"tool_name":"apply_patch","tool_use_id":"1","tool_input":{"command":%q},"tool_response":"ok"}`,
			name, "*** Begin Patch\n*** Add File: a\n+kept\n+new\n*** End Patch")
	}
	session := adapttest.NewSession(t, codex.Host{})
	signal := session.Deliver(hook("PreToolUse"), capture.File{Path: "/shop/a", Exists: true, Text: "kept\n"})
	if !signal.Snapshot || len(signal.Paths) != 1 || !session.Decoder.Pending() {
		t.Errorf("before the patch: signal %+v, pending %v", signal, session.Decoder.Pending())
	}
	session.Deliver(hook("PostToolUse"), capture.File{Path: "/shop/a", Exists: true, Text: "kept\nnew\n"})
	adapttest.Check(t, session.Observations, `did apply_patch (completed) "a" -> "ok"
		edit modify /shop/a before "kept\n" after "kept\nnew\n"`)

	// No hook follows a patch that fails.
	session.Deliver(hook("PreToolUse"), capture.File{Path: "/shop/a"})
	session.Deliver(`{"session_id":"s","hook_event_name":"Stop"}`)
	if session.Decoder.Pending() {
		t.Error("a failed patch keeps the session in the spool")
	}
}

func TestThePromptAfterARollbackFollowsTheLastTurnThatStands(t *testing.T) {
	ask := func(text string) string {
		return `{"type":"event_msg","payload":{"type":"user_message","message":"` + text + `"}}` + "\n"
	}
	heard := adapttest.Read(t, codex.Host{}, "rollout.jsonl", ask("a")+ask("b")+ask("c")+`{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":2}}`+"\n"+ask("d"))
	if len(heard) != 5 || heard[3].Cause != event.Rewound || heard[3].Parent != heard[1].Parent || heard[4].Parent != heard[1].Parent ||
		heard[2].Parent == heard[1].Parent || heard[0].Parent == heard[1].Parent {
		t.Errorf("got %+v", heard)
	}
}
