package setup

import (
	"slices"
	"time"

	"github.com/mindlog/mindlog/capture/wiring"
)

// Report is what doctor found.
type Report struct {
	// OK means that no finding is a Problem.
	OK   bool   `json:"ok"`
	Home string `json:"home"`
	// Findings are about mindlog itself.
	Findings []wiring.Finding `json:"findings"`
	Hosts    []HostReport     `json:"hosts"`
}

// HostReport is what doctor found about one host.
type HostReport struct {
	Host      string `json:"host"`
	Title     string `json:"title"`
	Installed bool   `json:"installed"`
	Wired     bool   `json:"wired"`
	// Trusted is nil for a host that asks for no trust of its own.
	Trusted *bool `json:"trusted,omitzero"`
	// LastEvent is the newest that a hook delivered. Imported ones do not count.
	LastEvent time.Time `json:"last_event,omitzero"`
	// Reasoning says whether the host's recent work came with any.
	Reasoning bool `json:"reasoning"`
	// Failures counts the hook's failures of the last week.
	Failures int              `json:"failures"`
	Findings []wiring.Finding `json:"findings,omitempty"`
}

func (r *HostReport) add(level wiring.Level, check, detail, remedy string) {
	r.Findings = append(r.Findings, wiring.Finding{Level: level, Check: check, Detail: detail, Remedy: remedy})
}

func (r *Report) add(level wiring.Level, check, detail, remedy string) {
	r.Findings = append(r.Findings, wiring.Finding{Level: level, Check: check, Detail: detail, Remedy: remedy})
}

// Problems counts the findings that make doctor fail.
func (r *Report) Problems() int {
	all := slices.Clone(r.Findings)
	for _, h := range r.Hosts {
		all = append(all, h.Findings...)
	}
	return len(slices.DeleteFunc(all, func(f wiring.Finding) bool { return f.Level != wiring.Problem }))
}
