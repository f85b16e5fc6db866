package setup

import (
	"slices"
	"testing"

	"github.com/mindlog/mindlog/capture/wiring"
)

// problems are those that doctor finds in a host's files, without running anything.
func (r *rig) problems(name string) []wiring.Finding {
	r.Helper()
	hosts, err := r.named([]string{name})
	r.must(err)
	found := r.inspect(hosts[0])
	hosts[0].Check(found.handlers, &found.Checkup)
	return slices.DeleteFunc(found.Findings, func(f wiring.Finding) bool { return f.Level != wiring.Problem })
}

func TestAServerThatItsHostWillNotStartIsFound(t *testing.T) {
	const off = `{"mindlog": {"enabled": false}}`
	for _, c := range []struct {
		host, file, content string
		problems            int
	}{
		{"pi", ".pi/agent/mcp.json", "// mine\n{}", 1},
		{"pi", ".pi/agent/mcp.json", `{"mcpServers": ` + off + `}`, 1},
		{"opencode", ".config/opencode/opencode.jsonc", `{"mcp": ` + off + `}`, 1},
		{"qwen", ".qwen/settings.json", `{"mcp": {"allowed": ["other"]}}`, 1},
		{"qwen", ".qwen/settings.json", `{"mcp": {"allowed": ["mindlog"], "excluded": ["other"]}}`, 0},
		{"gemini", ".gemini/settings.json", `{"mcp": {"excluded": ["mindlog"]}}`, 1},
	} {
		r := newRig(t, map[string]string{c.file: c.content, ".config/opencode/opencode.json": "{}"})
		r.init(c.host)
		if got := r.problems(c.host); len(got) != c.problems {
			t.Errorf("%s with %s: got %+v", c.host, c.content, got)
		}
	}
}

func TestOpenCodesServerStaysInTheFileThatHasIt(t *testing.T) {
	r := newRig(t, map[string]string{".config/opencode/opencode.jsonc": "{}"})
	r.init("opencode")
	r.write(".config/opencode/opencode.json", "{}")
	wired := r.tree()
	r.init("opencode")
	r.expectTree(wired)
}
