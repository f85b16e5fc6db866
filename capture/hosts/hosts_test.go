package hosts_test

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/store/event"
)

// captures visits each file in testdata: hooks' payloads, or a transcript's records.
func captures(t testing.TB, visit func(host, path string, lines [][]byte)) {
	t.Helper()
	err := filepath.WalkDir("testdata", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".jsonl" {
			return err
		}
		content, err := os.ReadFile(path)
		lines := bytes.Split(bytes.TrimSpace(content), []byte("\n"))
		for i := 0; i < len(lines) && err == nil && isHooks(path); i++ {
			var hook struct {
				Payload jsontext.Value `json:"payload"`
			}
			err = json.Unmarshal(lines[i], &hook)
			lines[i] = hook.Payload
		}
		visit(strings.Split(filepath.ToSlash(path), "/")[1], path, lines)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func isHooks(path string) bool { return filepath.Base(path) == "hooks.jsonl" }

func archives() (all []capture.Archive) {
	for _, host := range hosts.All() {
		if archive, ok := host.(capture.Archive); ok {
			all = append(all, archive)
		}
	}
	return all
}

func TestOnlyItsOwnHostRecognizesATranscript(t *testing.T) {
	captures(t, func(owner, path string, lines [][]byte) {
		for _, archive := range archives() {
			source, _ := archive.(capture.Source)
			if source != nil && source.Claims(path) {
				continue
			}
			own := archive.Name() == owner && !isHooks(path)
			for i, line := range lines {
				if got := archive.Recognize(line); got && !own || !got && own && i == 0 {
					t.Errorf("%s:%d: %s says %v", path, i+1, archive.Name(), got)
				}
			}
		}
	})
}

// A reader that passed over a new kind of record in silence would let capture thin out unnoticed.
func TestEveryReaderTellsWhatItDoesNotKnow(t *testing.T) {
	for _, archive := range archives() {
		reader, ok := archive.NewReader(filepath.Join(t.TempDir(), "session.jsonl")).(capture.Surveyor)
		if !ok {
			t.Fatalf("%s's reader is no Surveyor", archive.Name())
		}

		observations, err := reader.Read([]byte(`{"type":"hologram","id":"1","uuid":"1"}`))
		if unknown := reader.TakeUnknown(); len(unknown) != 1 || !strings.HasSuffix(unknown[0].Kind, "hologram") || len(observations) > 0 || err != nil {
			t.Errorf("%s noted %+v, and gave %+v, %v", archive.Name(), unknown, observations, err)
		}
	}
}

func TestCallersAreIdentified(t *testing.T) {
	claudeShell := map[string]string{"CLAUDE_CODE_SESSION_ID": "old"}
	for _, c := range []struct {
		client string
		meta   map[string]any
		env    map[string]string
		host   string
		origin capture.Origin
	}{
		{"claude-code", map[string]any{"claudecode/toolUseId": "toolu_1"}, claudeShell, "claude-code", capture.Origin{Call: "toolu_1", Likely: "old"}},
		{"", nil, claudeShell, "claude-code", capture.Origin{Likely: "old"}},
		{"codex-mcp-client", map[string]any{"sessionId": "parent", "threadId": "child"}, claudeShell, "codex", capture.Origin{Session: "parent"}},
		{"", nil, map[string]string{"CODEX_SESSION_ID": "s"}, "codex", capture.Origin{Session: "s"}},
		{"gemini-cli-mcp-client", nil, claudeShell, "gemini", capture.Origin{}},
		{"cursor-vscode", nil, claudeShell, "cursor", capture.Origin{}},
		{"opencode", nil, nil, "opencode", capture.Origin{}},
		{"", nil, map[string]string{"OPENCODE": "1", "OPENCODE_SESSION_ID": "s"}, "opencode", capture.Origin{Session: "s"}},
		{"pi", nil, map[string]string{"PI_SESSION_ID": "outer"}, "pi", capture.Origin{}},
		{"", nil, map[string]string{"PI_SESSION_ID": "s"}, "pi", capture.Origin{Session: "s"}},
		{"copilot-cli", nil, map[string]string{"COPILOT_AGENT_SESSION_ID": "s"}, "copilot", capture.Origin{Likely: "s"}},
		{"qwen-cli-mcp-client-mindlog", nil, map[string]string{"QWEN_CODE_SESSION_ID": "s"}, "qwen", capture.Origin{Likely: "s"}},
		{"Visual Studio Code", map[string]any{"vscode.conversationId": "s"}, nil, "vscode", capture.Origin{Likely: "s"}},
		{"claude-ai", nil, nil, "", capture.Origin{}},
	} {
		var name string
		var found capture.Origin
		for _, host := range hosts.All() {
			if client, ok := host.(capture.Client); ok {
				if origin, ok := client.Identify(c.client, c.meta, func(key string) string { return c.env[key] }); ok {
					name, found = name+host.Name(), origin
				}
			}
		}
		if name != c.host || found != c.origin {
			t.Errorf("%+v: got %q, %+v", c, name, found)
		}
	}
}

func TestOnlyATrustworthyFlagSaysThatATurnWasNotHeld(t *testing.T) {
	for _, c := range []struct {
		host, fields string
		want         bool
	}{
		{"claude-code", `"Stop","stop_hook_active":false`, true},
		{"claude-code", `"Stop","stop_hook_active":true`, false},
		{"claude-code", `"Stop"`, false},
		{"codex", `"Stop","stop_hook_active":false`, true},
		{"gemini", `"AfterAgent","stop_hook_active":false`, false},
	} {
		host, _ := hosts.Named(c.host)
		if signal, err := host.Inspect([]byte(`{"session_id":"s","hook_event_name":` + c.fields + `}`)); err != nil || signal.Unheld != c.want {
			t.Errorf("%+v: got %+v, %v", c, signal, err)
		}
	}
}

// seed adds runs of a few lines, since a result means little without its call.
func seed(f *testing.F, hooks bool) {
	const run = 4
	captures(f, func(_, path string, lines [][]byte) {
		for i := 0; i < len(lines) && isHooks(path) == hooks; i += run {
			f.Add(bytes.Join(lines[i:min(i+run+1, len(lines))], []byte("\n")))
		}
	})
}

// wellFormed checks what ingest takes for granted, and that a replay gives the same.
func wellFormed(t *testing.T, host string, observe func() []capture.Observation) {
	t.Helper()
	observations := observe()
	if !reflect.DeepEqual(observations, observe()) {
		t.Errorf("%s: a replay gives other observations", host)
	}
	for _, o := range observations {
		if o.ID == "" || o.Kind == "" || (o.Kind == event.Did) != (o.Run != nil) || (o.Kind == event.Edited) != (o.Edit != nil) {
			t.Errorf("%s: malformed observation %+v", host, o)
		}
		if o.Kind == event.Heard && strings.HasPrefix(o.Text, capture.Marker) {
			t.Errorf("%s: mindlog's own words were heard: %q", host, o.Text)
		}
		for _, hunk := range cmp.Or(o.Edit, &event.Edit{}).Hunks {
			for _, line := range hunk.Lines {
				if line == "" || !strings.ContainsAny(line[:1], " +-") {
					t.Errorf("%s: malformed hunk %q", host, hunk.Lines)
				}
			}
		}
	}
}

func FuzzHooks(f *testing.F) {
	// Some hosts' hooks look for their history, and must not find this machine's.
	for _, variable := range []string{"HOME", "USERPROFILE", "XDG_DATA_HOME", "COPILOT_HOME"} {
		f.Setenv(variable, f.TempDir())
	}
	seed(f, true)
	f.Add([]byte(`{"conversation_id":"s","hook_event_name":"afterFileEdit","file_path":"a","edits":[{"old_string":"x","new_string":"y"}]}`))
	f.Add([]byte(`{"session_id":"s","kind":"did","edits":[{"path":"a","diff":"@@ -1 +1 @@\n-x\n+y"}]}`))
	f.Fuzz(func(t *testing.T, payloads []byte) {
		for _, host := range hosts.All() {
			wellFormed(t, host.Name(), func() (all []capture.Observation) {
				decoder := host.NewDecoder()
				for payload := range bytes.Lines(payloads) {
					signal, err := host.Inspect(payload)
					if reply := host.Respond(signal, capture.Reply{Hold: string(payload)}); reply != nil && !jsontext.Value(reply).IsValid() {
						t.Errorf("%s: the reply is not JSON: %s", host.Name(), reply)
					}
					if err == nil && signal.Phase != capture.Ignored {
						observations, _ := decoder.Decode(&capture.Delivery{ID: "1", Signal: signal, Payload: payload})
						all = append(all, observations...)
					}
				}
				return all
			})
		}
	})
}

func FuzzTranscripts(f *testing.F) {
	seed(f, false)
	path := filepath.Join(f.TempDir(), "session.jsonl")
	f.Fuzz(func(t *testing.T, records []byte) {
		for _, archive := range archives() {
			wellFormed(t, archive.Name(), func() (all []capture.Observation) {
				reader := archive.NewReader(path)
				for record := range bytes.Lines(records) {
					archive.Recognize(record)
					observations, _ := reader.Read(record)
					all = append(all, observations...)
				}
				return all
			})
		}
	})
}
