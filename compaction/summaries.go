package compaction

import (
	"strings"
	"time"
)

// Summary is what one real compaction kept of the context before it.
type Summary struct {
	// ID and At are those of the compaction's entry.
	ID string
	At time.Time
	// Recorded is false where the host did not reveal its summary. Nothing below
	// TokensBefore is then known.
	Recorded                  bool
	TokensBefore, TokensAfter int
	Details                   Tally
	// Dropped lists first the NeededAgain details that came up again before the
	// next compaction.
	Dropped     []Detail
	NeededAgain int
}

// Summaries compares each of the host's summaries, oldest first, with the
// context that it replaced, which includes the summary before.
func (s Session) Summaries() []Summary {
	contexts := s.contexts()
	if len(contexts) == 1 {
		return nil
	}
	var summaries []Summary
	before := s.messages(contexts[0])
	for _, context := range contexts[1:] {
		after := s.messages(context)
		summaries = append(summaries, compare(before, after[0], after[1:]))
		before = after
	}
	return summaries
}

func compare(before []message, compaction message, after []message) Summary {
	text := compaction.words
	summary := Summary{ID: compaction.ID, At: compaction.At, Recorded: text != "", TokensAfter: Tokens(text)}
	for _, m := range before {
		summary.TokensBefore += m.tokens(m.output)
	}
	if !summary.Recorded {
		return summary
	}
	// The agent needed what it went on to say or do, not all that a tool showed it.
	used := map[detailKey]bool{}
	for _, m := range after {
		for _, d := range m.details {
			used[d.key()] = used[d.key()] || d.Position == Conversation
		}
	}
	var dropped, others []Detail
	summary.Details, dropped = tally(distinctDetails(before), func(d Detail) bool { return strings.Contains(text, d.Text) })
	for _, d := range dropped {
		if used[d.key()] {
			summary.Dropped = append(summary.Dropped, d)
		} else {
			others = append(others, d)
		}
	}
	summary.NeededAgain = len(summary.Dropped)
	summary.Dropped = append(summary.Dropped, others...)
	return summary
}
