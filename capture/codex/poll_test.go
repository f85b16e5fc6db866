package codex_test

import (
	"testing"

	"github.com/mindlog/mindlog/capture/codex"
	"github.com/mindlog/mindlog/capture/internal/adapttest"
	"github.com/mindlog/mindlog/followthrough"
)

func TestOnlyAPolledCommandRunsInTheNextTurn(t *testing.T) {
	const running = "Chunk ID: 1\nProcess running with session ID 7\nOutput:\n"
	forgotten := meta + typed("Test it.") + call("1", "exec_command", `{"cmd":"make test"}`) + output("1", running) + typed("And now?")
	polled := forgotten + call("2", "write_stdin", `{"session_id":7}`) + output("2", running)
	for want, records := range []string{forgotten, polled} {
		var ledger followthrough.Ledger
		for _, o := range adapttest.Read(t, codex.Host{}, "rollout.jsonl", records) {
			ledger.Add(&o.Event)
		}
		if got := ledger.Running(); len(got) != want {
			t.Errorf("running %v, want %d", got, want)
		}
	}
}
