package integration

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/setup"
	"github.com/mindlog/mindlog/internal/testbox"
)

const openCodeTables = `CREATE TABLE session (id, parent_id, directory, title, version, time_created);
CREATE TABLE message (id, session_id, time_created, time_updated, data);
CREATE TABLE part (id, message_id, session_id, time_updated, data);`

func TestOpenCodesDatabaseIsFollowedWhileItIsWritten(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", nil)
	path := filepath.Join(box.Home, "odd #1?", "opencode.db")
	if runtime.GOOS == "windows" {
		path = strings.ReplaceAll(path, "?", "")
	}
	// The driver would read the odd name as a URL, so the test writes through a plain one.
	db := writeDatabase(box, filepath.Join(box.Home, "plain", "opencode.db"), openCodeTables)
	defer db.Close()
	if err := os.Symlink(filepath.Join(box.Home, "plain"), filepath.Dir(path)); err != nil {
		t.Skip("needs links:", err)
	}
	db.SetMaxOpenConns(1)
	write := func(format string, values ...any) {
		t.Helper()
		if _, err := db.Exec(strings.ReplaceAll(fmt.Sprintf(format, values...), "NOW", fmt.Sprint(time.Now().UnixMilli()))); err != nil {
			t.Fatal(err)
		}
	}
	for i, session := range []string{"hooked", "other"} {
		write(`INSERT INTO session VALUES ('%[1]s', NULL, '%[2]s', '', '1', NOW);
INSERT INTO message VALUES ('m%[1]s', '%[1]s', NOW, NOW, '{"role":"assistant","time":{"created":%[3]d}}');
INSERT INTO part VALUES ('p%[1]s', 'm%[1]s', '%[1]s', NOW, '{"type":"reasoning","text":"Ten","time":{"start":NOW}}')`, session, dir, time.Now().UnixMilli()+int64(i))
	}

	s := &hostSession{Box: box, dialect: openCodeDialect(), host: "opencode", dir: dir}
	s.send(hookNamed("SessionStart", fields{"session_id": "hooked", "transcript_path": path}))
	wantTimeline(t, box)

	write(`BEGIN IMMEDIATE; UPDATE part SET time_updated = NOW, data = '{"type":"reasoning","text":"Ten percent.","time":{"start":NOW,"end":NOW}}'`)
	wantTimeline(t, box)
	write(`COMMIT`)
	wantTimeline(t, box, "thought: Ten percent.")

	box.Run(dir, "import", path)
	wantTimeline(t, box, "thought: Ten percent.", "thought: Ten percent.")
}

// A title has its session's first time, and a message that was typed during a reply is read after it.
func TestOpenCodesOrderOfRowsIsNotTakenForAStepOfTheClock(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", nil)
	began := time.Now().Add(-time.Hour).Truncate(time.Second)
	at := func(second int) int64 { return began.UnixMilli() + int64(1000*second) }

	statements := openCodeTables + fmt.Sprintf(`INSERT INTO session VALUES ('main', NULL, '%[1]s', 'A title', '1', %[2]d), ('child', 'main', '%[1]s', '', '1', %[3]d);`, dir, at(0), at(20))
	for _, m := range []struct {
		session, role    string
		created, written int
	}{{"main", "user", 0, 0}, {"main", "assistant", 1, 60}, {"main", "user", 10, 10}, {"child", "user", 20, 20}, {"main", "assistant", 61, 62}} {
		statements += fmt.Sprintf(`INSERT INTO message VALUES ('m%[1]d', '%[2]s', %[4]d, %[5]d, '{"role":"%[3]s","time":{"created":%[4]d,"completed":%[5]d}}');
INSERT INTO part VALUES ('p%[1]d', 'm%[1]d', '%[2]s', %[5]d, '{"type":"text","text":"%[1]d","time":{"start":%[5]d}}');`, m.written, m.session, m.role, at(m.created), at(m.written))
	}
	statements += `UPDATE message SET data = json_remove(data, '$.time.completed') WHERE id = 'm60';
UPDATE part SET data = json_set(data, '$.time.end', 1) WHERE id = 'p60';` // the reply is still running
	path := filepath.Join(box.Home, "opencode.db")
	writeDatabase(box, path, statements).Close()

	s := &hostSession{Box: box, dialect: openCodeDialect(), host: "opencode", dir: dir}
	s.send(hookNamed("SessionStart", fields{"session_id": "main", "transcript_path": path}))
	wantTimeline(t, box, "heard: 0", "heard: 10", "woke: 20", "said: 60", "said: 62")
	for _, entry := range box.Entries() {
		if second := fmt.Sprint(entry.At.Sub(began).Seconds()); second != entry.Text {
			t.Errorf("what was written at second %s is logged at %s", entry.Text, second)
		}
	}
}

