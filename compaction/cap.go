package compaction

import (
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/text"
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

// Cap shortens s to at most maxChars characters, the mark of the cut included.
// A text that fits is returned as it is, so capping again changes nothing. An
// unknown strategy is taken as HeadTail.
func Cap(s string, strategy Strategy, maxChars int) string {
	if len(s) <= maxChars {
		return s
	}
	total := length(s)
	if total <= maxChars {
		return s
	}
	if maxChars <= 0 {
		return ""
	}

	room := maxChars - length(marker(total))
	mark := marker(total - room)
	if room < maxChars/2 {
		room = maxChars - 1
		mark = text.Ellipsis
	} else if strategy == Salient {
		return salient(s, total, room)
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
	return text.Head(s, head) + mark + text.Tail(s, room-head)
}

func marker(cut int) string { return "\n[… " + strconv.Itoa(cut) + " characters cut …]\n" }

func length(text string) int { return utf8.RuneCountInString(text) }
