package event

// Status says how far a tool run has got.
type Status string

// The statuses of a run.
const (
	Running     Status = "running"
	Completed   Status = "completed"
	Failed      Status = "failed"
	Interrupted Status = "interrupted"
)

// Verdict is what the output of a test, build or lint run shows, whatever its
// exit code.
type Verdict string

// The verdicts. Any other run has none.
const (
	Pass Verdict = "pass"
	Fail Verdict = "fail"
)

// Class is what a tool does, in terms that hold for every host.
type Class string

// The classes that analysers tell apart. Any other tool has none.
const (
	Shell   Class = "shell"
	Reading Class = "read"
	Editing Class = "edit"
	// Recall is a call of mindlog itself, whose answer is never recorded again.
	Recall Class = "recall"
)

// Run is the detail of a Did event.
type Run struct {
	Tool    string  `json:"tool,omitzero"`
	Class   Class   `json:"class,omitzero"`
	Status  Status  `json:"status,omitzero"`
	Verdict Verdict `json:"verdict,omitzero"`
	// Paths are the files that the call names, as absolute paths.
	Paths []string `json:"paths,omitempty"`
	// Input is plain text. For a Shell run it is the command alone.
	Input  Blob `json:"input,omitzero"`
	Output Blob `json:"output,omitzero"`
	// Cut means that the input or the output passed the limit and was shortened.
	Cut bool `json:"cut,omitzero"`
}
