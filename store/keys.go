package store

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// The first byte of every key.
const (
	// The truth.
	recordPagePrefix = 'L' // position of the page's last record → page
	blobPagePrefix   = 'P' // page number → page
	statePrefix      = 'M' // name → what the owner of the store keeps beside the log
	countersPrefix   = 'C' // → counters

	// Indexes.
	idPrefix      = 'I' // id or alias → position
	blobPrefix    = 'B' // hash → page number, offset and length
	linePrefix    = 'T' // line and Key → nothing; the user byte holds the kind
	sessionPrefix = 'S' // session → Session
	projectPrefix = 'J' // project → nothing
	pathPrefix    = 'N' // project's line and edited path → nothing

	projectionPrefix = 'X' // name, 0 → version and position; name, 0, 'k', key → the projection's own
)

func numberKey(prefix byte, n uint64) []byte {
	return binary.BigEndian.AppendUint64([]byte{prefix}, n)
}

func nameKey(prefix byte, name string) []byte {
	return append([]byte{prefix}, name...)
}

func blobKey(hash string) []byte {
	key, err := hex.AppendDecode([]byte{blobPrefix}, []byte(hash))
	if err != nil {
		return []byte{blobPrefix}
	}
	return key
}

func pathKey(project, path string) []byte {
	line := ProjectLine(project)
	return append(append([]byte{pathPrefix}, line[:]...), path...)
}

// Line is a sequence of events in time order: a project's, a session's, a file's.
type Line [8]byte

func newLine(parts ...string) Line {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return Line(sum[:8])
}

// ProjectLine holds a project's entries, edits and marks.
func ProjectLine(project string) Line { return newLine("project", project) }

// SessionLine holds a session's entries, edits and marks, its subagents' included.
func SessionLine(session string) Line { return newLine("session", session) }

// SessionLines is a session's line alone, for a Range.
func SessionLines(session string) []Line { return []Line{SessionLine(session)} }

// FileLine holds the edits of a path, and the renames away from it.
func FileLine(project, path string) Line { return newLine("file", project, path) }

// CheckLine holds the tool runs of a session that have a verdict.
func CheckLine(session string) Line { return newLine("check", session) }

// KindLine holds every record of kind event.Located or event.Forgot.
func KindLine(kind event.Kind) Line { return newLine("kind", string(kind)) }

// EchoLine holds the events of a session that still wait for their other view.
func EchoLine(session, echo string) Line { return newLine("echo", session, echo) }

func linesOf(e *event.Event) []Line {
	if e.Kind == event.Located || e.Kind == event.Forgot {
		return []Line{KindLine(e.Kind)}
	}
	var lines []Line
	if e.Echo != "" && e.Alias == "" {
		lines = append(lines, EchoLine(e.Session, e.Echo))
	}
	if e.LacksCall() {
		return lines
	}
	lines = append(lines, ProjectLine(e.Project))
	if e.Session != "" {
		lines = append(lines, SessionLine(e.Session))
	}
	if e.Run != nil && e.Run.Verdict != "" {
		lines = append(lines, CheckLine(e.Session))
	}
	if e.Edit != nil {
		lines = append(lines, FileLine(e.Project, e.Edit.Path))
		if e.Edit.From != "" {
			lines = append(lines, FileLine(e.Project, e.Edit.From))
		}
	}
	return lines
}

// kindCodes gives each kind its byte in a line. Append only.
var kindCodes = [...]event.Kind{"", event.Heard, event.Thought, event.Said, event.Did, event.Note, event.Woke,
	event.Edited, event.Marked, event.Located, event.Forgot}
