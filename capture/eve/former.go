package eve

import (
	"github.com/mindlog/mindlog/capture/internal/adapt"
	"github.com/mindlog/mindlog/store/event"
)

// formerEvents are those of eve up to 0.83.
var formerEvents = []string{
	"message.received", "reasoning.completed", "message.completed", "actions.requested", "action.result", "compaction.completed",
	"turn.completed", "turn.failed", "turn.cancelled", "session.completed", "session.failed",
}

func (d *decoder) decodeFormer(p *payload) {
	data := p.Event.Data
	// A retried step has new event ids, so an event is named by its place and words.
	place := event.NewID(d.Session, d.Agent, d.Turn, data.Text("stepIndex"))
	text := data.Get("message", "reasoning").Content()
	id := event.NewID(place, p.Event.Type, text)

	switch p.Event.Type {
	case "message.received":
		d.Prompt(id, text)
	case "reasoning.completed":
		d.thought(place, id, text)
	case "message.completed":
		d.said(place, id, text)
	case "actions.requested":
		d.acting(place)
		for _, value := range data.Get("actions").List() {
			action := value.Object()
			d.requested(action.Text("callId"), nameOf(action), action.Get("input").Object())
		}
	case "action.result":
		action := data.Get("result").Object()
		outcome := data.Text("status")
		if action.Get("isError").True() && outcome != "rejected" && outcome != "cancelled" {
			outcome = "failed"
		}
		d.answered(action.Text("callId"), nameOf(action), &result{outcome: outcome, output: action.Get("output")})
	case "compaction.completed":
		d.Compacted(event.NewID(id, p.Event.Meta.ID), "")
	case "turn.completed", "turn.failed", "turn.cancelled":
		d.end(event.TurnEnded, id, p.Event.Type != "turn.completed")
	case "session.completed", "session.failed":
		d.end(event.SessionEnded, id, true)
	}
}

func nameOf(action adapt.Object) string { return action.Text("toolName", "name", "subagentName") }
