package claudecode_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/claudecode"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

var serial int

// record wraps a message's content. The extra members, if any, start with a comma.
func record(role, content, extra string) string {
	serial++
	return fmt.Sprintf(`{"type":%q,"uuid":"00000000-0000-4000-8000-%012d","sessionId":"s","cwd":"/shop","timestamp":"2026-01-01T00:00:00Z","message":{"content":%s}%s}`+"\n",
		role, serial, content, extra)
}

func user(text string) string { return record("user", fmt.Sprintf("%q", text), "") }

func say(text string) string {
	return record("assistant", fmt.Sprintf(`[{"type":"text","text":%q}]`, text), "")
}

func use(id, tool, input string) string {
	return record("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":%q,"input":%s}]`, id, tool, input), "")
}

func result(id, output, detail string) string {
	return record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q}]`, id, output), `,"toolUseResult":`+detail)
}

func failure(id, output string) string {
	return record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":true}]`, id, output), "")
}

func queue(operation, text string) string {
	return fmt.Sprintf(`{"type":"queue-operation","operation":%q,"content":%q}`+"\n", operation, text)
}

func TestOnlyPeopleAreHeard(t *testing.T) {
	adapttest.Transcripts(t, claudecode.Host{}, []adapttest.Case{
		{Name: "the host's own text",
			Records: user("<local-command-stdout>Set</local-command-stdout>") + user("[Request interrupted by user]") +
				user("<bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>") + user("Operation stopped by hook: no") +
				record("user", `"Expanded skill"`, `,"isMeta":true`) + user("[mindlog] You promised.") +
				record("user", `"Stop hook feedback:\n[mindlog] You promised."`, `,"isMeta":true`) +
				user(`<command-message>The "pdf" skill is loading</command-message><command-name>pdf</command-name>`),
			Want: "mark interrupt"},
		{Name: "a teammate", Records: user("Another session sent a message:\n<teammate-message>Done.</teammate-message>"),
			Want: `woke "Another session sent a message:\n<teammate-message>Done.</teammate-message>"`},
		{Name: "commands",
			Records: user("<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the cart</command-args>") +
				user("<bash-input>git status</bash-input>"),
			Want: `heard "/review the cart"
				heard "!git status"`},
		{Name: "wrappers go and quoted markup stays",
			Records: record("user", `[{"type":"text","text":"<ide_opened_file>a.js</ide_opened_file>"},{"type":"image"},{"type":"text","text":"Fix it.\n<system-reminder>x</system-reminder>"}]`, "") +
				user("<div>broken</div>") + user("Why is <system-reminder>x</system-reminder> here?"),
			Want: `heard "Fix it."
				heard "<div>broken</div>"
				heard "Why is <system-reminder>x</system-reminder> here?"`},
		{Name: "the same words twice", Records: user("yes") + user("yes"), Want: "heard \"yes\"\nheard \"yes\""},
		{Name: "other speakers",
			Records: record("user", `"Check the build."`, `,"origin":{"kind":"scheduled"}`) + record("user", `"Stop hook feedback:\nLint first."`, `,"isMeta":true`),
			Want: `woke "Check the build."
				woke hook "Stop hook feedback:\nLint first."`},
		{Name: "the agent's own timer",
			Records: use("1", "ScheduleWakeup", `{"prompt":"Check CI."}`) + result("1", "", `{}`) + record("user", `"Check CI."`, `,"isMeta":true`),
			Want: `did ScheduleWakeup (completed) "Check CI." +wakeup
				woke "Check CI." -wakeup`},
		{Name: "words beside a rejection",
			Records: use("1", "Bash", `{"command":"git push"}`) + failure("1", "The user doesn't want to proceed. To tell you how to proceed, the user said:\nbranch first"),
			Want: `did Bash (interrupted) "git push" -> "The user doesn't want to proceed. To tell you how to proceed, the user said:\nbranch first"
				heard mid-turn "branch first"`},
		{Name: "an approved plan",
			Records: use("1", "ExitPlanMode", `{"plan":"Split the cart."}`) + result("1", "Approved.", `{}`),
			Want: `did ExitPlanMode (completed) -> "Approved."
				heard "Approved plan:\n\nSplit the cart."`},
		{Name: "a plan for a cleared context",
			Records: user("Implement the following plan:\n\nSplit it.\n\n\nIf you need specific details from before exiting plan mode, read: /a.jsonl"),
			Want:    `heard "Implement the following plan:\n\nSplit it."`},
		{Name: "answers to questions",
			Records: use("1", "AskUserQuestion", `{"questions":[{"question":"Which rate?"},{"question":"Round?"}]}`) +
				result("1", "ok", `{"answers":{"Which rate?":"Flat","Round?":"Once"},"annotations":{"Round?":{"notes":"at the end"}}}`),
			Want: `did AskUserQuestion (completed) "Which rate? Round?" -> "ok"
				heard answer "Which rate? → Flat\nRound? → Once; at the end"`},
		{Name: "answers in the host's sentence alone",
			Records: use("1", "AskUserQuestion", `{}`) + result("1", `Answered: "Rate?"="Flat". You can now continue.`, `null`),
			Want: `did AskUserQuestion (completed) -> "Answered: \"Rate?\"=\"Flat\". You can now continue."
				heard answer "Rate? → Flat"`},
		{Name: "mid-turn, in the queue alone",
			Records: queue("enqueue", "and a test") + queue("remove", "") + queue("enqueue", "never mind") + queue("popAll", "never mind"),
			Want:    `heard mid-turn "and a test"`},
		{Name: "mid-turn, in the queue and later in an attachment",
			Records: queue("enqueue", "and a test") + queue("remove", "") + say("Working.") +
				`{"type":"attachment","attachment":{"type":"queued_command","prompt":"and a test"}}`,
			Want: "heard mid-turn \"and a test\"\nsaid \"Working.\""},
		{Name: "a command that left the queue and then ran",
			Records: queue("enqueue", "/mcp") + queue("remove", "") + user("<command-name>/mcp</command-name>"), Want: `heard mid-turn "/mcp"`},
		{Name: "queued until the next turn", Records: queue("enqueue", "next") + queue("dequeue", "") + user("next"), Want: `heard "next"`},
		{Name: "a compaction",
			Records: `{"type":"system","subtype":"compact_boundary","uuid":"b"}` + "\n" + record("user", `"Tax is done."`, `,"isCompactSummary":true`),
			Want:    `woke compaction "The context was compacted." summary "Tax is done."`},
		{Name: "subagents of every version",
			Records: `{"type":"user","isSidechain":true,"uuid":"root","message":{"content":"Inline task"}}
				{"type":"assistant","isSidechain":true,"uuid":"next","parentUuid":"root","message":{"content":[{"type":"text","text":"Done."}]}}
				{"type":"progress","data":{"type":"agent_progress","agentId":"a1","message":{"type":"user","uuid":"n","message":{"content":"Nested task"}}}}
				{"type":"user","isSidechain":true,"agentId":"acompact-1","uuid":"c","message":{"content":"Summarise"}}
				{"type":"user","isSidechain":true,"agentId":"a2","uuid":"w","message":{"content":"Warmup"}}
				{"type":"assistant","isSidechain":true,"agentId":"a2","uuid":"x","message":{"content":"Ready."}}`,
			Want: `woke subagent @root "Inline task"
				said @root "Done."
				woke subagent @a1 "Nested task"`},
		{Name: "unknown and synthetic records",
			Records: `{"type":"news","message":"text","data":[1]}
				{"type":"api-request-blob","message":{"role":"user","content":"again"}}
				{"type":"assistant","message":{"model":"<synthetic>","content":[{"type":"text","text":"API Error"}]}}`},
	})
}

