package query

import (
	"cmp"
	"os"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store/event"
)

// Note makes the event of mindlog_append, and names the folder whose project it
// belongs to. A client without a project writes notes that belong to none.
func (q *Query) Note(arguments api.AppendArgs) (note event.Event, dir string, err error) {
	kind := cmp.Or(arguments.Kind, event.Note)
	switch dir = q.folder(arguments.Project); {
	case strings.TrimSpace(arguments.Text) == "":
		return note, "", api.WrongArgument("text", "give the words to write down")
	case kind != event.Note && kind != event.Thought:
		return note, "", api.WrongArgument("kind", "choose note or thought")
	case q.Settings.ExcludesProject(dir):
		return note, "", api.WrongArgument("project", "the settings exclude %s, so nothing is recorded there", dir)
	}
	if _, err := os.Stat(dir); dir != "" && err != nil {
		return note, "", api.WrongArgument("project", "%q is not a folder; give a folder's path", dir)
	}
	note = event.Event{ID: event.NewID("note", arguments.Token), Kind: kind, At: q.Now, Text: arguments.Text, Host: q.Caller.Host}
	// A note for another project is no part of this conversation, and a person's
	// note is part of none.
	if arguments.Project == "" && (q.Caller.Host != "" || q.Caller.Session != "") {
		id, _, err := q.inferSession("")
		if session, _ := q.View.Session(id); err == nil && (id == q.Caller.Session || session.Host == q.Caller.Host) {
			note.Session = id
		}
	}
	return note, dir, nil
}