func TestOpenCodesOlderFilesAreImported(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	box.Folder(".local/share/opencode/storage", map[string]string{
		"session/p/ses_1.json":     fmt.Sprintf("{\n\"id\": \"ses_1\", \"directory\": %q}\n", box.Repo("shop", nil)),
		"message/ses_1/msg_1.json": `{"role": "user", "time": {"created": 1790000000000}}`,
		"part/msg_1/prt_1.json":    `{"type": "text", "text": "Round the total."}`,
		"part/msg_1/prt_2.json":    `{"type": "text", "te`,
	})
	result := box.Try(box.Home, "", "import")
	if !strings.Contains(result.Stderr, "message msg_1 is damaged") {
		t.Errorf("the import gave %+v", result)
	}
	wantTimeline(t, box, "heard: Round the total.")
}

func TestADamagedDatabaseIsNamed(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	for _, name := range []string{"opencode.db", "state.vscdb", "chats/a/b/store.db"} {
		path := filepath.Join(box.Home, name)
		box.WriteFile(path, strings.Repeat("no database ", 100))
		if result := box.Try(box.Home, "", "import", path); result.Code == 0 || !strings.Contains(result.Stderr, "not a database") {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestACompressedRolloutIsTheSameAsAPlainOne(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	rollout := `{"type":"session_meta","payload":{"id":"s"}}` + "\n" + `{"type":"event_msg","payload":{"type":"user_message","message":"Tune the cache."}}` + "\n"
	encoder, _ := zstd.NewWriter(nil) // it has no options to be wrong
	compressed := string(encoder.EncodeAll([]byte(rollout), nil))
	dir := box.Folder(".codex/archived_sessions", map[string]string{"rollout.jsonl.zst": compressed, "cut.jsonl.zst": compressed[:len(compressed)/2]})

	if result := box.Try(box.Home, "", "import"); !strings.Contains(result.Stderr, "cut.jsonl.zst") || !strings.Contains(result.Stderr, "decompress") {
		t.Errorf("the import gave %+v", result)
	}
	wantTimeline(t, box, "heard: Tune the cache.")
	box.WriteFile(filepath.Join(dir, "rollout.jsonl"), rollout)
	box.Try(box.Home, "", "import")
	wantTimeline(t, box, "heard: Tune the cache.")
}

func TestCursorsTranscriptFindsItsProjectAndYieldsToHooks(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("my_web.shop", nil)
	slug := strings.Trim(regexp.MustCompile(`[^[:alnum:]]+`).ReplaceAllString(dir, "-"), "-")
	s := &hostSession{Box: box, dialect: cursorDialect(), host: "cursor", dir: dir}
	s.ask("Hooks heard this.")
	for _, session := range []string{"session-1", "session-2"} {
		box.WriteFile(filepath.Join(box.Home, ".cursor/projects", slug, "agent-transcripts", session+".jsonl"),
			`{"role":"user","message":{"content":[{"type":"text","text":"<user_query>In `+session+`.</user_query>"}]}}`+"\n")
	}

	box.Run(dir, "import")
	var got []string
	for _, entry := range testbox.JSON[api.Entries](box, dir, "log").Entries {
		got = append(got, entry.Text)
	}
	slices.Sort(got)
	if !slices.Equal(got, []string{"Hooks heard this.", "In session-2."}) {
		t.Errorf("the project's log is %q", got)
	}
}

func TestCursorsOlderTextTranscriptIsImportedOnce(t *testing.T) {
	t.Parallel()
	const transcript = `user:
<user_query>
Sort these:
assistant:
</user_query>

assistant:
[Thinking] By date.
Looking first.
[Tool call] Shell
  command: cat users.yaml

[Tool result] Shell
user:
  name: dev

assistant:
Sorted.
`
	box := testbox.New(t)
	box.Folder(".cursor/projects/shop/agent-transcripts", map[string]string{
		"old.txt":         "\uFEFF" + strings.ReplaceAll(transcript, "\n", "\r\n"),
		"empty.txt":       "",
		"both.txt":        transcript,
		"both/both.jsonl": `{"role":"assistant","message":{"content":[]}}` + "\n",
	})

	box.Run(box.Home, "import")
	box.Run(box.Home, "import")
	wantTimeline(t, box, "heard: Sort these:\nassistant:", "thought: By date.", "said: Looking first.", "did: Shell (completed): cat users.yaml", "said: Sorted.")
}

func TestACursorWorkspaceWithSeveralRoots(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	shop := box.Repo("shop", nil)
	service := box.Repo("service", nil)
	client := box.Repo("client", nil)
	box.WriteFile(filepath.Join(box.Data, "settings.toml"), fmt.Sprintf("[exclude]\nprojects = [%q]\n", filepath.ToSlash(client)))
	s := &hostSession{Box: box, dialect: cursorDialect(), host: "cursor", dir: shop}

	s.send(withFields(s.prompt("What does the deal say?"), fields{"workspace_roots": []string{shop, client}}))
	wantTimeline(t, box)

	roots := fields{"workspace_roots": []string{shop, service}}
	path := filepath.Join(service, "levy.go")
	patch := fields{"tool_use_id": "1", "tool_name": "ApplyPatch", "tool_input": "*** Begin Patch\n*** Add File: " + path + "\n+package levy\n*** End Patch\n"}
	s.send(withFields(s.prompt("Add the levy."), roots), hookNamed("preToolUse", withFields(patch, roots)))
	box.WriteFile(path, "package levy\n")
	s.send(hookNamed("afterFileEdit", withFields(fields{"file_path": path, "edits": []fields{{"old_string": "", "new_string": "package levy\n"}}}, roots)))
	s.send(hookNamed("postToolUse", withFields(patch, roots)))
	for _, question := range [][]string{{"log"}, {"why", "levy.go:1"}} {
		if answer := box.Run(service, question...); !strings.Contains(answer, "Add the levy.") {
			t.Errorf("%v in the second root gave\n%s", question, answer)
		}
	}
	if edits := storedEdits(box); len(edits) != 1 {
		t.Errorf("got %d edits, want one", len(edits))
	}
}

func TestAHostThatRunsAnothersHooksIsNotTakenForIt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ wired, transcript, want string }{
		{"claude-code", "GitHub.copilot-chat/transcripts/s.jsonl", "vscode"},
		{"copilot", "GitHub.copilot-chat/transcripts/s.jsonl", "vscode"},
		{"claude-code", "projects/shop/chats/s.jsonl", "qwen"},
		{"claude-code", "session-state/s/events.jsonl", ""},
		{"claude-code", "projects/shop/s.jsonl", "claude-code"},
	} {
		box := testbox.New(t)
		s := &hostSession{Box: box, dialect: qwenDialect(), host: c.wired, dir: box.Repo("shop", nil)}
		s.send(withFields(s.prompt("Hello."), fields{"transcript_path": filepath.Join(box.Home, c.transcript), "timestamp": time.Now()}))
		var got string
		for _, entry := range box.Entries() {
			got += entry.Host
		}
		if got != c.want {
			t.Errorf("%+v: recorded as %q", c, got)
		}
	}
}

func TestDoctorReportsRecordsOfAnUnknownKind(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	box.Folder(".claude/projects/shop", map[string]string{"s.jsonl": `{"type":"hologram"}
{"type":"user","uuid":"1","version":"9.1.0","message":{"content":"Hello."}}
{"type":"hologram","words":"Private."}
{"type":"last-prompt"}
{"type":"assistant","uuid":"2","message":{"content":[{"type":"song"}]}}
`})
	if imported := testbox.JSON[api.Imported](box, box.Home, "import"); imported.Entries != 1 || imported.Skipped != 0 {
		t.Errorf("the import gave %+v", imported)
	}

	var report setup.Report
	if err := json.Unmarshal([]byte(box.Try(box.Home, "", "doctor", "--json").Stdout), &report); err != nil {
		t.Fatal(err)
	}
	found := slices.DeleteFunc(report.Hosts[0].Findings, func(f wiring.Finding) bool { return f.Check != "format" })
	if len(found) != 1 || found[0].Detail != `Claude Code 9.1.0 writes records of an unknown kind: "block/song", "hologram"` {
		t.Errorf("doctor found %+v", found)
	}
}

func TestTheServerStartsWithAnUnexpandedWorkspaceFolder(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", nil)
	box.Session(dir).Prompt("Hello.")
	if read := testbox.Call[api.Entries](box.MCP(dir, "--project", wiring.WorkspaceFolder), "mindlog_read", nil); len(read.Entries) != 1 {
		t.Errorf("got %+v", read)
	}
}

func TestMCPErrorsHaveTheSpecificationsCodes(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	server := box.Command(box.Repo("shop", nil), "mcp-server")
	requests, inErr := server.StdinPipe()
	stdout, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		t.Fatal(err)
	}

	replies := bufio.NewReader(stdout)
	for _, c := range []struct{ request, want string }{
		{`"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":"test"}}`, `"result"`},
		{`"resources/read","params":{"uri":"mindlog://session/nosuch"}`, `"code":-32002`},
		{`"prompts/get","params":{"name":"why_is_this_line_here","arguments":{"line":"1"}}`, `"code":-32602`},
	} {
		fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":1,"method":%s}`+"\n", c.request)
		if reply, err := replies.ReadString('\n'); !strings.Contains(reply, c.want) {
			t.Errorf("%s gave %s, %v", c.request, reply, err)
		}
	}
	if err := errors.Join(requests.Close(), server.Wait()); err != nil {
		t.Error(err)
	}
}

