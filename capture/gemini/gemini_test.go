package gemini_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/mindlog/mindlog/capture/gemini"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func ran(name, args, output string) string {
	return fmt.Sprintf(`{"id":"m","type":"gemini","toolCalls":[{"name":%q,"args":%s,"status":"success","result":[{"functionResponse":{"response":{"output":%q}}}]}]}`, name, args, output)
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSessionFiles(t *testing.T) {
	adapttest.Transcripts(t, gemini.Host{}, []adapttest.Case{
		{Name: "one document",
			Records: `{"sessionId":"s","messages":[{"id":"1","type":"user","content":"Hi"},{"id":"2","type":"info","content":"Update!"},` +
				`{"id":"3","type":"user","content":"System: Please continue."},{"id":"4","type":"gemini","content":"Hello.","thoughts":[{"subject":"Greeting","description":"Be brief."}]}]}`,
			Want: `heard "Hi"
				thought "**Greeting**\n\nBe brief."
				said "Hello."`},
		{Name: "what was typed",
			Records: `{"id":"1","type":"user","content":[{"text":"Review the staged changes."}],"displayContent":[{"text":"/review"}]}
				{"id":"2","type":"user","content":"I ran the following shell command:\n` + "```sh\\nls\\n```" + `\n\nThis produced the following result:"}
				{"id":"3","type":"user","content":[{"text":"[mindlog] You promised."},{"text":"<hook_context>x</hook_context>"}]}`,
			Want: "heard \"/review\\n\\nReview the staged changes.\"\nheard \"!ls\""},
		{Name: "an older command that failed",
			Records: ran("run_shell_command", `{"command":"make"}`, "Command: make\nDirectory: (root)\nOutput: no rule\nError: (none)\nExit Code: 2\nSignal: 0\nBackground PIDs: (none)\nProcess Group PGID: 9"),
			Want:    `did run_shell_command (failed) "make" -> "no rule"`},
		{Name: "a replacement without contents",
			Records: ran("replace", `{"file_path":"a","old_string":"x","new_string":"y"}`, "Successfully modified file: /shop/a (1 replacements)."),
			Want: `did replace (completed) "a" -> "Successfully modified file: /shop/a (1 replacements)."
				edit modify /shop/a @0["-x" "+y"]`},
		{Name: "a subagent", Records: `{"sessionId":"a1","kind":"subagent","messages":[{"id":"1","type":"user","content":"Count."}]}`, Want: `woke subagent @a1 "Count."`},
	})
}

func TestTheProjectIsFound(t *testing.T) {
	header := fmt.Sprintf(`{"sessionId":"s","projectHash":"%x"}`, sha256.Sum256([]byte("/shop")))
	prompt := header + "\n" + `{"id":"1","type":"user","content":"Hi"}` + "\n"
	for name, files := range map[string][2]string{
		"from the host's note":     {"tmp/shop/.project_root", "/shop\n"},
		"from the host's list":     {"projects.json", `{"projects":{"/other":"other","/shop":"shop"}}`},
		"from a path and the hash": {"tmp/shop/chats/s.jsonl", prompt + ran("read_file", `{"file_path":"/shop/src/a"}`, "")},
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			session := write(t, filepath.Join(home, "tmp/shop/chats/s.jsonl"), prompt)
			write(t, filepath.Join(home, files[0]), files[1])
			if dir := adapttest.Read(t, gemini.Host{}, session, prompt)[0].Dir; dir != "/shop" {
				t.Errorf("got %q", dir)
			}
		})
	}
}

func TestTheAnswerLeavesOutTheNarration(t *testing.T) {
	transcript := write(t, filepath.Join(t.TempDir(), "s.jsonl"), `{"id":"1","type":"gemini","content":"Done.\nAll pass."}`+"\n"+`{"$set":{}}`+"\n")
	for _, c := range []struct{ transcript, replies, want string }{
		{transcript, "I will report back.\nDone.\nAll pass.", "Done.\nAll pass."},
		{transcript, "I will look. \nNot written yet.", "Not written yet."},
		{"", " I will look. \n \nFirst.  \nSecond.", "First.  \nSecond."},
	} {
		signal, err := gemini.Host{}.Inspect(fmt.Appendf(nil, `{"session_id":"s","hook_event_name":"AfterAgent","transcript_path":%q,"prompt_response":%q}`, c.transcript, c.replies))
		if err != nil || signal.Answer != c.want {
			t.Errorf("%q: got %q, %v", c.replies, signal.Answer, err)
		}
	}
}

func TestNewerSessionFiles(t *testing.T) {
	adapttest.Transcripts(t, gemini.Host{}, []adapttest.Case{
		{Name: "kept messages are written again after a compression", Records: `
			{"id":"1","type":"user","content":"Add it."}
			{"id":"2","type":"gemini","model":"m","content":"Looking."}
			{"id":"3","type":"user","content":"<state_snapshot>Some.</state_snapshot>"}
			{"id":"4","type":"gemini","content":"Understood."}
			{"id":"5","type":"user","content":"Add it."}
			{"id":"6","type":"gemini","content":"Looking."}
			{"$patch":{"removeIds":["1","2"]}}
			{"id":"7","type":"user","content":"Add it."}`, Want: `
			heard "Add it."
			said "Looking."
			woke compaction "The context was compacted." summary "Some."
			heard "Add it."`},
		{Name: "a note is the host's", Records: `
			{"id":"1","type":"user","content":[{"text":"@reviewer Look."},{"text":"\n<system_note>\nHand it on.\n</system_note>\n"}]}`, Want: `
			heard "@reviewer Look."`},
	})
}
