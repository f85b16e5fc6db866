package backup

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const edit = `{"id":"a","machine":"m","seq":1,"kind":"edit","at":"2026-03-01T12:00:00Z",` +
	`"edit":{"op":"modify","path":"a.go","after":{"text":"x"},"hunks":[{"new_start":1,"lines":["+x"]}]}}`

func TestBadEventsAreRefusedWithTheirCause(t *testing.T) {
	if line, err := Parse([]byte(edit)); err != nil || line.Event.Edit.After.Text != "x" {
		t.Fatalf("%+v, %v", line, err)
	}
	for _, c := range [][3]string{
		{`"id":"a"`, `"id":""`, "id"}, {"2026", "1926", "time"}, {`"kind":"edit"`, `"kind":"did"`, "kind"},
		{`{"text":"x"}`, `{"hash":"ab"}`, "hash"}, {"modify", "mangle", "operation"}, {"a.go", "../a.go", "path"},
		{`"+x"`, `""`, "hunk"}, {`"new_start":1`, `"new_start":-1`, "hunk"}, {`"machine":"m"`, `"author":"lead"`, "machine"},
		{`"id":"a"`, `"mindlog_export":2`, "upgrade"},
	} {
		if _, err := Parse([]byte(strings.Replace(edit, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: %v", c[1], err)
		}
	}
}

func TestRecognize(t *testing.T) {
	for record, want := range map[string]bool{
		`{"mindlog_export":1}`: true, `{ "version": "9", "mindlog_export": 2 }`: true, edit: true,
		`{"type":"user","result":{"mindlog_export":1}}`: false, `{"id":"a","machine":"m"}`: false,
	} {
		if Recognize([]byte(record)) != want {
			t.Errorf("%s: want %v", record, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{edit, `{"mindlog_export":1}`, `{"mindlog_export_end":3}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		line, err := Parse(record)
		if err != nil || line.Event == nil {
			return
		}
		written, err := json.Marshal(line.Event, jsontext.AllowInvalidUTF8(true))
		if again, againErr := Parse(written); err != nil || againErr != nil || again.Event.Size() != line.Event.Size() {
			t.Errorf("%s does not survive an export: %v, %v", record, err, againErr)
		}
	})
}
