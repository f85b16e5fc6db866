package eve

import (
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
)

var (
	//go:embed hook.ts
	hookTemplate string
	//go:embed former_hook.ts
	formerHookTemplate string
	//go:embed connection.ts
	connectionTemplate string
	//go:embed instructions.ts
	instructionsTemplate string
)

// formerConnection differs in its last line: defineDynamic took events.
func formerConnection() string {
	shared, _, _ := strings.Cut(connectionTemplate, "export default")
	return shared + `export default defineDynamic({ events: { "turn.started": (_event, ctx) => connect(ctx.session) } });` + "\n"
}

// Wiring implements [capture.Installer].
func (Host) Wiring(m wiring.Machine) wiring.Setup {
	project, agent := findAgent(m.Dir)
	hook := &wiring.Module{What: "the hook", Template: hookTemplate, Project: project}
	connection := &wiring.Module{What: "the MCP connection", Template: connectionTemplate, Project: project, Serves: true}
	instructions := &wiring.Module{What: "the instructions that carry notices", Template: instructionsTemplate}

	former := agent != "" && usesFormerEvents(project)
	if former {
		hook.Template = formerHookTemplate
		connection.Template = formerConnection()
	}

	files := []wiring.File{
		{Role: "hook", Path: filepath.Join(agent, "hooks", "mindlog.ts"), Module: hook},
		{Role: "connection", Path: filepath.Join(agent, "connections", "mindlog.ts"), Module: connection},
		{Role: "instructions", Path: filepath.Join(agent, "instructions", "mindlog.ts"), Module: instructions, Unused: former},
	}
	setup := wiring.Setup{
		Title:       "eve",
		Installed:   agent != "",
		InProject:   true,
		Files:       files,
		Next:        "Restart the agent. Its new files name this machine's paths, so keep them out of version control.",
		Probe:       `{"event":{"type":"session.ended"},"ctx":{"session":{"id":"doctor"}}}`,
		NoReasoning: "Give the agent a model that streams its reasoning.",
		Check:       func(_ []wiring.Hook, report *wiring.Checkup) { checkVersion(m, files, former, report) },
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
		usesEve := declaredIn(dir) != ""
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
