package capture

import "context"

// Keeper is a Host that keeps its past sessions on disk: an [Archive], a [Source] or both.
type Keeper interface {
	Host
	// Folders lists the folders or files in which the host keeps its history, given
	// the user's home folder and environment.
	Folders(home string, getenv func(string) string) []string
}

// Source is a Host that reads its own history, which may be a database or a document
// that is rewritten in place. One that only appends JSON records is an [Archive].
type Source interface {
	Keeper
	// Claims reports whether a file is for Open. It is asked of every file in an
	// imported folder, so it should judge by the name where it can.
	Claims(path string) bool
	// Open does not touch the file, and what it returns needs no closing.
	Open(path string) Transcript
}

// Transcript is one file of a host's history. It may hold many sessions.
type Transcript interface {
	// Read gives emit what the file has gained since a cursor, and returns the position
	// after that. It stops at emit's first error. An event may be given again, under
	// the same ID.
	//
	// A live transcript is read before every answer, so an unchanged one should cost
	// no more than a stat, and give the cursor's own position back.
	Read(ctx context.Context, from Cursor, emit func(Record) error) (position []byte, err error)
}

// Cursor says what is still to be read of a transcript. The zero value is all of it.
type Cursor struct {
	// Sessions are those that hooks have reported. Of a file that holds others too,
	// only these and their subagents are wanted. Forgetting one erases the cursor.
	Sessions []string `json:"sessions,omitempty"`
	// Position is the source's own: a place, and what its decoder needs to go on from
	// there. It is stored as it is, so it must hold no text that could be a secret.
	Position []byte `json:"position,omitempty"`
}

// Record is what one line or row of a transcript tells.
type Record struct {
	Observations []Observation
	// Err says why some or all of the record was skipped.
	Err error
	// Unknown are the kinds, of it or of its parts, that were passed over unread.
	Unknown []Unknown
	// Unfinished means that the host may yet complete a record that is cut short.
	Unfinished bool
	// Line counts from 1, and Offset is the bytes of the file read so far. A source
	// that has no such thing leaves it zero.
	Line   int
	Offset int64
}

// Unknown is a kind of record that a host has written and its adapter does not know.
// "mindlog doctor" reports it, since it may hold something that should be in the log.
type Unknown struct {
	Kind string
	// Version is the host's, or its format's, where the transcript tells.
	Version string
}

// Surveyor is a [Reader] that tells what it does not know.
type Surveyor interface {
	Reader
	Noter
}

// Noter is a [Reader] or a [Decoder] that notes the kinds of record that it does not know.
type Noter interface {
	// TakeUnknown returns the kinds that it has met since the last call.
	TakeUnknown() []Unknown
}
