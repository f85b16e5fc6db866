package turns

import (
	"cmp"
	"strings"

	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Title quotes what a session was for: the heading of the plan with which its work
// began, or else its first request with substance, or else its first request.
func (r *Reader) Title(session string) string {
	const mostPrompts, fewestWords = 12, 6
	var first, substantial string
	prompts := 0
	for heard := range r.view.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Heard}}) {
		prompts++
		if prompts > mostPrompts {
			break
		}
		if plan, ok := prompt.Plan(heard.Text); ok {
			return cmp.Or(headingOf(plan), substantial, plan)
		}
		if heard.Cause != "" && first != "" || !prompt.IsRequest(heard.Text, func() bool { return r.gotReply(&heard) }) {
			continue
		}

		first = cmp.Or(first, heard.Text)
		// A command's name alone gives way only to a request that says more than a remark.
		isRemark := isBareCommand(first) && len(strings.Fields(heard.Text)) < fewestWords
		if isRemark || !prompt.HasSubstance(heard.Text) {
			continue
		}
		if substantial != "" { // a later plan is for a later task
			break
		}
		substantial = heard.Text
	}
	if first != "" {
		return cmp.Or(substantial, first)
	}

	for woke := range r.view.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Woke}}) {
		if woke.Cause == event.Delegated { // only a subagent's part is recorded
			return woke.Text
		}
	}
	return ""
}

func isBareCommand(words string) bool {
	return prompt.IsCommand(words) && !strings.ContainsAny(words, " \n")
}

func headingOf(plan string) string {
	for line := range strings.Lines(plan) {
		heading := strings.TrimSpace(strings.TrimLeft(line, "#"))
		if strings.HasPrefix(line, "#") && heading != "" && !strings.EqualFold(heading, "plan") {
			if strings.HasPrefix(line, "##") && !strings.Contains(heading, " ") { // a section, such as Context
				break
			}
			return heading
		}
	}
	return ""
}
