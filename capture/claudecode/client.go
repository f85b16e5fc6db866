package claudecode

import (
	"strings"

	"github.com/mindlog/mindlog/capture"
)

// Identify implements [capture.Client]. The server outlives a cleared or forked
// session, so the id in its environment is only likely.
func (Host) Identify(client string, meta map[string]any, getenv func(string) string) (capture.Origin, bool) {
	call, _ := meta["claudecode/toolUseId"].(string)
	origin := capture.Origin{Call: call, Likely: getenv("CLAUDE_CODE_SESSION_ID")}
	// Another agent that was started from this one's shell inherits the variable.
	inherited := strings.HasSuffix(client, "-mcp-client") || strings.Contains(strings.ToLower(client), "cursor") || getenv("CODEX_SESSION_ID") != "" || meta["threadId"] != nil
	return origin, client == "claude-code" || call != "" || origin.Likely != "" && !inherited
}
