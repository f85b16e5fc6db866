// Package claudedesktop wires Claude Desktop, which has no hooks and only asks
// questions. [App] is all there is to it.
package claudedesktop

import (
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
)

// App is Claude Desktop.
type App struct{}

// Name returns "claude-desktop".
func (App) Name() string { return "claude-desktop" }

// Wiring implements capture.Installer.
func (App) Wiring(m wiring.Machine) wiring.Setup {
	dir := m.AppFolder("Claude")
	// It has no project folder, so it reads them all.
	server := &wiring.Server{Table: "mcpServers", Args: []string{"--project", "all"}}
	return wiring.Setup{
		Title:     "Claude Desktop",
		Installed: wiring.Exists(dir),
		Files:     []wiring.File{{Role: "servers", Path: filepath.Join(dir, "claude_desktop_config.json"), Server: server}},
		Next:      "Quit Claude Desktop and open it again.",
	}
}