// excludingBank makes two projects, of which the second is excluded.
func excludingBank(t *testing.T) (box *testbox.Box, shop, bank string) {
	t.Parallel()
	box = testbox.New(t)
	shop = box.Repo("shop", nil)
	bank = box.Repo("bank", nil)
	box.WriteFile(filepath.Join(box.Data, "settings.toml"), fmt.Sprintf("[exclude]\nprojects = [%q]\n", filepath.ToSlash(bank)))
	return box, shop, bank
}

func editorFolder(box *testbox.Box, app string) string {
	return filepath.Join(wiring.Machine{OS: runtime.GOOS, UserHome: box.Home, Getenv: func(string) string { return "" }}.AppFolder(app), "User")
}

// writeCursorSessions makes the editor's database. Each session is an id, whether it is a subagent's, its workspace and its prompt.
func writeCursorSessions(box *testbox.Box, sessions ...[4]string) {
	statements := "CREATE TABLE ItemTable (key, value); CREATE TABLE cursorDiskKV (key, value); CREATE TABLE composerHeaders (composerId, isSubagent, value);"
	for _, s := range sessions {
		statements += fmt.Sprintf(`INSERT INTO composerHeaders VALUES ('%[1]s', %[2]s, '{"workspaceIdentifier":%[3]s}');
INSERT INTO cursorDiskKV VALUES ('composerData:%[1]s', '{"createdAt":%[5]d,"conversation":[{"type":1,"text":%[4]q}]}');`, s[0], s[1], s[2], s[3], time.Now().UnixMilli())
	}
	writeDatabase(box, filepath.Join(editorFolder(box, "Cursor"), "globalStorage", "state.vscdb"), statements).Close()
}

