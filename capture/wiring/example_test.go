package wiring_test

import (
	"fmt"
	"path/filepath"

	"github.com/mindlog/mindlog/capture/wiring"
)

func Example() {
	m := wiring.Machine{OS: "linux", UserHome: "/home/dev", Getenv: func(string) string { return "" }}
	dir := m.Folder("ACME_HOME", ".acme")

	// All that "mindlog init" needs to wire a host with one settings file.
	setup := wiring.Setup{
		Title:     "Acme",
		Installed: wiring.Exists(dir),
		Files: []wiring.File{{
			Role: "settings", Path: filepath.Join(dir, "settings.json"),
			Hooks:  &wiring.Hooks{Events: []string{"Prompt", "Stop"}, Timeout: wiring.Field{Name: "timeout", Value: wiring.HookSeconds}},
			Server: &wiring.Server{Table: "mcpServers"},
		}},
	}
	fmt.Println(filepath.ToSlash(m.Short(setup.Files[0].Path)))
	// Output:
	// ~/.acme/settings.json
}