func TestToolRuns(t *testing.T) {
	edit := use("1", "Edit", `{"file_path":"/shop/a","old_string":"two","new_string":""}`)
	const edited = `did Edit (completed) "a" -> "ok"` + "\n"
	adapttest.Transcripts(t, claudecode.Host{}, []adapttest.Case{
		{Name: "a result before its call", Records: result("1", "a.js", `{}`) + use("1", "Bash", `{"command":"ls"}`), Want: `did Bash (completed) "ls" -> "a.js"`},
		{Name: "placeholder ids",
			Records: use("REDACTED", "Bash", `{"command":"a"}`) + use("REDACTED", "Bash", `{"command":"b"}`) + result("REDACTED", "A", `{}`) + failure("REDACTED", "B"),
			Want: `did Bash (completed) "a" -> "A"
				did Bash (failed) "b" -> "B"`},
		{Name: "a staged edit is no edit", Records: edit + result("1", "ok", `{"oldString":"two","newString":"","originalFile":"two","staged":true}`), Want: edited},
		{Name: "a failed edit is no edit", Records: edit + failure("1", "not found"), Want: `did Edit (failed) "a" -> "not found"`},
		{Name: "a deletion takes its line end",
			Records: edit + result("1", "ok", `{"oldString":"two","newString":"","originalFile":"one\ntwo\n","structuredPatch":[{"lines":[" one","-two"]}]}`),
			Want:    edited + `edit modify /shop/a before "one\ntwo\n" after "one\n"`},
		{Name: "a deletion leaves its line end",
			Records: edit + result("1", "ok", `{"oldString":"two","newString":"","originalFile":"one\ntwo\n","structuredPatch":[{"lines":[" one","-two","+"]}]}`),
			Want:    edited + `edit modify /shop/a before "one\ntwo\n" after "one\n\n"`},
		{Name: "only a patch",
			Records: edit + result("1", "ok", `{"oldString":"two","newString":"","originalFile":"","userModified":true,"structuredPatch":[{"oldStart":7,"newStart":7,"lines":["-two","\\ No newline at end of file"]}]}`),
			Want:    edited + `edit modify /shop/a @7["-two"] uncertain`},
		{Name: "only the call",
			Records: use("1", "Edit", `{"file_path":"/shop/a","old_string":"a\nc","new_string":"a\nb\nc"}`) + result("1", "ok", `null`),
			Want:    edited + `edit modify /shop/a @0[" a" "+b" " c"]`},
		{Name: "several replacements",
			Records: use("1", "MultiEdit", `{"file_path":"/shop/a","edits":[{"old_string":"x","new_string":"y","replace_all":true},{"old_string":"y y","new_string":"z"}]}`) +
				result("1", "ok", `{"originalFileContents":"x x x"}`),
			Want: `did MultiEdit (completed) "a" -> "ok"
				edit modify /shop/a before "x x x" after "z y"`},
		{Name: "binary content",
			Records: use("1", "Write", `{"file_path":"/shop/a","content":"\u0000"}`) + result("1", "File created", `null`),
			Want: `did Write (completed) "a" -> "File created"
				edit create /shop/a binary`},
		{Name: "background work ends with its notice",
			Records: use("1", "Bash", `{"command":"make"}`) + result("1", "started", `{"backgroundTaskId":"b1"}`) +
				user("<task-notification><task-id>b1</task-id><status>failed</status><summary>make 2&gt;&amp;1 failed</summary></task-notification>"),
			Want: `did Bash (failed) "make" -> "started" +b1
				woke task "make 2>&1 failed" -b1`},
		{Name: "a monitor goes on after its news",
			Records: use("1", "Monitor", `{"description":"CI"}`) + result("1", "", `{"taskId":"m1"}`) +
				user("<task-notification><task-id>m1</task-id><summary>CI</summary><event>lint passed</event></task-notification>"),
			Want: `did Monitor (running) "CI" +m1
				woke task "CI\nlint passed"`},
	})
}

