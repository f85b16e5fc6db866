// Package backup is the format of "mindlog export": JSON Lines, with a header,
// then one event a line with all its texts in place, then a trailer that shows
// that nothing was cut off.
package backup

import (
	"bytes"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/store/event"
)

// Format is the version that this package writes, and the highest that it reads.
const Format = 1

// Header is the first line.
type Header struct {
	Format  int       `json:"mindlog_export"`
	Version string    `json:"version,omitzero"`
	At      time.Time `json:"at,omitzero"`
}

// Trailer is the last line.
type Trailer struct {
	Events int `json:"mindlog_export_end"`
}

// ErrNewerFormat means that a later version of mindlog wrote the backup.
var ErrNewerFormat = errors.New("the export has a newer format")

// Line is a line of any sort. Exactly one of its fields is set.
type Line struct {
	Header  *Header
	Trailer *Trailer
	Event   *event.Event
}

// Recognize reports whether a record can only be from a backup. An event does
// too, so that a backup whose header is lost can still be restored.
func Recognize(record []byte) bool {
	if !bytes.Contains(record, []byte(`"mindlog_export"`)) && !bytes.Contains(record, []byte(`"machine"`)) {
		return false
	}
	line, err := Parse(record)
	return errors.Is(err, ErrNewerFormat) || err == nil && (line.Header != nil || line.Event != nil && line.Event.Seq > 0)
}

// Parse reads one line. An event that it returns is fit for the store, though
// not redacted.
func Parse(record []byte) (Line, error) {
	var fields struct {
		event.Event
		Format *int `json:"mindlog_export"`
		Events *int `json:"mindlog_export_end"`
	}
	if err := json.Unmarshal(record, &fields, jsontext.AllowInvalidUTF8(true)); err != nil {
		return Line{}, err
	}
	switch {
	case fields.Format != nil && *fields.Format > Format:
		return Line{}, fmt.Errorf("%w: it is format %d and this mindlog reads up to %d; upgrade mindlog", ErrNewerFormat, *fields.Format, Format)
	case fields.Format != nil:
		return Line{Header: &Header{Format: *fields.Format, At: fields.At}}, nil
	case fields.Events != nil:
		return Line{Trailer: &Trailer{Events: *fields.Events}}, nil
	}
	if err := Check(&fields.Event); err != nil {
		return Line{}, err
	}
	return Line{Event: &fields.Event}, nil
}
