package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
)

// meteredHost counts the bytes that its readers are shown.
type meteredHost struct {
	capture.Archive
	shown *int
}

type readerFunc func([]byte) ([]capture.Observation, error)

func (f readerFunc) Read(record []byte) ([]capture.Observation, error) { return f(record) }

func (h meteredHost) NewReader(path string) capture.Reader {
	reader := h.Archive.NewReader(path)
	return readerFunc(func(record []byte) ([]capture.Observation, error) {
		*h.shown += len(record)
		return reader.Read(record)
	})
}

// readInParts appends each part to a transcript and reads on, after a restart if asked.
// It returns what the last part told, and how many bytes a reader was shown for it.
func readInParts(t *testing.T, hostName, path string, restart bool, parts ...string) (told []capture.Observation, shown int) {
	host, _ := hosts.Named(hostName)
	source := archiveSource{meteredHost{host.(capture.Archive), &shown}}
	open := source.Open(path)
	var cursor capture.Cursor
	for i := range parts {
		err := os.WriteFile(path, []byte(strings.Join(parts[:i+1], "")), 0o600)
		if err != nil {
			t.Fatal(err)
		}
		if restart {
			open = source.Open(path)
		}
		told = nil
		shown = 0
		cursor.Position, err = open.Read(t.Context(), cursor, func(record capture.Record) error {
			told = append(told, record.Observations...)
			return record.Err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return told, shown
}

func TestANewReaderGoesOnLikeTheOldFromAFractionOfTheFile(t *testing.T) {
	claude := func(role, content, more string) string {
		return fmt.Sprintf(`{"type":%q,"sessionId":"s1","cwd":"/shop","message":{"model":"m","content":%s}%s}`+"\n", role, content, more)
	}
	use := func(id, input string) string {
		return claude("assistant", `[{"type":"tool_use","id":"`+id+`","name":"Bash","input":`+input+`}]`, "")
	}
	result := func(id, more string) string {
		return claude("user", `[{"type":"tool_result","tool_use_id":"`+id+`","content":"ok"}]`, more)
	}
	codex := func(kind, payload string) string { return `{"type":"` + kind + `","payload":` + payload + "}\n" }
	codexTurn := func(n int) string {
		return codex("event_msg", fmt.Sprintf(`{"type":"task_started","turn_id":"0199aaaa-bbbb-7ccc-8ddd-%012d"}`, n)) +
			codex("turn_context", `{"cwd":"/shop/api","model":"m"}`) + codex("event_msg", `{"type":"user_message","message":"Go on."}`)
	}
	codexSays := func(words string) string { return codex("event_msg", `{"type":"agent_message","message":"`+words+`"}`) }
	long := strings.Repeat("word ", 20_000)
	claudeWork := strings.Repeat(claude("assistant", `"`+long+`"`, ""), 100)

	for name, c := range map[string]struct{ host, before, after string }{
		"a call, a task and a turn that began long ago": {
			"claude-code",
			claude("user", `"Begin."`, "") + claudeWork + use("bg", `{"command":"make"}`) + result("bg", `,"toolUseResult":{"backgroundTaskId":"b1"}`) +
				claude("user", `"Go on."`, `,"promptId":"p2"`) + use("slow", `{"command":"sleep 999"}`) + claudeWork,
			result("slow", "") + claude("user", `"<task-notification><task-id>b1</task-id><status>failed</status></task-notification>"`, ""),
		},
		"a header, and words that recur in a turn": {
			"codex",
			codex("session_meta", `{"id":"s1","cwd":"/shop"}`) + codexTurn(1) + strings.Repeat(codexSays(long), 200) + codexTurn(2) + codexSays("Done."),
			codexSays("Done.") + codexTurn(3) + codexSays("Done."),
		},
	} {
		path := filepath.Join(t.TempDir(), "t.jsonl")
		want, _ := readInParts(t, c.host, path, false, c.before, c.after)
		got, shown := readInParts(t, c.host, path, true, c.before, c.after)
		if len(want) < 3 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: after a restart\n got %+v\nwant %+v", name, got, want)
		}
		if shown > maxOpening+2*maxStretch {
			t.Errorf("%s: the new reader was shown %d of %d bytes", name, shown, len(c.before))
		}
	}
}
