package codex

import (
	"cmp"

	"github.com/mindlog/mindlog/capture"
)

// Identify implements [capture.Client].
func (Host) Identify(client string, meta map[string]any, getenv func(string) string) (capture.Origin, bool) {
	session, _ := meta["sessionId"].(string)
	thread, _ := meta["threadId"].(string)
	turn, _ := meta["x-codex-turn-metadata"].(map[string]any)
	older, _ := turn["session_id"].(string)
	origin := capture.Origin{Session: cmp.Or(session, older, thread)}
	if client == "" { // a command in the agent's shell
		origin.Session = cmp.Or(origin.Session, getenv("CODEX_SESSION_ID"), getenv("CODEX_THREAD_ID"))
	}
	return origin, client == "codex-mcp-client" || origin.Session != ""
}
