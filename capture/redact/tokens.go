package redact

import (
	"iter"
	"slices"
	"strings"
)

const (
	shortestToken = 16
	// longestToken bounds the work on inline images and the like, of which only
	// the start is read.
	longestToken = 4 << 10
	// nameReach is how far before a token its provider's name may stand.
	nameReach = 64
)

// tokens applies the providers' rules, only around what could be a token.
func (s *scan) tokens() {
	for run := range longRuns(s.text) {
		run.start = afterEscape(s.text, run.start)
		for run.end > run.start && s.text[run.end-1] == '.' {
			run.end--
		}
		if mayBeToken(s.text[run.start:run.end]) {
			s.keyLine(run)
			s.token(run)
			s.encoded(run)
		}
	}
}

// longRuns yields the runs of token characters that are long enough. It reads
// backwards from where one would end, and so leaps over most of a text.
func longRuns(text string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for start := 0; start+shortestToken <= len(text); {
			at := start + shortestToken
			for at > start && is(text[at-1], tokenChar) {
				at--
			}
			if at > start {
				start = at
				continue
			}
			end := skip(text, start+shortestToken, tokenChar)
			if !yield(span{start, end}) {
				return
			}
			start = end + 1
		}
	}
}

// mayBeToken dismisses paths and names: a token has a stretch without
// punctuation that is long, or has a digit or is crowded with capitals.
func mayBeToken(run string) bool {
	var length, digits, capitals int
	for i := range len(run) {
		c := classes[run[i]]
		switch {
		case c&alnum == 0:
			length = 0
			digits = 0
			capitals = 0
			continue
		case c&digit != 0:
			digits++
		case c&upper != 0:
			capitals++
		}
		length++
		if length >= 8 && (digits > 0 || capitals*4 > length && capitals < length || length >= 16 && capitals == length || length >= 24) {
			return true
		}
	}
	return false
}

func (s *scan) token(run span) {
	// The window ends with the run, so that any punctuation may follow a token.
	window := span{s.before(run.start, nameReach), min(run.end, run.start+longestToken)}
	if run.start >= 2 && s.text[run.start-2] == '\\' {
		window.start = run.start
	}
	var tried []*tokenRule
	for at, k := range tokenRules().in(s.text[window.start:window.end]) {
		at += window.start
		// Short keywords turn up by chance inside words and inside any base64.
		if len(k.text) <= 4 && at > window.start && is(s.text[at-1], alnum) && (len(k.text) == 2 || all(k.text, alnum)) && k.text != "q~" {
			continue
		}
		if !slices.Contains(tried, k.rule) {
			tried = append(tried, k.rule)
			s.apply(k.rule, window, run)
		}
	}
}

func (s *scan) apply(rule *tokenRule, window, run span) {
	text := s.text[window.start:window.end]
	for _, match := range rule.compile().FindAllStringSubmatchIndex(text, -1) {
		found := firstGroup(match)
		if rule.group > 0 && match[2*rule.group] >= 0 {
			found = span{match[2*rule.group], match[2*rule.group+1]}
		} else if found.end-found.start < 12 {
			// The group only tells variants apart.
			found = span{match[0], match[1]}
		}
		if window.start+found.end <= run.start || !rule.accepts(text[found.start:found.end], text[:found.start]) {
			continue
		}
		end := window.start + found.end
		if end == window.end {
			end = run.end
		}
		s.add(window.start+found.start, skip(s.text, end, alnum))
	}
}

func (rule *tokenRule) accepts(secret, before string) bool {
	if isIdentity(secret) && !containsAny(strings.ToLower(before), "key", "token", "secret", "pass", "auth") {
		return false
	}
	// The rule set's bounds are tight enough to let some real tokens through.
	const slack = 0.5
	return entropy(secret) > rule.minEntropy-slack && (!rule.random || !wordy(secret)) &&
		!containsAny(secret, "EXAMPLE", "xxxxxx", "XXXXXX")
}
