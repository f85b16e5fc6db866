package codex

import (
	"os"
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
)

// enabledPlugin finds mindlog's plug-in, if it is on.
func enabledPlugin(dir string) *wiring.Plugin {
	config := wiring.Read(filepath.Join(dir, "config.toml"))
	entry, listed := config.Get("plugins", wiring.PluginID).(map[string]any)
	if !listed || entry["enabled"] == false || config.Get("features", "plugins") == false {
		return nil
	}

	// An upgrade replaces the folder of the version before it.
	cache := filepath.Join(dir, "plugins", "cache", wiring.Name, wiring.Name)
	versions, _ := os.ReadDir(cache) // without it there is no plug-in
	if len(versions) == 0 {
		return nil
	}
	root := filepath.Join(cache, versions[len(versions)-1].Name())

	return &wiring.Plugin{
		Root:   root,
		Remove: "codex plugin remove " + wiring.PluginID,
		Check: func(found []wiring.Hook, report *wiring.Checkup) {
			hooks := wiring.Read(filepath.Join(root, wiring.PluginHooks))
			checkTrust(found, hooks, []string{wiring.PluginID + ":" + wiring.PluginHooks}, config, report)
		},
	}
}
