package cursor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// chatStore is the command line's database of one session. Its messages have no times.
type chatStore string

func (path chatStore) Read(ctx context.Context, _ capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	db, err := adapt.OpenDatabase(string(path))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	meta, messages, err := readRoot(ctx, db)
	if err != nil {
		return nil, err
	}

	c := newConversation(cmp.Or(meta.Text("agentId"), filepath.Base(filepath.Dir(string(path)))), "")
	c.At = meta.Get("createdAt").Time(c.At)
	var calls adapt.Calls
	for _, id := range messages {
		message, err := readBlob(ctx, db, id)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		c.storedMessage(adapt.Value(message).Object(), &calls)
		record := c.Record(err)
		untimed(record.Observations)
		if err := emit(record); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// readRoot returns the session's description and the ids of its messages. A session
// that was never used has no tables.
func readRoot(ctx context.Context, db *adapt.Database) (meta adapt.Object, messages []string, err error) {
	if used, err := db.Has(ctx, "meta"); !used {
		return nil, nil, err
	}
	rows, err := db.Rows(ctx, "SELECT value FROM meta WHERE key = '0'")
	if len(rows) == 0 {
		return nil, nil, err
	}
	description, err := hex.DecodeString(rows[0][0])
	if err != nil {
		return nil, nil, fmt.Errorf("read the session's description: %w", err)
	}

	meta = adapt.Value(description).Object()
	if meta.Text("latestRootBlobId") == "" {
		return meta, nil, nil
	}
	root, err := readBlob(ctx, db, meta.Text("latestRootBlobId"))
	return meta, messageIDs(root), err
}

func readBlob(ctx context.Context, db *adapt.Database, id string) ([]byte, error) {
	rows, err := db.Rows(ctx, "SELECT data FROM blobs WHERE id = ?", id)
	if len(rows) == 0 {
		return nil, cmp.Or(err, errors.New("a part of the session is missing"))
	}
	return []byte(rows[0][0]), nil
}

// messageIDs reads the repeated first field of a protocol buffer, which comes before the others.
func messageIDs(root []byte) (ids []string) {
	const size = 32
	opening := []byte{1<<3 | 2, size} // field 1, of that length
	for bytes.HasPrefix(root, opening) && len(root) >= len(opening)+size {
		ids = append(ids, hex.EncodeToString(root[len(opening):][:size]))
		root = root[len(opening)+size:]
	}
	return ids
}

func (c *conversation) storedMessage(message adapt.Object, calls *adapt.Calls) {
	content := message.Get("content")
	switch role := message.Text("role"); {
	case role == "system":
	case role == "user":
		if _, rest, found := strings.Cut(adapt.Element(content.Content(), "user_info"), "Workspace Path: "); found {
			c.Dir, _, _ = strings.Cut(rest, "\n")
		}
		c.words(event.Heard, content.Content())
	case content.IsString():
		c.words(event.Said, content.Text())
	default:
		for _, part := range content.List() {
			c.storedPart(part.Object(), calls)
		}
	}
}

func (c *conversation) storedPart(part adapt.Object, calls *adapt.Calls) {
	switch kind := part.Text("type"); kind {
	case "reasoning":
		c.words(event.Thought, part.Text("text"))
	case "text":
		c.words(event.Said, part.Text("text"))
	case "tool-call":
		calls.Begin(&c.Batch, c.newCall(part.Text("toolCallId"), part.Text("toolName"), part.Get("args").Args()))
	case "tool-result":
		if call, found := calls.End(&c.Batch, part.Text("toolCallId")); found {
			result := adapt.Result{Output: part.Text("result")}
			if part.Get("isError").True() || call.Class == event.Editing && strings.HasPrefix(result.Output, "Error") ||
				strings.HasPrefix(result.Output, "Exit code: ") && !strings.HasPrefix(result.Output, "Exit code: 0") {
				result.Status = event.Failed
			}
			c.Conclude(call, result)
		}
	case "redacted-reasoning":
	default:
		c.NoteUnknown("part/" + kind)
	}
}
