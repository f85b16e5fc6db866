package cursor

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// reader reads an agent transcript: HOME/.cursor/projects/SLUG/agent-transcripts/[ID/]ID.jsonl.
// It has no times, ids, results or reasoning.
type reader struct {
	*conversation
	// superseded means that a database has the same session, and more of it.
	superseded bool
}

func newReader(path string) *reader {
	r := &reader{conversation: newConversation(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), "")}
	if parent := filepath.Dir(path); filepath.Base(parent) == "subagents" {
		r.Agent = r.Session
		r.Session = filepath.Base(filepath.Dir(parent))
	}

	project, _, found := strings.Cut(path, string(filepath.Separator)+"agent-transcripts"+string(filepath.Separator))
	if found {
		r.Dir = folderOfSlug(filepath.Base(project))
		r.superseded = isInDatabase(filepath.Join(project, "..", "..", ".."), cmp.Or(r.Agent, r.Session))
	}
	return r
}

func isInDatabase(home, session string) bool {
	if !strings.ContainsAny(session, `*?[\`) && len(adapt.Below(home, ".cursor/chats/*/"+session+"/"+storeName)) > 0 {
		return true
	}
	db, err := adapt.OpenDatabase(statePath(home, func(string) string { return "" }))
	if err != nil {
		return false
	}
	defer db.Close()
	// A database that cannot be read supersedes nothing.
	rows, _ := db.Rows(context.Background(), "SELECT key FROM cursorDiskKV WHERE key > ?1 AND key < ?1 || '~' LIMIT 1", "bubbleId:"+session+":")
	return len(rows) > 0
}

// folderOfSlug finds the folder that a name such as home-dev-my-shop stands for. A
// dash may be any mark, so the disk must tell; failing that, each is a separator.
func folderOfSlug(slug string) string {
	root := string(filepath.Separator)
	if drive, rest, _ := strings.Cut(slug, "-"); len(drive) == 1 && root == `\` {
		root = drive + `:\`
		slug = rest
	}
	return cmp.Or(findSlug(root, slugOf(slug)), filepath.Join(root, strings.ReplaceAll(slug, "-", "/")))
}

func findSlug(dir, slug string) string {
	entries, _ := os.ReadDir(dir) // a file, or a closed folder, holds no project
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		name := slugOf(entry.Name())
		if name == slug {
			return path
		}
		if rest, ok := strings.CutPrefix(slug, name+"-"); ok {
			if found := findSlug(path, rest); found != "" {
				return found
			}
		}
	}
	return ""
}

func slugOf(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "-")
}

func (r *reader) Read(data []byte) ([]capture.Observation, error) {
	var rec adapt.Object
	if err := adapt.Unmarshal(data, &rec); err != nil {
		return nil, fmt.Errorf("not a record of a Cursor transcript: %w", err)
	}
	content := rec.Get("message").Object().Get("content")

	switch role := rec.Text("role", "type"); {
	case r.superseded, role == "turn_ended":
	case role == "user":
		r.words(event.Heard, content.Content())
	case role == "assistant":
		r.words(event.Said, content.Content())
		for _, block := range content.List() {
			r.called(block.Object())
		}
	default:
		r.NoteUnknown(role)
	}
	return untimed(r.Take()), nil
}

// called takes a call to have succeeded. If an edit did not, its lines match no file.
func (r *reader) called(block adapt.Object) {
	if block.Text("type") == "tool_use" {
		call := r.newCall("", block.Text("name"), block.Get("input").Args())
		r.Start(call.Call)
		r.Conclude(call, adapt.Result{})
	}
}
