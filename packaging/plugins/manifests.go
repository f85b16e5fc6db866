package main

import (
	"path"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/setup"
	"github.com/mindlog/mindlog/internal/version"
)

const (
	owner       = "mindlog"
	homepage    = "https://github.com/" + owner + "/" + wiring.Name
	description = "Memory and provenance for coding agents: what was asked, tried and decided, and why a line exists"
)

type object = map[string]any

var author = object{"name": "The mindlog authors"}

func claudeCodeManifests(p plugin) map[string]any {
	return map[string]any{
		".claude-plugin/marketplace.json": object{
			"name":        wiring.Name,
			"description": description,
			"owner":       author,
			"plugins":     []object{{"name": wiring.Name, "description": description, "source": "./" + p.dir}},
		},
		path.Join(p.dir, ".claude-plugin/plugin.json"): object{
			"name":        wiring.Name,
			"version":     version.Version,
			"description": description,
			"author":      author,
			"homepage":    homepage,
			"license":     "MIT",
			"mcpServers":  object{wiring.Name: serverEntry(p)},
		},
	}
}

func codexManifests(p plugin) map[string]any {
	const category = "Productivity"

	// Codex tells a server nothing of the plug-in's folder (openai/codex#35762), unless it
	// starts it there, which hides the project. So the entry holds the launcher's text.
	server := object{
		"command":  "sh",
		"args":     append([]string{"-c", withoutComments(launcher), wiring.Name}, setup.PluginServerArgs(p.host)...),
		"env_vars": []string{"CODEX_HOME", "GOBIN", "MINDLOG_HOME", "XDG_DATA_HOME"},
	}

	return map[string]any{
		".agents/plugins/marketplace.json": object{
			"name": wiring.Name,
			"plugins": []object{{
				"name":     wiring.Name,
				"source":   object{"source": "local", "path": "./" + p.dir},
				"policy":   object{"installation": "AVAILABLE", "authentication": "ON_USE"},
				"category": category,
			}},
		},
		path.Join(p.dir, ".codex-plugin/plugin.json"): object{
			"name":        wiring.Name,
			"version":     version.Version,
			"description": description,
			"author":      author,
			"homepage":    homepage,
			"license":     "MIT",
			"skills":      "./skills/",
			"mcpServers":  "./.mcp.json",
			"interface":   object{"displayName": wiring.Name, "shortDescription": description, "category": category},
		},
		path.Join(p.dir, ".mcp.json"): object{"mcpServers": object{wiring.Name: server}},
	}
}

func geminiManifests(p plugin) map[string]any {
	return map[string]any{
		"gemini-extension.json": object{
			"name":        wiring.Name,
			"version":     version.Version,
			"description": description,
			// Under init's name, Gemini CLI would start init's server twice and repeat its instructions.
			"mcpServers": object{wiring.Name + "-extension": serverEntry(p)},
		},
	}
}

func serverEntry(p plugin) object {
	args := append([]string{p.root + "/" + wiring.PluginLauncher}, setup.PluginServerArgs(p.host)...)
	return object{"command": "sh", "args": args}
}

func withoutComments(script string) string {
	var code strings.Builder
	for line := range strings.Lines(script) {
		line = strings.TrimLeft(line, "\t")
		if line != "\n" && !strings.HasPrefix(line, "#") {
			code.WriteString(line)
		}
	}
	return code.String()
}

// registryEntry lists only the npm package: the registry cannot tell a client which
// bundle is for its platform.
func registryEntry() object {
	return object{
		"$schema":     "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
		"name":        "io.github." + owner + "/" + wiring.Name,
		"description": description,
		"version":     version.Version,
		"repository":  object{"url": homepage, "source": "github"},
		"packages": []object{{
			"registryType": "npm",
			"identifier":   wiring.Name,
			"version":      version.Version,
			"transport":    object{"type": "stdio"},
			"packageArguments": []object{
				{"type": "positional", "value": "serve"},
				{"type": "positional", "value": "--brief"},
			},
		}},
	}
}
