package ingest

import "github.com/mindlog/mindlog/store/event"

// forgotten knows what must never be recorded again.
type forgotten struct{}

func newForgotten([]event.Event) forgotten { return forgotten{} }

func (forgotten) covers(*event.Event) bool { return false }
