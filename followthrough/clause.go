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
	// fragmentLength is the most words in a verbless sentence that nothing sets in
	// the present. A longer one more likely has a verb that was not recognised.
	fragmentLength = 16
)

// keepAsserted drops the undertakings that a sentence does not make after all,
// so that the rest of the answer is not weighed against them.
func (s *sentence) keepAsserted() {
	if !s.has(undertaking) {
		return
	}
	kept, roles := make([]mark, 0, len(s.marks)), role(0)
	for _, m := range s.marks {
		if m.role&undertaking == 0 || s.asserts(m) {
			kept, roles = append(kept, m), roles|m.role
		}
	}
	s.marks, s.roles = kept, roles
}

// asserts reports whether a sentence, taken alone, makes an undertaking that is
// real work, is the agent's own, and does not wait for the person.
func (s *sentence) asserts(u mark) bool {
	switch {
	case utf8.RuneCountInString(strings.Trim(s.text, "*_")) < minPromiseLength:
		return false
	case s.isIdle(u), s.embeds(u), s.denies(u), s.asks(u):
		return false
	case u.role == fragment && !s.isVerbless(u):
		return false
	case u.role == elided && !s.isSpeakers(u):
		return false
	}
	start, end := s.statement(u)
	if s.begins(habit, start, end) {
		return false
	}
	if u.role&(underway|started|report|outlook) != 0 && !s.begins(speaker, u.start, u.end) && s.begins(elsewhere, start, end) {
		return false
	}
	if u.role&(started|underway) != 0 {
		// What has begun does not depend on a condition that follows it.
		return !s.begins(supposing|condition, s.clauseStart(u.start), u.start)
	}
	return s.has(regardless) || !s.waits(u, start, end)
}

// isIdle reports whether an undertaking's verb is no work. Any verb is work that
// serves other work, is put off to a later moment, or that the answer breaks off at.
func (s *sentence) isIdle(u mark) bool {
	if !s.covers(idle, u.end-1) && (u.role != fragment || !s.covers(idle, u.start)) {
		return false
	}
	if s.begins(errand, u.end-1, u.end) || u.role == fragment && s.begins(errand, u.start, u.end) {
		return false
	}
	putOff := s.any(deferred, func(m mark) bool {
		return (m.start >= u.end-1 || m.role == due && m.end <= u.start) && m.end-m.start > 1
	})
	return (u.role&(future|letMe|fragment) == 0 || !putOff) && (u.role&(letMe|preface) == 0 || !s.dangles)
}

func (s *sentence) waits(u mark, start, end int) bool {
	if u.role&(progress|fragment) != 0 {
		end = s.clauseEnd(u.end)
	}
	// "If it fails, I'll tell you" undertakes to watch, whatever happens.
	supposes := s.begins(supposing, start, u.start) && !s.covers(deferred, u.end-1)
	return supposes || s.begins(condition, start, end) || s.begins(request, 0, u.start)
}

// embeds reports whether a phrase is reported, or is part of another clause.
func (s *sentence) embeds(u mark) bool {
	thirdPerson := u.role&(underway|begun|outlook) != 0 || u.role == launch && !s.has(speaker)
	start := s.clauseStart(u.start)
	// "The job I started is running" has come back to its main clause.
	opensClause := func(m mark) bool {
		return m.start >= start && m.start < u.end-1 && (m.end-m.start == 1 || !s.begins(speaker, m.end, m.end+1))
	}
	if thirdPerson && s.any(embedding, opensClause) {
		return true
	}
	return s.any(embedding, func(m mark) bool { return m.start < u.start && m.end >= u.start })
}

// denies reports whether a denial bears on a phrase. One that has its own subject
// is out of the reach of a denial further back.
func (s *sentence) denies(u mark) bool {
	start := s.clauseStart(u.start)
	if u.role&(started|underway|outlook) == 0 {
		start = max(start, u.start-1)
	}
	for i := start; i < u.start; i++ {
		if s.begins(contrast, i, i+1) {
			start = i
		}
	}
	return s.begins(denial, start, u.end)
}

// asks reports whether a phrase is part of a question. In "I've started the
// build; anything else?" it is not.
func (s *sentence) asks(u mark) bool {
	if s.stop != '?' {
		return false
	}
	_, end := s.statement(u)
	apart := end < len(s.words) || slices.Contains(s.words[u.end:], wordDash)
	return !apart || u.role&(started|underway|progress) == 0
}

// isVerbless tells "Running the tests now" from "Running the tests is slow", and
// from "…, leaving the rest alone", which hangs on another clause.
func (s *sentence) isVerbless(u mark) bool {
	start := s.clauseStart(u.start)
	const shortest = 2 // room for "now" or "and now" before the verb
	if u.start-start > shortest {
		return false
	}
	if !s.isAnnounced(u) && (!s.standsAlone(u, start) || len(s.words)-start > fragmentLength && !s.dangles) {
		return false
	}
	// Each subordinate clause accounts for one finite verb.
	clauses := 0
	for i := u.start + 1; i < len(s.words) && s.words[i] != ";" && s.words[i] != wordDash; i++ {
		switch {
		case s.begins(aside, i, i+1):
			if clauses++; s.isAnnounced(u) {
				return true
			}
		case s.isFinite(i) && !s.isFinite(i-1):
			if clauses--; clauses < 0 {
				return false
			}
		}
	}
	return true
}

func (s *sentence) isFinite(word int) bool {
	return s.begins(finite, word, word+1) && !s.covers(noun, word)
}

// standsAlone reports whether a fragment, whose clause begins at start, hangs on no other.
func (s *sentence) standsAlone(u mark, start int) bool {
	if start == 0 {
		return true
	}
	switch s.words[start-1] {
	case ",":
		interjection := start <= interjectionLength && !s.begins(result|done, 0, start)
		return interjection || s.begins(assent, 0, 1) && s.covers(labour, u.start)
	case ":", "(", ")":
		return false
	default:
		return true
	}
}

// isSpeakers reports whether the subject that a phrase leaves out is the agent,
// as it is not in "The job reads the file and will retry".
func (s *sentence) isSpeakers(u mark) bool {
	start := s.clauseStart(u.start)
	switch {
	case u.start-start > 1:
		return s.begins(speaker, 0, u.start)
	case s.has(deferred | immediate):
		return start <= interjectionLength || s.words[start-1] != "," || s.has(speaker)
	default:
		return s.layout != item && (start == 0 || start <= interjectionLength && s.words[start-1] == ",")
	}
}

// isAnnounced reports whether a fragment is set in the present moment.
func (s *sentence) isAnnounced(u mark) bool {
	return s.stop == '…' || s.begins(immediate|deferred|regardless, s.clauseStart(u.start), len(s.words))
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
func (s *sentence) statement(u mark) (start, end int) {
	start, end = u.start, u.end
	for start > 0 && s.words[start-1] != ";" {
		start--
	}
	for end < len(s.words) && s.words[end] != ";" {
		end++
	}
	return start, end
}
