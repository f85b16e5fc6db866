package eve_test

import (
	"testing"

	"github.com/mindlog/mindlog/capture/eve"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

func hook(kind, data string) string {
	return `{"ctx":{"session":{"id":"s"}},"event":{"type":"` + kind + `","data":{"turnId":"t",` + data + "}}}\n"
}

func request(id, tool, input string) string {
	return hook("actions.requested", `"actions":[{"callId":"`+id+`","toolName":"`+tool+`","input":`+input+`}]`)
}

func result(id, tool, output string) string {
	return hook("action.result", `"status":"completed","result":{"callId":"`+id+`","toolName":"`+tool+`","output":`+output+`}`)
}

func TestFormerHooks(t *testing.T) {
	write, written := request("2", "write_file", `{"filePath":"/workspace/a","content":"x\ny\n"}`), result("2", "write_file", `{"existed":true}`)
	read := request("1", "read_file", `{"filePath":"/workspace/a"}`) + result("1", "read_file", `{"content":"1: x","totalLines":1}`)
	const didRead, didWrite = `did read_file (completed) "a" -> "1: x"` + "\n", `did write_file (completed) "a" -> "existed: true"` + "\n"
	adapttest.Hooks(t, eve.Host{}, []adapttest.Case{
		{Name: "delivered twice and out of order", Records: written + write + write + written, Want: didWrite + `edit modify /shop/a after "x\ny\n"`},
		{Name: "a read tells what a write replaced", Records: read + write + written, Want: didRead + didWrite + `edit modify /shop/a before "x\n" after "x\ny\n"`},
		{Name: "unless a command came between",
			Records: read + request("3", "bash", `{"command":"make"}`) + result("3", "bash", `{"stdout":"","exitCode":2}`) + write + written,
			Want:    didRead + `did bash (failed) "make"` + "\n" + didWrite + `edit modify /shop/a after "x\ny\n"`},
		{Name: "a patch",
			Records: request("1", "code__apply_patch", `{"patchText":"*** Begin Patch\n*** Update File: a\n@@\n-x\n+y\n*** End Patch"}`) + result("1", "code__apply_patch", `"ok"`),
			Want:    `did code__apply_patch (completed) "a" -> "ok"` + "\n" + `edit modify /shop/a @0["-x" "+y"]`},
		{Name: "nothing to record", Records: hook("message.completed", `"message":null`) + hook("action.result", `"result":{"callId":"1"}`)},
		{Name: "a failed turn", Records: request("1", "bash", `{"command":"make"}`) + hook("turn.failed", `"code":"x"`), Want: "did bash (interrupted) \"make\"\nmark stop"},
	})
}
