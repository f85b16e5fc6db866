package codex

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
)

const trustRemedy = "Start codex, type /hooks and trust mindlog's hooks. Until then Codex skips them without a word."

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	dir := m.Folder("CODEX_HOME", ".codex")
	hooksPath := filepath.Join(dir, "hooks.json")
	configPath := filepath.Join(dir, "config.toml")

	hooks := &wiring.Hooks{
		Events: []string{
			"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse",
			"Stop", "SubagentStart", "SubagentStop", "Interrupt", "SessionEnd",
		},
		Fields:           []wiring.Field{{Name: "type", Value: "command"}},
		Timeout:          wiring.Field{Name: "timeout", Value: wiring.HookSeconds},
		Timeouts:         map[string]int{"Interrupt": 3, "SessionEnd": 3}, // the most that Codex allows these two
		TrustsByPosition: true,
	}
	reasoning := &wiring.Reasoning{Key: "model_reasoning_summary", On: "detailed", Off: "none"}

	return wiring.Setup{
		Title:     "Codex",
		Installed: wiring.Exists(dir) || m.OnPath("codex"),
		Files: []wiring.File{
			{Role: "hooks", Path: hooksPath, Hooks: hooks, Refuses: []wiring.Extra{wiring.Comment, wiring.TrailingComma, wiring.BOM, wiring.UTF16}},
			{Role: "config", Path: configPath, Server: &wiring.Server{Table: "mcp_servers"}, Reasoning: reasoning},
		},
		Next:        trustRemedy,
		Probe:       `{"hook_event_name":"UserPromptSubmit","session_id":"doctor","prompt":"doctor"}`,
		NoReasoning: "Check that no profile or project overrides model_reasoning_summary, and that the model reasons.",
		Check: func(found []wiring.Hook, report *wiring.Checkup) {
			config := wiring.Read(configPath)
			for _, key := range [][]string{{"features", "hooks"}, {"features", "codex_hooks"}, {"mcp_servers", wiring.Name, "enabled"}} {
				if config.Get(key...) == false {
					report.Disabled(strings.Join(key, ".") + " is false in " + m.Short(configPath))
				}
			}
			spellings := []string{hooksPath, filepath.Join(paths.Real(dir), filepath.Base(hooksPath))}
			checkTrust(found, wiring.Read(hooksPath), spellings, config, report)
		},
		Plugin: func() *wiring.Plugin { return enabledPlugin(dir) },
	}
}

// checkTrust reads what Codex noted when its user reviewed each hook. Spellings are
// the names that it may have given their file.
func checkTrust(found []wiring.Hook, hooks wiring.Settings, spellings []string, config wiring.Settings, report *wiring.Checkup) {
	distrusted := 0
	for _, hook := range found {
		trusted := slices.ContainsFunc(spellings, func(file string) bool {
			key := fmt.Sprintf("%s:%s:%s:%s", file, snakeCase(hook.Event), hook.Path[2], hook.Path[4])
			state, _ := config.Get("hooks", "state", key).(map[string]any)
			return state["trusted_hash"] == fingerprint(hooks, hook) && state["enabled"] != false
		})
		if !trusted {
			distrusted++
		}
	}

	report.Trusted = new(distrusted == 0 && len(found) > 0)
	if *report.Trusted {
		report.Add(wiring.OK, "trusted", "you have reviewed its hooks", "")
	} else if distrusted > 0 {
		report.Add(wiring.Problem, "trusted", fmt.Sprintf("%d of %d hooks are new, changed or disabled", distrusted, len(found)), trustRemedy)
	}
}

// fingerprint is Codex's hash of a hook: its definition, with defaults filled in,
// as JSON with sorted names.
func fingerprint(hooks wiring.Settings, hook wiring.Hook) string {
	handler := map[string]any{"async": false, "timeout": 600}
	if hook.Event == "Interrupt" || hook.Event == "SessionEnd" {
		handler["timeout"] = 1
	}
	given, _ := hooks.Get(hook.Path...).(map[string]any)
	maps.Copy(handler, given)

	identity := map[string]any{"event_name": snakeCase(hook.Event), "hooks": []any{handler}}
	group, _ := hooks.Get(hook.Path[:3]...).(map[string]any)
	if group["matcher"] != nil {
		identity["matcher"] = group["matcher"]
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(adapt.Marshal(identity)))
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
