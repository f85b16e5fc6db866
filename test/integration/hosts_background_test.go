package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// generator is a program of which nothing is known, so that any change may be its doing.
const generator = "./generate"

func (s *hostSession) expectRates(origin string) {
	s.T.Helper()
	if why := s.Run(s.dir, "why", "rates.js:1", "--json"); !strings.Contains(why, `"origin":"`+origin+`"`) {
		s.T.Errorf("the line should be %s: %s", origin, why)
	}
}

func copilotCall(tool string, args fields, result string) []fields {
	call := fields{"toolName": tool, "toolArgs": args}
	return []fields{call, withFields(call, fields{"toolResult": fields{"textResultForLlm": result}})}
}

func TestCopilotsBackgroundCommandIsCreditedOnlyIfItFinishes(t *testing.T) {
	t.Parallel()
	const inBackground, outlasting = "<command started in background with shellId: 7>", "Working\n<command with shellId: 7 is still running after 30 seconds.>"
	shell := fields{"shellId": "7"}
	for name, c := range map[string]struct {
		command, result string
		end             []fields
		origin          string
	}{
		"announced": {generator, inBackground, []fields{eventRecord("system.notification", fields{"content": "Done.", "kind": shell})}, "agent"},
		"read":      {generator, outlasting, copilotCall("read_bash", shell, "\n<shellId: 7 completed with exit code 0>"), "agent"},
		"run again": {generator, inBackground, slices.Concat(
			copilotCall("bash", fields{"command": generator}, "Busy.\n<shellId: 8 completed with exit code 1>"),
			copilotCall("read_bash", shell, "\n<shellId: 7 completed with exit code 0>")), "agent"},
		"stopped": {generator, inBackground, copilotCall("stop_bash", shell, "<command with id: 7 stopped>"), "outside"},
		"running": {generator, inBackground, nil, "outside"},
		"after &": {generator + " > rates.js &", "\n<shellId: 7 completed with exit code 0>", nil, "agent"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newHostSession(t, "copilot", copilotDialect())
			s.ask("Generate the rates.")
			s.send(copilotCall("bash", fields{"command": c.command}, c.result)...)
			s.WriteFile(filepath.Join(s.dir, "rates.js"), "const rate = 2;\n")
			s.send(c.end...)
			s.send(s.stop("Generated.")...)
			s.expectRates(c.origin)
		})
	}
}

// A stop's payload lists agents alone. Shells are known by their status files.
func TestQwensBackgroundCommandIsFollowed(t *testing.T) {
	t.Parallel()
	const noProcess = 1<<30 + 1
	for name, c := range map[string]struct {
		status, origin string
		pid            int
	}{
		"completed": {"completed", "agent", noProcess},
		"cancelled": {"cancelled", "outside", noProcess},
		"running":   {"running", "outside", os.Getpid()},
		"killed":    {"running", "outside", noProcess},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newHostSession(t, "qwen", qwenDialect())
			s.ask("Generate the rates.")
			pre, post := aroundTool("PreToolUse", "PostToolUse", toolUse("call_1", "run_shell_command", fields{"command": generator}),
				fields{"tool_response": fields{"llmContent": "Background shell started.\nid: bg_7\npid: 9\n"}})
			s.send(append(pre, post...)...)
			s.WriteFile(filepath.Join(s.dir, "rates.js"), "const rate = 2;\n")

			qwen := filepath.Join(s.Home, ".qwen")
			s.WriteFile(filepath.Join(qwen, "tmp/project/background-shells/session-1/shell-bg_7.status"), fmt.Sprintf(`{"id":"bg_7","status":%q,"pid":%d}`, c.status, c.pid))
			reply := s.send(hookNamed("Stop", fields{
				"last_assistant_message": emptyPromise, "background_tasks": []fields{}, "transcript_path": filepath.Join(qwen, "projects/shop/chats/session-1.jsonl"),
			}))
			if held := reply != nil; held == (name == "running") {
				t.Errorf("a promise got %v", reply)
			}
			s.expectRates(c.origin)
		})
	}
}
