package home

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/version"
)

// UnknownRecord is a kind of record that a host wrote and mindlog passed over.
type UnknownRecord struct {
	Host    string `json:"host"`
	Version string `json:"version"`
	Kind    string `json:"kind"`
}

// unknownNote says when a kind was last met, and by which version of mindlog.
type unknownNote struct {
	UnknownRecord
	At time.Time `json:"at"`
	By string    `json:"by"`
}

const (
	unknownFile = "unknown-records.json"
	maxUnknown  = 200
	keepUnknown = 30 * 24 * time.Hour
)

// notingUnknown orders the daemon's writes. No other process makes any.
var notingUnknown sync.Mutex

// NoteUnknown keeps a kind for "mindlog doctor". A failure to note one costs only that report.
func (h Home) NoteUnknown(record UnknownRecord) {
	notingUnknown.Lock()
	defer notingUnknown.Unlock()

	notes := slices.DeleteFunc(h.unknownNotes(), func(note unknownNote) bool { return note.UnknownRecord == record })
	if len(notes) >= maxUnknown {
		return
	}
	if content, err := json.Marshal(append(notes, unknownNote{record, time.Now().UTC(), version.Version})); err == nil {
		_ = disk.WriteFile(h.File(unknownFile), content)
	}
}

// UnknownRecords lists the kinds that this version of mindlog has met in the last month.
func (h Home) UnknownRecords() []UnknownRecord {
	var records []UnknownRecord
	for _, note := range h.unknownNotes() {
		records = append(records, note.UnknownRecord)
	}
	return records
}

func (h Home) unknownNotes() []unknownNote {
	var notes []unknownNote
	content, err := os.ReadFile(h.File(unknownFile))
	if err != nil || json.Unmarshal(content, &notes) != nil {
		return nil
	}
	return slices.DeleteFunc(notes, func(note unknownNote) bool { return note.By != version.Version || time.Since(note.At) > keepUnknown })
}
