package followthrough

// closingLength is how many sentences from the end a question closes the answer.
const closingLength = 3

// subjectLength is the most words in a subject that only points back: "it", "that".
const subjectLength = 1

// answer is the marked sentences of a final answer.
type answer []sentence

// promise returns the first sentence with a commitment that the rest of the
// answer neither leaves to the user nor reports done.
func (a answer) promise() string {
	for i := range a {
		a[i].dropUnasserted()
	}

	seeksApproval, lastQuestion := a.asksUser()
	isLong := a.words() >= longAnswerLength
	conditional := false
	for i := range a {
		s := &a[i]
		if s.has(draft) && s.stop == ':' {
			break
		}
		// The items of a list share the condition of the line that leads into it.
		if s.layout != item {
			conditional = s.stop == ':' && s.has(condition|hypothesis|habit|request)
		} else if conditional {
			continue
		}

		for _, c := range s.marks {
			if c.role&commitment == 0 || !a.isInContext(i, c) || isLong && !a.standsOut(i, c) || a.adoptsHabit(i, c) {
				continue
			}
			askedAfter := lastQuestion > i && !s.has(immediate|deferred)
			awaitsReply := s.isPlan(c) && (seeksApproval || askedAfter || a.followsRequest(i, c))
			if !awaitsReply && !a.reportsDone(i, c) {
				return s.text
			}
		}
	}
	return ""
}

// asksUser tells whether the answer asks for approval anywhere, and which
// sentence is its closing question (-1 if none).
func (a answer) asksUser() (seeksApproval bool, lastQuestion int) {
	lastQuestion = -1
	for i := range a {
		s := &a[i]
		seeksApproval = seeksApproval || s.has(approval) || s.waitsForApproval()
		closing := i >= len(a)-closingLength || a[len(a)-1].layout == item
		if closing && s.addressesUser() {
			lastQuestion = i
		}
	}
	return seeksApproval, lastQuestion
}

// waitsForApproval matches "I won't begin until you say so."
func (s *sentence) waitsForApproval() bool {
	return s.has(firstPerson) && s.has(negation) && s.has(condition) && !s.has(courtesy)
}

func (s *sentence) addressesUser() bool {
	return (s.stop == '?' && s.layout != heading || s.has(request)) && !s.has(courtesy)
}

// isPlan reports whether a commitment is still to begin, so that the user's
// reply could come first.
func (s *sentence) isPlan(c mark) bool {
	return c.role&(future|elided|letMe|leadIn|gerund|forecast) != 0 && !s.has(regardless)
}

// adoptsHabit matches "Noted. I'll write dates in ISO form", which takes up a
// preference and names no particular piece of work.
func (a answer) adoptsHabit(i int, c mark) bool {
	s := &a[i]
	acknowledges := s.has(acknowledgement) || i > 0 && a[i-1].has(acknowledgement)
	return acknowledges && c.role&(future|elided) != 0 && !s.has(immediate|deferred|purpose) && s.begins(generic, c.start, s.clauseEnd(c.end))
}

// followsRequest matches "Paste the log here. I'll take a look."
func (a answer) followsRequest(i int, c mark) bool {
	if i == 0 || a[i].has(immediate) {
		return false
	}
	before := &a[i-1]
	if before.has(need) && a[i].has(afterwards) {
		return true
	}
	if before.stop == ':' || before.block == a[i].block {
		// In "No output? Let me attach a debugger" the agent asks itself.
		isQuestion := before.stop == '?' && c.role != letMe
		return (isQuestion || before.has(request|condition)) && !before.has(courtesy)
	}
	return false
}

// isInContext reports whether a weak commitment has the context that makes it one:
// "Let's add an index" and "Checking the logs" are also how a tutorial and a
// list of topics speak.
func (a answer) isInContext(i int, c mark) bool {
	s := &a[i]
	last := i == len(a)-1

	switch c.role {
	case leadIn:
		return last || i == len(a)-2 && s.has(immediate) && a[i+1].passage == s.passage
	case progress:
		// Elsewhere "I'm returning an error here" explains what was written.
		return i >= len(a)-2 || s.covers(toolWork|inspection, c.end-1) || s.has(immediate|deferred|regardless|duration)
	case underway:
		// In a list "the job is running" may be one state of several.
		backed := s.any(followUp, func(m mark) bool { return m.start >= c.end || m.end == len(s.words) })
		return s.layout != item || backed || s.has(immediate|due|duration)
	case launch:
		// In a list or a table "Spawned agent extraction" is the name of a thing.
		return s.layout == paragraph || s.has(firstPerson|immediate|deferred|duration|pending) || s.stop == '.'
	case elided:
		// "Will still prompt for:" heads a list of what some program does.
		return s.layout != heading && (s.stop != ':' || last)
	case begun:
		return a.isOngoing(i, c)
	case forecast:
		start, end := s.statement(c)
		return s.layout != heading && s.begins(due, start, end)
	case intention:
		return s.trailingColon
	case gerund:
		if s.layout == heading || s.layout == item {
			return s.layout == item && s.isAnnounced(c) && (s.has(immediate|pending) || s.stop == '…')
		}
		return s.isAnnounced(c) || last || s.stop != 0 && a[i+1].has(pending|deferred)
	default:
		return true
	}
}

// standsOut reports whether a commitment is one even within a report or an
// explanation, where most sentences without "I" describe the code. It must be the
// agent's own, be set in time, or be the short sentence that ends the answer.
func (a answer) standsOut(i int, c mark) bool {
	const shortSentence = 12
	s := &a[i]
	switch {
	case c.role&(letMe|report) != 0, c.role != progress && s.begins(firstPerson, c.start, c.end), s.has(deferred | pending):
		return true
	case s.layout != paragraph:
		return false
	case c.role&(gerund|progress|leadIn) != 0 && s.has(immediate) && i >= len(a)-closingLength:
		return true
	default:
		return i == len(a)-1 && len(s.words) <= shortSentence
	}
}

// isOngoing looks for a sign that started work is not over. The sign is about
// something else if it is a consequence ("it retries, so it will finish"), or
// stands deep in the next sentence.
func (a answer) isOngoing(i int, c mark) bool {
	s := &a[i]
	own := s.begins(firstPerson, c.start, c.end)
	isSign := func(m mark) bool {
		return m.end <= c.start || m.start >= c.end && (own || !s.begins(contrast, c.end, m.start))
	}
	return s.any(duration, isSign) || i+1 < len(a) && a[i+1].passage == s.passage && a[i+1].begins(duration, 0, subjectLength+1)
}
