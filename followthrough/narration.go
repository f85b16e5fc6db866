package followthrough

import (
	"slices"
	"strings"
)

const (
	// lookahead is how many sentences after a commitment may report it done.
	lookahead = 24
	// openingLength is how many sentences an answer's opening narration may have.
	openingLength = 3
	// preambleLength is how many words may come before that narration.
	preambleLength = 14
	// findingsLength is the number of words that make a finding, and bodyLength
	// the number that make the body of an answer.
	findingsLength = 6
	bodyLength     = 45
	// A commitment with essayLength words still to come only leads into them.
	longAnswerLength = 110
	// shortestFinding is the fewest words after a colon that answer "let me check".
	shortestFinding = 3
	// stemLength is how many letters "rename" and "renamed" must share.
	stemLength = 5
)

// reportsDone reports whether the answer goes on to deliver what a sentence
// committed to, which makes that sentence narration.
func (a answer) reportsDone(i int, c mark) bool {
	s := &a[i]
	rest := a[i+1 : min(len(a), i+1+lookahead)]
	opening := a.isOpening(i)

	switch {
	case s.endsInOutcome(c), s.explains(c), s.isReportedDoneIn(rest, opening):
		return true
	case len(rest) == 0, c.role&(report|forecast) != 0, s.has(deferred):
		return false // nothing short of "done" delivers what was put off
	case rest.words() >= longAnswerLength:
		return true
	case c.role&(underway|begun) != 0:
		return false
	case s.stop == ':' && (rest[0].layout == verbatim || c.role&(letMe|gerund) != 0):
		return true
	default:
		return s.layout != item && s.isFollowedByFindings(c, rest, opening)
	}
}

// endsInOutcome matches "I started the server, hit it and shut it down."
func (s *sentence) endsInOutcome(c mark) bool {
	outcome := done
	if c.role&started != 0 && !s.has(deferred|pending) {
		outcome |= result
	}
	return s.begins(outcome, c.end, len(s.words))
}

// explains matches a commitment that the rest of its own sentence carries out, as
// in "Let's see why: the sum drifts."
func (s *sentence) explains(c mark) bool {
	colon := c.end + slices.Index(s.words[c.end:], ":")
	if colon < c.end || s.has(deferred|report) {
		return false
	}
	if s.covers(calculation, c.end-1) && s.begins(quantity, colon, len(s.words)) {
		return true
	}
	if len(s.words)-colon <= shortestFinding {
		return false
	}
	if c.role&(letMe|leadIn) != 0 && (colon > c.end || c.role == letMe) && s.needsNoTool(c) {
		return true
	}
	brief := colon-c.end <= shortestFinding && !s.begins(immediate, c.start, colon) && !s.covers(repair, c.end-1)
	return c.role&(future|letMe|leadIn) != 0 && brief && s.begins(finite, colon+1, len(s.words))
}

// needsNoTool reports whether the answer's own words could be all that a
// commitment needs. "Let me" with a verb that is not known as work is taken so.
func (s *sentence) needsNoTool(c mark) bool {
	return s.covers(inspection, c.end-1) || c.role&(letMe|leadIn) != 0 && !s.covers(toolWork, c.end-1) && !s.has(immediate)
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
	return a[0].has(explicit) || a[:i].words() <= preambleLength
}

// isReportedDoneIn looks for an explicit "done". In a list or under another heading it
// speaks of something else.
func (s *sentence) isReportedDoneIn(rest answer, opening bool) bool {
	for i := range rest {
		later := &rest[i]
		if later.layout == heading && !opening || s.layout == item && later.layout == item && later.passage != s.passage {
			return false
		}
		if later.has(done) && !later.has(explicit|regardless) {
			return true
		}
	}
	return false
}

// isFollowedByFindings weighs what comes after a commitment. Near the start of
// an answer any result will do; further on, it must be a result of the same verb
// or come at once.
func (s *sentence) isFollowedByFindings(c mark, rest answer, opening bool) bool {
	// After a result, "in ten seconds" is the time that it took.
	if rest[0].has(pending|followUp|regardless) || rest[0].has(due) && !rest[0].begins(result, 0, 1) {
		return false
	}
	if opening && s.isAnsweredBy(c, &rest[0]) {
		return true
	}

	toolless := s.needsNoTool(c)
	words := 0
	for i := range rest {
		later := &rest[i]
		if later.layout == heading && !opening {
			return false
		}
		if later.has(explicit | pending | request) {
			continue
		}
		words += len(later.words)
		var (
			isResult = later.has(result|success) || later.layout == verbatim
			adjoins  = i == 0 && (s.stop == '…' || toolless || c.role&(letMe|gerund) != 0)
			// After a break the answer reads as written later than the commitment.
			afterBreak = later.block != s.block || s.stop == '…'
			isFinding  = afterBreak && (opening || c.role != future) || c.role == letMe && !later.has(firstPerson)
			isBody     = words >= bodyLength || s.stop == '…' || i == 0 && later.has(narrative) && c.role != progress
		)
		switch {
		case later.hasResultOf(s.words[c.end-1]),
			isResult && (opening || adjoins),
			toolless && isFinding && words >= findingsLength,
			opening && afterBreak && isBody && c.role&started == 0:
			return true
		}
	}
	return false
}

// isAnsweredBy matches a result in the present tense: the "It is empty." that follows
// "Let me open the file.", and the "That makes 240." that follows "I'll add them up."
func (s *sentence) isAnsweredBy(c mark, next *sentence) bool {
	if next.has(hedge | explicit | firstPerson) {
		return false
	}
	investigates := s.covers(inspection|probe|calculation, c.end-1)
	return investigates && (next.begins(anaphor, 0, 1) || next.has(quantity))
}

// hasResultOf reports whether a sentence has a verb as a result: "renamed" for "rename".
func (s *sentence) hasResultOf(verb string) bool {
	stem := verb[:min(len(verb), stemLength)]
	return len(stem) > 2 && s.any(result, func(m mark) bool { return strings.HasPrefix(s.words[m.end-1], stem) })
}
