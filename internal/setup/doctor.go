package setup

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mindlog/mindlog/capture/wiring"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/render"
)

// Doctor checks mindlog and every host. Activity is the daemon's answer, and
// daemonErr says why there is none.
func (m *Machine) Doctor(ctx context.Context, activity api.Activity, daemonErr error) *Report {
	hosts := m.hosts()
	r := &Report{Home: string(m.Data), Hosts: make([]HostReport, len(hosts))}
	var checks sync.WaitGroup
	for i, h := range hosts {
		checks.Go(func() {
			report := &r.Hosts[i]
			if m.checkWiring(ctx, h, report) && h.Probe != "" && daemonErr == nil {
				m.checkActivity(h, activity.Hosts[h.name], report)
			}
			m.checkUnknown(h, report)
			if h.Probe != "" {
				m.checkFailures(h.name, report)
			}
		})
	}
	checks.Wait()
	m.checkDaemon(daemonErr, r)
	m.checkRedirection(r)
	m.checkSpool(daemonErr, r)
	m.checkSettings(r)
	m.checkPause(r)
	m.checkOtherFailures(activity, r)
	r.OK = r.Problems() == 0
	return r
}

func (m *Machine) checkDaemon(daemonErr error, r *Report) {
	switch {
	case !wiring.Exists(m.running().server):
		r.Add(wiring.Problem, "daemon", "there is no "+m.running().server, "Install both programs in one folder, as `make install` does.")
	case daemonErr != nil:
		r.Add(wiring.Problem, "daemon", daemonErr.Error(), "See "+m.Short(m.Data.Log())+". `mindlog verify` checks the store. Hooks go on recording to the spool.")
	default:
		r.Add(wiring.OK, "daemon", "answers for "+m.Short(string(m.Data)), "")
	}
	if info, err := os.Stat(string(m.Data)); err == nil && info.Mode().Perm()&0o077 != 0 && m.OS != "windows" {
		r.Add(wiring.Problem, "data folder", "other users can read it", "chmod 700 "+shell{}.quote(string(m.Data)))
	}
}

func (m *Machine) checkSpool(daemonErr error, r *Report) {
	spool := m.Data.Spool()
	waiting, err := spool.List()
	switch {
	case err != nil:
		r.Add(wiring.Problem, "spool", err.Error(), "Make "+m.Short(string(spool))+" a folder that you can write to.")
	case len(waiting) > 0 && daemonErr != nil:
		r.Add(wiring.Warning, "spool", render.Count(len(waiting), "hook call", "hook calls")+" waiting", "They are recorded once the daemon runs.")
	case len(waiting) > 0:
		r.Add(wiring.OK, "spool", render.Count(len(waiting), "hook call", "hook calls")+" kept for tool runs that have not ended", "")
	default:
		r.Add(wiring.OK, "spool", "empty", "")
	}
	if damaged, _ := spool.Aside().List(); len(damaged) > 0 {
		r.Add(wiring.Warning, "damaged", render.Count(len(damaged), "hook call", "hook calls")+" could not be read",
			"`mindlog import` recovers what the transcripts hold. Then delete "+m.Short(string(spool.Aside()))+", which is not redacted.")
	}
}

func (m *Machine) checkSettings(r *Report) {
	_, mistakes := config.Load(string(m.Data))
	for _, mistake := range mistakes {
		r.Add(wiring.Problem, "settings", mistake.Error(), "Mend "+m.Short(config.Path(string(m.Data)))+". Its other lines apply meanwhile.")
	}
	if len(mistakes) == 0 {
		r.Add(wiring.OK, "settings", "no mistakes", "")
	}
}

func (m *Machine) checkPause(r *Report) {
	pauses, err := m.Data.Pauses()
	if err != nil {
		r.Add(wiring.Problem, "pause", err.Error(), "An import may record what happened in that pause.")
	}
	if !pauses.Since().IsZero() {
		r.Add(wiring.Warning, "pause", "recording is paused since "+when(pauses.Since()), "`mindlog resume` ends the pause.")
	}
}

// checkOtherFailures covers the generic hook, misspelt hosts, and no host at all.
func (m *Machine) checkOtherFailures(activity api.Activity, r *Report) {
	seen := HostNames()
	for _, failure := range m.Data.Failures() {
		if slices.Contains(seen, failure.Host) {
			continue
		}
		seen = append(seen, failure.Host)
		var other HostReport
		m.checkFailures(failure.Host, &other)
		for _, finding := range other.Findings {
			r.Add(finding.Level, finding.Check, fmt.Sprintf("hook %q: %s", failure.Host, finding.Detail), finding.Remedy)
		}
	}
	recording := slices.ContainsFunc(r.Hosts, func(h HostReport) bool { return h.Wired })
	for name, other := range activity.Hosts {
		recording = recording || !slices.Contains(HostNames(), name) && !other.LastHook.IsZero()
	}
	if !recording {
		r.Add(wiring.Problem, "hosts", "none is wired, so nothing is being recorded", "Run `mindlog init`.")
	}
}

// Report is what doctor found.
type Report struct {
	// OK means that no finding is a Problem.
	OK   bool   `json:"ok"`
	Home string `json:"home"`
	// Checkup is about mindlog itself.
	wiring.Checkup
	Hosts []HostReport `json:"hosts"`
}

// HostReport is what doctor found about one host.
type HostReport struct {
	Host      string `json:"host"`
	Title     string `json:"title"`
	Installed bool   `json:"installed"`
	Wired     bool   `json:"wired"`
	// LastEvent is the newest that a hook delivered. Imported ones do not count.
	LastEvent time.Time `json:"last_event,omitzero"`
	// Reasoning says whether the host's recent work came with any.
	Reasoning bool `json:"reasoning"`
	// Failures counts the hook's failures of the last week.
	Failures int `json:"failures"`
	wiring.Checkup
}

// Problems counts the findings that make doctor fail.
func (r *Report) Problems() int {
	all := slices.Clone(r.Findings)
	for _, h := range r.Hosts {
		all = append(all, h.Findings...)
	}
	return len(slices.DeleteFunc(all, func(f wiring.Finding) bool { return f.Level != wiring.Problem }))
}
