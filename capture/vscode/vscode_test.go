package vscode

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func readChat(t *testing.T, content string) (observations []capture.Observation, skipped int) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.jsonl")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Host{}.Open(path).Read(t.Context(), capture.Cursor{}, func(record capture.Record) error {
		observations = append(observations, record.Observations...)
		if record.Err != nil {
			skipped++
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return observations, skipped
}

func TestAChatIsItsChangesInOrder(t *testing.T) {
	observations, skipped := readChat(t, `{"kind":0,"v":{"requests":[{"message":{"text":"Drop it."}}],"customTitle":"Old"}}
{"kind":2,"k":["requests"],"i":0,"v":[{"message":{"text":"Keep it."},"response":[{"kind":"thinking","value":["It is ","used."]},{"value":"Ke"}]}]}
{"kind":1,"k":["requests",7,"result"],"v":{}}
{"kind":2,"k":["requests",0,"response"],"v":[{"value":"pt."}]}
{"kind":3,"k":["customTitle"]}`)
	adapttest.Check(t, observations, `
		heard "Keep it."
		thought "It is \nused."
		said "Kept."`)
	if skipped != 1 {
		t.Errorf("%d changes were skipped, want the one to a request that is not there", skipped)
	}
}

func TestAnOlderChatIsOneObject(t *testing.T) {
	observations, _ := readChat(t, `{
"requests": [{"message": {"text": "Fix both."}, "result": {"metadata": {
"toolCallRounds": [{"toolCalls": [
{"id": "1", "name": "multi_replace_string_in_file", "arguments": {"replacements": [{"filePath": "/a", "oldString": "x", "newString": "y"}, {"filePath": "/b", "oldString": "x", "newString": "z"}]}},
{"id": "2", "name": "replace_string_in_file", "arguments": {"filePath": "/c", "oldString": "x", "newString": "y"}}]}],
"toolCallResults": {"2": {"content": [{"value": {"node": {"children": [{"text": "String replacement failed"}]}}}]}}}}}]
}`)
	adapttest.Check(t, observations, `
		heard "Fix both."
		did multi_replace_string_in_file (completed) "/a, /b"
		edit modify /a @0["-x" "+y"]
		edit modify /b @0["-x" "+z"]
		did replace_string_in_file (failed) "/c" -> "String replacement failed"`)
}

func TestOnlyWhatTheEditorAppliedIsAnEdit(t *testing.T) {
	observations, _ := readChat(t, `{
  "requests": [
  {"message": {"text": "In Edit mode."}, "response": [{"kind": "textEditGroup", "uri": {"fsPath": "/a"}, "edits": [[{"text": "x\n"}], []]}]},
  {"message": {"text": "Cancelled."}, "response": [{"kind": "toolInvocationSerialized"}, {"kind": "textEditGroup", "uri": {"fsPath": "/a"}, "edits": [[{"text": "v"}]]}]},
  {"message": {"text": "With tools."}, "response": [{"kind": "textEditGroup", "uri": {"fsPath": "/b"}, "edits": [[{"text": "y\n"}]]},
    {"kind": "textEditGroup", "uri": {"fsPath": "/b"}, "edits": [[{"text": "w\n"}]]}], "result": {"metadata": {
  "toolCallRounds": [{"toolCalls": [
  {"id": "1", "name": "insert_edit_into_file", "arguments": {"filePath": "/b", "code": "// ...existing code...\ny"}},
  {"id": "4", "name": "insert_edit_into_file", "arguments": {"filePath": "/b", "code": "w"}},
  {"id": "2", "name": "create_file", "arguments": {"filePath": "/c", "content": "z"}},
  {"id": "3", "name": "create_file", "arguments": {"filePath": "/d", "content": "z"}}]}],
  "toolCallResults": {"2": {"content": [{"value": "The user chose to skip the tool call"}]}}}}}]}`)
	adapttest.Check(t, observations, `
		heard "In Edit mode."
		did edit (completed) "/a"
		edit modify /a @0["+x"] uncertain
		heard "Cancelled."
		heard "With tools."
		did insert_edit_into_file (completed) "/b"
		edit modify /b @0["+y"] uncertain
		did insert_edit_into_file (completed) "/b"
		edit modify /b @0["+w"] uncertain
		did create_file (interrupted) "/c" -> "The user chose to skip the tool call"
		did create_file (running) "/d"`)
}

func TestHooksReadWhatASketchedEditBecame(t *testing.T) {
	const call = `"session_id":"s","cwd":"/shop","tool_name":"insert_edit_into_file","tool_use_id":"1","tool_input":{"filePath":"/shop/a","code":"y"}}`
	session := adapttest.NewSession(t, Host{})
	session.Deliver(`{"hook_event_name":"PreToolUse",`+call, capture.File{Path: "/shop/a", Exists: true, Text: "x\n"})
	session.Deliver(`{"hook_event_name":"PostToolUse",`+call, capture.File{Path: "/shop/a", Exists: true, Text: "x\ny\n"})
	adapttest.Check(t, session.Observations, `
		did insert_edit_into_file (completed) "a"
		edit modify /shop/a before "x\n" after "x\ny\n"`)
}
