package opencode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// database is read only in its tables session, message and part. Others hold credentials.
type database string

// position says when each wanted session was last read. Rows change in place, so
// a reading takes those that have changed since.
type position struct {
	Stamp string           `json:"stamp"`
	Read  map[string]int64 `json:"read"`
}

// lateness is how long after its own time a row may be committed.
const lateness = 10 * time.Second

func (path database) Read(ctx context.Context, from capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	var last position
	_ = adapt.Unmarshal(from.Position, &last) // none means the start
	next := position{Stamp: adapt.DatabaseStamp(string(path)), Read: map[string]int64{}}
	if next.Stamp != "" && next.Stamp == last.Stamp && len(last.Read) == len(from.Sessions) {
		return from.Position, nil
	}
	for _, id := range from.Sessions {
		next.Read[id] = time.Now().Add(-lateness).UnixMilli()
	}

	db, err := adapt.OpenDatabase(string(path))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.Rows(ctx, "SELECT id, parent_id, directory, title, version, time_created FROM session ORDER BY time_created")
	if err != nil {
		return nil, err
	}

	roots := map[string]string{}
	for _, row := range rows {
		s := &session{id: row[0], parent: row[1], dir: row[2], title: row[3], version: row[4]}
		s.root = cmp.Or(roots[s.parent], s.parent, s.id)
		roots[s.id] = s.root
		if from.Sessions != nil && !slices.Contains(from.Sessions, s.root) {
			continue
		}
		if err := readSession(ctx, db, s, last.Read[s.root], emit); err != nil {
			return nil, err
		}
		if err := emit(s.titled(adapt.Value(row[5]))); err != nil {
			return nil, err
		}
	}
	return adapt.Marshal(next), nil
}

func readSession(ctx context.Context, db *adapt.Database, s *session, since int64, emit func(capture.Record) error) error {
	s.whole = since == 0
	changed, err := db.Rows(ctx, `SELECT id FROM message WHERE session_id = ?1
		AND (time_updated >= ?2 OR id IN (SELECT message_id FROM part WHERE session_id = ?1 AND time_updated >= ?2))
		ORDER BY time_created, id`, s.id, since)
	if err != nil {
		return err
	}

	for _, message := range changed {
		// One query sees a message and its parts at one moment.
		rows, err := db.Rows(ctx, `SELECT '' AS part, data FROM message WHERE id = ?1
			UNION ALL SELECT id, data FROM part WHERE message_id = ?1 ORDER BY part`, message[0])
		if err != nil {
			return err
		}
		var documents [][]byte
		for _, row := range rows {
			documents = append(documents, []byte(row[1]))
		}
		if err := emit(s.decode(message[0], documents)); err != nil {
			return err
		}
	}
	return nil
}

// decode reads a message's JSON, which is followed by that of its parts.
func (s *session) decode(id string, documents [][]byte) capture.Record {
	if len(documents) == 0 { // the host has just deleted it
		return capture.Record{}
	}
	objects := make([]adapt.Object, len(documents))
	var damage error
	for i, document := range documents {
		if err := adapt.Unmarshal(document, &objects[i]); err != nil {
			damage = fmt.Errorf("message %s is damaged: %w", id, err)
			objects[i] = nil
		}
	}

	record := s.read(objects[0], objects[1:])
	record.Err = damage
	return record
}

// isOpenCodes looks for the host's tables in the schema at the start of a database.
func isOpenCodes(path string) bool {
	return bytes.Contains(adapt.ReadPart(path, 256<<10), []byte("part_message_id_id_idx"))
}

// sessionFile is how older versions keep a session: storage/session/PROJECT/ID.json,
// with a file for each message and part in the folders beside that.
type sessionFile string

func isSessionFile(path string) bool {
	return strings.HasPrefix(filepath.Base(path), "ses_") && filepath.Base(filepath.Dir(filepath.Dir(path))) == "session"
}

func (path sessionFile) Read(_ context.Context, _ capture.Cursor, emit func(capture.Record) error) ([]byte, error) {
	const largest = 128 << 20
	readInfo := func(path string) adapt.Object {
		return adapt.Value(bytes.TrimSpace(adapt.ReadPart(path, largest))).Object()
	}
	info := readInfo(string(path))
	s := &session{id: info.Text("id"), dir: info.Text("directory"), title: info.Text("title"), version: info.Text("version")}
	if s.id == "" || !filepath.IsLocal(s.id) {
		return nil, errors.New("not a session of OpenCode")
	}
	s.root = cmp.Or(info.Text("parentID"), s.id)

	storage := filepath.Join(string(path), "..", "..", "..")
	for _, message := range adapt.Below(filepath.Join(storage, "message", s.id), "*.json") {
		id := strings.TrimSuffix(filepath.Base(message), ".json")
		documents := [][]byte{adapt.ReadPart(message, largest)}
		for _, part := range adapt.Below(filepath.Join(storage, "part", id), "*.json") {
			documents = append(documents, adapt.ReadPart(part, largest))
		}
		if err := emit(s.decode(id, documents)); err != nil {
			return nil, err
		}
	}
	return nil, emit(s.titled(info.Get("time").Object().Get("created")))
}
