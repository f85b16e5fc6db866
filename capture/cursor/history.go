package cursor

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// The files of the editor and of the command line.
const (
	stateName = "state.vscdb"
	storeName = "store.db"
)

func statePath(home string, getenv func(string) string) string {
	return filepath.Join(adapt.Here(home, getenv).AppFolder("Cursor"), "User", "globalStorage", stateName)
}

// Folders implements [capture.Keeper].
func (Host) Folders(home string, getenv func(string) string) []string {
	dir := filepath.Join(home, ".cursor")
	folders := append(adapt.Below(dir, "projects/*/agent-transcripts"), adapt.Below(dir, "chats/*/*/"+storeName)...)
	return append(folders, statePath(home, getenv))
}

// Claims implements [capture.Source].
func (Host) Claims(path string) bool {
	name := filepath.Base(path)
	return isTextFile(path) || name == stateName || name == storeName && filepath.Base(filepath.Join(path, "..", "..", "..")) == "chats"
}

// Open implements [capture.Source]. It needs a database/sql driver named "sqlite".
// No hook names these files, so they are only imported, and always whole.
func (Host) Open(path string) capture.Transcript {
	switch {
	case isTextFile(path):
		return textFile(path)
	case filepath.Base(path) == storeName:
		return chatStore(path)
	default:
		return stateFile(path)
	}
}

// Recognize implements [capture.Archive].
func (Host) Recognize(record []byte) bool {
	fields := adapt.Value(record).Object()
	return len(fields) == 2 && fields.Get("role") != nil && fields.Get("message").Object().Get("content") != nil
}

// NewReader implements [capture.Archive].
func (Host) NewReader(path string) capture.Reader { return newReader(path) }

// conversation is what the copies of a session have in common. They share no ids,
// so events are named by what they say.
type conversation struct {
	adapt.Batch
	counter adapt.Counter
}

func newConversation(session, dir string) *conversation {
	return &conversation{adapt.Batch{Session: session, Dir: dir}, adapt.Counter{}}
}

func (c *conversation) words(kind event.Kind, text string) {
	if kind == event.Heard {
		text = typed(text)
	}
	c.counter.Words(&c.Batch, kind, strings.TrimSuffix(strings.TrimSpace(text), "[REDACTED]"))
}

// typed is a message in the user's role without the host's context, which may be all that it has.
func typed(text string) string {
	if strings.Contains(text, "<user_query>") {
		return adapt.Element(text, "user_query")
	}
	return adapt.Unwrap(text, func(tag string) bool { return strings.Contains(tag, "_") || tag == "rules" || tag == "timestamp" })
}

func (c *conversation) newCall(hostID, name string, args adapt.Object) adapt.OpenCall {
	call := dialect.NewCall(&c.Batch, "", hostID, name, args)
	if name == "Delete" && call.Paths != nil {
		call.Intended = []event.Edit{adapt.Whole(event.Delete, call.Paths[0], nil, nil)}
	}
	call.Echo = echoOf(call.Tool)
	call.ID = c.counter.ID(&c.Batch, event.Did, call.Echo)
	return call
}

// echoOf is what hooks and every copy of the history spell alike. A tool's name is not.
func echoOf(tool adapt.Tool) string {
	return event.NewID("call", string(tool.Class), cmp.Or(strings.Join(tool.Paths, "\n"), tool.Target))
}

// untimed marks the observations of a copy that has no times, which must not
// reorder a session that hooks have recorded.
func untimed(observations []capture.Observation) []capture.Observation {
	for i := range observations {
		observations[i].Fallback = true
	}
	return observations
}
