package setup

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

const codexTrustRemedy = "Start codex, type /hooks and trust mindlog's hooks. Until then Codex skips them without a word."

func (m *Machine) codex() host {
	dir := m.folder("CODEX_HOME", ".codex")
	hooksPath, configPath := filepath.Join(dir, "hooks.json"), filepath.Join(dir, "config.toml")
	hooks := &settings{
		hooks: &hookTable{
			m: m, host: "codex", shell: m.nativeShell(), trustsByPosition: true,
			events: []string{
				"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse",
				"Stop", "SubagentStart", "SubagentStop", "Interrupt", "SessionEnd",
			},
			handler: func(event, command string) conf.Object {
				handler := commandHandler(event, command)
				if event == "Interrupt" || event == "SessionEnd" {
					handler[len(handler)-1].Value = 3 // the most that Codex allows these two
				}
				return handler
			},
		},
		refuses: []conf.Extra{conf.Comment, conf.TrailingComma, conf.BOM, conf.UTF16},
	}
	config := &settings{
		toml:      true,
		server:    &serverEntry{m: m, table: "mcp_servers"},
		reasoning: &reasoningSetting{"model_reasoning_summary", "detailed", "none"},
	}
	return host{
		name: "codex", title: "Codex",
		installed:   exists(dir) || m.onPath("codex"),
		files:       []file{{"hooks", hooksPath, hooks}, {"config", configPath, config}},
		next:        codexTrustRemedy,
		probe:       promptProbe,
		noReasoning: "Check that no profile or project overrides model_reasoning_summary, and that the model reasons.",
		gates: func(r *HostReport) {
			doc := config.read(configPath)
			for _, key := range [][]string{{"features", "hooks"}, {"features", "codex_hooks"}, {"mcp_servers", serverName, "enabled"}} {
				if doc.Get(key...) == false {
					r.add(Problem, "enabled", strings.Join(key, ".")+" is false in "+m.Short(configPath), "Remove that setting.")
				}
			}
			checkCodexTrust(r, hooks, hooksPath, doc)
		},
	}
}

// checkCodexTrust reads what Codex noted when its user reviewed each hook.
func checkCodexTrust(r *HostReport, file *settings, path string, config conf.Document) {
	doc, distrusted := file.read(path), 0
	hooks := file.hooks.find(doc)
	for _, h := range hooks {
		trusted := false
		for _, dir := range []string{filepath.Dir(path), realPath(filepath.Dir(path))} {
			key := fmt.Sprintf("%s:%s:%s:%s", filepath.Join(dir, filepath.Base(path)), snakeCase(h.event), h.path[2], h.path[4])
			state := config.Get("hooks", "state", key)
			trusted = trusted || member(state, "trusted_hash") == codexHash(doc, h) && member(state, "enabled") != false
		}
		if !trusted {
			distrusted++
		}
	}
	if r.Trusted = new(distrusted == 0 && len(hooks) > 0); *r.Trusted {
		r.add(OK, "trusted", "you have reviewed its hooks", "")
	} else if distrusted > 0 {
		r.add(Problem, "trusted", fmt.Sprintf("%d of %s are new, changed or disabled", distrusted, count(len(hooks), "hook")), codexTrustRemedy)
	}
}

// codexHash is Codex's fingerprint of a hook: its definition, with defaults
// filled in, as JSON with sorted names.
func codexHash(doc conf.Document, h hook) string {
	handler := map[string]any{"async": false, "timeout": 600}
	if h.event == "Interrupt" || h.event == "SessionEnd" {
		handler["timeout"] = 1
	}
	given, _ := doc.Get(h.path...).(map[string]any)
	for name, value := range given {
		handler[name] = value
	}
	identity := map[string]any{"event_name": snakeCase(h.event), "hooks": []any{handler}}
	if matcher := member(doc.Get(h.path[:3]...), "matcher"); matcher != nil {
		identity["matcher"] = matcher
	}
	canonical, _ := json.Marshal(identity, json.Deterministic(true)) // decoded JSON always encodes
	return fmt.Sprintf("sha256:%x", sha256.Sum256(canonical))
}

func snakeCase(name string) string {
	var snake []rune
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(r))
	}
	return string(snake)
}
