package copilot

import (
	"testing"

	"github.com/mindlog/mindlog/capture/internal/adapttest"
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
