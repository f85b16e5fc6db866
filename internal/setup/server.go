package setup

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
)

const (
	homeVariable = "MINDLOG_HOME"
	serverStays  = `its MCP server "` + wiring.Name + `" was added or changed by hand, and stays as it is`
)

// serverEntry edits mindlog's entry in a host's table of MCP servers.
type serverEntry struct {
	*wiring.Server
	m *Machine
}

func (s *serverEntry) path(more ...string) []string {
	return append([]string{s.Table, wiring.Name}, more...)
}

// ours reports whether the entry is init's. That runs an mcp-server by its full path,
// with init's arguments and no variable but the data folder. It may have other
// fields only if the receipt shows that init added it.
func (s *serverEntry) ours(doc conf.Document, before earlier) bool {
	entry, _ := doc.Get(s.path()...).(map[string]any)
	c := s.command(doc)
	if program := c.args[0]; programName(program) != "mcp-server" || !strings.ContainsAny(program, `/\`) {
		return false
	}
	if len(c.env) > 1 || len(c.env) == 1 && c.home == "" {
		return false
	}
	if before.known && before.Get(s.path()...) == nil {
		return slices.Equal(c.args[1:], s.Args)
	}
	if entry = maps.Clone(entry); c.home != "" {
		delete(entry, "env")
	}
	return hasExactly(entry, s.entry(c.args[0], ""))
}

// wire changes only the program and data folder of an entry of init's: any
// other field is the user's.
func (s *serverEntry) wire(doc conf.Document, before earlier, e *edit) {
	program, home := s.m.server(), s.m.carriedHome()
	if doc.Get(s.path()...) == nil {
		doc.Set(s.entry(program, home), s.path()...)
		e.step("add the MCP server %q: %s", wiring.Name, s.command(doc).shown)
		return
	}
	if !s.ours(doc, before) {
		e.warnings = append(e.warnings, serverStays)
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
	e.step("update the MCP server %q: %s", wiring.Name, s.command(doc).shown)
}

func (s *serverEntry) entry(program, home string) conf.Object {
	var args []any
	for _, arg := range s.Args {
		args = append(args, arg)
	}

	entry := append(conf.Object(slices.Clone(s.Fields)), conf.M("command", program), conf.M("args", args))
	if home != "" {
		entry = append(entry, conf.M("env", conf.Object{conf.M(homeVariable, home)}))
	}
	return entry
}

func (s *serverEntry) unwire(doc conf.Document, before earlier, e *edit) {
	if s.ours(doc, before) {
		doc.Delete(s.path()...)
		prune(doc, before, s.Table)
		e.step("remove the MCP server %q", wiring.Name)
	} else if doc.Get(s.path()...) != nil {
		e.warnings = append(e.warnings, serverStays)
	}
}

func (s *serverEntry) inspect(doc conf.Document, found *inspection) {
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
