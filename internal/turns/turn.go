package turns

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/sessions"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Turn is what an event was done for. A record that the log lacks is nil.
type Turn struct {
	// Request is the last prompt that was meant for the agent.
	Request *store.Record
	// Original is the last request with substance, if Request does not stand alone,
	// and Proposal is what the agent had just said, if Request answers that.
	Original, Proposal *store.Record
	// Task is what the event's subagent was told.
	Task *store.Record

	event *event.Event
	key   store.Key
}

// Of finds the turn of an event.
func (r *Reader) Of(e *event.Event) Turn {
	turn := Turn{event: e}
	if e.Session == "" {
		return turn
	}
	if known, ok := r.turns[e.ID]; ok {
		return known
	}
	turn.key = r.key(e)

	// A subagent works for the request that started it, whatever was typed since.
	turn.Task = r.subagentTask(e, turn.key)
	turn.Request = r.requestBefore(e.Session, cmp.Or(keyOf(turn.Task), turn.key))
	if turn.Request != nil {
		turn.Original, turn.Proposal = r.originalRequest(turn.Request)
	}
	r.turns[e.ID] = turn
	return turn
}

func (r *Reader) subagentTask(e *event.Event, key store.Key) *store.Record {
	if e.Agent == "" {
		return nil
	}
	for woke := range r.before(e.Session, key, event.Woke) {
		if woke.Cause == event.Delegated && woke.Agent == e.Agent {
			return woke
		}
	}
	return nil
}

// Text is the words of a record that may be nil.
func Text(record *store.Record) string {
	if record == nil {
		return ""
	}
	return record.Text
}

// ID is the id of a record that may be nil.
func ID(record *store.Record) string {
	if record == nil {
		return ""
	}
	return record.ID
}

func keyOf(record *store.Record) store.Key {
	if record == nil {
		return store.Key{}
	}
	return record.Key()
}

// Blocks are the records of one kind of an agent's words, oldest first.
type Blocks struct {
	Records []*store.Record
	// Cut means that earlier ones were left unread.
	Cut   bool
	chars int
}

// String joins the blocks, after an ellipsis if some were left unread.
func (b Blocks) String() string {
	texts := make([]string, len(b.Records))
	for i, record := range b.Records {
		texts[i] = record.Text
	}
	if b.Cut {
		return text.Ellipsis + strings.Join(texts, "\n\n")
	}
	return strings.Join(texts, "\n\n")
}

// Words is what an event's own agent thought and said before it in its turn.
type Words struct {
	Thought, Said Blocks
	// Model is the last one that the words name.
	Model string
}

// WordsBefore reads back from a turn's event until it has more than enough
// characters of each kind, or to the turn's start if enough is 0.
func (r *Reader) WordsBefore(turn Turn, enough int) (words Words) {
	e := turn.event
	if e.Session == "" {
		return words
	}

	start := keyOf(cmp.Or(turn.Task, turn.Request))
	byKind := map[event.Kind]*Blocks{event.Thought: &words.Thought, event.Said: &words.Said}
	held := false // the turn's end was held, so it went on
	for at, kind := range r.keysBefore(e.Session, turn.key, event.Heard, event.Thought, event.Said, event.Woke, event.Marked) {
		if at.Compare(start) <= 0 {
			break
		}
		blocks := byKind[kind]
		if blocks != nil && enough > 0 && blocks.chars > enough {
			blocks.Cut = true
			continue
		}

		record := r.record(at)
		if record.Agent != e.Agent {
			continue
		}
		if blocks != nil {
			blocks.Records = append(blocks.Records, record)
			blocks.chars += utf8.RuneCountInString(record.Text)
			words.Model = cmp.Or(words.Model, record.Model)
		}

		if record.Cause == event.TurnEnded && !held || record.Cause == event.Resumed || r.wokeForTurn(record, e.Turn) {
			break
		}
		held = record.Cause == event.Nudged || record.Cause == event.HookFeedback || held && record.Cause != event.TurnEnded
	}

	slices.Reverse(words.Thought.Records)
	slices.Reverse(words.Said.Records)
	return words
}

