package gemini

import "github.com/mindlog/mindlog/capture"

// Identify implements [capture.Client]. The host tells a server its name, and
// nothing of the session.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	return capture.Origin{Likely: getenv("GEMINI_SESSION_ID")}, client == "gemini-cli-mcp-client" || client == "" && getenv("GEMINI_CLI") != ""
}
