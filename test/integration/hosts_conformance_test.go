package integration

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
	"github.com/mindlog/mindlog/store/event"
)

// TestHostsConform holds every host to the same behaviour, through its real hook.
func TestHostsConform(t *testing.T) {
	t.Parallel()
	dialects := map[string]dialect{"claude-code": claudeCodeDialect(), "codex": codexDialect(), "gemini": geminiDialect(),
		"cursor": cursorDialect(), "eve": eveDialect(), "eve 0.80": formerEveDialect(), "generic": genericDialect(),
		"opencode": openCodeDialect(), "pi": piDialect(), "copilot": copilotDialect(), "qwen": qwenDialect(), "vscode": vsCodeDialect()}
	behaviours := map[string]func(*hostSession, *testing.T){
		"explains a line":      (*hostSession).explainsALine,
		"keeps output aside":   (*hostSession).keepsOutputAside,
		"counts prompts":       (*hostSession).countsPrompts,
		"holds a promise":      (*hostSession).holdsAPromise,
		"briefs":               (*hostSession).briefs,
		"keeps secrets out":    (*hostSession).keepsSecretsOut,
		"gives notices":        (*hostSession).givesNotices,
		"shrugs off bad input": (*hostSession).shrugsOffBadInput,
	}
	for _, host := range hosts.All() {
		if _, known := dialects[host.Name()]; !known {
			t.Fatalf("%s has no dialect in the conformance suite", host.Name())
		}
	}
	for version, d := range dialects {
		host, _, _ := strings.Cut(version, " ")
		for name, behaviour := range behaviours {
			t.Run(version+"/"+name, func(t *testing.T) {
				t.Parallel()
				behaviour(newHostSession(t, host, d), t)
			})
		}
	}
}

type hostSession struct {
	*testbox.Box
	dialect
	host, dir string
	turn      int
	records   string
}

func newHostSession(t *testing.T, host string, d dialect) *hostSession {
	box := testbox.New(t)
	return &hostSession{Box: box, dialect: d, host: host, dir: box.Repo("shop", map[string]string{"ship.js": "const base = 5;\n"})}
}

// send runs the hook for each payload, and returns the last reply.
func (s *hostSession) send(payloads ...fields) (reply fields) {
	s.T.Helper()
	for _, payload := range payloads {
		turn := fmt.Sprint("turn-", s.turn)
		if inner, ok := payload["event"].(fields); ok { // eve names the turn inside
			payload = withFields(payload, eveEvent(inner["type"].(string), withFields(inner["data"].(fields), fields{"turnId": turn})))
		}
		if record, ok := payload[written].(fields); ok {
			s.write(record)
			continue
		}
		encoded, err := json.Marshal(withFields(s.common("session-1", s.dir, turn), payload), json.Deterministic(true))
		if err != nil {
			s.T.Fatal(err)
		}
		reply = s.sendRaw(string(encoded))
	}
	return reply
}

// write adds a record to the transcript, which hooks name from then on.
func (s *hostSession) write(record fields) {
	s.T.Helper()
	encoded, err := json.Marshal(withFields(record, fields{"id": fmt.Sprint(len(s.records)), "timestamp": time.Now()}))
	if err != nil {
		s.T.Fatal(err)
	}
	s.records += string(encoded) + "\n"
	s.WriteFile(s.transcript(s.dir), s.records)
}

func (s *hostSession) sendRaw(payload string) (reply fields) {
	s.T.Helper()
	result := s.Try(s.dir, payload, "hook", s.host)
	if result.Code != 0 || result.Stdout != "" && json.Unmarshal([]byte(result.Stdout), &reply) != nil {
		s.T.Fatalf("%s: the hook gave %+v", payload, result)
	}
	return reply
}

func (s *hostSession) ask(text string) {
	s.turn++
	s.send(s.prompt(text))
	s.writePrompt(text)
}

func (s *hostSession) writePrompt(text string) {
	if s.writesPrompts {
		s.send(eventRecord("user.message", fields{"content": text}))
	}
}

func (s *hostSession) run(command, output string) {
	pre, post := s.shell("shell-1", command, output)
	s.send(pre...)
	s.TrySh(s.dir, command)
	s.send(post...)
}

func (s *hostSession) texts(kind event.Kind) (texts []string) {
	for _, entry := range s.Entries() {
		if entry.Kind == kind {
			texts = append(texts, entry.Text)
		}
	}
	return texts
}

func replyText(reply fields, path string) string {
	if first, rest, nested := strings.Cut(path, "."); nested {
		inner, _ := reply[first].(fields)
		return replyText(inner, rest)
	}
	text, _ := reply[path].(string)
	return text
}

