package followthrough

import (
	"slices"
	"strings"
)

const (
	// lookahead is how many sentences after an undertaking may report it done.
	lookahead = 24
	// openingLength is how many sentences an answer's opening narration may have.
	openingLength = 3
	// preambleLength is how many words may come before that narration.
	preambleLength = 14
	// findingsLength is the number of words that make a finding, and bodyLength
	// the number that make the body of an answer.
	findingsLength = 6
	bodyLength     = 45
	// An undertaking with essayLength words still to come only leads into them.
	essayLength = 110
	// shortestFinding is the fewest words after a colon that answer "let me check".
	shortestFinding = 3
	// stemLength is how many letters "rename" and "renamed" must share.
	stemLength = 5
)

// reportsDone reports whether the answer goes on to deliver what a sentence
// undertook, which makes that sentence narration.
func (a answer) reportsDone(i int, u mark) bool {
	s, rest, opening := &a[i], a[i+1:min(len(a), i+1+lookahead)], a.isOpening(i)
	switch {
	case s.endsInOutcome(u), s.explains(u), s.isClosedBy(rest, opening):
		return true
	case len(rest) == 0, u.role&(report|outlook) != 0, s.has(deferred):
		return false // nothing short of "done" delivers what was put off
	case rest.words() >= essayLength:
		return true
	case u.role&(underway|begun) != 0:
		return false
	case s.stop == ':' && (rest[0].layout == exhibit || u.role&(letMe|fragment) != 0):
		return true
	default:
		return s.layout != item && s.isFollowedByFindings(u, rest, opening)
	}
}

// endsInOutcome finds "I started the server, hit it and shut it down."
func (s *sentence) endsInOutcome(u mark) bool {
	outcome := done
	if u.role&started != 0 && !s.has(deferred|pending) {
		outcome |= result
	}
	return s.begins(outcome, u.end, len(s.words))
}

// explains finds an undertaking that the rest of its own sentence carries out, as
// in "Let's see why: the sum drifts."
func (s *sentence) explains(u mark) bool {
	colon := u.end + slices.Index(s.words[u.end:], ":")
	if colon < u.end || s.has(deferred|report) {
		return false
	}
	if s.covers(reckoning, u.end-1) && s.begins(figure, colon, len(s.words)) {
		return true
	}
	if len(s.words)-colon <= shortestFinding {
		return false
	}
	if u.role&(letMe|leadIn) != 0 && (colon > u.end || u.role == letMe) && s.isThought(u) {
		return true
	}
	brief := colon-u.end <= shortestFinding && !s.begins(immediate, u.start, colon) && !s.covers(mending, u.end-1)
	return u.role&(future|letMe|leadIn) != 0 && brief && s.begins(finite, colon+1, len(s.words))
}

// isThought reports whether the answer's own words could be all that an
// undertaking needs. "Let me" with a verb that is not known as work is taken so.
func (s *sentence) isThought(u mark) bool {
	return s.covers(examining, u.end-1) || u.role&(letMe|leadIn) != 0 && !s.covers(labour, u.end-1) && !s.has(immediate)
}

func (a answer) words() (count int) {
	for i := range a {
		count += len(a[i].words)
	}
	return count
}

// isOpening reports whether a sentence is part of the narration with which an
// answer begins.
func (a answer) isOpening(i int) bool {
	if i >= openingLength || a[i].block != a[0].block || a[0].layout != paragraph {
		return false
	}
	return a[0].has(outright) || a[:i].words() <= preambleLength
}

// isClosedBy looks for an outright "done". In a list or under another heading it
// speaks of something else.
func (s *sentence) isClosedBy(rest answer, opening bool) bool {
	for i := range rest {
		later := &rest[i]
		if later.layout == heading && !opening || s.layout == item && later.layout == item && later.passage != s.passage {
			return false
		}
		if later.has(done) && !later.has(outright|regardless) {
			return true
		}
	}
	return false
}

// isFollowedByFindings weighs what comes after an undertaking. Near the start of
// an answer any result will do; further on, it must be a result of the same verb
// or come at once.
func (s *sentence) isFollowedByFindings(u mark, rest answer, opening bool) bool {
	// After a result, "in ten seconds" is the time that it took.
	if rest[0].has(pending|followUp|regardless) || rest[0].has(due) && !rest[0].begins(result, 0, 1) {
		return false
	}
	if opening && s.isAnsweredBy(u, &rest[0]) {
		return true
	}
	thought, words := s.isThought(u), 0
	for i := range rest {
		later := &rest[i]
		if later.layout == heading && !opening {
			return false
		}
		if later.has(outright | pending | request) {
			continue
		}
		words += len(later.words)
		var (
			isResult = later.has(result|success) || later.layout == exhibit
			adjoins  = i == 0 && (s.stop == '…' || thought || u.role&(letMe|fragment) != 0)
			// After a break the answer reads as written later than the undertaking.
			afterBreak = later.block != s.block || s.stop == '…'
			isFinding  = afterBreak && (opening || u.role != future) || u.role == letMe && !later.has(speaker)
			isBody     = words >= bodyLength || s.stop == '…' || i == 0 && later.has(narrative) && u.role != progress
		)
		switch {
		case later.echoes(s.words[u.end-1]),
			isResult && (opening || adjoins),
			thought && isFinding && words >= findingsLength,
			opening && afterBreak && isBody && u.role&started == 0:
			return true
		}
	}
	return false
}

// isAnsweredBy finds a result in the present tense: the "It is empty." that follows
// "Let me open the file.", and the "That makes 240." that follows "I'll add them up."
func (s *sentence) isAnsweredBy(u mark, next *sentence) bool {
	if next.has(hedge | outright | speaker) {
		return false
	}
	inquires := s.covers(examining|probing|reckoning, u.end-1)
	return inquires && (next.begins(anaphor, 0, 1) || next.has(figure))
}

// echoes reports whether a sentence has a verb as a result: "renamed" for "rename".
func (s *sentence) echoes(verb string) bool {
	stem := verb[:min(len(verb), stemLength)]
	return len(stem) > 2 && s.any(result, func(m mark) bool { return strings.HasPrefix(s.words[m.end-1], stem) })
}
