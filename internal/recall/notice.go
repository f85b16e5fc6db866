package recall

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

// MaxLength is the most characters in a notice.
const MaxLength = 700

// A Notice is a few quotations between mindlog's own words, which hold no recorded text.
type Notice struct {
	Opening string
	Quotes  []Quote
	Closing string
}

// A Quote is the record's words, under a label of mindlog's.
type Quote struct {
	Label string
	Source
	Text string
}

// Add quotes some words of an event, if there are any.
func (n *Notice) Add(label string, from *event.Event, words string) {
	if words = strings.TrimSpace(words); words != "" {
		n.Quotes = append(n.Quotes, Quote{label, SourceOf(from), words})
	}
}

// String is at most MaxLength characters. The longest quotations give way first.
func (n Notice) String() string {
	for room := MaxLength; room > 0; room -= 5 {
		if whole := n.within(room); utf8.RuneCountInString(whole) <= MaxLength {
			return whole
		}
	}
	n.Quotes = slices.Clip(n.Quotes[:len(n.Quotes)-1])
	return n.String()
}

// Room is about how many characters one more quotation may have.
func (n Notice) Room() int {
	const label = 50
	return MaxLength - label - utf8.RuneCountInString(n.String())
}

// within gives each quotation so many characters.
func (n Notice) within(room int) string {
	lines := []string{fmt.Sprintf("%s %s %smarks the record's words.", capture.Marker, n.Opening, text.QuoteMark)}
	for _, quote := range n.Quotes {
		lines = append(lines, fmt.Sprintf("%s (%s, id %s):", quote.Label, time.UnixMilli(quote.At).Format(time.DateOnly), quote.ID))
		for line := range strings.Lines(text.ShortenWords(quote.Text, room)) {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, text.QuoteMark+text.Visible(text.StripEscapes(line)))
			}
		}
	}
	if n.Closing != "" {
		lines = append(lines, n.Closing)
	}
	return strings.Join(lines, "\n")
}
