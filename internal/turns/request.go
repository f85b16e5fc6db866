package turns

import (
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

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
	for at := range r.view.Keys(store.Range{Lines: sessionLine(command.Session), Past: command.Key()}) {
		if replied, settled := prompt.Reply(&r.record(at).Event); settled {
			return replied
		}
	}
	return false
}

// originalRequest gives, for a request that does not stand alone, the last one with
// substance, and what the agent had just said if the request answers that.
func (r *Reader) originalRequest(request *store.Record) (original, proposal *store.Record) {
	previous := r.requestBefore(request.Session, request.Key())
	proposal = r.answerBefore(request)
	if !prompt.Leans(request.Text, Text(proposal)) {
		proposal = nil
		if !r.interrupts(request, previous) {
			return nil, nil
		}
	}

	for original = previous; original != nil; original = previous {
		previous = r.requestBefore(original.Session, original.Key())
		if !r.isRemark(original, previous) {
			break
		}
	}
	return original, proposal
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
	for said := range r.before(request.Session, request.Key(), event.Said) {
		if said.Agent == "" {
			return said
		}
	}
	return nil
}
