package testbox

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/provenance"
)

// originalFileLimit is the size above which a transcript, unlike a hook, leaves
// out a file's earlier content.
const originalFileLimit = 10_000

// Begin starts a tool call, and returns its id.
func (s *Session) Begin(tool string, input Object) string {
	s.box.T.Helper()
	call := "toolu_" + rand.Text()
	s.Log("assistant", []Object{{"type": "tool_use", "id": call, "name": tool, "input": input}}, nil)
	s.Hook("PreToolUse", Object{"tool_name": tool, "tool_input": input, "tool_use_id": call})
	return call
}

// Finish ends a tool call with its structured response and the text that the
// model is shown. It returns the call's id.
func (s *Session) Finish(call, tool string, input, response Object, shown string, failed bool) string {
	s.box.T.Helper()
	fields := Object{"tool_name": tool, "tool_input": input, "tool_use_id": call}
	var logged any = response
	if failed {
		fields["error"], logged = shown, "Error: "+shown
		s.Hook("PostToolUseFailure", fields)
	} else {
		fields["tool_response"] = response
		s.Hook("PostToolUse", fields)
	}
	if original, _ := response["originalFile"].(string); len(original) > originalFileLimit {
		trimmed := maps.Clone(response)
		trimmed["originalFile"], logged = nil, trimmed
	}
	s.Log("user", []Object{{"type": "tool_result", "tool_use_id": call, "content": shown, "is_error": failed}}, Object{"toolUseResult": logged})
	return call
}

func (s *Session) path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(s.Dir, file)
}

// Read runs the Read tool, and returns the call's id.
func (s *Session) Read(file string) string {
	s.box.T.Helper()
	input, content := Object{"file_path": s.path(file)}, s.box.ReadFile(s.path(file))
	return s.Finish(s.Begin("Read", input), "Read", input, Object{"type": "text", "file": Object{"filePath": s.path(file), "content": content}}, content, false)
}

// Write runs the Write tool, and returns the call's id.
func (s *Session) Write(file, content string) string {
	s.box.T.Helper()
	input := Object{"file_path": s.path(file), "content": content}
	call := s.Begin("Write", input)
	response := Object{"type": "create", "filePath": s.path(file), "content": content, "originalFile": nil, "structuredPatch": []Object{}}
	if before, err := os.ReadFile(s.path(file)); err == nil {
		response["type"], response["originalFile"], response["structuredPatch"] = "update", string(before), patch(string(before), content)
	}
	s.writeNow(s.path(file), content)
	return s.Finish(call, "Write", input, response, "ok", false)
}

// Edit runs the Edit tool on a string that occurs once, and returns the call's id.
func (s *Session) Edit(file, old, replacement string) string {
	s.box.T.Helper()
	onDisk := s.box.ReadFile(s.path(file))
	before := strings.ReplaceAll(onDisk, "\r\n", "\n")
	if n := strings.Count(before, old); n != 1 {
		s.box.T.Fatalf("%q occurs %d times in %s", old, n, file)
	}
	input := Object{"file_path": s.path(file), "old_string": old, "new_string": replacement}
	call, after := s.Begin("Edit", input), strings.Replace(before, old, replacement, 1)
	if before == onDisk {
		s.writeNow(s.path(file), after)
	} else {
		s.writeNow(s.path(file), strings.ReplaceAll(after, "\n", "\r\n"))
	}
	return s.Finish(call, "Edit", input, Object{"filePath": s.path(file), "oldString": old, "newString": replacement,
		"originalFile": before, "structuredPatch": patch(before, after), "replaceAll": false}, "ok", false)
}

// Bash runs a real shell command as the Bash tool, and returns the call's id.
func (s *Session) Bash(command string) string {
	s.box.T.Helper()
	input := Object{"command": command}
	call := s.Begin("Bash", input)
	result := s.box.TrySh(s.Dir, command)
	if result.Code != 0 {
		return s.Finish(call, "Bash", input, nil, fmt.Sprintf("Exit code %d\n%s", result.Code, result.Stdout+result.Stderr), true)
	}
	return s.Finish(call, "Bash", input, Object{"stdout": result.Stdout, "stderr": result.Stderr}, result.Stdout+result.Stderr, false)
}

// patch is a diff as the host writes it, with leading tabs turned into spaces.
func patch(before, after string) []Object {
	hunks := []Object{}
	for _, hunk := range provenance.Diff(before, after) {
		counts, lines := map[byte]int{}, []string{}
		for _, line := range hunk.Lines {
			counts[line[0]]++
			body := strings.TrimLeft(line[1:], "\t")
			lines = append(lines, line[:1]+strings.Repeat("  ", len(line)-1-len(body))+body)
		}
		hunks = append(hunks, Object{"oldStart": hunk.OldStart, "oldLines": counts[' '] + counts['-'],
			"newStart": hunk.NewStart, "newLines": counts[' '] + counts['+'], "lines": lines})
	}
	return hunks
}

// writeNow gives a file its exact time. The disk's own lags by up to a tick, which is
// longer than a scripted agent takes from its prompt to its edit.
func (s *Session) writeNow(path, content string) {
	s.box.T.Helper()
	s.box.WriteFile(path, content)
	if err := os.Chtimes(path, time.Time{}, time.Now()); err != nil {
		s.box.T.Fatal(err)
	}
}
