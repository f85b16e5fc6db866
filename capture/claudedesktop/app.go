// Package claudedesktop wires Claude Desktop, which has no hooks and only asks
// questions. [App] is all there is to it.
package claudedesktop

import (
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/capture/wiring"
)

// App is Claude Desktop.
type App struct{}

// Name returns "claude-desktop".
func (App) Name() string { return "claude-desktop" }

const configName = "claude_desktop_config.json"

// Wiring implements capture.Installer.
func (App) Wiring(m wiring.Machine) wiring.Setup {
	dir := folder(m)
	// It has no project folder, so it reads them all.
	server := &wiring.Server{Table: "mcpServers", Args: []string{"--project", "all"}}
	return wiring.Setup{
		Title:     "Claude Desktop",
		Installed: wiring.Exists(dir),
		Files:     []wiring.File{{Role: "servers", Path: filepath.Join(dir, configName), Server: server}},
		Next:      "Quit Claude Desktop and open it again.",
	}
}

// folder is where the app reads its settings. On Windows it is usually installed as a
// package, which sees its own copy of a file in AppData and, only without one, the usual file.
func folder(m wiring.Machine) string {
	folders := []string{m.AppFolder("Claude")}
	if m.OS == "windows" {
		packaged := adapt.Below(m.Folder("LOCALAPPDATA", "AppData", "Local"), "Packages/Claude_*/LocalCache/Roaming/Claude")
		folders = append(packaged, folders...)
	}

	configured := slices.IndexFunc(folders, func(dir string) bool { return wiring.Exists(filepath.Join(dir, configName)) })
	return folders[max(configured, 0)]
}
