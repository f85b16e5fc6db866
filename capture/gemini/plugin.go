package gemini

import (
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/paths"
)

// enabledPlugin finds mindlog's extension, if it is on in the working directory.
func enabledPlugin(m wiring.Machine, dir string) *wiring.Plugin {
	extensions := filepath.Join(dir, "extensions")
	root := filepath.Join(extensions, wiring.Name)
	if origin := wiring.Read(filepath.Join(root, ".gemini-extension-install.json")); origin.Get("type") == "link" {
		root, _ = origin.Get("source").(string)
	}

	rules, _ := wiring.Read(filepath.Join(extensions, "extension-enablement.json")).Get(wiring.Name, "overrides").([]any)
	if !wiring.Exists(filepath.Join(root, "gemini-extension.json")) || !enables(rules, m.Dir) {
		return nil
	}
	return &wiring.Plugin{Root: root, Remove: "gemini extensions uninstall " + wiring.Name}
}

// enables applies rules such as "/home/dev/*" and "!/home/dev/shop/*". The last
// that covers the folder decides.
func enables(rules []any, dir string) bool {
	enabled := true
	for _, rule := range rules {
		pattern, _ := rule.(string)
		pattern, off := strings.CutPrefix(pattern, "!")
		folder, below := strings.CutSuffix(pattern, "*")
		folder = filepath.Clean(folder)

		if folder == dir || below && paths.Holds(folder, dir) {
			enabled = !off
		}
	}
	return enabled
}
