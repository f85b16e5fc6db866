package main

import (
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/setup"
)

var (
	//go:embed mindlog.sh
	launcher string
	//go:embed SKILL.md
	skill string
)

// plugin is one host's.
type plugin struct {
	host string
	// dir is its folder in the repository, and root is how its commands spell the
	// folder that the host copies it to.
	dir, root string
	// manifests returns the JSON files that only this host has, by their path in the repository.
	manifests func(p plugin) map[string]any
}

var plugins = []plugin{
	{"claude-code", "plugins/claude-code", "${CLAUDE_PLUGIN_ROOT}", claudeCodeManifests},
	{"codex", "plugins/codex", "${PLUGIN_ROOT}", codexManifests},
	// Gemini CLI installs a repository only from its root.
	{"gemini", ".", "${extensionPath}", geminiManifests},
}

// generate returns every file by its path in the repository.
func generate(repository string) (map[string][]byte, error) {
	licence, err := os.ReadFile(filepath.Join(repository, "LICENSE"))
	if err != nil {
		return nil, fmt.Errorf("read the licence: %w", err)
	}

	files := map[string][]byte{}
	manifests := map[string]any{"server.json": registryEntry()}
	for _, p := range plugins {
		files[path.Join(p.dir, wiring.PluginLauncher)] = []byte(launcher)
		files[path.Join(p.dir, "skills", wiring.Name, "SKILL.md")] = []byte(skill)
		if p.dir != "." {
			files[path.Join(p.dir, "LICENSE")] = licence
			files[path.Join(p.dir, "README.md")] = []byte(readme)
		}

		hooks, err := setup.PluginHooks(p.host, p.root)
		if err != nil {
			return nil, fmt.Errorf("list the hooks of %s: %w", p.host, err)
		}
		manifests[path.Join(p.dir, wiring.PluginHooks)] = jsontext.Value(hooks)

		for name, manifest := range p.manifests(p) {
			manifests[name] = manifest
		}
	}

	for name, manifest := range manifests {
		content, err := json.Marshal(manifest, json.Deterministic(true), jsontext.WithIndent("  "))
		if err != nil {
			return nil, fmt.Errorf("encode %s: %w", name, err)
		}
		files[name] = append(content, '\n')
	}
	return files, nil
}

const readme = `# The mindlog plug-in

Hooks that record the agent's work, the MCP server that answers from that record, and a skill that says when to ask.
It needs the [mindlog](` + homepage + `) program, on macOS or Linux.

` + "`make plugins` writes this folder from `packaging/plugins`.\n"
