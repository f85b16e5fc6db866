package followthrough

import (
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// minPromiseLength is in characters. "Will do." commits to nothing in particular.
	minPromiseLength = 12
	// interjectionLength is the most words in "One sec," or "All right,".
	interjectionLength = 3
	// glossedLength is the most words before a dash that only introduce what follows it.
	glossedLength = 10
	// gerundLength is the most words in a verbless sentence that nothing sets in
	// the present. A longer one more likely has a verb that was not recognised.
	gerundLength = 16
)

// dropUnasserted drops the commitments that a sentence does not make after all,
// so that the rest of the answer is not weighed against them.
func (s *sentence) dropUnasserted() {
	if !s.has(commitment) {
		return
	}
	// asserts reads the marks, so they are filtered in a copy.
	s.marks = slices.DeleteFunc(slices.Clone(s.marks), func(m mark) bool { return m.role&commitment != 0 && !s.asserts(m) })
	s.collectRoles()
}

// asserts reports whether a sentence, taken alone, makes a commitment that is
// real work, is the agent's own, and does not wait for the user.
func (s *sentence) asserts(c mark) bool {
	switch {
	case utf8.RuneCountInString(strings.Trim(s.text, "*_")) < minPromiseLength:
		return false
	case s.isNonWork(c), s.isEmbedded(c), s.isNegated(c), s.isQuestion(c):
		return false
	case c.start > 0 && s.words[c.start-1] == "(" && !s.has(firstPerson|immediate|deferred|pending):
		return false // an aside about something else
	case c.role == gerund && !s.isVerbless(c):
		return false
	case c.role == elided && !s.impliesFirstPerson(c):
		return false
	}

	start, end := s.statement(c)
	if s.begins(habit, start, end) {
		return false
	}
	if c.role&(underway|started|report|forecast) != 0 && !s.begins(firstPerson, c.start, c.end) && s.begins(thirdParty, start, end) {
		return false
	}
	if c.role == elided && s.begins(thirdParty, c.start, end) && !s.has(deferred) {
		return false
	}
	if c.role&(started|underway) != 0 {
		// What has begun does not depend on a condition that follows it.
		return !s.begins(hypothesis|condition, s.clauseStart(c.start), c.start)
	}
	return s.has(regardless) || !s.isConditional(c, start, end)
}

// isNonWork reports whether a commitment's verb is no work. Any verb is work that
// serves other work, is put off to a later moment, or that the answer breaks off at.
func (s *sentence) isNonWork(c mark) bool {
	if !s.covers(nonWork, c.end-1) && (c.role != gerund || !s.covers(nonWork, c.start)) {
		return false
	}
	if s.begins(purpose, c.end-1, c.end) || c.role == gerund && s.begins(purpose, c.start, c.end) {
		return false
	}
	putOff := s.any(deferred, func(m mark) bool {
		return (m.start >= c.end-1 || m.role == due && m.end <= c.start) && m.end-m.start > 1
	})
	return (c.role&(future|letMe|gerund) == 0 || !putOff) && (c.role&(letMe|intention) == 0 || !s.trailingColon)
}

// isConditional reports whether a commitment, in the statement from start up to
// end, depends on a condition or on something asked of the user.
func (s *sentence) isConditional(c mark, start, end int) bool {
	if c.role&(progress|gerund) != 0 {
		end = s.clauseEnd(c.end)
	}
	// "If it fails, I'll tell you" commits to watch, whatever happens.
	hypothetical := s.begins(hypothesis, start, c.start) && !s.covers(deferred, c.end-1)
	return hypothetical || s.begins(condition, start, end) || s.begins(request, 0, c.start)
}

// isEmbedded reports whether a phrase is reported, or is part of another clause.
func (s *sentence) isEmbedded(c mark) bool {
	thirdPerson := c.role&(underway|begun|forecast) != 0 || c.role == launch && !s.has(firstPerson)
	start := s.clauseStart(c.start)
	// "The job I started is running" has come back to its main clause.
	opensClause := func(m mark) bool {
		return m.start >= start && m.start < c.end-1 && (m.end-m.start == 1 || !s.begins(firstPerson, m.end, m.end+1))
	}
	if thirdPerson && s.any(embedding, opensClause) {
		return true
	}
	return s.any(embedding, func(m mark) bool { return m.start < c.start && m.end >= c.start })
}

