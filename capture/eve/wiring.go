package eve

import (
	_ "embed"
	"errors"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/capture/wiring"
)

var (
	//go:embed hook.ts
	hookTemplate string
	//go:embed connection.ts
	connectionTemplate string
)

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	project, agent := findAgent(m.Dir)
	hook := &wiring.Module{What: "the hook", Template: hookTemplate, Project: project}
	connection := &wiring.Module{What: "the MCP connection", Template: connectionTemplate, Project: project, Serves: true}

	setup := wiring.Setup{
		Title:     "eve",
		Installed: agent != "",
		InProject: true,
		Files: []wiring.File{
			{Role: "hook", Path: filepath.Join(agent, "hooks", "mindlog.ts"), Module: hook},
			{Role: "connection", Path: filepath.Join(agent, "connections", "mindlog.ts"), Module: connection},
		},
		Next:        "Restart the agent. Its two new files name this machine's paths, so keep them out of version control.",
		Probe:       `{"event":{"type":"message.received","data":{"message":"doctor","turnId":"turn_0"},"meta":{"id":"doctor"}},"ctx":{"session":{"id":"doctor"}}}`,
		NoReasoning: "Give the agent a model that streams its reasoning.",
	}
	if agent == "" {
		setup.Absent = errors.New("it is no eve project: run init in the folder that holds agent/")
	}
	return setup
}

// findAgent finds the agent that a folder is in: its project's root, and the folder
// of its files, which in eve's flat layout is the same.
func findAgent(dir string) (project, agent string) {
	for ; ; dir = filepath.Dir(dir) {
		manifest := wiring.Read(filepath.Join(dir, "package.json"))
		usesEve := manifest.Get("dependencies", "eve") != nil || manifest.Get("devDependencies", "eve") != nil
		nested := filepath.Join(dir, "agent")

		switch {
		case isAgent(nested), usesEve && wiring.Exists(nested):
			return dir, nested
		case usesEve && !wiring.Exists(filepath.Join(dir, "agents")):
			if isAgent(dir) {
				return dir, dir
			}
			return dir, nested
		case dir == filepath.Dir(dir) || wiring.Exists(filepath.Join(dir, ".git")):
			return "", ""
		}
	}
}

func isAgent(dir string) bool {
	return slices.ContainsFunc([]string{"instructions.md", "instructions.ts", "instructions"}, func(name string) bool {
		return wiring.Exists(filepath.Join(dir, name))
	})
}
