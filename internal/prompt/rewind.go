package prompt

import (
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// WithoutRewound leaves out of a session's events, given oldest first, the turns that
// were rewound or rolled back. Events that belong to no session stay.
func WithoutRewound(events []event.Event) []event.Event {
	// Each event goes on from the one before it, unless it returns to an earlier point.
	follows := make([]int, len(events))
	points := map[string]int{}
	rewound := false
	for i := range events {
		follows[i] = i - 1
		e := &events[i]
		if e.Parent == "" || e.Agent != "" || e.Kind == event.Heard && e.Cause != "" {
			continue
		}
		if point, known := points[e.Parent]; known {
			follows[i] = point
			rewound = true
		}
		points[e.Parent] = follows[i]
	}
	if !rewound {
		return events
	}

	var kept []event.Event
	next := len(events) - 1
	for i := next; i >= 0; i-- {
		if i == next || events[i].Session == "" {
			kept = append(kept, events[i])
		}
		if i == next {
			next = follows[i]
		}
	}
	slices.Reverse(kept)
	return kept
}
