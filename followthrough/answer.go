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
	// closingLength is how many sentences from the end a question closes the answer.
	closingLength = 3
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

// answer is the marked sentences of a final answer.
type answer []sentence

// promise returns the first sentence with an undertaking that the rest of the
// answer neither leaves to the person nor reports done.
func (a answer) promise() string {
	seeksApproval, lastQuestion := a.deference()
	conditional := false
	for i := range a {
		s := &a[i]
		if s.has(draft) && s.stop == ':' {
			break
		}
		// The items of a list share the condition of the line that leads into it.
		if s.layout != item {
			conditional = s.stop == ':' && s.has(condition|supposing|habit|request)
		} else if conditional {
			continue
		}
		for _, u := range s.marks {
			if u.role&undertaking == 0 || !s.asserts(u) || !a.isPlaced(i, u) {
				continue
			}
			if s.isPlan(u) && (seeksApproval || a.followsRequest(i) || lastQuestion > i && !s.has(immediate|deferred)) {
				continue
			}
			if !a.reportsDone(i, u) {
				return s.text
			}
		}
	}
	return ""
}

// deference tells whether the answer asks for approval anywhere, and which
// sentence is its closing question (-1 if none).
func (a answer) deference() (seeksApproval bool, lastQuestion int) {
	lastQuestion = -1
	for i := range a {
		s := &a[i]
		seeksApproval = seeksApproval || s.has(approval) || s.has(denial) && s.has(condition) && s.has(speaker) && !s.has(courtesy)
		closing := i >= len(a)-closingLength || a[len(a)-1].layout == item
		if closing && s.turnsToPerson() {
			lastQuestion = i
		}
	}
	return seeksApproval, lastQuestion
}

func (s *sentence) turnsToPerson() bool {
	return (s.stop == '?' && s.layout != heading || s.has(request) && s.has(condition|supposing|aside)) && !s.has(courtesy)
}

// isPlan reports whether an undertaking is still to begin, so that the person's
// reply could come first.
func (s *sentence) isPlan(u mark) bool {
	return u.role&(future|elided|letMe|leadIn|fragment) != 0 && !s.has(regardless)
}

// followsRequest finds "Paste the log here. I'll take a look."
func (a answer) followsRequest(i int) bool {
	if i == 0 || a[i].has(immediate) {
		return false
	}
	before := &a[i-1]
	if before.stop == ':' || before.block == a[i].block {
		return (before.stop == '?' || before.has(request|condition)) && !before.has(courtesy)
	}
	return false
}

// isPlaced reports whether a weak undertaking stands where it means something:
// "Let's add an index" and "Checking the logs" are also how a tutorial and a
// list of topics speak.
func (a answer) isPlaced(i int, u mark) bool {
	s, last := &a[i], i == len(a)-1
	switch u.role {
	case leadIn:
		return last || i == len(a)-2 && s.has(immediate) && a[i+1].passage == s.passage
	case progress:
		// Elsewhere "I'm returning an error here" explains what was written.
		return i >= len(a)-2 || s.covers(labour|examining, u.end-1) || s.has(immediate|deferred|regardless|duration)
	case begun:
		return s.has(duration) || !last && a[i+1].passage == s.passage && a[i+1].has(duration)
	case fragment:
		if s.layout == heading || s.layout == item {
			return s.layout == item && s.isAnnounced(u) && s.has(immediate|pending)
		}
		return s.isAnnounced(u) || last || s.stop != 0 && a[i+1].has(pending|deferred)
	default:
		return true
	}
}

// reportsDone reports whether the answer goes on to deliver what a sentence
// undertook, which makes that sentence narration.
func (a answer) reportsDone(i int, u mark) bool {
	s, rest := &a[i], a[i+1:min(len(a), i+1+lookahead)]
	if s.begins(done, u.end, len(s.words)) || u.role&(launch|begun) != 0 && !s.has(deferred|pending) && s.begins(result, u.end, len(s.words)) {
		return true
	}
	if s.explains(u) {
		return true
	}
	if len(rest) == 0 {
		return false
	}
	opening := a.isOpening(i)
	if s.isClosedBy(rest, opening) {
		return true
	}
	if u.role&(underway|report) != 0 || s.has(deferred) {
		return false
	}
	if rest.words() >= essayLength {
		return true
	}
	if s.stop == ':' && (rest[0].layout == exhibit || u.role&(letMe|fragment) != 0) {
		return true
	}
	if s.layout == item {
		return false
	}
	return s.isFollowedByFindings(u, rest, opening)
}

// explains finds an undertaking that the rest of its own sentence carries out, as
// in "Let's see why: the sum drifts."
func (s *sentence) explains(u mark) bool {
	colon := u.end + slices.Index(s.words[u.end:], ":")
	if colon < u.end || len(s.words)-colon <= shortestFinding || s.has(deferred) {
		return false
	}
	if u.role&(letMe|leadIn) != 0 && (colon > u.end || u.role == letMe) && s.isThought(u) {
		return true
	}
	brief := colon-u.end <= shortestFinding && !s.begins(immediate, u.start, colon)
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
	return i < openingLength && a[i].block == a[0].block && a[0].layout == paragraph
}

// isClosedBy looks for an outright "done". In a list or under another heading it
// speaks of something else.
func (s *sentence) isClosedBy(rest answer, opening bool) bool {
	for i := range rest {
		later := &rest[i]
		if later.layout == heading && !opening || s.layout == item && later.layout == item && later.passage != s.passage {
			return false
		}
		if later.has(done) && !later.has(undertaking|regardless) {
			return true
		}
	}
	return false
}

// isFollowedByFindings weighs what comes after an undertaking. Near the start of
// an answer any result will do; further on, it must be a result of the same verb
// or come at once.
func (s *sentence) isFollowedByFindings(u mark, rest answer, opening bool) bool {
	examines, words := s.isThought(u), 0
	for i := range rest {
		later := &rest[i]
		if later.has(pending|deferred|regardless) && i == 0 || later.layout == heading && !opening {
			return false
		}
		if later.has(undertaking | pending | request) {
			continue
		}
		adjoins := i == 0 && (s.stop == '…' || examines || u.role&(letMe|fragment) != 0)
		if later.has(result|success) && (opening || adjoins) || later.echoes(s.words[u.end-1]) || later.layout == exhibit && (opening || adjoins) {
			return true
		}
		words += len(later.words)
		movesOn := later.block != s.block || s.stop == '…'
		if examines && (movesOn && (opening || u.role != future) || u.role == letMe && !later.has(speaker)) && words >= findingsLength {
			return true
		}
		if opening && movesOn && u.role&(launch|begun) == 0 && (words >= bodyLength || s.stop == '…' || i == 0 && later.has(narrative) && u.role != progress) {
			return true
		}
	}
	return false
}

// echoes reports whether a sentence has a verb as a result: "renamed" for "rename".
func (s *sentence) echoes(verb string) bool {
	stem := verb[:min(len(verb), stemLength)]
	return len(stem) > 2 && s.any(result, func(m mark) bool { return strings.HasPrefix(s.words[m.end-1], stem) })
}
