package reasons

import "strings"

// cue is what a word or two says of a sentence.
type cue uint8

const (
	// cause links something to why it is so, or to what it is for.
	cause cue = 1 << iota
	// fault says that something is wrong or lacking.
	fault
	// wish says what should be.
	wish
	// narration announces a step.
	narration
	// lookup is a step that only looks at something.
	lookup
	// cheer reports that all is well.
	cheer
)

// cueWords has phrases of one or two words. Other languages than English have only
// their plainest words for a cause.
var cueWords = map[cue]string{
	cause: `because, since, so, otherwise, therefore, hence, why, reason, cause, caused, causing, due to, order to, means, avoid, prevent,
		ensure, instead, rather than, needed, requires, required, allows, enables, issue is, problem is, bug is, turns out, i see, i found, goal, purpose,
		perché, poiché, altrimenti, porque, parce, afin, weil, damit, sonst, потому, чтобы, иначе`,
	fault: `issue, problem, bug, error, fail, failure, break, broke, broken, wrong, incorrect, incorrectly, missing, missed, lacks, crash, panic,
		race, racy, flaky, leak, stale, slow, brittle, duplicate, duplication, conflict, mismatch, invalid, unused, silently, hardcode, lose, lost,
		regression, complains, deprecated, unsafe, unbounded, timeout, hang, stuck, ignored, stopped working,
		t, not, never, cannot, no longer, but, however, still, currently, too`,
	wish:      `should, must, want, need, please, can we, can you, could we, could you, let s, would like`,
	narration: `let me, i ll, i will, now i, now let, now update, now add, now fix, i need, going to, next i, first i, user wants, user asked, user is`,
	lookup:    `me check, me read, me look, me see, me find, me search, me verify, me run, me examine, me explore, me start, me also, ll check, ll start, ll read, ll look, ll help, s check, s look, s run, s verify, to check, to read, to look`,
	cheer:     `tests pass, all pass, all green, perfect, great, done, excellent, successfully`,
}

// cues is keyed by a phrase's first term, or 0 if it has one word, and its last.
var cues = func() map[[2]term]cue {
	table := map[[2]term]cue{}
	for c, list := range cueWords {
		for phrase := range strings.SplitSeq(list, ",") {
			var key [2]term
			for word := range words(phrase) {
				key = [2]term{key[1], stem(word)}
			}
			table[key] |= c
		}
	}
	return table
}()

func cuesIn(sentence string) (found cue) {
	var previous term
	for word := range words(sentence) {
		t := stem(word)
		found |= cues[[2]term{0, t}] | cues[[2]term{previous, t}]
		previous = t
	}
	return found
}
