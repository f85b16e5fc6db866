package wiring

// Hook is a handler that runs mindlog, as found in a host's settings.
type Hook struct {
	Event string
	// Path leads to it: "hooks", the event, an index, and unless flat "hooks" and an index.
	Path []string
}

// Checkup is what a host's own checks found.
type Checkup struct {
	Findings []Finding
	// Trusted is nil for a host that asks for no trust of its own.
	Trusted *bool
}

// Add notes the outcome of one check.
func (c *Checkup) Add(level Level, check, detail, remedy string) {
	c.Findings = append(c.Findings, Finding{level, check, detail, remedy})
}

// Disabled notes a setting that keeps mindlog from running.
func (c *Checkup) Disabled(detail string) { c.Add(Problem, "enabled", detail, "Remove that setting.") }

// Finding is the outcome of one check.
type Finding struct {
	Level  Level  `json:"level"`
	Check  string `json:"check"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitzero"`
}

// Level says how much a finding matters.
type Level string

// The levels. Only a Problem makes doctor fail.
const (
	OK      Level = "ok"
	Warning Level = "warning"
	Problem Level = "problem"
)
