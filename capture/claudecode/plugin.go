package claudecode

import (
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
)

// enabledPlugin finds mindlog's plug-in, if it is on in the working directory.
func enabledPlugin(m wiring.Machine, dir string) *wiring.Plugin {
	var enabled any
	for _, path := range []string{
		filepath.Join(dir, "settings.json"),
		filepath.Join(m.Dir, ".claude", "settings.json"),
		filepath.Join(m.Dir, ".claude", "settings.local.json"),
	} {
		if value := wiring.Read(path).Get("enabledPlugins", wiring.PluginID); value != nil {
			enabled = value
		}
	}

	installed := wiring.Read(filepath.Join(dir, "plugins", "installed_plugins.json"))
	root, _ := installed.Get("plugins", wiring.PluginID, "0", "installPath").(string)
	if enabled != true || root == "" {
		return nil
	}
	return &wiring.Plugin{Root: root, Remove: "claude plugin uninstall " + wiring.PluginID}
}
