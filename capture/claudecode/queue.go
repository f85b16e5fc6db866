package claudecode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/store/event"
)

// queue follows the prompts that are typed while the agent works. One that is
// dequeued starts a turn and gets a record like any prompt. One that is removed
// joins the running turn, which newer versions also note in an attachment.
type queue struct {
	waiting []queued
	// anchor is the ID of the prompt that began the turn, and counts says how
	// often each text has joined the turn, by either account.
	anchor string
	counts map[string]int
	// unanswered maps the texts that were removed since the agent last spoke to their IDs.
	unanswered map[string]string
}

type queued struct {
	id, text string
	at       time.Time
}

// apply returns the prompt that the operation made join the turn, if any.
func (q *queue) apply(operation, text string, at time.Time) (_ queued, joined bool) {
	text = strings.TrimSpace(text)
	i := slices.IndexFunc(q.waiting, func(prompt queued) bool { return text == "" || prompt.text == text })
	switch {
	case operation == "enqueue":
		q.waiting = append(q.waiting, queued{text: text, at: at})
	case operation == "popAll":
		q.waiting = nil // taken back for editing
	case i >= 0 && operation == "dequeue":
		q.waiting = slices.Delete(q.waiting, i, i+1)
	case i >= 0 && operation == "remove":
		prompt := q.waiting[i]
		q.waiting = slices.Delete(q.waiting, i, i+1)
		prompt.id = q.id("removed", prompt.text)
		q.unanswered[prompt.text] = prompt.id
		return prompt, true
	}
	return queued{}, false
}

// id names a prompt that joined the turn, alike in both accounts and in a fork.
func (q *queue) id(account, text string) string {
	key := event.NewID(q.anchor, strings.TrimSpace(text))
	q.counts[account+key]++
	return event.NewID(key, strconv.Itoa(q.counts[account+key]))
}

// reported returns the ID of a prompt that has a record of its own: the one given,
// unless the prompt was reported when it left the queue.
func (q *queue) reported(id, text string) string {
	defer delete(q.unanswered, text)
	return cmp.Or(q.unanswered[text], id)
}

// began is reported, for a prompt that may begin a turn.
func (q *queue) began(id, text string) string {
	if earlier := q.reported(id, text); earlier != id {
		return earlier
	}
	q.anchor = id
	clear(q.counts)
	return id
}
