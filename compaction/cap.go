package compaction

import (
	"fmt"
	"strconv"
	"unicode/utf8"
)

// Strategy is a way to choose what a cap keeps.
type Strategy string

// The strategies.
const (
	// Head keeps the start.
	Head Strategy = "head"
	// Tail keeps the end.
	Tail Strategy = "tail"
	// HeadTail gives 60% of the budget to the start and 40% to the end.
	HeadTail Strategy = "head_tail"
	// Salient keeps the verdict and every failure line, wherever they stand, then
	// both ends and distinct paths.
	Salient Strategy = "salient"
)

// Strategies lists every strategy.
func Strategies() []Strategy { return []Strategy{Head, Tail, HeadTail, Salient} }

// ParseStrategy returns the strategy of that name.
func ParseStrategy(name string) (Strategy, error) {
	for _, strategy := range Strategies() {
		if name == string(strategy) {
			return strategy, nil
		}
	}
	return "", fmt.Errorf("unknown strategy %q: use head, tail, head_tail or salient", name)
}

// ellipsis marks a cut where there is no room, or no need, to say its size.
const ellipsis = "…"

// Cap shortens text to at most maxChars characters, the mark of the cut
// included. A text that fits is returned as it is, so capping again changes
// nothing. An unknown strategy is taken as HeadTail.
func Cap(text string, strategy Strategy, maxChars int) string {
	if len(text) <= maxChars {
		return text
	}
	total := length(text)
	if total <= maxChars {
		return text
	}
	if maxChars <= 0 {
		return ""
	}
	room := maxChars - length(marker(total))
	mark := marker(total - room)
	if room < maxChars/2 {
		room, mark = maxChars-1, ellipsis
	} else if strategy == Salient {
		return salient(text, total, room)
	}
	var head int
	switch strategy {
	case Head:
		head = room
	case Tail:
		head = 0
	default:
		head = room * 6 / 10
	}
	return text[:forward(text, 0, head)] + mark + text[backward(text, len(text), room-head):]
}

func marker(cut int) string { return "\n[… " + strconv.Itoa(cut) + " characters cut …]\n" }

func length(text string) int { return utf8.RuneCountInString(text) }

// forward is the offset n characters after from, or the end of the text.
func forward(text string, from, n int) int {
	for ; n > 0 && from < len(text); n-- {
		_, size := utf8.DecodeRuneInString(text[from:])
		from += size
	}
	return from
}

// backward is the offset n characters before from, or the start of the text.
func backward(text string, from, n int) int {
	for ; n > 0 && from > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	return from
}

// clip shortens text to n characters, with an ellipsis for the last if it was longer.
func clip(text string, n int) string {
	if forward(text, 0, n) == len(text) {
		return text
	}
	return text[:forward(text, 0, n-1)] + ellipsis
}
