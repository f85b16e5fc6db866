package query

import (
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// requestBefore is the last prompt before a key that was meant for the agent.
func (t *teller) requestBefore(session string, key store.Key) *store.Record {
	for at := range t.before(session, key, event.Heard) {
		if heard := t.recordAt(at.Position()); !prompt.IsCommand(heard.Text) || !prompt.IsHousekeeping(heard.Text) && t.gotReply(heard) {
			return heard
		}
	}
	return nil
}

func (t *teller) gotReply(command *store.Record) bool {
	for at := range t.View.Keys(store.Range{Lines: []store.Line{store.SessionLine(command.Session)}, Past: command.Key()}) {
		if replied, settled := prompt.Reply(&t.recordAt(at.Position()).Event); settled {
			return replied
		}
	}
	return false
}

// behind gives, for a request that does not stand alone, the last one with
// substance, and what the agent had just said if the request answers that.
func (t *teller) behind(request *store.Record) (proposal, earlier string) {
	previous := t.requestBefore(request.Session, request.Key())
	if proposal = t.answerBefore(request); !prompt.Leans(request.Text, proposal) {
		if proposal = ""; !t.interrupts(request, previous) {
			return "", ""
		}
	}
	for request = previous; request != nil; request = previous {
		previous = t.requestBefore(request.Session, request.Key())
		if !t.isRemark(request, previous) {
			return proposal, request.Text
		}
	}
	return proposal, ""
}

// isRemark reports whether a request only steers an earlier one.
func (t *teller) isRemark(request, previous *store.Record) bool {
	if request.Cause == event.Answered {
		return true
	}
	if previous == nil {
		return false // the first request is all the task there is
	}
	return prompt.IsBrief(request.Text) && (t.interrupts(request, previous) || prompt.Leans(request.Text, t.answerBefore(request)))
}

// interrupts reports whether a request came while the agent worked on the
// previous one, or is a few words after the person stopped one of its tool calls.
func (t *teller) interrupts(request, previous *store.Record) bool {
	if previous == nil {
		return false
	}
	if prompt.JoinsTurn(&request.Event, &previous.Event) {
		return true
	}
	for at := range t.before(request.Session, request.Key(), event.Heard, event.Said, event.Did, event.Woke) {
		if last := t.recordAt(at.Position()); last.Agent == "" {
			return last.Run != nil && last.Run.Status == event.Interrupted && prompt.IsBrief(request.Text)
		}
	}
	return false
}

// answerBefore is the last thing that the main agent said before a request.
func (t *teller) answerBefore(request *store.Record) string {
	for at := range t.before(request.Session, request.Key(), event.Said) {
		if said := t.recordAt(at.Position()); said.Agent == "" {
			return said.Text
		}
	}
	return ""
}