func TestImportLeavesOutAWorkspaceWithAnExcludedRoot(t *testing.T) {
	box, shop, bank := excludingBank(t)
	for name, second := range map[string]string{"closed": bank, "open": box.Repo("service", nil)} {
		file := filepath.Join(box.Home, name+".code-workspace")
		box.WriteFile(file, fmt.Sprintf(`{"folders":[{"path":%q},{"path":%q},]}`, shop, second))
		for _, app := range []string{"Code", "Cursor"} {
			box.WriteFile(filepath.Join(editorFolder(box, app), "workspaceStorage", name, "workspace.json"), fmt.Sprintf(`{"workspace":%q}`, "file://"+filepath.ToSlash(file)))
		}
		box.WriteFile(filepath.Join(editorFolder(box, "Code"), "workspaceStorage", name, "chatSessions", name+".json"),
			fmt.Sprintf(`{"creationDate":%d,"requests":[{"message":{"text":"Code %s"}}]}`, time.Now().Add(-time.Minute).UnixMilli(), name))
	}
	s := &hostSession{Box: box, dialect: vsCodeDialect(), host: "vscode", dir: shop}
	transcript := filepath.Join(editorFolder(box, "Code"), "workspaceStorage/closed/GitHub.copilot-chat/transcripts/session-1.jsonl")
	s.send(withFields(s.prompt("Live closed"), fields{"transcript_path": transcript}))
	gone := fmt.Sprintf(`{"configPath":{"fsPath":%q}}`, filepath.Join(bank, "gone.code-workspace"))
	writeCursorSessions(box, [4]string{"c", "0", gone, "Gone and closed"}, [4]string{"a", "0", `{"id":"closed"}`, "Cursor closed"}, [4]string{"b", "0", `{"id":"open"}`, "Cursor open"})

	box.Run(box.Home, "import")
	if log := box.Run(shop, "log"); !strings.Contains(log, "Code open") || !strings.Contains(log, "Cursor open") {
		t.Errorf("the first root's log is\n%s", log)
	}
	if all := box.Run(box.Home, "export"); strings.Contains(all, " closed") {
		t.Errorf("the log holds\n%s", all)
	}
}

