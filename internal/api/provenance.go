package api

import "time"

// The questions about who wrote what.
const (
	WhyLine     Method[WhyArgs, Why]         = "why-line"
	FileHistory Method[HistoryArgs, History] = "file-history"
	BlameFile   Method[BlameArgs, Blame]     = "blame"
)

// WhyArgs are the arguments of why_line.
type WhyArgs struct {
	Path    string `json:"path" jsonschema:"The file: from the project's root, or absolute."`
	Line    int    `json:"line,omitzero" jsonschema:"A line of the file as it is now."`
	EndLine int    `json:"end_line,omitzero" jsonschema:"The last line of a range."`
	Text    string `json:"text,omitzero" jsonschema:"Instead of line: its text, even if since deleted."`
	Cursor  string `json:"cursor,omitzero" jsonschema:"A result's next_cursor, to go on."`
	Detail  Detail `json:"detail,omitzero" jsonschema:"brief, or full for whole texts."`
}

// FileArgument implements AboutFile.
func (a WhyArgs) FileArgument() string { return a.Path }

// HistoryArgs are the arguments of file_history.
type HistoryArgs struct {
	Path   string `json:"path" jsonschema:"A file or folder: from the root, or absolute."`
	Limit  int    `json:"limit,omitzero" jsonschema:"How many edits."`
	Cursor string `json:"cursor,omitzero" jsonschema:"A result's next_cursor, to go on."`
	Detail Detail `json:"detail,omitzero" jsonschema:"brief, or full for whole texts."`
}

// FileArgument implements AboutFile.
func (a HistoryArgs) FileArgument() string { return a.Path }

// BlameArgs name a file, as WhyArgs do.
type BlameArgs struct {
	Path string `json:"path"`
	// Line and EndLine narrow the spans. Zero is the file's own start or end.
	Line    int `json:"line,omitzero"`
	EndLine int `json:"end_line,omitzero"`
}

// FileArgument implements AboutFile.
func (a BlameArgs) FileArgument() string { return a.Path }

// The origins of a span.
const (
	OriginAgent     = "agent"
	OriginOutside   = "outside"
	OriginUncertain = "uncertain"
)

// Span is adjacent lines with one origin. It has no line numbers if it is known
// only from history. The fields that name edits hold the id of an item in the
// answer's edits.
type Span struct {
	StartLine int    `json:"start_line,omitzero"`
	EndLine   int    `json:"end_line,omitzero"`
	Origin    string `json:"origin"`
	Edit      string `json:"edit,omitzero"`
	SeenIn    string `json:"seen_in,omitzero"`
	// Candidate may have written lines whose origin is uncertain.
	Candidate string `json:"candidate,omitzero"`
	// MovedBy last put the lines in another place, and CutBy, if it was another
	// edit, took them from the former one.
	MovedBy   string `json:"moved_by,omitzero"`
	CutBy     string `json:"cut_by,omitzero"`
	RemovedBy string `json:"removed_by,omitzero"`
	// Commit brought outside lines, where git knows them.
	Commit *Commit `json:"commit,omitzero"`
	// Text is the lines, or their beginning.
	Text string `json:"text,omitzero"`
}

// Commit is a git commit.
type Commit struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author"`
	At      time.Time `json:"at"`
	Subject string    `json:"subject"`
}

// Why is the answer of why_line.
type Why struct {
	Path       string `json:"path"`
	Spans      []Span `json:"spans,omitempty"`
	Edits      []Edit `json:"edits,omitempty"`
	NextCursor string `json:"next_cursor,omitzero"`
	// Notice says what limits the answer, such as that the file is gone.
	Notice string `json:"notice,omitzero"`
}

// History is the answer of file_history, newest first.
type History struct {
	Path       string `json:"path"`
	Edits      []Edit `json:"edits,omitempty"`
	NextCursor string `json:"next_cursor,omitzero"`
	Notice     string `json:"notice,omitzero"`
}

// Blame is the origins of a whole file. Its edits are abridged, and its spans
// have no text of their own.
type Blame struct {
	Path string `json:"path"`
	// Gone means that the lines are those of the last recorded version.
	Gone   bool     `json:"gone,omitzero"`
	Lines  []string `json:"lines,omitempty"`
	Spans  []Span   `json:"spans,omitempty"`
	Edits  []Edit   `json:"edits,omitempty"`
	Notice string   `json:"notice,omitzero"`
}

// EditedFile is a path that agents have edited.
type EditedFile struct {
	// Root is the project's folder, from which Path starts.
	Root  string    `json:"root"`
	Path  string    `json:"path"`
	Edits int       `json:"edits"`
	Last  time.Time `json:"last"`
	Gone  bool      `json:"gone,omitzero"`
}
