package setup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
)

const (
	homeVariable = "MINDLOG_HOME"
	briefFlag    = "--brief"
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

// args are the host's own, and the flag that every agent is wired with.
func (s *serverEntry) args() []string { return append(slices.Clone(s.Args), briefFlag) }

// ours reports whether the entry is init's. That runs an mcp-server by its full path,
// with init's arguments, among which the first release had no --brief, and no variable
// but the data folder. It may have other fields only if the receipt shows that init added it.
func (s *serverEntry) ours(doc conf.Document, before earlier) bool {
	entry, _ := doc.Get(s.path()...).(map[string]any)
	c := s.command(doc)
	if !slices.Contains([]string{serverName, linkedServerName}, programName(c.args[0])) || !strings.ContainsAny(c.args[0], `/\`) {
		return false
	}
	if len(c.env) > 1 || len(c.env) == 1 && c.home == "" {
		return false
	}
	if !slices.Equal(c.args[1:], s.args()) && !slices.Equal(c.args[1:], s.Args) {
		return false
	}
	if before.known && before.Get(s.path()...) == nil {
		return true
	}
	if entry = maps.Clone(entry); c.home != "" {
		delete(entry, s.envName())
	}
	return hasExactly(entry, s.entry(c.args[0], c.args[1:], ""))
}

// wire changes only the program, arguments and data folder of an entry of init's: any
// other field is the user's.
func (s *serverEntry) wire(doc conf.Document, before earlier, e *edit) {
	program := s.m.lasting().server
	home := s.m.carriedHome()
	if doc.Get(s.path()...) == nil {
		doc.Set(s.entry(program, s.args(), home), s.path()...)
		e.step("add the MCP server %q: %s", wiring.Name, s.command(doc).shown)
		return
	}
	if !s.ours(doc, before) {
		e.warnings = append(e.warnings, serverStays)
		return
	}
	homePath := s.path(s.envName(), homeVariable)
	oldHome, _ := doc.Get(homePath...).(string)
	if slices.Equal(s.command(doc).args, append([]string{program}, s.args()...)) && oldHome == home {
		return
	}
	for _, field := range s.commandFields(program, s.args()) {
		doc.Set(field.Value, s.path(field.Name)...)
	}
	if home != "" {
		doc.Set(home, homePath...)
	} else if oldHome != "" {
		doc.Delete(homePath...)
		prune(doc, before, s.path(s.envName())...)
	}
	e.step("update the MCP server %q: %s", wiring.Name, s.command(doc).shown)
}

func (s *serverEntry) entry(program string, args []string, home string) conf.Object {
	entry := append(conf.Object(slices.Clone(s.Fields)), s.commandFields(program, args)...)
	if home != "" {
		entry = append(entry, conf.M(s.envName(), conf.Object{conf.M(homeVariable, home)}))
	}
	return entry
}

func (s *serverEntry) commandFields(program string, args []string) conf.Object {
	if s.OneList {
		return conf.Object{conf.M("command", list(append([]string{program}, args...)))}
	}
	return conf.Object{conf.M("command", program), conf.M("args", list(args))}
}

func (s *serverEntry) envName() string { return cmp.Or(s.EnvName, "env") }

func list(words []string) (values []any) {
	for _, word := range words {
		values = append(values, word)
	}
	return values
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
	if doc.Get(s.path("command")...) != nil {
		found.servers = append(found.servers, s.command(doc))
	} else if doc.Get(s.path()...) == nil {
		found.missing = append(found.missing, "the MCP server")
	}
}

func (s *serverEntry) command(doc conf.Document) command {
	entry := doc.Get(s.path()...)
	words, _ := member(entry, "command").([]any)
	if len(words) == 0 {
		args, _ := member(entry, "args").([]any)
		words = append([]any{member(entry, "command")}, args...)
	}

	var c command
	for _, word := range words {
		c.args = append(c.args, fmt.Sprint(word))
	}
	env, _ := member(entry, s.envName()).(map[string]any)
	for name, value := range env {
		c.env = append(c.env, fmt.Sprintf("%s=%v", name, value))
	}
	c.home, _ = env[homeVariable].(string)
	c.shown = strings.Join(c.args, " ")
	return c
}
