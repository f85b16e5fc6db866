package setup

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/hosts"
	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/render"
)

func initRemedy(h host) string { return "Run `mindlog init --host " + h.name + "`." }

// checkWiring runs whatever the host's files have of mindlog, and reports whether they have any.
func (m *Machine) checkWiring(ctx context.Context, h host, r *HostReport) bool {
	*r = HostReport{Host: h.name, Title: h.Title, Installed: h.Installed}
	if h.Absent != nil {
		return false
	}
	found := m.inspect(h)
	r.Findings = found.Findings

	plugin := h.plugin()
	if plugin != nil && len(found.hooks) == 0 {
		m.checkPlugin(ctx, h, plugin, r)
		for _, c := range found.servers {
			m.checkServer(ctx, h, c, r)
		}
		return true
	}
	if plugin != nil && m.OS != "windows" {
		found.missing = nil // the plug-in does what the settings leave out
		r.Add(wiring.OK, "plug-in", "stands aside for the hooks and the server in the host's settings", "")
	}

	r.Wired = len(found.missing) == 0 && !slices.ContainsFunc(r.Findings, func(f wiring.Finding) bool { return f.Level == wiring.Problem })
	switch {
	case !found.wired():
		if h.Installed {
			r.Add(wiring.Warning, "wired", "no", initRemedy(h))
		}
		return false
	case len(found.missing) > 0:
		r.Add(wiring.Problem, "wired", "in part: it lacks "+strings.Join(found.missing, " and "), initRemedy(h))
	case r.Wired:
		r.Add(wiring.OK, "wired", "yes", "")
	}
	for _, c := range found.hooks {
		m.checkHook(ctx, h, c, r)
	}
	for _, c := range found.servers {
		m.checkServer(ctx, h, c, r)
		if !slices.Contains(c.args, briefFlag) {
			r.Add(wiring.Warning, "brief", "the MCP server gives full answers, which cost an agent several times the context",
				initRemedy(h)+" In an entry of your own, add "+briefFlag+" to its arguments.")
		}
	}
	if h.Check != nil {
		h.Check(found.handlers, &r.Checkup)
	}
	return true
}

func (m *Machine) checkHook(ctx context.Context, h host, c command, r *HostReport) {
	switch data, err := m.probeHook(ctx, c, h.Probe); {
	case err != nil:
		r.Add(wiring.Problem, "hook", fmt.Sprintf("%s fails: %v", c.shown, err), "If mindlog has moved, `mindlog init --host "+h.name+"` points the hooks at it.")
	case disk.Target(data) != disk.Target(string(m.Data)):
		r.Add(wiring.Problem, "hook", "records in "+m.Short(data)+", not in "+m.Short(string(m.Data)), homeRemedy(h))
	default:
		r.Add(wiring.OK, "hook", "runs: "+c.shown, "")
	}
}

func (m *Machine) checkServer(ctx context.Context, h host, c command, r *HostReport) {
	tools, err := m.probeServer(ctx, c)
	if err != nil {
		r.Add(wiring.Problem, "server", fmt.Sprintf("%s fails: %v", c.shown, err), "If mindlog has moved, `mindlog init --host "+h.name+"` points the host at it.")
		return
	}
	switch {
	case c.home != "" && disk.Target(c.home) != disk.Target(string(m.Data)):
		r.Add(wiring.Problem, "server", "reads "+m.Short(c.home)+", not "+m.Short(string(m.Data)), homeRemedy(h))
	case c.home == "" && m.carriedHome() != "":
		r.Add(wiring.Warning, "server", "starts, but is not told that the data is in "+m.Short(string(m.Data)), initRemedy(h))
	default:
		r.Add(wiring.OK, "server", "starts and lists "+render.Count(tools, "tool", "tools"), "")
	}
}

func homeRemedy(h host) string {
	return "Set " + homeVariable + " to that folder, or point the host at this one with `mindlog init --host " + h.name + "`."
}

