// Package followthrough keeps an agent from ending its turn on an empty promise.
//
// Start with [Read], which finds a promise of work and claims of success in the
// words of a final answer. Then feed a session's events to a [Ledger], which tells
// whether anything is running behind a promise. [PromiseNudge] and [ClaimNudge]
// word what to tell the agent. Nothing here calls a model, and all takes linear time.
//
// # How an answer is read
//
//  1. markdown.go and sentence.go cut it into sentences of the agent's own prose.
//  2. language.go picks each sentence's language, and marks the phrases to which that
//     language's file, in the lang folder, gives a role. role.go lists the roles.
//  3. clause.go judges each commitment, a phrase such as "I'll run", within its
//     sentence: is it work, is it the agent's, is it negated or conditional?
//  4. answer.go and narration.go judge it within the whole answer, which may ask for
//     approval or go on to report the work done. What is left is a promise.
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
