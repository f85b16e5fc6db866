// Package bench measures what each compaction strategy keeps over repeated
// rounds, on generated sessions or on recorded ones.
package bench

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

// Entry is one message of a session.
type Entry struct {
	// Words are a prompt, a reply or a tool's input. They are never capped.
	Words string
	// Output is what the tool printed.
	Output string
	// Details are the pieces of Output to look for afterwards.
	Details []compaction.Detail
	// Failing is set if Words is a command whose Output shows a failure. It is the
	// text by which a summary would refer to the run.
	Failing string
}

// Session is a conversation, oldest entry first.
type Session []Entry

// Recorded makes an entry of a real message. verdict is that of a shell run.
func Recorded(words, output string, verdict event.Verdict) Entry {
	e := Entry{Words: words, Output: output, Details: compaction.Details(output)}
	if verdict == event.Fail {
		command, _, _ := strings.Cut(words, "|")
		e.Failing = strings.TrimSuffix(strings.TrimSpace(command), " 2>&1")
	}
	return e
}

// Options say how to compact.
type Options struct {
	// Rounds is the number of parts in which a session arrives. Each is followed by a compaction.
	Rounds int
	// MaxChars caps each output but those of the KeepRecent newest entries.
	MaxChars, KeepRecent int
	// Summarize, if set, replaces all but the newest entries, and the summary
	// before, by a summary in every round. It is given a prompt with their text.
	Summarize func(ctx context.Context, prompt string) (string, error)
}

// Result is one strategy's score. A detail is kept if it is found, exactly,
// anywhere in the context.
type Result struct {
	Strategy string `json:"strategy"`
	// Details are those of whole sessions, after the last round.
	Details compaction.Tally `json:"details"`
	// ByRound follows the details of each session's first part through every round.
	ByRound []compaction.Count `json:"by_round"`
	// FailingRuns counts the runs that failed, and FailuresShown those whose output
	// still showed it after its last cap.
	FailingRuns   int `json:"failing_runs"`
	FailuresShown int `json:"failures_shown"`
	// Summaries is there if Options.Summarize was set.
	Summaries *Summaries `json:"summaries,omitzero"`
	// TokensBefore is the sessions uncompacted, and TokensAfter what the last round left.
	TokensBefore int `json:"tokens_before"`
	TokensAfter  int `json:"tokens_after"`
	// Milliseconds is the time spent capping.
	Milliseconds float64 `json:"milliseconds"`
}

// Baseline names the behaviour that drifts: keep the head, and cap a capped
// result again in every round.
const Baseline = "head_recapped"

// Run scores the baseline, then each strategy.
func Run(ctx context.Context, sessions []Session, o Options) ([]Result, error) {
	if o.Rounds < 1 || o.MaxChars < 1 || o.KeepRecent < 0 {
		return nil, errors.New("the bench needs at least one round and one character, and no negative number of recent entries")
	}
	trials := []trial{{Result: Result{Strategy: Baseline}, limit: func(output string) string { return recap(output, o.MaxChars) }}}
	for _, strategy := range compaction.Strategies() {
		limit := func(output string) string { return compaction.Cap(output, strategy, o.MaxChars) }
		trials = append(trials, trial{Result: Result{Strategy: string(strategy)}, limit: limit})
	}
	var results []Result
	for _, t := range trials {
		t.ByRound = make([]compaction.Count, o.Rounds)
		if o.Summarize != nil {
			t.Summaries = &Summaries{}
		}
		for _, session := range sessions {
			if err := t.play(ctx, session, o); err != nil {
				return nil, fmt.Errorf("strategy %s: %w", t.Strategy, err)
			}
		}
		results = append(results, t.Result)
	}
	return results, nil
}

// trial is a strategy and its score so far.
type trial struct {
	Result
	limit func(output string) string
}

// window is a session's context: a summary, then the entries from start to end.
type window struct {
	summary    string
	entries    Session
	start, end int
}

func (w *window) text(end int) string {
	var text strings.Builder
	text.WriteString(w.summary)
	for _, e := range w.entries[w.start:end] {
		text.WriteString("\n\n" + e.Words + "\n" + e.Output)
	}
	return text.String()
}

func (t *trial) play(ctx context.Context, session Session, o Options) error {
	w := window{entries: append(Session(nil), session...), end: len(session)}
	t.TokensBefore += compaction.Tokens(w.text(w.end))
	partEnd := func(round int) int { return (len(session)*round + o.Rounds - 1) / o.Rounds }
	for round := range o.Rounds {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.end = partEnd(round + 1)
		older := max(w.start, w.end-o.KeepRecent)
		began := time.Now()
		for i := w.start; i < older; i++ {
			w.entries[i].Output = t.limit(w.entries[i].Output)
		}
		t.Milliseconds += time.Since(began).Seconds() * 1000
		if o.Summarize != nil && older > w.start {
			if err := t.Summaries.replace(ctx, &w, older, o.Summarize); err != nil {
				return fmt.Errorf("round %d: %w", round+1, err)
			}
		}
		var recall compaction.Tally
		w.count(&recall, partEnd(1))
		t.ByRound[round].Kept += recall.Kept
		t.ByRound[round].Lost += recall.Lost
	}
	w.count(&t.Details, len(session))
	t.TokensAfter += compaction.Tokens(w.text(w.end))
	for _, e := range w.entries {
		if e.Failing != "" {
			t.FailingRuns++
			if compaction.Verdict(e.Words, e.Output) == event.Fail {
				t.FailuresShown++
			}
		}
	}
	return nil
}

// count looks in the context for the distinct details of the first entries.
func (w *window) count(tally *compaction.Tally, entries int) {
	text := w.text(w.end)
	seen := map[string]bool{}
	for i, e := range w.entries[:entries] {
		for _, d := range e.Details {
			if !seen[d.Text] {
				seen[d.Text] = true
				tally.Add(d, i >= w.start && strings.Contains(e.Output, d.Text) || strings.Contains(text, d.Text))
			}
		}
	}
}
