package query

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// before walks back through some kinds of a session's events, and on through
// those that it inherited.
func (t *teller) before(session string, key store.Key, kinds ...event.Kind) iter.Seq2[store.Key, event.Kind] {
	return func(yield func(store.Key, event.Kind) bool) {
		walk := func(r store.Range) bool {
			r.Kinds, r.Backward = kinds, true
			for at, kind := range t.View.Keys(r) {
				if at.Compare(key) < 0 && !yield(at, kind) {
					return false
				}
			}
			return true
		}
		if !walk(store.Range{Lines: []store.Line{store.SessionLine(session)}, Past: key}) {
			return
		}
		for stretch := range t.inherited(session) {
			if !walk(stretch) {
				return
			}
		}
	}
}

// tellTurn adds to an edit the words that were recorded before it in its turn.
func (t *teller) tellTurn(edit *api.Edit, e *event.Event, key store.Key) {
	asked := key
	var task store.Key
	if e.Agent != "" {
		// A subagent works for the request that started it, whatever was typed since.
		for at := range t.before(e.Session, key, event.Woke) {
			if woke := t.recordAt(at.Position()); woke.Cause == event.Delegated && woke.Agent == e.Agent {
				edit.SubagentTask, task, asked = woke.Text, at, at
				break
			}
		}
	}
	request := t.requestBefore(e.Session, asked)
	start := task
	if request != nil {
		edit.UserRequest, edit.RequestID = request.Text, request.ID
		edit.Proposal, edit.EarlierRequest = t.behind(request)
		start = cmp.Or(task, request.Key())
	}
	t.tellWords(edit, e, key, start)
}

// tellWords adds what the edit's own agent thought and said between two keys.
func (t *teller) tellWords(edit *api.Edit, e *event.Event, key, start store.Key) {
	blocks, sizes, cut := map[event.Kind][]string{}, map[event.Kind]int{}, map[event.Kind]bool{}
	held := false // the turn's end was held, so it went on
	for at, kind := range t.before(e.Session, key, event.Heard, event.Thought, event.Said, event.Woke, event.Marked) {
		if at.Compare(start) <= 0 {
			break
		}
		if t.enough > 0 && sizes[kind] > t.enough {
			cut[kind] = true
			continue
		}
		r := t.recordAt(at.Position())
		if r.Agent != e.Agent {
			continue
		}
		if kind == event.Thought || kind == event.Said {
			blocks[kind], sizes[kind] = append(blocks[kind], r.Text), sizes[kind]+utf8.RuneCountInString(r.Text)
			edit.Model = cmp.Or(edit.Model, r.Model)
		}
		anotherTurn := r.Cause == event.TaskFinished && r.Turn != "" && r.Turn == e.Turn && t.beginsTurn(r)
		if r.Cause == event.TurnEnded && !held || r.Cause == event.Resumed || anotherTurn {
			break
		}
		held = r.Cause == event.Nudged || r.Cause == event.HookFeedback || held && r.Cause != event.TurnEnded
	}
	for kind, words := range map[event.Kind]*string{event.Thought: &edit.Thinking, event.Said: &edit.AssistantText} {
		slices.Reverse(blocks[kind])
		if *words = strings.Join(blocks[kind], "\n\n"); cut[kind] {
			*words, edit.Truncated = "…"+*words, true
		}
	}
}

// beginsTurn reports whether the host gave a wake-up a turn of its own.
func (t *teller) beginsTurn(woke *store.Record) bool {
	for at := range t.before(woke.Session, woke.Key(), event.Heard, event.Did) {
		if r := t.recordAt(at.Position()); r.Agent == woke.Agent {
			return r.Turn != "" && r.Turn != woke.Turn
		}
	}
	return true
}
