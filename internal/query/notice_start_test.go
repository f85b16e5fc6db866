package query

import (
	"testing"

	"github.com/mindlog/mindlog/internal/recall"
	"github.com/mindlog/mindlog/store/event"
)

func TestARewoundPromiseIsNotLeftOpen(t *testing.T) {
	events := []event.Event{
		{ID: "asked", Session: "s", Kind: event.Heard, Parent: "start", Text: "Deploy the shop."},
		{ID: "promised", Session: "s", Kind: event.Marked, Cause: event.Promised, Text: "I'll report back."},
		{ID: "rewound", Session: "s", Kind: event.Marked, Cause: event.Rewound, Parent: "start"},
	}

	var before, after recall.Notice
	quotePromise(&before, events[:2])
	quotePromise(&after, events)
	if len(before.Quotes) != 1 || len(after.Quotes) != 0 {
		t.Errorf("quoted %v before the rewind, and %v after it", before.Quotes, after.Quotes)
	}
}
