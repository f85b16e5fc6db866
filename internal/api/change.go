package api

import (
	"github.com/mindlog/mindlog/store/event"
)

// WhyChange explains a commit, a range or the uncommitted work. With Progress set, it
// is asked as WhyChangeStream.
const (
	WhyChange       Method[ChangeArgs, Explained]           = "why-change"
	WhyChangeStream Stream[ChangeArgs, Progress, Explained] = "why-change"
)

// ChangeArgs are the arguments of why_change.
type ChangeArgs struct {
	Revision string `json:"revision,omitzero" jsonschema:"A commit, A..B or A...B. Default: what is not committed."`
	Path     string `json:"path,omitzero" jsonschema:"Only this file or folder."`
	Cursor   string `json:"cursor,omitzero" jsonschema:"A result's next_cursor."`
	Project  string `json:"project,omitzero" jsonschema:"Another project's folder."`
	// Progress asks for word of how many files are done.
	Progress bool `json:"progress,omitzero"`
}

// ProjectArgument implements AboutProject.
func (a ChangeArgs) ProjectArgument() string { return a.Project }

// FileArgument implements AboutFile.
func (a ChangeArgs) FileArgument() string { return a.Path }

// Explained is the answer of why_change. What deserves a look comes first in each list,
// and on the first pages.
type Explained struct {
	// Commit is the change's last, unless it is uncommitted.
	Commit *Commit `json:"commit,omitzero"`
	// Lines counts the whole change, on every page.
	Lines      LineCounts    `json:"lines"`
	Turns      []ChangeTurn  `json:"turns,omitempty"`
	Removes    []Removal     `json:"removes,omitempty"`
	Omitted    []OmittedFile `json:"omitted,omitempty"`
	NextCursor string        `json:"next_cursor,omitzero"`
	Notice     string        `json:"notice,omitzero"`
}

// LineCounts splits the added lines by their origin.
type LineCounts struct {
	Added     int `json:"added"`
	Agent     int `json:"agent"`
	Outside   int `json:"outside"`
	Uncertain int `json:"uncertain"`
}

// ChangeTurn is the added lines that one request led to.
type ChangeTurn struct {
	SessionID string `json:"session_id,omitzero"`
	// Author is the colleague whose agent it was.
	Author string `json:"author,omitzero"`
	// Request is the beginning of what was asked, and RequestID the entry that holds it whole.
	Request   string      `json:"request,omitzero"`
	RequestID string      `json:"request_id,omitzero"`
	Reasons   []Reason    `json:"reasons,omitempty"`
	Ranges    []LineRange `json:"ranges"`
	// Moved are outside lines that the turn only brought from another place.
	Moved []LineRange `json:"moved,omitempty"`
	Check Check       `json:"check"`
}

// LineRange is lines of a file, numbered as they are at a revision.
type LineRange struct {
	Path      string `json:"path"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
}

// Removal is deleted lines that one edit wrote. They are numbered as they were before the
// change, from the first of them to the last.
type Removal struct {
	LineRange
	// Text is the beginning of the lines.
	Text      string `json:"text"`
	Edit      string `json:"edit"`
	SessionID string `json:"session_id,omitzero"`
	// Proof is FixedFailure or AnsweredCorrection, if the record shows either.
	Proof   string   `json:"proof,omitzero"`
	Reasons []Reason `json:"reasons"`
}

// The proofs that lines were needed.
const (
	FixedFailure       = "fixed_failure"
	AnsweredCorrection = "answered_correction"
)

// OmittedFile is a changed file whose lines are neither counted nor shown.
type OmittedFile struct {
	Path string `json:"path"`
	// Why is binary, generated, secret, excluded, oversized, link or unreadable.
	Why event.Omission `json:"why"`
}
