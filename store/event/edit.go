package event

import "time"

// Op is what an edit did to its file.
type Op string

// The operations. A rename may change the content as well.
const (
	Create Op = "create"
	Modify Op = "modify"
	Delete Op = "delete"
	Rename Op = "rename"
)

// Omission is the reason why an edit has no content.
type Omission string

// The reasons for recording only that a file changed.
const (
	Binary    Omission = "binary"
	Oversized Omission = "oversized"
	Secret    Omission = "secret"
)

// Edit is the detail of an Edited event.
type Edit struct {
	Op Op `json:"op"`
	// Path is relative to the project's root, with forward slashes. From is the
	// path before a rename. A host reports both as it has them, absolute or
	// relative to its working directory, and ingest resolves them.
	Path string `json:"path"`
	From string `json:"from,omitzero"`
	// RealPath is where the file was on the recording machine.
	RealPath string `json:"real_path,omitzero"`

	// Did is the ID of the tool run that made the edit.
	Did  string `json:"did,omitzero"`
	Tool string `json:"tool,omitzero"`

	// Before and After are nil where the content is unknown, and empty where the
	// file was empty or absent.
	Before *Blob `json:"before,omitzero"`
	After  *Blob `json:"after,omitzero"`
	// Hunks are the line diff: ingest's own where both contents are known and
	// neither is empty, otherwise the host's.
	Hunks   []Hunk   `json:"hunks,omitempty"`
	Omitted Omission `json:"omitted,omitzero"`

	// Since is set for a change that was found by comparing snapshots, and is the
	// time of the first one.
	Since time.Time `json:"since,omitzero"`
	// Uncertain means that someone else may have made the change.
	Uncertain bool `json:"uncertain,omitzero"`
}

// Hunk is one stretch of a unified diff.
type Hunk struct {
	// OldStart and NewStart are the numbers, from 1, that the hunk's first line
	// has or would have on each side. They are 0 where the host gave none.
	OldStart int `json:"old_start,omitzero"`
	NewStart int `json:"new_start,omitzero"`
	// Lines each begin with ' ', '-' or '+', and have no line end.
	Lines []string `json:"lines"`
	// Partial means that the first and last lines may be only parts of lines, as
	// when a hunk is made from a replaced string alone.
	Partial bool `json:"partial,omitzero"`
}