func (s *hostSession) explainsALine(t *testing.T) {
	const request, before, after = "Add a surcharge for heavy parcels.", "const base = 5;\n", "const base = 5;\nconst surcharge = 2;\n"
	s.ask(request)
	path := filepath.Join(s.dir, "ship.js")
	pre, post := s.rewrite("write-1", path, before, after)
	s.send(pre...)
	s.WriteFile(path, after)
	s.send(post...)
	want := map[string]string{"ship.js:1": "outside", "ship.js:2": "agent"}
	if !s.remote {
		s.run("echo 'const limit = 20;' > limit.js", "")
		want["limit.js:1"] = "agent"
	}
	s.send(s.stop("Added.")...)

	type answer struct {
		Spans []struct {
			Origin string `json:"origin"`
		} `json:"spans"`
		Edits []struct {
			Host    string `json:"host"`
			Request string `json:"user_request"`
		} `json:"edits"`
	}
	for line, origin := range want {
		why := testbox.JSON[answer](s.Box, s.dir, "why", line)
		if len(why.Spans) != 1 || why.Spans[0].Origin != origin || origin == "agent" && (len(why.Edits) != 1 || why.Edits[0].Host != s.host || why.Edits[0].Request != request) {
			t.Errorf("%s should be %s: %+v", line, origin, why)
		}
	}
	if edits := storedEdits(s.Box); len(edits) != len(want)-1 {
		t.Errorf("got %d edits, want %d", len(edits), len(want)-1)
	}
}

func (s *hostSession) keepsOutputAside(t *testing.T) {
	const output = "--- FAIL: TestFee (0.00s)\nFAIL\nFAIL\tshop\t0.1s"
	s.ask("Run the tests.")
	s.run("true || go test ./...", output)
	s.send(s.stop("One test fails.")...)
	entries := s.Entries()
	if len(entries) != 3 || entries[0].Text != "Run the tests." || entries[2].Text != "One test fails." {
		t.Fatalf("got %q", s.Timeline())
	}
	did := testbox.JSON[api.Entries](s.Box, s.dir, "log", "--id", entries[1].ID).Entries[0]
	if !strings.HasSuffix(did.Text, "(completed): true || go test ./...") || did.Output != output || did.Verdict != event.Fail || did.Host != s.host || did.SessionID != "session-1" {
		t.Errorf("got %+v", did)
	}
}

func (s *hostSession) countsPrompts(t *testing.T) {
	for turn := range 2 {
		s.turn++
		// A host that gives no id for the prompt gives two hooks the same time.
		payload := withFields(s.prompt("yes"), fields{"id": fmt.Sprint(turn), "timestamp": time.Now().Format(time.RFC3339Nano)})
		s.send(payload, payload)
		s.writePrompt("yes")
		s.send(s.stop("Done.")...)
	}
	s.ask("  \n")
	s.ask(capture.Marker + " You promised more work.")
	if heard := s.texts(event.Heard); !slices.Equal(heard, []string{"yes", "yes"}) {
		t.Errorf("heard %q", heard)
	}
}

func (s *hostSession) holdsAPromise(t *testing.T) {
	s.ask("Fix the fee.")
	if reply := s.send(s.stop("The fee is fixed.")...); reply != nil {
		t.Errorf("a plain answer got %v", reply)
	}
	s.ask("Now the tax.")
	reply := s.send(s.stop("I'll run the tests and report back.")...)
	if s.hold == "" && reply != nil || s.hold != "" && !strings.HasPrefix(replyText(reply, s.hold), capture.Marker) {
		t.Errorf("a promise got %v", reply)
	}
}

func (s *hostSession) briefs(t *testing.T) {
	if s.compact == nil {
		t.Skip("the host shows a compaction only in its transcript")
	}
	s.ask("Never touch the tax rate.")
	reply := s.send(s.compact...)
	if s.context == "" && reply != nil || s.context != "" && !strings.Contains(replyText(reply, s.context), "Never touch the tax rate.") {
		t.Errorf("a compaction got %v", reply)
	}
	if woke := s.texts(event.Woke); len(woke) != 1 {
		t.Errorf("woke %q", woke)
	}
}

func (s *hostSession) keepsSecretsOut(t *testing.T) {
	const secret = "Zq8kV3mTx9Lw2Rb7"
	s.ask("Use DB_PASSWORD=" + secret)
	path := filepath.Join(s.dir, "ship.js")
	before := s.ReadFile(path)
	after := before + `const apiKey = "` + secret + "\";\n"
	pre, post := s.rewrite("write-1", path, before, after)
	s.send(pre...)
	s.WriteFile(path, after)
	s.send(post...)
	s.run("true", "DB_PASSWORD="+secret)
	s.send(s.stop("It has DB_PASSWORD=" + secret)...)

	all := s.Run(s.dir, "export")
	if strings.Contains(all, secret) || strings.Count(all, "DB_PASSWORD=") < 3 || !strings.Contains(all, "apiKey") {
		t.Errorf("the log holds\n%s", all)
	}
}

func (s *hostSession) shrugsOffBadInput(t *testing.T) {
	for _, payload := range []string{"", "null", "[]", `{"session_id":`, `{"session_id":7,"event":7}`, "\xff\xfe"} {
		if reply := s.sendRaw(payload); reply != nil {
			t.Errorf("%q got %v", payload, reply)
		}
	}
	s.send(s.unknown)
	encoded, err := json.Marshal(withFields(s.common("session-1", s.dir, "turn"), s.prompt("Still here.")))
	if err != nil {
		t.Fatal(err)
	}
	s.sendRaw("\uFEFF" + string(encoded) + "\r\n")
	if got := s.Timeline(); !slices.Equal(got, []string{"heard: Still here."}) {
		t.Errorf("got %q", got)
	}
}
