package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// holdsAll reports whether a JSON value has all of another. It may have more fields.
func holdsAll(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		fields, ok := got.(map[string]any)
		for name, value := range want {
			ok = ok && holdsAll(fields[name], value)
		}
		return ok
	case []any:
		items, _ := got.([]any)
		return slices.EqualFunc(items, want, holdsAll)
	}
	return got == want
}

func jsonLines(t *testing.T, text string) (values []any) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatal(err)
		}
		values = append(values, value)
	}
	return values
}

// The fixture was written by the first release, and is never made again.
func TestAStoreOfFormat1OpensWhole(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	if err := os.CopyFS(filepath.Join(box.Data, "store"), os.DirFS("testdata/format1/store")); err != nil {
		t.Fatal(err)
	}
	for _, verify := range [][]string{{"verify"}, {"verify", "--rebuild"}} {
		box.Run(box.Home, verify...)
		exported := jsonLines(t, box.Run(box.Home, "export"))
		for _, want := range jsonLines(t, box.ReadFile("testdata/format1/events.jsonl")) {
			if !slices.ContainsFunc(exported, func(got any) bool { return holdsAll(got, want) }) {
				t.Errorf("after %v the store lacks %v", verify, want)
			}
		}
		if found := box.Run(box.Home, "search", "walrus", "--project", "all"); !strings.Contains(found, "go test") {
			t.Errorf("after %v a search gave %s", verify, found)
		}
		why := testbox.Call[api.Why](box.MCP(box.Home), "why_line", testbox.Object{"path": "/home/dev/shop/tax.go", "text": "rateOfRegion7"})
		if len(why.Edits) == 0 || why.Edits[0].Path != "rates.go" || why.Edits[0].Thinking != "Basis points avoid floats." {
			t.Errorf("after %v why_line gave %+v", verify, why)
		}
	}

	box.Try(box.Home, `{"session_id":"gone","kind":"heard","text":"Lose the narwhal.","at":"2026-03-02T09:00:01Z"}`, "hook", "generic")
	box.Run(box.Home, "note", "A new note.")
	if timeline := box.Timeline(); len(timeline) != 12 || timeline[11] != "note: A new note." {
		t.Errorf("the timeline is %q", timeline)
	}
}
