package claudecode

import (
	"slices"
	"strings"
	"time"
)

// queue follows the prompts that are typed while the agent works. One that is
// dequeued starts a turn and gets a record of its own. One that is removed joins
// the running turn, and older versions then leave no other trace of it.
type queue struct {
	waiting, joined []queued
}

type queued struct {
	text string
	at   time.Time
}

func (q *queue) apply(operation, text string, at time.Time) {
	text = strings.TrimSpace(text)
	switch operation {
	case "enqueue":
		q.waiting = append(q.waiting, queued{text, at})
	case "popAll":
		q.waiting = nil // taken back for editing
	case "dequeue", "remove":
		i := slices.IndexFunc(q.waiting, func(prompt queued) bool { return text == "" || prompt.text == text })
		if i < 0 {
			return
		}
		if operation == "remove" {
			q.joined = append(q.joined, q.waiting[i])
		}
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
}

// recorded notes that a prompt has a record of its own.
func (q *queue) recorded(text string) {
	text = strings.TrimSpace(text)
	same := func(prompt queued) bool { return prompt.text == text }
	if i := slices.IndexFunc(q.joined, same); i >= 0 {
		q.joined = slices.Delete(q.joined, i, i+1)
	} else if i := slices.IndexFunc(q.waiting, same); i >= 0 {
		q.waiting[i].text = "" // keeps its place for the operation that takes it
	}
}

// unrecorded takes the prompts that joined the turn without a record.
func (q *queue) unrecorded() []queued {
	joined := q.joined
	q.joined = nil
	return joined
}
