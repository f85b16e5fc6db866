package setup

import (
	"bytes"
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

var (
	//go:embed eve/hook.ts
	eveHook string
	//go:embed eve/connection.ts
	eveConnection string
)

func (m *Machine) eve() host {
	project, agent := eveAgent(m.Dir)
	hook := &module{m: m, what: "the hook", template: eveHook, project: project, program: m.Program, args: []string{"hook", "eve"}}
	connection := &module{m: m, what: "the MCP connection", template: eveConnection, project: project, program: m.server()}
	h := host{
		name: "eve", title: "eve", installed: agent != "", inProject: true,
		files: []file{
			{"hook", filepath.Join(agent, "hooks", "mindlog.ts"), hook},
			{"connection", filepath.Join(agent, "connections", "mindlog.ts"), connection},
		},
		next:        "Restart the agent. Its two new files name this machine's paths, so keep them out of version control.",
		probe:       `{"event":{"type":"message.received","data":{"message":"doctor","turnId":"turn_0"},"meta":{"id":"doctor"}},"ctx":{"session":{"id":"doctor"}}}`,
		noReasoning: "Give the agent a model that streams its reasoning.",
	}
	if agent == "" {
		h.absent = errors.New("it is no eve project: run init in the folder that holds agent/")
	}
	return h
}

// eveAgent finds the agent that a folder is in: its project's root, and the folder
// of its files, which in eve's flat layout is the same.
func eveAgent(dir string) (project, agent string) {
	for ; ; dir = filepath.Dir(dir) {
		manifest := new(settings).read(filepath.Join(dir, "package.json"))
		usesEve := manifest.Get("dependencies", "eve") != nil || manifest.Get("devDependencies", "eve") != nil
		switch nested := filepath.Join(dir, "agent"); {
		case isEveAgent(nested), usesEve && exists(nested):
			return dir, nested
		case usesEve && !exists(filepath.Join(dir, "agents")):
			if isEveAgent(dir) {
				return dir, dir
			}
			return dir, nested
		case dir == filepath.Dir(dir) || exists(filepath.Join(dir, ".git")):
			return "", ""
		}
	}
}

func isEveAgent(dir string) bool {
	for _, name := range []string{"instructions.md", "instructions.ts", "instructions"} {
		if exists(filepath.Join(dir, name)) {
			return true
		}
	}
	return false
}

// module is a TypeScript file that is mindlog's as a whole, until its user edits it.
type module struct {
	m                                *Machine
	what, template, project, program string
	// args are those of the hook. A module without any starts the server.
	args []string
}

const moduleMark = "// Written by `mindlog init`"

func (t *module) content() []byte {
	env := "{}"
	if home := t.m.carriedHome(); home != "" {
		env = "{ " + homeVariable + ": " + jsString(home) + " }"
	}
	return []byte(strings.NewReplacer(
		`"{{program}}"`, jsString(t.program), `"{{project}}"`, jsString(t.project), "string> = {}", "string> = "+env,
	).Replace(t.template))
}

func jsString(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // invalid UTF-8 is replaced; doctor finds the path gone
	return string(quoted)
}

// namesPath reports whether a line of a module is one that content fills in.
func namesPath(line string) bool {
	name, _, _ := strings.Cut(line, ":")
	return name == "const PROGRAM" || name == "const PROJECT" || name == "const ENV"
}

// untouched reports whether content is as some run of init wrote it, whatever
// paths it names and whatever line ends a checkout gave it.
func (t *module) untouched(content []byte, r *receipt) bool {
	code := func(text string) (lines []string) {
		for line := range strings.Lines(text) {
			if !namesPath(line) {
				lines = append(lines, strings.TrimRight(line, "\r\n"))
			}
		}
		return lines
	}
	return r.wrote(content) || slices.Equal(code(conf.Text(content)), code(t.template))
}

func (t *module) wire(content []byte, _ bool, r *receipt) (edit, error) {
	e := edit{content: t.content()}
	switch {
	case content == nil:
		e.step("write %s", t.what)
	case bytes.Equal(content, e.content):
	case t.untouched(content, r):
		e.step("update %s", t.what)
	case bytes.Contains(content, []byte(moduleMark)):
		return edit{content: content, warnings: []string{"you have edited it, so it stays as it is; delete it to get a new one"}}, nil
	default:
		return e, errors.New("a file of yours has that name: rename it")
	}
	return e, nil
}

func (t *module) unwire(content []byte, r *receipt) (edit, error) {
	e := edit{content: content}
	if t.untouched(content, r) {
		e.content = nil
		e.step("remove %s", t.what)
	} else if bytes.Contains(content, []byte(moduleMark)) {
		e.warnings = []string{"you have edited it, so it stays; delete it to finish"}
	}
	return e, nil
}

// inspect never returns a path that it read from the file: a project may be a
// stranger's, and doctor runs what it is given.
func (t *module) inspect(content []byte, _ *receipt) (found wiring, err error) {
	text := conf.Text(content)
	if !strings.Contains(text, moduleMark) {
		return wiring{missing: []string{t.what}}, nil
	}
	for line := range strings.Lines(string(t.content())) {
		if namesPath(line) && !strings.Contains(text, strings.TrimSpace(line)) {
			found.missing = []string{"this machine's paths in " + t.what}
		}
	}
	c := command{args: append([]string{t.program}, t.args...), env: []string{homeVariable + "=" + string(t.m.Data)}, home: string(t.m.Data)}
	if c.shown = strings.Join(c.args, " "); t.args != nil {
		found.hooks = []command{c}
	} else {
		found.servers = []command{c}
	}
	return found, nil
}
