package followthrough

import (
	"strings"

	"github.com/mindlog/mindlog/internal/text"
)

// Reading is what an answer asks its reader to believe.
type Reading struct {
	// Promise is the first sentence, as written, which says that work has started
	// or will happen without waiting for the user. It is empty if none does.
	Promise string
	// Claims are the statements that a check succeeds, at most one for a subject.
	Claims []Claim
}

// Read judges the words of a final answer, which may be Markdown, in English or
// Italian. Of a longer answer it reads the last 128 KB. It is safe for concurrent use.
func Read(final string) Reading {
	if len(final) < minPromiseLength && !strings.Contains(final, " ") {
		return Reading{} // "Done." is not worth loading a vocabulary for
	}
	a := answer(splitSentences(text.Decode(final)))
	a.mark(languages())
	return Reading{Promise: a.promise(), Claims: a.claims()}
}

// PromiseSentence returns the sentence of a final answer, as written, which says
// that work has started or will happen, or "" if it promises nothing.
func PromiseSentence(final string) string {
	return Read(final).Promise
}