func (m *Machine) checkActivity(h host, activity api.HostActivity, r *HostReport) {
	r.LastEvent, r.Reasoning = activity.LastHook, !activity.LastThought.IsZero()
	heard := activity.LastHook
	reasoningOff := m.inspect(h).reasoningOff
	for _, f := range h.files {
		if wiredAt := m.receiptFor(f.path).At; wiredAt.After(heard) {
			heard = wiredAt
		}
	}
	last := "none from a hook yet"
	if !r.LastEvent.IsZero() {
		last = when(r.LastEvent)
	}
	// A host goes on writing for a little while after its last hook.
	worked := m.lastWorked(h.name)
	pauses, _ := m.Data.Pauses() // checkPause reports it
	switch {
	case worked.After(heard.Add(10*time.Minute)) && !pauses.Overlap(worked, worked):
		r.Add(wiring.Warning, "last event", last+", but the host wrote a transcript at "+when(worked),
			"Unless that project is excluded or the session was idle, its hooks did not run. "+h.Next+" `mindlog import` fills the gap.")
	case r.LastEvent.IsZero():
		r.Add(wiring.Warning, "last event", last, "Work with "+h.Title+" in a new session, then run doctor again.")
	default:
		r.Add(wiring.OK, "last event", last, "")
	}
	switch {
	case r.Reasoning:
		r.Add(wiring.OK, "reasoning", "arriving; the last at "+when(activity.LastThought), "")
	case reasoningOff != "":
		r.Add(wiring.Warning, "reasoning", "none arriving, and the host is not asking for any", "`mindlog init --host "+h.name+"` offers to set "+reasoningOff+".")
	case r.LastEvent.IsZero():
		r.Add(wiring.OK, "reasoning", "none yet", "")
	default:
		r.Add(wiring.Warning, "reasoning", "none in its recent work", h.NoReasoning)
	}
}

// lastWorked is when the host last wrote to a transcript, if it keeps any.
func (m *Machine) lastWorked(name string) (latest time.Time) {
	adapter, _ := hosts.Named(name)
	archive, ok := adapter.(capture.Keeper)
	if !ok {
		return latest
	}
	for _, folder := range archive.Folders(m.UserHome, m.Getenv) {
		// A folder that cannot be read shows no work.
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && slices.Contains([]string{".jsonl", ".db"}, filepath.Ext(path)) {
				if info, err := entry.Info(); err == nil && info.ModTime().After(latest) {
					latest = info.ModTime()
				}
			}
			return nil
		})
	}
	return latest
}

// checkUnknown reports, for each version of a host, the kinds of record that went unread.
func (m *Machine) checkUnknown(h host, r *HostReport) {
	kinds := map[string][]string{}
	for _, record := range m.Data.UnknownRecords() {
		if record.Host == h.name {
			kinds[record.Version] = append(kinds[record.Version], strconv.Quote(record.Kind))
		}
	}
	if len(kinds) > 1 { // a transcript's first records may come before any that tells the version
		for _, version := range slices.Sorted(maps.Keys(kinds))[1:] {
			kinds[""] = slices.DeleteFunc(kinds[""], func(kind string) bool { return slices.Contains(kinds[version], kind) })
		}
	}
	maps.DeleteFunc(kinds, func(_ string, left []string) bool { return len(left) == 0 })

	for _, version := range slices.Sorted(maps.Keys(kinds)) {
		slices.Sort(kinds[version])
		r.Add(wiring.Warning, "format", strings.TrimSpace(h.Title+" "+version)+" writes records of an unknown kind: "+strings.Join(kinds[version], ", "),
			"What they hold is not in the log. Update mindlog, then run `mindlog import`.")
	}
}

func (m *Machine) checkFailures(host string, r *HostReport) {
	var last home.Failure
	for _, failure := range m.Data.Failures() {
		if failure.Host == host && time.Since(failure.At) < 7*24*time.Hour {
			r.Failures, last = r.Failures+1, failure
		}
	}
	if r.Failures > 0 {
		r.Add(wiring.Warning, "failures", fmt.Sprintf("%d in the last week; the last at %s: %s", r.Failures, when(last.At), last.Message), failureRemedy(last.Message))
	} else if r.Wired {
		r.Add(wiring.OK, "failures", "none in the last week", "")
	}
}

func failureRemedy(message string) string {
	const refill = "`mindlog import` recovers what the host's transcripts hold."
	switch {
	case strings.Contains(message, "sandbox"):
		return "Run `mindlog status` before you start the host in its sandbox. The daemon then stays until it has been idle for ten minutes."
	case strings.Contains(message, "denied access"):
		return "Run `mindlog stop`, then `mindlog status` in a terminal that can read the project. On macOS, allow it under Privacy & Security, Files & Folders."
	case strings.Contains(message, "no space"), strings.Contains(message, "enough space"):
		return "Free some disk space. " + refill
	case strings.Contains(message, "denied"), strings.Contains(message, "read-only"):
		return "Make the data folder writable for the user that runs the host. " + refill
	case strings.Contains(message, "unknown host"):
		return "Mend the host's name in the command that runs `mindlog hook`."
	case strings.Contains(message, "payload"):
		return "If it recurs, the host's format has changed: update mindlog. " + refill
	default:
		return "If it recurs, see daemon.log in the data folder. " + refill
	}
}

func when(at time.Time) string { return at.Local().Format(time.DateTime) }
