package cursor_test

import (
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/cursor"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func hook(name, fields string) string {
	return `{"conversation_id":"s","workspace_roots":["/shop"],"hook_event_name":"` + name + `",` + fields + "}\n"
}

func TestACallThatTwoHooksTellIsOne(t *testing.T) {
	const shell = `"tool_name":"Shell","tool_use_id":"1","tool_input":{"command":"make"}`
	pre, post := hook("preToolUse", shell), hook("postToolUse", shell+`,"tool_output":"{\"exitCode\":2,\"stdout\":\"no rule\"}"`)
	after := hook("afterShellExecution", `"command":"make","output":"no rule"`)
	const failed, completed = `did Shell (failed) "make" -> "no rule"`, `did Shell (completed) "make" -> "no rule"`
	adapttest.Hooks(t, cursor.Host{}, []adapttest.Case{
		{Name: "between", Records: pre + after + post, Want: failed},
		{Name: "last", Records: pre + post + after, Want: failed},
		{Name: "first", Records: after + post, Want: failed},
		{Name: "run twice", Records: after + hook("afterAgentResponse", `"text":" "`) + after, Want: completed + "\n" + completed},
	})
}

func TestAnEditIsUndoneToFindWhatWasThere(t *testing.T) {
	for content, want := range map[string]string{
		"a\nfee = 7\n":       `edit modify /shop/a before "a\nfee = 5\n" after "a\nfee = 7\n"`,
		"fee = 7\nfee = 7\n": `edit modify /shop/a @0["-fee = 5" "+fee = 7"]`,
	} {
		session := adapttest.NewSession(t, cursor.Host{})
		session.Deliver(hook("afterFileEdit", `"file_path":"/shop/a","edits":[{"old_string":"fee = 5","new_string":"fee = 7"}]`),
			capture.File{Path: "/shop/a", Exists: true, Text: content})
		adapttest.Check(t, session.Observations, "did Write (completed) \"a\"\n"+want)
	}
}

func TestHooksThatCouldRefuseAnswerWithoutDeciding(t *testing.T) {
	for name, want := range map[string]string{"beforeSubmitPrompt": `{"continue":true}`, "preToolUse": `{}`, "stop": ""} {
		if got := (cursor.Host{}).Respond(capture.Signal{Event: name}, capture.Reply{}); string(got) != want {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestAnAbortedTurnIsNotHeld(t *testing.T) {
	if signal := adapttest.NewSession(t, cursor.Host{}).Deliver(hook("stop", `"status":"aborted"`)); signal.Phase == capture.Stopping {
		t.Error("the person's own stop could be held")
	}
}
