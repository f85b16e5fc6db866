package pi

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/internal/adapt"
)

// origin is a session. One can be forked into another folder.
type origin struct {
	session, dir string
	began        time.Time
}

// sessionOf reads the id from the name of a session file, TIME_ID.jsonl.
func sessionOf(path string) string {
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `_/\`)+1:], ".jsonl")
}

// ancestorsOf follows a header's parents. One whose file is gone is taken to be in its child's folder.
func ancestorsOf(header adapt.Object) (ancestors []origin) {
	const deepest, longestHeader = 100, 16 << 10
	dir := header.Text("cwd")
	for range deepest {
		path := header.Text("parentSession", "branchedFrom")
		if path == "" {
			break
		}
		line, _, _ := bytes.Cut(adapt.ReadPart(path, longestHeader), []byte("\n"))
		header = adapt.Value(line).Object()
		dir = cmp.Or(header.Text("cwd"), dir)
		ancestors = append(ancestors, origin{session: sessionOf(path), dir: dir, began: header.Get("timestamp").Time(time.Time{})})
	}
	return ancestors
}
