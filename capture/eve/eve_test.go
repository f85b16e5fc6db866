package eve_test

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/eve"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
)

const (
	root  = `{"id":"s"}`
	child = `{"id":"c","parent":{"sessionId":"s","rootSessionId":"s"}}`
)

func payload(session, kind, data, more string) string {
	return fmt.Sprintf(`{"ctx":{"session":%s,"now":"2026-12-01T10:00:00Z"},"event":{"type":%q,"data":{%s},"scope":{"turnId":"t"}}%s}`+"\n", session, kind, data, more)
}

type toolCall struct{ id, name, input, more string }

func (c toolCall) event(kind, data string) string {
	return payload(root, kind, `"callId":"`+c.id+`"`+data, fmt.Sprintf(`,"call":{"name":%q,"input":%s}%s`, c.name, c.input, c.more))
}

func (c toolCall) started() string { return c.event("call.started", "") }

func (c toolCall) completed(output string) string {
	return c.event("call.settled", `,"outcome":"completed","output":`+output)
}

func (c toolCall) with(more string) toolCall {
	c.more += "," + more
	return c
}

func message(session, text, more string) string {
	return payload(session, "delivery.consumed", fmt.Sprintf(`"deliveryId":%[1]q,"parts":[{"kind":"text","text":%[1]q},{"kind":"file"}]`, text), more)
}

func TestHooks(t *testing.T) {
	write := toolCall{id: "1", name: "write_file", input: `{"filePath":"/workspace/a","content":"y\n"}`}
	edit := toolCall{id: "2", name: "edit_file", input: `{"path":"a","edits":[{"oldText":"x","newText":"y"}]}`}
	other := toolCall{id: "3", name: "edit_file", input: `{"path":"a","edits":[{"oldText":"v","newText":"w"}]}`}
	command := toolCall{id: "4", name: "bash", input: `{"command":"make"}`}
	const didEdit, both = `did edit_file (completed) "a" -> "ok"` + "\n", `"file":{"before":"v\nx\n","after":"w\ny\n"}`

	adapttest.Hooks(t, eve.Host{}, []adapttest.Case{
		{Name: "a write that made its file",
			Records: write.started() + write.with(`"file":{"before":null,"after":"y\n"}`).completed(`"ok"`),
			Want:    `did write_file (completed) "a" -> "ok"` + "\n" + `edit create /shop/a before "" after "y\n"`},
		{Name: "a write whose file could not be read",
			Records: write.started() + write.with(`"file":{"before":null}`).completed(`{"existed":true}`),
			Want:    `did write_file (completed) "a" -> "existed: true"` + "\n" + `edit modify /shop/a after "y\n"`},
		{Name: "an edit is what the hook read",
			Records: edit.started() + edit.with(`"file":{"before":"x \n","after":"y\n"}`).completed(`"ok"`),
			Want:    didEdit + `edit modify /shop/a before "x \n" after "y\n"`},
		{Name: "unless another edited the file at the same time",
			Records: edit.started() + other.started() + edit.with(both).completed(`"ok"`) + other.with(both).completed(`"ok"`),
			Want:    didEdit + didEdit + `edit modify /shop/a @0["-x" "+y"]` + "\n" + `edit modify /shop/a @0["-v" "+w"]`},
		{Name: "a sandbox with a working folder of its own",
			Records: toolCall{id: "1", name: "write_file", input: `{"filePath":"/srv/box/a","content":"y\n"}`, more: `,"sandbox":"/srv/box"`}.completed(`{"existed":false}`),
			Want:    `did write_file (completed) "a" -> "existed: false"` + "\n" + `edit create /shop/a before "" after "y\n"`},
		{Name: "a path as one is mentioned",
			Records: toolCall{id: "1", name: "edit_file", input: `{"path":"@a","edits":[{"oldText":"x","newText":"y"}]}`}.completed(`{"path":"@a"}`),
			Want:    `did edit_file (completed) "a" -> "path: @a"` + "\n" + `edit modify /shop/a @0["-x" "+y"]`},
		{Name: "a schedule is no person", Records: message(root, "Tidy up.", `,"source":{"scheduleId":"nightly"}`), Want: `woke "Tidy up."`},
		{Name: "a refused edit", Records: edit.event("call.settled", `,"outcome":"rejected"`), Want: `did edit_file (interrupted) "a"`},
		{Name: "a failure without output",
			Records: command.started() + command.event("call.settled", `,"outcome":"failed","error":{"message":"no sandbox"}`),
			Want:    `did bash (failed) "make" -> "no sandbox"`},
		{Name: "a cancelled turn",
			Records: command.started() + payload(root, "turn.settled", `"outcome":"cancelled"`, ""),
			Want:    `did bash (interrupted) "make"` + "\nmark stop"},
		{Name: "who sent a message",
			Records: message(root, "Go.", `,"source":{"channel":"eve"}`) + message(root, "Tests fail.", `,"source":{"hook":"until-green"}`) +
				message(root, capture.Marker+" Do it.", `,"source":{"hook":"mindlog"}`) + message(child, "You are the subagent.\n\nCaller message:\nLook.", ""),
			Want: "heard \"Go.\"\nwoke hook \"Tests fail.\"\nwoke subagent @c \"Look.\""},
		{Name: "nothing to record",
			Records: payload(root, "context.settled", `"kind":"compaction","outcome":"failed"`, "") + payload(root, "context.settled", `"kind":"clear","outcome":"completed"`, "") +
				payload(root, "content.completed", `"kind":"file","value":"x"`, "")},
	})
}

func TestWhatAHookMustDo(t *testing.T) {
	here := t.TempDir()
	command := toolCall{id: "1", name: "bash", input: `{"command":"make"}`}
	local := command.with(fmt.Sprintf(`"sandbox":%q`, here))
	const done = `"outcome":"completed"`

	for name, c := range map[string]struct {
		payload string
		want    capture.Signal
	}{
		"a command on this machine": {local.started(), capture.Signal{Phase: capture.ShellStarting, Dir: here, Call: "1", Command: "make"}},
		"a prompt on this machine":  {message(root, "Go.", fmt.Sprintf(`,"host":%q`, here)), capture.Signal{Dir: here}},
		"a command in a sandbox":    {command.with(`"sandbox":"/no/such/folder"`).completed("1"), capture.Signal{Notice: capture.AfterCall, Call: "1", Command: "make"}},
		"a turn's end":              {payload(root, "turn.settled", done, `,"answer":"A","holds":true`), capture.Signal{Phase: capture.Stopping, Answer: "A"}},
		"one that eve cannot hold":  {payload(root, "turn.settled", done, `,"answer":"A"`), capture.Signal{}},
		"a failed one":              {payload(root, "turn.settled", `"outcome":"failed"`, `,"holds":true`), capture.Signal{}},
		"a subagent's":              {payload(child, "turn.settled", done, `,"holds":true`), capture.Signal{}},
		"a subagent's compaction":   {payload(child, "context.settled", done+`,"kind":"compaction"`, ""), capture.Signal{}},
	} {
		got, err := eve.Host{}.Inspect([]byte(c.payload))
		c.want.Event = got.Event
		c.want.Session = "s"
		if err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}
