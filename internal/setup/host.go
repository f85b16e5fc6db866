package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/capture/wiring"
)

// host is one agent host on one machine.
type host struct {
	name string
	wiring.Setup
	files []file
	// unused are the files that only other versions of the host get.
	unused []file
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
	inspect(content []byte, found *inspection) error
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

// inspection is what a host's files have of mindlog.
type inspection struct {
	wiring.Checkup
	file string

	hooks, servers []command
	// handlers are the places of the hooks.
	handlers []wiring.Hook
	// missing names what init would add.
	missing []string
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
	var all []host
	for _, installer := range hosts.With[capture.Installer]() {
		h := host{name: installer.Name(), Setup: installer.Wiring(m.Machine)}
		for _, f := range h.Files {
			list := &h.files
			if f.Unused {
				list = &h.unused
			}
			*list = append(*list, file{f.Role, f.Path, m.editorOf(h.name, f)})
		}
		all = append(all, h)
	}
	return all
}

func (m *Machine) editorOf(host string, f wiring.File) editor {
	if f.Module != nil {
		return &module{f.Module, m, host}
	}

	s := &settings{File: f}
	if f.Hooks != nil {
		windows := m.OS == "windows"
		s.hooks = &hookTable{f.Hooks, m, host, shell{powerShell: windows && !f.Hooks.GitBash, windows: windows}}
	}
	if f.Server != nil {
		s.server = &serverEntry{f.Server, m}
	}
	return s
}

// HostNames lists the hosts that can be wired.
func HostNames() []string {
	var names []string
	for _, installer := range hosts.With[capture.Installer]() {
		names = append(names, installer.Name())
	}
	return names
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

// inspect reads all of a host's files. One that cannot be read shows no wiring.
func (m *Machine) inspect(h host) *inspection {
	found := new(inspection)
	for _, f := range h.files {
		found.file = m.Short(f.path)
		content, err := readSettings(f.path)
		if err == nil {
			err = f.inspect(content, found)
		}
		if err != nil {
			found.problem("settings", err.Error(), "Mend the file. "+initRemedy(h))
		}
	}
	return found
}

func (i *inspection) wired() bool { return len(i.hooks)+len(i.servers) > 0 }

// problem notes one in the file that is being read.
func (i *inspection) problem(check, detail, remedy string) {
	i.Add(wiring.Problem, check, i.file+": "+detail, remedy)
}
