package compaction

import "cmp"

// TokenMethod names how Tokens estimates.
const TokenMethod = "JSON bytes / 4"

// Tokens estimates the size of a text in a model's context: its bytes as a JSON
// string, divided by four.
func Tokens(text string) int {
	size := len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\', c == '\n', c == '\r', c == '\t':
			size++
		case c < ' ':
			size += len(`u0000`)
		}
	}
	return (size + 3) / 4
}

// What the JSON around a message, and around a tool's call and result, adds in tokens.
const (
	messageOverhead = 8
	runOverhead     = 72
)

func (m message) tokens(output string) int {
	if m.Run != nil {
		return runOverhead + Tokens(m.words) + Tokens(output)
	}
	return messageOverhead + Tokens(m.words)
}

// The settings that Options start from.
const (
	DefaultMaxChars   = 2000
	DefaultKeepRecent = 10
	DefaultWindow     = 200_000
)

// Options describe the compaction to model. A zero value stands for the
// default, except in KeepRecent.
type Options struct {
	// Strategy defaults to HeadTail, which is what hosts do.
	Strategy Strategy
	// MaxChars is the cap on each older tool output.
	MaxChars int
	// KeepRecent is how many of the newest entries stay whole.
	KeepRecent int
	// Rounds is how many rounds to run. It defaults to one.
	Rounds int
	// Window is the model's context in tokens. Compaction is due at 90% of it.
	Window int
}

func (o Options) withDefaults() Options {
	o.Strategy = cmp.Or(o.Strategy, HeadTail)
	o.MaxChars = cmp.Or(max(o.MaxChars, 0), DefaultMaxChars)
	o.KeepRecent = max(o.KeepRecent, 0)
	o.Rounds = max(o.Rounds, 1)
	o.Window = cmp.Or(max(o.Window, 0), DefaultWindow)
	return o
}

func (o Options) threshold() int { return o.Window / 10 * 9 }

// Round is one trimming of a context.
type Round struct {
	Round        int `json:"round"`
	TokensBefore int `json:"tokens_before"`
	TokensAfter  int `json:"tokens_after"`
	// DetailsKept counts those of the present context that are left.
	DetailsKept int `json:"details_kept"`
	// NeedsSummary means that trimming did not free enough. No round follows.
	NeedsSummary bool `json:"needs_summary,omitzero"`

	// trimmed is how many of the present messages have been capped.
	trimmed int
}

// size is a message's tokens, whole and capped.
type size struct{ whole, capped int }

// forecast trims the context now, then again each time that it is due, until
// trimming is not enough. In between, the session is taken to go on as it has:
// its messages from repeatFrom on come again, in order.
func forecast(sizes []size, repeatFrom int, o Options) []Round {
	pattern := sizes[repeatFrom:]
	sizeOf := func(i int) size {
		if i < len(sizes) {
			return sizes[i]
		}
		return pattern[(i-len(sizes))%len(pattern)]
	}
	tokens, count, trimmed := 0, len(sizes), 0
	for _, s := range sizes {
		tokens += s.whole
	}
	var rounds []Round
	for {
		round := Round{Round: len(rounds) + 1, TokensBefore: tokens}
		for ; trimmed < count-o.KeepRecent; trimmed++ {
			tokens -= sizeOf(trimmed).whole - sizeOf(trimmed).capped
		}
		round.TokensAfter, round.NeedsSummary, round.trimmed = tokens, tokens > o.threshold(), min(trimmed, len(sizes))
		if rounds = append(rounds, round); round.NeedsSummary || len(pattern) == 0 {
			return rounds
		}
		for ; tokens <= o.threshold(); count++ {
			tokens += sizeOf(count).whole
		}
	}
}

// roundsLeft counts the rounds that fall due and that trimming is enough for.
func roundsLeft(rounds []Round, o Options) int {
	left := 0
	for _, round := range rounds {
		if round.TokensBefore > o.threshold() && !round.NeedsSummary {
			left++
		}
	}
	return left
}
