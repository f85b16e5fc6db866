package setup

import (
	"fmt"
	"strings"

	"github.com/mindlog/mindlog/internal/setup/conf"
)

const (
	serverName   = "mindlog"
	homeVariable = "MINDLOG_HOME"
)

// serverEntry is mindlog's entry in a host's table of MCP servers.
type serverEntry struct {
	m     *Machine
	table string
	// typed means that the host wants "type": "stdio".
	typed bool
	args  []any
}

func (s *serverEntry) path(more ...string) []string {
	return append([]string{s.table, serverName}, more...)
}

// ours reports whether the entry runs an mcp-server by its full path, as init's does.
func (s *serverEntry) ours(doc conf.Document) bool {
	program, _ := doc.Get(s.path("command")...).(string)
	return programName(program) == "mcp-server" && strings.ContainsAny(program, `/\`)
}

// wire changes only the program and data folder of an entry that is there: any
// other field is the user's.
func (s *serverEntry) wire(doc, before conf.Document, e *edit) {
	program, home := s.m.server(), s.m.carriedHome()
	if doc.Get(s.path()...) == nil {
		doc.Set(s.entry(), s.path()...)
		e.step("add the MCP server %q: %s", serverName, s.command(doc).shown)
		return
	}
	if !s.ours(doc) {
		e.warnings = append(e.warnings, fmt.Sprintf("its MCP server %q was not added by init, and stays as it is", serverName))
		return
	}
	homePath := s.path("env", homeVariable)
	oldHome, _ := doc.Get(homePath...).(string)
	if doc.Get(s.path("command")...) == program && oldHome == home {
		return
	}
	doc.Set(program, s.path("command")...)
	if home != "" {
		doc.Set(home, homePath...)
	} else if oldHome != "" {
		doc.Delete(homePath...)
		prune(doc, before, s.path("env")...)
	}
	e.step("update the MCP server %q: %s", serverName, s.command(doc).shown)
}

func (s *serverEntry) entry() conf.Object {
	var entry conf.Object
	if s.typed {
		entry = append(entry, conf.M("type", "stdio"))
	}
	entry = append(entry, conf.M("command", s.m.server()), conf.M("args", s.args))
	if home := s.m.carriedHome(); home != "" {
		entry = append(entry, conf.M("env", conf.Object{conf.M(homeVariable, home)}))
	}
	return entry
}

func (s *serverEntry) unwire(doc, before conf.Document, e *edit) {
	if s.ours(doc) {
		doc.Delete(s.path()...)
		prune(doc, before, s.table)
		e.step("remove the MCP server %q", serverName)
	}
}

func (s *serverEntry) inspect(doc conf.Document, found *wiring) {
	if _, runs := doc.Get(s.path("command")...).(string); runs {
		found.servers = append(found.servers, s.command(doc))
	} else if doc.Get(s.path()...) == nil {
		found.missing = append(found.missing, "the MCP server")
	}
}

func (s *serverEntry) command(doc conf.Document) command {
	entry := doc.Get(s.path()...)
	c := command{args: []string{fmt.Sprint(member(entry, "command"))}}
	args, _ := member(entry, "args").([]any)
	for _, arg := range args {
		c.args = append(c.args, fmt.Sprint(arg))
	}
	env, _ := member(entry, "env").(map[string]any)
	for name, value := range env {
		c.env = append(c.env, fmt.Sprintf("%s=%v", name, value))
	}
	c.home, _ = env[homeVariable].(string)
	c.shown = strings.Join(c.args, " ")
	return c
}
