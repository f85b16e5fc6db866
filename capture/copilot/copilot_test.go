package copilot

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mindlog/mindlog/capture/internal/adapttest"
	"github.com/mindlog/mindlog/internal/disk"
)

func TestEventFiles(t *testing.T) {
	adapttest.Transcripts(t, Host{}, []adapttest.Case{
		{Name: "a hold comes back as a prompt", Records: `
			{"type":"hook.end","data":{"hookType":"agentStop","output":{"reason":"Run the tests."}}}
			{"type":"user.message","id":"1","data":{"content":"Run the tests."}}
			{"type":"hook.end","data":{"hookType":"agentStop","output":{"reason":"[mindlog] You promised."}}}
			{"type":"user.message","id":"2","data":{"content":"[mindlog] You promised."}}
			{"type":"user.message","id":"3","data":{"content":"Go on.","isAutopilotContinuation":true}}
			{"type":"user.message","id":"4","data":{"content":"Thanks."}}`, Want: `
			woke hook "Run the tests."
			heard "Thanks."`},
		{Name: "a diff has no line after the last", Records: `
			{"type":"tool.execution_start","id":"1","data":{"toolCallId":"c","toolName":"edit","arguments":{"path":"/a"}}}
			{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true,"result":{"detailedContent":"--- a\n+++ b\n@@ -1,2 +1,2 @@\n-x\n+y\n \n"}}}`, Want: `
			did edit (completed) "/a"
			edit modify /a @1["-x" "+y"]`},
		{Name: "a patch is one bare string", Records: `
			{"type":"tool.execution_start","id":"1","data":{"toolCallId":"c","toolName":"apply_patch","arguments":"*** Begin Patch\n*** Add File: /a\n+x\n*** End Patch"}}
			{"type":"tool.execution_complete","data":{"toolCallId":"c","success":true}}`, Want: `
			did apply_patch (completed) "/a"
			edit create /a after "x\n"`},
	})
}

func TestAStopWaitsForTheEventFileToHaveItsAnswer(t *testing.T) {
	const narration = `{"type":"assistant.message","data":{"content":"I will write it.","toolRequests":[{}]}}` + "\n"
	const rest = `{"type":"assistant.message","data":{"content":"Done."}}` + "\n" + `{"type":"hook.start","data":{"input":{"timestamp":1790000000000}}}` + "\n"
	path := filepath.Join(t.TempDir(), "events.jsonl")
	if err := os.WriteFile(path, []byte(narration), 0o600); err != nil {
		t.Fatal(err)
	}
	if answer := finalAnswer(path, nil); answer != "" {
		t.Errorf("narration passed for the answer: %q", answer)
	}

	written := make(chan error)
	time.AfterFunc(20*time.Millisecond, func() { written <- disk.WriteFile(path, []byte(narration+rest)) })
	answer := finalAnswer(path, []byte("1790000000000"))
	if err := <-written; err != nil || answer != "Done." {
		t.Errorf("got %q, %v", answer, err)
	}

	unmade := filepath.Join(t.TempDir(), "events.jsonl")
	time.AfterFunc(20*time.Millisecond, func() { written <- disk.WriteFile(unmade, []byte(rest)) })
	answer = finalAnswer(unmade, []byte("1790000000000"))
	if err := <-written; err != nil || answer != "Done." {
		t.Errorf("of a file that was not yet made, got %q, %v", answer, err)
	}
}