func TestLongOutputComesOnlyFromTheSessionsFolder(t *testing.T) {
	dir := t.TempDir()
	saved := filepath.Join(dir, "s", "tool-results", "out.txt")
	elsewhere := filepath.Join(dir, "private.txt")
	if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{saved, elsewhere} {
		if err := os.WriteFile(name, []byte("all of it"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var records string
	for _, name := range []string{saved, elsewhere} {
		records += use("1", "Bash", `{"command":"make"}`) + result("1", "the start", fmt.Sprintf(`{"persistedOutputPath":%q}`, name))
	}
	adapttest.Check(t, adapttest.Read(t, claudecode.Host{}, filepath.Join(dir, "s.jsonl"), records), `
		did Bash (completed) "make" -> "all of it"
		did Bash (completed) "make" -> "the start"`)
}

func TestADamagedMessageIsReported(t *testing.T) {
	for _, record := range []string{`{"type":"user","message":{"content":7}}`, `{"type":"user"`, `[]`} {
		if _, err := (claudecode.Host{}).NewReader("s.jsonl").Read([]byte(record)); err == nil || !strings.Contains(err.Error(), "Claude Code") {
			t.Errorf("%s: got error %v", record, err)
		}
	}
}

func TestAPlanAndItsRepliesShareASession(t *testing.T) {
	const named = "11111111-2222-4333-8444-555555555555"
	records := user("Implement the following plan:\n\nSplit it.") + strings.ReplaceAll(say("Splitting.")+user("Thanks."), `"sessionId":"s"`, `"sessionId":"other"`)
	for file, want := range map[string]string{"copy.jsonl": "s", named + ".jsonl": named} {
		var sessions []string
		for _, o := range adapttest.Read(t, claudecode.Host{}, file, records) {
			sessions = append(sessions, o.Session)
		}
		if !slices.Equal(sessions, []string{want, want, want}) {
			t.Errorf("%s: sessions %q, want all %q", file, sessions, want)
		}
	}
}