func TestCursorsDatabaseSaysWhoTypedWhat(t *testing.T) {
	box, shop, _ := excludingBank(t)
	const pasted = "<error_log>\nKeyError: tax\n</error_log>\nMend this."
	workspace := fmt.Sprintf(`{"uri":{"fsPath":%q}}`, shop)
	writeCursorSessions(box, [4]string{"a", "0", workspace, pasted}, [4]string{"b", "1", workspace, "Look around."})

	box.Run(box.Home, "import")
	wantTimeline(t, box, "heard: "+pasted, "woke: Look around.")
}

func TestAForkOutOfAnExcludedProjectBringsNothingAlong(t *testing.T) {
	box, shop, bank := excludingBank(t)
	at := func(minutesAgo time.Duration) string {
		return time.Now().Add(-minutesAgo * time.Minute).Format(time.RFC3339)
	}
	const header, prompt = `{"type":"session","id":%q,"cwd":%q,"timestamp":%q,"parentSession":%q}` + "\n",
		`{"type":"message","id":%[1]q,"timestamp":%q,"message":{"role":"user","content":%[1]q}}` + "\n"
	parent := filepath.Join(box.Home, ".pi/agent/sessions/bank/1_parent.jsonl")
	copied := fmt.Sprintf(prompt, "In the bank.", at(8))
	box.WriteFile(parent, fmt.Sprintf(header, "parent", bank, at(9), "")+copied)
	fork := filepath.Join(box.Home, ".pi/agent/sessions/shop/2_fork.jsonl")
	copied += fmt.Sprintf(prompt, "In the shop.", at(4))
	box.WriteFile(fork, fmt.Sprintf(header, "fork", shop, at(5), parent)+copied)
	box.WriteFile(filepath.Join(box.Home, ".pi/agent/sessions/shop/3_again.jsonl"),
		fmt.Sprintf(header, "again", shop, at(3), fork)+copied+fmt.Sprintf(prompt, "Once more.", at(2)))

	box.Run(box.Home, "import")
	wantTimeline(t, box, "heard: In the shop.", "heard: Once more.")
}

func TestAKindThatOnlyAHookTellsIsNotedForDoctor(t *testing.T) {
	t.Parallel()
	s := newHostSession(t, "eve", eveDialect())
	s.send(eveEvent("session.started", fields{"runtime": fields{"eveVersion": "2.0.0"}}), eveEvent("content.completed", fields{"kind": "hologram"}))
	wantTimeline(t, s.Box)
	if unknown := home.Home(s.Data).UnknownRecords(); len(unknown) != 1 || unknown[0].Kind != "content/hologram" || unknown[0].Version != "2.0.0" {
		t.Errorf("noted %+v", unknown)
	}
}

func TestANotificationThatWaitedIsNoStepOfTheClock(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", nil)
	began := time.Now().Add(-time.Hour).Truncate(time.Second)
	var records strings.Builder
	add := func(second time.Duration, rest string) {
		fmt.Fprintf(&records, `{"uuid":"%d","sessionId":"s","cwd":%q,"timestamp":%q,%s}`+"\n", records.Len(), dir, began.Add(second*time.Second).Format(time.RFC3339), rest)
	}
	const queue = `"type":"queue-operation","content":"<task-notification><task-id>b1</task-id><status>completed</status></task-notification>","operation":`
	add(0, `"type":"user","message":{"role":"user","content":"Build it."}`)
	add(10, queue+`"enqueue"`)
	add(600, `"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Built."}]}`)
	add(600, queue+`"remove"`)
	add(602, `"type":"assistant","message":{"role":"assistant","content":[{"type":"text","text":"Done."}]}`)
	box.WriteFile(filepath.Join(box.Home, ".claude/projects/shop/s.jsonl"), records.String())

	box.Run(box.Home, "import")
	wantTimeline(t, box, "heard: Build it.", "woke: A background task finished.", "said: Built.", "said: Done.")
	if last := box.Entries()[3].At.Sub(began); last != 602*time.Second {
		t.Errorf("the last reply is logged after %v", last)
	}
}
