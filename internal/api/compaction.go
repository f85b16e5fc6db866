package api

import (
	"time"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

// The questions about compaction.
const (
	PreviewCompaction Method[PreviewArgs, Preview]       = "compaction-preview"
	GetBrief          Method[BriefArgs, string]          = "brief"
	ReadMessages      Method[MessagesArgs, []Transcript] = "messages"
)

// The limits of a preview's arguments.
const (
	MaxRounds = 100
	MinWindow = 1000
	MaxWindow = 10_000_000
)

// PreviewArgs are the arguments of compaction_preview.
type PreviewArgs struct {
	SessionID  string              `json:"session_id,omitzero" jsonschema:"Default: current."`
	Text       *string             `json:"text,omitzero" jsonschema:"One tool output to cap instead."`
	Strategy   compaction.Strategy `json:"strategy,omitzero" jsonschema:"What a cap keeps. Default: head_tail."`
	MaxChars   *int                `json:"max_chars,omitzero" jsonschema:"Cap on each output."`
	KeepRecent *int                `json:"keep_recent,omitzero" jsonschema:"Newest entries left whole."`
	Rounds     *int                `json:"rounds,omitzero" jsonschema:"Rounds to run."`
	Cursor     string              `json:"cursor,omitzero" jsonschema:"A next_cursor, for more of lost."`
	Detail     Detail              `json:"detail,omitzero" jsonschema:"brief, or full for whole texts."`

	// Only people can ask for these.
	Project string `json:"project,omitzero"`
	Window  int    `json:"window,omitzero"`
	// Limit bounds each list. Zero means all.
	Limit int `json:"limit,omitzero"`
}

// ProjectArgument implements AboutProject.
func (a PreviewArgs) ProjectArgument() string { return a.Project }

// Preview is what a compaction would take from a session or a text.
type Preview struct {
	SessionID string `json:"session_id,omitzero"`
	// Notice says what had to be inferred or cut.
	Notice       string              `json:"notice,omitzero"`
	Strategy     compaction.Strategy `json:"strategy"`
	MaxChars     int                 `json:"max_chars"`
	TokenMethod  string              `json:"token_method"`
	TokensBefore int                 `json:"tokens_before"`
	TokensAfter  int                 `json:"tokens_after"`
	Kept         string              `json:"kept,omitzero"`

	Details        compaction.Tally           `json:"details"`
	Lost           []compaction.Detail        `json:"lost,omitempty"`
	HiddenFailures []compaction.HiddenFailure `json:"hidden_failures,omitempty"`
	Rounds         []compaction.Round         `json:"rounds,omitempty"`
	// RoundsLeft is how often a session's context can fill the Window and be saved
	// by trimming, before a summary is needed.
	RoundsLeft *int      `json:"rounds_left,omitzero"`
	Window     int       `json:"window,omitzero"`
	Summaries  []Summary `json:"summaries,omitempty"`
	Brief      string    `json:"brief,omitzero"`

	// Truncated means that a list, or Kept, is not whole. NextCursor goes on with Lost.
	Truncated     bool   `json:"truncated,omitzero"`
	HiddenOmitted int    `json:"hidden_failures_omitted,omitzero"`
	NextCursor    string `json:"next_cursor,omitzero"`
}

// Summary is what one of the host's real compactions dropped.
type Summary struct {
	// ID fetches the summary itself.
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Unrecorded means that the host did not reveal the summary.
	Unrecorded   bool             `json:"unrecorded,omitzero"`
	TokensBefore int              `json:"tokens_before"`
	TokensAfter  int              `json:"tokens_after,omitzero"`
	Details      compaction.Tally `json:"details,omitzero"`
	// Dropped begins with the NeededAgain details that the agent went on to use.
	Dropped     []compaction.Detail `json:"dropped,omitempty"`
	NeededAgain int                 `json:"needed_again,omitzero"`
}

// BriefArgs ask for the brief of the caller's session.
type BriefArgs struct {
	// Need is a capture.BriefNeed.
	Need string `json:"need"`
	// Delivery names the hook call, so that asking again gives the same answer.
	Delivery string `json:"delivery"`
}

// MessagesArgs choose sessions by id or, with none, the newest of a project.
type MessagesArgs struct {
	SessionIDs []string `json:"session_ids,omitempty"`
	Project    string   `json:"project,omitzero"`
	Limit      int      `json:"limit,omitzero"`
}

// ProjectArgument implements AboutProject.
func (a MessagesArgs) ProjectArgument() string { return a.Project }

// Transcript is the main agent's side of one session, oldest first.
type Transcript []Message

// Message is an entry with its texts whole. Words are a run's input.
type Message struct {
	Words   string        `json:"words,omitzero"`
	Output  string        `json:"output,omitzero"`
	Verdict event.Verdict `json:"verdict,omitzero"`
}
