package provenance_test

import (
	"fmt"
	"time"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store/event"
)

// oneFile is the record of a project with a single file.
type oneFile struct {
	edits  []event.Event
	onDisk string
}

func (r oneFile) Edits(string) ([]event.Event, error)       { return r.edits, nil }
func (r oneFile) Current(string) (string, bool)             { return r.onDisk, true }
func (oneFile) Text(blob event.Blob) (string, error)        { return blob.Text, nil }
func (oneFile) Sharing([]string) ([][]string, error)        { return nil, nil }
func (oneFile) TurnStart(e *event.Event) (time.Time, error) { return e.At, nil }
func (oneFile) Earlier(string, *event.Event) (string, bool) { return "", false }

// An agent adds a line, and a person then indents it and adds another.
func ExampleTrace() {
	record := oneFile{
		edits: []event.Event{{ID: "add-retries", Edit: &event.Edit{
			Op:     event.Modify,
			Path:   "client.toml",
			Before: &event.Blob{Text: "[client]\n"},
			After:  &event.Blob{Text: "[client]\nretries = 3\n"},
		}}},
		onDisk: "[client]\n  retries = 3\n  timeout = 30\n",
	}

	file, err := provenance.Trace(record, "client.toml")
	if err != nil {
		panic(err)
	}
	spans, err := file.Spans(1, len(file.Lines()))
	if err != nil {
		panic(err)
	}

	for _, span := range spans {
		if span.Kind == provenance.Agent {
			fmt.Println(span.Start, span.Kind, span.Edit.ID)
		} else {
			fmt.Println(span.Start, span.Kind)
		}
	}
	// Output:
	// 1 outside
	// 2 agent add-retries
	// 3 outside
}
