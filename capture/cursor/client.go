package cursor

import (
	"strings"

	"github.com/mindlog/mindlog/capture"
)

// Identify implements [capture.Client]. The host tells a server its name, and
// nothing of the session.
func (Host) Identify(client string, _ map[string]any, getenv func(string) string) (capture.Origin, bool) {
	return capture.Origin{}, strings.HasPrefix(strings.ToLower(client), "cursor") || client == "" && getenv("CURSOR_AGENT") != ""
}
