// Package followthrough keeps an agent from ending its turn on an empty promise.
//
// [Read] finds, in the words of a final answer, a promise of work and a claim of
// success. A [Ledger] tells from a session's events whether anything stands
// behind them. Neither calls a model, and both take linear time.
//
// The reader is a small grammar. It cuts an answer into sentences of the agent's
// own prose, marks in each the phrases that a language's file gives a role, and
// judges every undertaking first within its sentence and then within the whole
// answer. All that is particular to a language is data in the lang folder.
package followthrough

import "strings"

// Reading is what an answer asks its reader to believe.
type Reading struct {
	// Promise is the first sentence, as written, which says that work has started
	// or will happen without waiting for the person. It is empty if none does.
	Promise string
	// Claims are the statements that a check succeeds, at most one for a subject.
	Claims []Claim
}

// Read judges the words of a final answer, which may be Markdown, in English or
// Italian. Of a longer answer it reads the last 128 KB. It is safe for concurrent use.
func Read(text string) Reading {
	if len(text) < minPromiseLength && !strings.Contains(text, " ") {
		return Reading{} // "Done." is not worth loading a vocabulary for
	}
	a := answer(splitSentences(text))
	a.mark(languages())
	return Reading{Promise: a.promise(), Claims: a.claims()}
}

// PromiseSentence returns the sentence of text, as written, which says that work
// has started or will happen, or "" if text promises nothing.
func PromiseSentence(text string) string {
	return Read(text).Promise
}
