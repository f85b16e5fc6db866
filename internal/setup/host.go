package setup

import (
	"fmt"
	"slices"
	"strings"
)

// host is what set-up knows about one agent host on one machine.
type host struct {
	name, title string
	installed   bool
	// inProject means that its files go into the user's project, and so only on request.
	inProject bool
	// absent, if set, says why the files have no place to go.
	absent error
	files  []file
	// next is what the user must do once the host is wired.
	next string
	// probe is a payload that the host's hook understands.
	probe string
	// gates reports the host's own switches and trust that keep hooks from running.
	gates func(*HostReport)
	// noReasoning is the remedy when none arrives although no setting is amiss.
	noReasoning string
}

// file is one file that set-up writes to.
type file struct {
	// role names the file among its host's, wherever it is.
	role, path string
	editor
}

// editor makes and unmakes mindlog's part of a file. Content is nil where there is no file.
type editor interface {
	wire(content []byte, reasoning bool, r *receipt) (edit, error)
	unwire(content []byte, r *receipt) (edit, error)
	inspect(content []byte, r *receipt) (wiring, error)
}

// edit is a file's new content, and the steps that led to it.
type edit struct {
	content []byte
	steps   []string
	// warnings are what the user should know, whether or not anything changes.
	warnings []string
	// reasoning means that a step turns on reasoning summaries.
	reasoning bool
	// empty means that the content holds nothing that a host would miss.
	empty bool
}

func (e *edit) step(format string, args ...any) {
	e.steps = append(e.steps, fmt.Sprintf(format, args...))
}

// wiring is what a file has of mindlog.
type wiring struct {
	hooks, servers []command
	// missing names what init would add.
	missing []string
	// narrowed describes the hooks that a matcher keeps from some of their work.
	narrowed []string
	// unreadable says why the host itself cannot read the file.
	unreadable string
	// reasoningOff is the setting that would ask for reasoning summaries, if it is not made.
	reasoningOff string
}

// command is a process as a host would start it.
type command struct {
	args, env []string
	// shown is the command as the settings spell it.
	shown string
	// home is the data folder that env names, if any.
	home string
}

func (m *Machine) hosts() []host {
	return []host{m.claudeCode(), m.codex(), m.gemini(), m.cursor(), m.eve(), m.claudeDesktop()}
}

// HostNames lists the hosts that can be wired.
func HostNames() []string {
	return []string{"claude-code", "codex", "gemini", "cursor", "eve", "claude-desktop"}
}

// named returns the hosts of those names, or all for no names.
func (m *Machine) named(names []string) ([]host, error) {
	for _, name := range names {
		if !slices.Contains(HostNames(), name) {
			return nil, fmt.Errorf("unknown host %q: choose from %s", name, strings.Join(HostNames(), ", "))
		}
	}
	return slices.DeleteFunc(m.hosts(), func(h host) bool { return len(names) > 0 && !slices.Contains(names, h.name) }), nil
}

// wired reports whether any of the host's files has something of mindlog.
func (m *Machine) wired(h host) bool {
	return h.absent == nil && slices.ContainsFunc(h.files, func(f file) bool {
		found, _ := m.inspect(f) // a file that cannot be read shows no wiring
		return len(found.hooks)+len(found.servers) > 0
	})
}

func (m *Machine) inspect(f file) (wiring, error) {
	content, err := readSettings(f.path)
	if err != nil {
		return wiring{}, err
	}
	return f.inspect(content, m.receiptFor(f.path))
}
