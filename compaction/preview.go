package compaction

import (
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/checks/runner"
	"github.com/mindlog/mindlog/internal/shell"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// Preview is what a compaction would do to a context or to one text.
type Preview struct {
	// Options are those that were used, with their defaults.
	Options Options
	// TokensBefore and TokensAfter measure the present entries, or the text.
	TokensBefore, TokensAfter int
	// Kept is the capped text. It is empty for a session.
	Kept    string
	Details Tally
	// Lost are the details that are left nowhere, errors first.
	Lost   []Detail
	Hidden []HiddenFailure
	Rounds []Round
	// RoundsLeft is how many more times a session's context can fill up and be
	// saved by trimming alone.
	RoundsLeft int
}

// HiddenFailure is a failure that a cap removes. In a session it is a whole run
// that no longer looks failed. In a text it is one line.
type HiddenFailure struct {
	ID      string `json:"id,omitzero"`
	Command string `json:"command,omitzero"`
	// Text is the failure's line: for a run, its first.
	Text  string   `json:"text"`
	Tests []string `json:"tests,omitempty"`
	// LooksPassed means that what is left reads as a pass.
	LooksPassed bool `json:"looks_passed,omitzero"`
}

// PreviewText caps one tool output.
func PreviewText(text string, o Options) Preview {
	o = o.withDefaults()
	p := Preview{Options: o, TokensBefore: Tokens(text), Kept: text}
	details := Details(text)
	for n := 1; n <= o.Rounds; n++ {
		round := Round{Round: n, TokensBefore: Tokens(p.Kept)}
		if kept := Cap(p.Kept, o.Strategy, o.MaxChars); kept != p.Kept || n == 1 {
			p.Kept = kept
			p.Details, p.Lost = tally(details, func(d Detail) bool { return len(kept) == len(text) || strings.Contains(kept, d.Text) })
		}
		p.TokensAfter = Tokens(p.Kept)
		round.TokensAfter, round.DetailsKept = p.TokensAfter, p.Details.Kept
		p.Rounds = append(p.Rounds, round)
	}
	if p.Kept != text {
		p.Hidden = removedFailures(text, p.Kept)
	}
	return p
}

func removedFailures(whole, kept string) []HiddenFailure {
	var removed []HiddenFailure
	var seen text.Distinct
	looksPassed := Verdict("", kept) == event.Pass
	// Where no known runner has spoken, an error message is all there is to go by.
	unknown := true
	for line := range runner.Lines(whole) {
		unknown = unknown && (line.Kind != runner.Passed && !line.Kind.Fails() || line.Has(runner.Loose))
	}
	for line := range runner.Lines(whole) {
		if !line.Kind.Fails() && (!unknown || line.Kind != runner.Error) {
			continue
		}
		failure := HiddenFailure{Text: opening(strings.TrimSpace(line.Text)), LooksPassed: looksPassed}
		if line.Test != "" {
			failure.Tests = []string{line.Test}
		}
		if seen.Add(failure.Text) && !showsFailure(kept, opening(strings.TrimSpace(whole[line.Start:line.End])), line.Test) {
			removed = append(removed, failure)
		}
	}
	return removed
}

// showsFailure reports whether kept has a failure's line, or its test's name on
// a line of its own, as a salient cap leaves it when short of room.
func showsFailure(kept, line, test string) bool {
	return strings.Contains(kept, line) || test != "" && strings.Contains(kept, "\n"+test+"\n")
}

// Preview trims the context that the main agent has now: the session's entries
// since its last compaction.
func (s Session) Preview(o Options) Preview {
	o = o.withDefaults()
	contexts := s.contexts()
	messages := s.messages(contexts[len(contexts)-1])
	p := Preview{Options: o}
	capped, sizes := make([]string, len(messages)), make([]size, len(messages))
	for i, m := range messages {
		capped[i] = Cap(m.output, o.Strategy, o.MaxChars)
		sizes[i] = size{m.tokens(m.output), m.tokens(capped[i])}
	}
	// A summary is not part of what the session will go on doing.
	rounds := forecast(sizes, min(1, len(contexts)-1), o)
	p.RoundsLeft, p.Rounds = roundsLeft(rounds, o), rounds[:min(o.Rounds, len(rounds))]

	details, trimmed := distinctDetails(messages), -1
	for i := range p.Rounds {
		if round := p.Rounds[i]; round.trimmed != trimmed {
			trimmed = round.trimmed
			p.Details, p.Lost = tally(details, keptAfter(messages, capped[:trimmed]))
		}
		p.Rounds[i].DetailsKept = p.Details.Kept
	}
	for i, m := range messages {
		p.TokensBefore += sizes[i].whole
		if i >= trimmed {
			p.TokensAfter += sizes[i].whole
			continue
		}
		p.TokensAfter += sizes[i].capped
		if hidden, ok := m.hiddenBy(capped[i]); ok {
			p.Hidden = append(p.Hidden, hidden)
		}
	}
	slices.Reverse(p.Hidden)
	return p
}

// keptAfter tells which details are left somewhere once the first messages have
// these outputs.
func keptAfter(messages []message, outputs []string) func(Detail) bool {
	kept := map[detailKey]bool{}
	for i, m := range messages {
		left := m.details
		if i < len(outputs) {
			left = m.survivors(outputs[i])
		}
		for _, d := range left {
			kept[d.key()] = true
		}
	}
	return func(d Detail) bool { return kept[d.key()] }
}

func (m message) hiddenBy(kept string) (HiddenFailure, bool) {
	if !isShell(m.Event) || kept == m.output || m.Run.Verdict == event.Pass {
		return HiddenFailure{}, false
	}
	verdict := Verdict(m.words, kept)
	hidden := HiddenFailure{ID: m.ID, Command: text.Shorten(m.words, longestDetail), LooksPassed: verdict == event.Pass}
	if lines := checks.ErrorLines(m.output, 1); len(lines) > 0 {
		hidden.Text = lines[0]
	}
	if Verdict(m.words, m.output) == event.Fail {
		hidden.Tests = FailingTests(m.output)
		return hidden, verdict != event.Fail
	}

	// A runner that is not known shows its failure only by its error messages.
	purpose := shell.PurposeOf(m.words)
	mayHaveFailed := len(purpose.Checks) > 0 || purpose.Opaque && m.Run.Status == event.Failed
	return hidden, mayHaveFailed && hidden.Text != "" && len(checks.ErrorLines(kept, 1)) == 0
}

// distinctDetails lists each detail once, from its newest message, newest first.
func distinctDetails(messages []message) []Detail {
	var details []Detail
	seen := map[detailKey]bool{}
	for _, m := range slices.Backward(messages) {
		for _, d := range m.details {
			if !seen[d.key()] {
				seen[d.key()] = true
				details = append(details, d)
			}
		}
	}
	return details
}
