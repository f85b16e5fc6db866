package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/internal/prompt"
	"github.com/mindlog/mindlog/internal/reasons"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// reasonChars is the room of the reasons for some lines, where nothing else limits it.
const reasonChars = 1400

// reasons chooses the passages that best explain some lines of some edits or, without
// lines, all that the edits changed. As JSON they take about chars characters at most.
func (q *Query) reasons(edits []*event.Event, lines []string, chars int) []api.Reason {
	return q.reasonsSince(nil, "", edits, lines, chars)
}

// someReasons passes over what was told, but says the best sentence again rather than none.
func (q *Query) someReasons(told string, edits []*event.Event, lines []string, chars int) []api.Reason {
	if chosen := q.reasonsSince(nil, told, edits, lines, chars); len(chosen) > 0 {
		return chosen
	}
	return q.reasons(edits, lines, 0)
}

// reasonsSince looks only at a failure or a correction, if one is given, and at what came
// after it. That tells more of its mending than the request before. It passes over the
// sentences that an answer has told already.
func (q *Query) reasonsSince(first *store.Record, told string, edits []*event.Event, lines []string, chars int) []api.Reason {
	subject := q.subject(edits, lines)
	subject.Told = told
	return reasons.Choose(q.turns().Texts(first, edits...), subject, chars)
}

func textsOf(reasons []api.Reason) (texts string) {
	for _, reason := range reasons {
		texts += reason.Text + "\n"
	}
	return texts
}

// shortRequest is what was asked, in about chars characters. A remark such as "yes, do
// it" follows the request that it leans on.
func shortRequest(turn turns.Turn, chars int) string {
	opening := func(request *store.Record, chars int) string {
		whole := turns.Text(request)
		if plan, ok := prompt.Plan(whole); ok {
			whole = strings.TrimLeft(plan, "# ")
			whole, _, _ = strings.Cut(whole, "\n") // its heading
		}
		return text.ShortenWords(whole, chars)
	}
	if turn.Original == nil {
		return opening(cmp.Or(turn.Request, turn.Task), chars)
	}
	return opening(turn.Original, chars*2/3) + " […] " + opening(turn.Request, chars)
}

// subject gathers the lines to explain, and those that stand near them in the edits.
func (q *Query) subject(edits []*event.Event, lines []string) reasons.Subject {
	const above, below, mostLines = 12, 8, 300
	subject := reasons.Subject{Lines: lines}
	for _, e := range edits {
		subject.Paths = append(subject.Paths, e.Edit.Path)
		for _, hunk := range q.hunksOf(e.Edit) {
			if len(lines) == 0 {
				subject.Lines = append(subject.Lines, slices.DeleteFunc(slices.Clone(hunk.Lines), func(line string) bool { return strings.HasPrefix(line, " ") })...)
				continue
			}
			at := slices.IndexFunc(hunk.Lines, func(line string) bool { return api.ChangesLine(line, lines[0]) })
			if at >= 0 && subject.Around == nil {
				subject.Around = hunk.Lines[max(0, at-above):min(len(hunk.Lines), at+below+1)]
			}
		}
	}
	subject.Lines = subject.Lines[:min(len(subject.Lines), mostLines)]
	return subject
}

// proof says how the record shows that an edit's lines were needed, if it does, and gives
// the failure or the correction.
func (q *Query) proof(e *event.Event) (string, *store.Record) {
	edit, _ := q.View.Event(e.ID)
	if failure, found := fixes.By(q.View, q.checks(), edit); found {
		return api.FixedFailure, &failure
	}
	turn := q.turns().Of(e)
	if q.turns().AnswersCorrection(turn) {
		return api.AnsweredCorrection, turn.Request
	}
	return "", nil
}
