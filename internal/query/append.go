package query

import (
	"cmp"
	"context"
	"os"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

// Append answers mindlog_append. A client without a project writes notes that
// belong to none.
func (q *Query) Append(_ context.Context, arguments api.NoteArgs) (answer api.Appended, err error) {
	kind := cmp.Or(arguments.Kind, event.Note)
	dir := q.folder(arguments.Project)
	switch {
	case strings.TrimSpace(arguments.Text) == "":
		return answer, api.WrongArgument("text", "give the words to write down")
	case kind != event.Note && kind != event.Thought:
		return answer, api.WrongArgument("kind", "choose note or thought")
	case q.Settings.ExcludesProject(dir):
		return answer, api.WrongArgument("project", "the settings exclude %s, so nothing is recorded there", dir)
	}
	if _, err := os.Stat(dir); dir != "" && err != nil {
		return answer, api.WrongArgument("project", "%q is not a folder; give a folder's path", dir)
	}
	note := event.Event{ID: event.NewID("note", arguments.Token), Kind: kind, At: q.Now, Text: arguments.Text, Host: q.Caller.Host}
	// A note for another project is no part of this conversation, and a person's
	// note is part of none.
	if arguments.Project == "" && (q.Caller.Host != "" || q.Caller.Session != "") {
		id, _, err := q.inferSession()
		if session, _ := q.View.BareSession(id); err == nil && (id == q.Caller.Session || session.Host == q.Caller.Host) {
			note.Session = id
		}
	}
	q.Written = append(q.Written, capture.Observation{Event: note, Dir: dir})
	return api.Appended{ID: note.ID}, nil
}
