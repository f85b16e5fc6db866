package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
	"github.com/mindlog/mindlog/internal/disk"
)

// Plan is what init or uninstall would do, and after Apply what it did.
type Plan struct {
	Hosts []HostPlan
	// Hints are what else the user should know, such as hosts that were left out.
	Hints []string

	// Reasoning says whether to turn on reasoning summaries. It may be cleared before Apply.
	Reasoning bool

	m      *Machine
	remove bool
}

// HostPlan is the part of a plan that concerns one host.
type HostPlan struct {
	Name, Title string
	Files       []*Change
	// Next is what the user must do for the change to take effect.
	Next string
}

// Change is what happens to one file.
type Change struct {
	Path     string
	Steps    []string
	Warnings []string
	// Creates and Deletes are about the file as a whole.
	Creates, Deletes bool
	// Reasoning means that one of the steps turns on reasoning summaries.
	Reasoning bool
	// Backup is where Apply put the file's earlier content.
	Backup string
	// Err says why the file is left alone.
	Err error

	host string
	file file
}

// PlanInit plans to wire the named hosts, or without names those that are installed.
func (m *Machine) PlanInit(names []string, reasoning bool) (*Plan, error) {
	hosts, err := m.named(names)
	if err != nil {
		return nil, err
	}
	if !wiring.Exists(m.running().server) {
		return nil, fmt.Errorf("there is no %s: both programs must be in one folder, as `make install` leaves them", m.running().server)
	}
	p := &Plan{m: m, Reasoning: reasoning}
	for _, h := range hosts {
		switch {
		case len(names) == 0 && !h.Installed:
		case len(names) == 0 && h.InProject && !m.inspect(h).wired():
			p.Hints = append(p.Hints, fmt.Sprintf("This is an %s project. `mindlog init --host %s` writes mindlog's files into it.", h.Title, h.name))
		case h.Absent != nil:
			p.Hosts = append(p.Hosts, HostPlan{Name: h.name, Title: h.Title, Files: []*Change{{Path: m.Dir, Err: h.Absent}}})
		default:
			p.add(h, h.files)
		}
	}
	if len(p.Hosts)+len(p.Hints) == 0 {
		return nil, fmt.Errorf("found no agent host: name one with --host (%s)", strings.Join(HostNames(), ", "))
	}

	p.mentionPlugins(hosts)
	if m.needsCopy() {
		p.Hints = append(p.Hints, fmt.Sprintf("An upgrade or a cleared cache may remove %s, so the hosts get a copy of the programs, in %s.",
			m.Short(m.Program), m.Short(copyFolder(m.Data))))
	}
	return p, nil
}

// PlanUninstall plans to take mindlog out of the named hosts, or out of all. It
// covers every file that init wrote, in whichever project or settings folder.
func (m *Machine) PlanUninstall(names []string) (*Plan, error) {
	hosts, err := m.named(names)
	if err != nil {
		return nil, err
	}
	p, receipts := &Plan{m: m, remove: true}, m.receipts()
	for _, h := range hosts {
		var files []file
		for _, f := range slices.Concat(h.files, h.unused) {
			for _, r := range receipts {
				if r.Host == h.name && r.Role == f.role {
					files = append(files, file{f.role, r.Path, f.editor})
				}
			}
			if h.Absent == nil && mentionsMindlog(f.path) && !slices.ContainsFunc(files, func(known file) bool { return disk.Target(known.path) == disk.Target(f.path) }) {
				files = append(files, f)
			}
		}
		h.Next = ""
		if len(files) > 0 {
			p.add(h, files)
		}
	}
	p.mentionPlugins(hosts)
	return p, nil
}

// mentionsMindlog spares uninstall from failing over a file that is none of its business.
func mentionsMindlog(path string) bool {
	content, _ := readSettings(path)
	return strings.Contains(conf.Text(content), wiring.Name)
}

func (p *Plan) add(h host, files []file) {
	planned := HostPlan{Name: h.name, Title: h.Title, Next: h.Next}
	for _, f := range files {
		c := &Change{Path: f.path, host: h.name, file: f}
		_, c.Err = p.prepare(c)
		planned.Files = append(planned.Files, c)
	}
	p.Hosts = append(p.Hosts, planned)
}

// Changes lists the plan's files.
func (p *Plan) Changes() []*Change {
	var changes []*Change
	for _, h := range p.Hosts {
		changes = append(changes, h.Files...)
	}
	return changes
}

// Pending reports whether Apply would write to the file.
func (c *Change) Pending() bool { return c.Err == nil && len(c.Steps) > 0 }

// Err names the files that are left alone, or is nil.
func (p *Plan) Err() error {
	var errs []error
	for _, c := range p.Changes() {
		if c.Err != nil {
			errs = append(errs, fmt.Errorf("%s was left alone: %w", c.Path, c.Err))
		}
	}
	return errors.Join(errs...)
}