// isNegated reports whether a negation bears on a phrase. One that has its own subject
// is out of the reach of a negation further back.
func (s *sentence) isNegated(c mark) bool {
	start := s.clauseStart(c.start)
	if c.role&(started|underway|forecast) == 0 {
		start = max(start, c.start-1)
	}
	for i := start; i < c.start; i++ {
		if s.begins(contrast, i, i+1) {
			start = i
		}
	}
	return s.begins(negation, start, c.end)
}

// isQuestion reports whether a phrase is part of a question. In "I've started the
// build; anything else?" it is not.
func (s *sentence) isQuestion(c mark) bool {
	if s.stop != '?' {
		return false
	}
	_, end := s.statement(c)
	apart := end < len(s.words) || slices.Contains(s.words[c.end:], wordDash)
	return !apart || c.role&(started|underway|progress) == 0
}

// isVerbless tells "Running the tests now" from "Running the tests is slow", and
// from "…, leaving the rest alone", which hangs on another clause.
func (s *sentence) isVerbless(c mark) bool {
	start := s.clauseStart(c.start)
	const shortest = 2 // room for "now" or "and now" before the verb
	if c.start-start > shortest {
		return false
	}
	if !s.isAnnounced(c) && (!s.standsAlone(c, start) || len(s.words)-start > gerundLength && !s.trailingColon) {
		return false
	}

	// Each subordinate clause accounts for one finite verb.
	clauses := 0
	for i := c.start + 1; i < len(s.words) && s.words[i] != ";" && s.words[i] != wordDash; i++ {
		switch {
		case s.begins(subordinator, i, i+1):
			if s.isAnnounced(c) {
				return true
			}
			clauses++
		case s.isFinite(i) && !s.isFinite(i-1):
			if clauses == 0 {
				return false
			}
			clauses--
		}
	}
	return true
}

func (s *sentence) isFinite(word int) bool {
	return s.begins(finite, word, word+1) && !s.covers(noun, word)
}

// standsAlone reports whether a gerund phrase, whose clause begins at start, hangs on no other.
func (s *sentence) standsAlone(c mark, start int) bool {
	if start == 0 {
		return true
	}
	switch s.words[start-1] {
	case ",":
		isShort := start <= interjectionLength && !s.begins(result|done, 0, start)
		return isShort || s.begins(interjection, 0, 1) && s.covers(toolWork, c.start)
	case ":", "(", ")":
		return false
	case wordDash:
		// After a whole clause it is most often a gloss on that clause.
		return start <= glossedLength || s.covers(toolWork|inspection, c.start)
	default:
		return true
	}
}

// impliesFirstPerson reports whether the subject that a phrase leaves out is the agent,
// as it is not in "The job reads the file and will retry".
func (s *sentence) impliesFirstPerson(c mark) bool {
	start := s.clauseStart(c.start)
	switch {
	case c.start-start > 1:
		return s.begins(firstPerson, 0, c.start)
	case s.has(deferred | immediate):
		return start <= interjectionLength || s.words[start-1] != "," || s.has(firstPerson)
	default:
		return s.layout != item && (start == 0 || start <= interjectionLength && s.words[start-1] == ",")
	}
}

// isAnnounced reports whether a gerund phrase is set in the present moment.
func (s *sentence) isAnnounced(c mark) bool {
	return s.stop == '…' || s.begins(immediate|deferred|regardless, s.clauseStart(c.start), len(s.words))
}

func (s *sentence) clauseStart(word int) int {
	for word > 0 && !isPause(s.words[word-1]) {
		word--
	}
	return word
}

func (s *sentence) clauseEnd(word int) int {
	for word < len(s.words) && !isPause(s.words[word]) {
		word++
	}
	return word
}

// statement returns the words between the semicolons around a phrase.
func (s *sentence) statement(c mark) (start, end int) {
	start = c.start
	for start > 0 && s.words[start-1] != ";" {
		start--
	}
	end = c.end
	for end < len(s.words) && s.words[end] != ";" {
		end++
	}
	return start, end
}