// wokeForTurn reports whether a record is a finished task to which the host gave a
// turn of its own, the one with this id.
func (r *Reader) wokeForTurn(woke *store.Record, turn string) bool {
	if woke.Cause != event.TaskFinished || turn == "" || woke.Turn != turn {
		return false
	}
	for earlier := range r.before(woke.Session, woke.Key(), event.Heard, event.Did) {
		if earlier.Agent == woke.Agent {
			return earlier.Turn != "" && earlier.Turn != turn
		}
	}
	return true
}

// Start is the time of the last prompt before an event or, without one, of its
// session's first event.
func (r *Reader) Start(e *event.Event) time.Time {
	start := e.At
	for key, kind := range r.view.Keys(store.Range{Lines: store.SessionLines(e.Session), Backward: true, Past: r.key(e)}) {
		start = key.At()
		if kind == event.Heard {
			break
		}
	}
	return start
}

// requestBefore is the last prompt before a key that was meant for the agent.
func (r *Reader) requestBefore(session string, key store.Key) *store.Record {
	for heard := range r.before(session, key, event.Heard) {
		if prompt.IsRequest(heard.Text, func() bool { return r.gotReply(heard) }) {
			return heard
		}
	}
	return nil
}

func (r *Reader) gotReply(command *store.Record) bool {
	for at := range r.view.Keys(store.Range{Lines: store.SessionLines(command.Session), Past: command.Key()}) {
		if replied, settled := prompt.Reply(&r.record(at).Event); settled {
			return replied
		}
	}
	return false
}

// originalRequest gives, for a request that does not stand alone, the last one with
// substance, and what the agent had just said if the request answers that.
func (r *Reader) originalRequest(request *store.Record) (original, proposal *store.Record) {
	previous := r.requestBefore(request.Session, r.origin(request))
	proposal = r.answerBefore(request)
	if !prompt.Leans(request.Text, Text(proposal)) {
		proposal = nil
		if !r.interrupts(request, previous) {
			return nil, nil
		}
	}

	for original = previous; original != nil; original = previous {
		previous = r.requestBefore(original.Session, r.origin(original))
		if !r.isRemark(original, previous) {
			break
		}
	}
	return original, proposal
}

// origin is the place in the conversation that a request goes on from. After a
// rewind it is that of the first prompt which was taken back.
func (r *Reader) origin(request *store.Record) store.Key {
	if request.Parent == "" || !prompt.IsBrief(request.Text) { // a longer one stands alone
		return request.Key()
	}
	return sessions.Origin(r.view, request)
}

// isRemark reports whether a request only steers an earlier one.
func (r *Reader) isRemark(request, previous *store.Record) bool {
	if request.Cause == event.Answered {
		return true
	}
	if previous == nil {
		return false // the first request is all the task there is
	}
	return prompt.IsBrief(request.Text) && (r.interrupts(request, previous) || prompt.Leans(request.Text, Text(r.answerBefore(request))))
}

// interrupts reports whether a request came while the agent worked on the
// previous one, or is a few words after the person stopped one of its tool calls.
func (r *Reader) interrupts(request, previous *store.Record) bool {
	if previous == nil {
		return false
	}
	if prompt.JoinsTurn(&request.Event, &previous.Event) {
		return true
	}
	for last := range r.before(request.Session, request.Key(), event.Heard, event.Said, event.Did, event.Woke) {
		if last.Agent == "" {
			return last.Run != nil && last.Run.Status == event.Interrupted && prompt.IsBrief(request.Text)
		}
	}
	return false
}

// answerBefore is the last thing that the main agent said before a request.
func (r *Reader) answerBefore(request *store.Record) *store.Record {
	for said := range r.before(request.Session, r.origin(request), event.Said) {
		if said.Agent == "" {
			return said
		}
	}
	return nil
}
