package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/conf"
)

// A plug-in has the hooks and the server that init would wire, behind a launcher that
// finds mindlog. Where a host has both, init's wiring wins: see HasHook and HasServer.

// PluginHooks returns the hooks file of a host's plug-in. Root is how the host's
// commands spell the plug-in's folder.
func PluginHooks(name, root string) ([]byte, error) {
	m := &Machine{Machine: wiring.Machine{OS: "linux", Getenv: func(string) string { return "" }}}
	named, err := m.named([]string{name})
	if err != nil {
		return nil, err
	}
	table := named[0].hookTable()
	if table == nil {
		return nil, fmt.Errorf("%s has no table of hooks", name)
	}

	doc, err := conf.ParseJSON(nil)
	if err != nil {
		return nil, err
	}
	for _, event := range table.Events {
		// An update may remove the launcher, and sh would then exit with the 2 that blocks a tool.
		line := fmt.Sprintf(`sh "%s/%s" hook %s %s%s`, root, wiring.PluginLauncher, name, event, succeed)
		doc.Set(table.entry(event, line), "hooks", event, conf.End)
	}
	return doc.Bytes()
}

// PluginServerArgs returns the arguments with which a plug-in's launcher starts the server.
func PluginServerArgs(name string) []string { return []string{"serve", name, briefFlag} }

// HasHook reports whether a host's own settings run mindlog at an event, so that
// its plug-in must not. A hook that the host skips, or whose program is gone, does not count.
func (m *Machine) HasHook(name, event string) bool {
	h, found := m.inspectOnly(name, func(f wiring.File) bool { return f.Hooks != nil })
	handlers := slices.DeleteFunc(found.handlers, func(hook wiring.Hook) bool { return hook.Event != event })
	if len(handlers) == 0 {
		return false
	}

	table := h.hookTable()
	if !slices.ContainsFunc(found.hooks, func(c command) bool { return mayRun(table.shell.program(c.shown, name)) }) {
		return false
	}

	if table.TrustsByPosition {
		h.Check(handlers, &found.Checkup)
	}
	return !slices.ContainsFunc(found.Findings, func(f wiring.Finding) bool {
		return f.Level == wiring.Problem && (f.Check == "settings" || f.Check == "trusted")
	})
}

// HasServer reports whether a host's own settings start mindlog's server.
func (m *Machine) HasServer(name string) bool {
	_, found := m.inspectOnly(name, func(f wiring.File) bool { return f.Server != nil })
	return slices.ContainsFunc(found.servers, func(c command) bool { return mayRun(c.args[0]) })
}

// mayRun trusts a program that a person has named in some other way than by its path.
func mayRun(program string) bool { return !filepath.IsAbs(program) || wiring.Exists(program) }

// inspectOnly spares a hook the files that it need not read, which may be large.
func (m *Machine) inspectOnly(name string, wanted func(wiring.File) bool) (host, *inspection) {
	named, err := m.named([]string{name})
	if err != nil {
		return host{}, new(inspection)
	}

	h := named[0]
	h.files = slices.DeleteFunc(h.files, func(f file) bool {
		s, ok := f.editor.(*settings)
		return !ok || !wanted(s.File)
	})
	return h, m.inspect(h)
}

func (h host) hookTable() *hookTable {
	for _, f := range h.files {
		if s, ok := f.editor.(*settings); ok && s.hooks != nil {
			return s.hooks
		}
	}
	return nil
}

func (h host) plugin() *wiring.Plugin {
	if h.Plugin == nil {
		return nil
	}
	return h.Plugin()
}

// checkPlugin is checkWiring for a host whose hooks are the plug-in's.
func (m *Machine) checkPlugin(ctx context.Context, h host, plugin *wiring.Plugin, r *HostReport) {
	if m.OS == "windows" {
		r.Add(wiring.Problem, "plug-in", "it runs only on macOS and Linux", initRemedy(h)+" Then run `"+plugin.Remove+"`.")
		return
	}

	table := h.hookTable()
	hooks := table.find(conf.Read(filepath.Join(plugin.Root, wiring.PluginHooks)))
	r.Wired = len(hooks) > 0
	if !r.Wired {
		r.Add(wiring.Problem, "plug-in", m.Short(plugin.Root)+" has no hooks", "Run `"+plugin.Remove+"`, and install it again.")
		return
	}
	r.Add(wiring.OK, "wired", "by the plug-in in "+m.Short(plugin.Root), "")
	if len(table.missing(hooks))+len(table.narrowed(hooks)) > 0 {
		r.Add(wiring.Warning, "plug-in", "it is older than this mindlog, and misses some of the host's work", "Update it in "+h.Title+".")
	}
	m.probePlugin(ctx, h, plugin, r)

	var handlers []wiring.Hook
	for _, hook := range hooks {
		handlers = append(handlers, wiring.Hook{Event: hook.event, Path: hook.path})
	}
	h.Check(nil, &r.Checkup)
	if plugin.Check != nil {
		plugin.Check(handlers, &r.Checkup)
	}
}

func (m *Machine) probePlugin(ctx context.Context, h host, plugin *wiring.Plugin, r *HostReport) {
	launch := func(args ...string) command {
		// A plug-in carries no data folder: it has the host's environment, as this shell would give it.
		return command{args: append([]string{"sh", filepath.Join(plugin.Root, wiring.PluginLauncher)}, args...), env: os.Environ()}
	}
	remedy := "Put mindlog on your PATH, or run `mindlog init --host " + h.name + "`."

	if _, err := m.probeHook(ctx, launch("hook", h.name, "SessionStart"), h.Probe); err != nil {
		r.Add(wiring.Problem, "hook", fmt.Sprintf("the plug-in's hook fails: %v", err), remedy)
		return
	}
	r.Add(wiring.OK, "hook", "the plug-in's hook runs", "")

	if m.HasServer(h.name) {
		return
	}
	if _, err := m.probeServer(ctx, launch(PluginServerArgs(h.name)...)); err != nil {
		r.Add(wiring.Problem, "server", fmt.Sprintf("the plug-in's server fails: %v", err), remedy)
		return
	}
	r.Add(wiring.OK, "server", "the plug-in's server starts and lists its tools", "")
}

// mentionPlugins adds what init and uninstall mean for the hosts that have the plug-in.
func (p *Plan) mentionPlugins(hosts []host) {
	for _, h := range hosts {
		plugin := h.plugin()
		switch {
		case plugin == nil:
		case p.remove:
			p.Hints = append(p.Hints, fmt.Sprintf("%s also has mindlog's plug-in, which goes on recording. `%s` removes it.", h.Title, plugin.Remove))
		default:
			p.Hints = append(p.Hints, h.Title+" also has mindlog's plug-in, whose hooks and server stand aside for these.")
		}
	}
}
