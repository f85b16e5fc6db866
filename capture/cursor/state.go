package cursor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// stateFile is the editor's database. It also holds the login, so it is read only by
// the keys of conversations, and of the file contents that those name.
type stateFile string

// state is that database, open.
type state struct {
	*adapt.Database
	// storage holds a folder for each workspace.
	storage string
	// headers describe the sessions, and roots are those of sessions that have no header.
	headers map[string]adapt.Object
	roots   map[string][]string
}

const sessionKey = "composerData:"

func (path stateFile) Read(ctx context.Context, _ capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	db, err := adapt.OpenDatabase(string(path))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if isCursors, err := db.Has(ctx, "cursorDiskKV"); !isCursors {
		return nil, err
	}

	storage := filepath.Join(string(path), "..", "..", "workspaceStorage")
	s := &state{Database: db, storage: storage, headers: readHeaders(ctx, db), roots: indexedRoots(ctx, storage)}
	keys, err := db.Rows(ctx, "SELECT key FROM cursorDiskKV WHERE key > ?1 AND key < ?1 || '~' ORDER BY rowid", sessionKey)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		if err := s.readSession(ctx, strings.TrimPrefix(key[0], sessionKey), emit); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// readHeaders reads the index of sessions in both its forms. Each version lacks one.
func readHeaders(ctx context.Context, db *adapt.Database) map[string]adapt.Object {
	headers := map[string]adapt.Object{}
	for _, header := range listed(ctx, db, "composer.composerHeaders") {
		headers[header.Object().Text("composerId")] = header.Object()
	}
	rows, _ := db.Rows(ctx, "SELECT composerId, value, coalesce(isSubagent, 0) FROM composerHeaders")
	for _, row := range rows {
		headers[row[0]] = append(adapt.Value(row[1]).Object(), adapt.Member{Name: "isSubagent", Value: adapt.Value(strconv.FormatBool(row[2] == "1"))})
	}
	return headers
}

func listed(ctx context.Context, db *adapt.Database, key string) []adapt.Value {
	rows, _ := db.Rows(ctx, "SELECT value FROM ItemTable WHERE key = ?", key) // an index only adds to what a session says
	if len(rows) == 0 {
		return nil
	}
	return adapt.Value(rows[0][0]).Object().Get("allComposers").List()
}

// indexedRoots reads the indexes that older versions keep in each workspace's own database.
func indexedRoots(ctx context.Context, storage string) map[string][]string {
	bySession := map[string][]string{}
	for _, path := range adapt.Below(storage, "*/"+stateName) {
		db, err := adapt.OpenDatabase(path)
		if err != nil {
			continue
		}
		roots := adapt.WorkspaceRoots(filepath.Dir(path))
		for _, header := range listed(ctx, db, "composer.composerData") {
			bySession[header.Object().Text("composerId")] = roots
		}
		db.Close()
	}
	return bySession
}

func (s *state) value(ctx context.Context, key string) (*string, error) {
	rows, err := s.Rows(ctx, "SELECT value FROM cursorDiskKV WHERE key = ? AND value IS NOT NULL", key)
	if len(rows) == 0 {
		return nil, err
	}
	return &rows[0][0], nil
}

func (s *state) readSession(ctx context.Context, id string, emit func(capture.Record) error) error {
	text, err := s.value(ctx, sessionKey+id)
	if text == nil {
		return err
	}
	var data adapt.Object
	if err := adapt.Unmarshal([]byte(*text), &data); err != nil {
		return emit(capture.Record{Err: fmt.Errorf("session %s is damaged: %w", id, err)})
	}
	data = append(data, s.headers[id]...)

	c := newConversation(id, "")
	parent := data.Get("subagentInfo").Object().Text("parentComposerId")
	if parent != "" || data.Get("isSubagent").True() {
		c.Agent = id
		c.Session = cmp.Or(parent, id)
		c.Enter(s.rootsOf(parent, s.headers[parent]))
	}
	c.Enter(s.rootsOf(id, data))
	c.At = data.Get("createdAt").Time(c.At)
	c.Model = data.Get("modelConfig").Object().Text("modelName")
	c.Version = "format " + data.Text("_v")

	bubbles, err := s.bubbles(ctx, id, data)
	if err != nil {
		return err
	}
	for _, bubble := range bubbles {
		if err := emit(c.Record(s.readBubble(ctx, c, bubble))); err != nil {
			return err
		}
	}
	if c.Agent == "" && len(bubbles) > 0 {
		c.Titled(data.Text("name"))
	}
	return emit(c.Record(nil))
}

// rootsOf lists a session's folders. A workspace that has several is known by its id, or by its file.
func (s *state) rootsOf(session string, header adapt.Object) []string {
	pathOf := func(uri adapt.Value) string { return adapt.LocalPath(uri.Object().Text("fsPath", "path")) }
	workspace := header.Get("workspaceIdentifier").Object()
	id := workspace.Text("id")
	switch {
	case workspace.Get("uri") != nil:
		return []string{pathOf(workspace.Get("uri"))}
	case workspace.Get("configPath") != nil:
		return adapt.RootsIn(pathOf(workspace.Get("configPath")))
	case s.roots[session] == nil && filepath.IsLocal(id):
		return adapt.WorkspaceRoots(filepath.Join(s.storage, id))
	default:
		return s.roots[session]
	}
}

// bubbles returns a session's messages in order. Some that it lists are missing, and
// some that it does not list are placed by their times.
func (s *state) bubbles(ctx context.Context, id string, data adapt.Object) ([]adapt.Object, error) {
	prefix := "bubbleId:" + id + ":"
	rows, err := s.Rows(ctx, "SELECT key, value FROM cursorDiskKV WHERE key > ?1 AND key < ?1 || '~' AND value IS NOT NULL", prefix)
	unlisted := map[string]adapt.Object{}
	for _, row := range rows {
		unlisted[strings.TrimPrefix(row[0], prefix)] = adapt.Value(row[1]).Object()
	}

	var ordered []adapt.Object
	for _, inline := range data.Get("conversation").List() {
		ordered = append(ordered, inline.Object())
		delete(unlisted, inline.Object().Text("bubbleId"))
	}
	for _, header := range data.Get("fullConversationHeadersOnly").List() {
		key := header.Object().Text("bubbleId")
		if bubble := unlisted[key]; bubble != nil {
			ordered = append(ordered, bubble)
		}
		delete(unlisted, key)
	}

	timeOf := func(bubble adapt.Object) time.Time { return bubble.Get("createdAt").Time(time.Time{}) }
	for _, key := range slices.Sorted(maps.Keys(unlisted)) {
		if at := timeOf(unlisted[key]); !at.IsZero() {
			later := slices.IndexFunc(ordered, func(other adapt.Object) bool { return timeOf(other).After(at) })
			if later < 0 {
				later = len(ordered)
			}
			ordered = slices.Insert(ordered, later, unlisted[key])
		}
	}
	return ordered, err
}

func (s *state) readBubble(ctx context.Context, c *conversation, bubble adapt.Object) error {
	const person, agent, compaction = "1", "2", "22"
	if at := bubble.Get("createdAt").Time(c.At); at.After(c.At) { // the list's order stands
		c.At = at
	}

	switch kind := bubble.Text("type"); {
	case kind == person: // unlike a message to the model, it has only what was typed
		c.counter.Words(&c.Batch, event.Heard, strings.TrimSpace(bubble.Text("text")))
	case kind != agent:
		c.NoteUnknown("bubble/" + kind)
	case bubble.Text("capabilityType") == compaction:
		c.Compacted(c.counter.ID(&c.Batch, event.Woke, ""), "")
	default:
		c.words(event.Thought, cmp.Or(bubble.Get("thinking").Content(), bubble.Get("allThinkingBlocks").Content()))
		c.words(event.Said, bubble.Text("text"))
		if tool := bubble.Get("toolFormerData").Object(); tool.Text("name") != "" {
			return s.readCall(ctx, c, tool)
		}
	}
	return nil
}

// hookNames are those of the tools that the database calls otherwise.
var hookNames = map[string]string{
	"run_terminal_cmd": "Shell", "run_terminal_command_v2": "Shell", "read_file": "Read", "read_file_v2": "Read", "write": "Write",
	"edit_file": "Write", "edit_file_v2": "Write", "search_replace": "StrReplace", "apply_patch": "ApplyPatch", "delete_file": "Delete",
}

var statuses = map[string]event.Status{"completed": event.Completed, "error": event.Failed, "cancelled": event.Interrupted}

func (s *state) readCall(ctx context.Context, c *conversation, tool adapt.Object) error {
	args := tool.Get("params", "rawArgs").Args()
	if file := args.Get("relativeWorkspacePath", "targetFile"); file != nil {
		args = append(adapt.Object{{Name: "path", Value: file}}, tool.Get("rawArgs").Args()...)
	}
	call := c.newCall(tool.Text("toolCallId"), cmp.Or(hookNames[tool.Text("name")], tool.Text("name")), args)
	c.Start(call.Call)

	told := tool.Get("result").Args()
	result := adapt.Result{Status: cmp.Or(statuses[tool.Text("status")], event.Running), Output: told.Text("output", "contents", "")}
	switch {
	case told.Get("rejected").True() || tool.Text("userDecision") == "rejected":
		result.Status = event.Interrupted
	case told.Get("exitCode").Int() != 0:
		result.Status = event.Failed
	}

	before, beforeErr := s.content(ctx, told.Text("beforeContentId"))
	after, afterErr := s.content(ctx, told.Text("afterContentId"))
	if after != nil && call.Paths != nil {
		result.Edits = []event.Edit{adapt.Whole(event.Modify, paths.Join(c.Dir, call.Paths[0]), before, after)}
		result.Created = before != nil && *before == ""
	}
	c.Conclude(call, result)
	return cmp.Or(beforeErr, afterErr)
}

// content reads a whole file that an edit names.
func (s *state) content(ctx context.Context, key string) (*string, error) {
	if key == "" {
		return nil, nil
	}
	return s.value(ctx, key)
}
