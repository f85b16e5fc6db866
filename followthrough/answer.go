package followthrough

// closingLength is how many sentences from the end a question closes the answer.
const closingLength = 3

// subjectLength is the most words in a subject that only points back: "it", "that".
const subjectLength = 1

// answer is the marked sentences of a final answer.
type answer []sentence

// promise returns the first sentence with an undertaking that the rest of the
// answer neither leaves to the person nor reports done.
func (a answer) promise() string {
	for i := range a {
		a[i].keepAsserted()
	}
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
			if u.role&undertaking == 0 || !a.isPlaced(i, u) || a.adoptsHabit(i, u) {
				continue
			}
			askedAfter := lastQuestion > i && !s.has(immediate|deferred)
			awaitsReply := s.isPlan(u) && (seeksApproval || askedAfter || a.followsRequest(i, u))
			if !awaitsReply && !a.reportsDone(i, u) {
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
		seeksApproval = seeksApproval || s.has(approval) || s.holdsBack()
		closing := i >= len(a)-closingLength || a[len(a)-1].layout == item
		if closing && s.turnsToPerson() {
			lastQuestion = i
		}
	}
	return seeksApproval, lastQuestion
}

// holdsBack finds "I won't begin until you say so."
func (s *sentence) holdsBack() bool {
	return s.has(speaker) && s.has(denial) && s.has(condition) && !s.has(courtesy)
}

func (s *sentence) turnsToPerson() bool {
	return (s.stop == '?' && s.layout != heading || s.has(request)) && !s.has(courtesy)
}

// isPlan reports whether an undertaking is still to begin, so that the person's
// reply could come first.
func (s *sentence) isPlan(u mark) bool {
	return u.role&(future|elided|letMe|leadIn|fragment|outlook) != 0 && !s.has(regardless)
}

// adoptsHabit finds "Noted. I'll write dates in ISO form", which takes up a
// preference and names no particular piece of work.
func (a answer) adoptsHabit(i int, u mark) bool {
	s := &a[i]
	heeds := s.has(heeding) || i > 0 && a[i-1].has(heeding)
	return heeds && u.role&(future|elided) != 0 && !s.has(immediate|deferred|errand) && s.begins(generic, u.start, s.clauseEnd(u.end))
}

// followsRequest finds "Paste the log here. I'll take a look."
func (a answer) followsRequest(i int, u mark) bool {
	if i == 0 || a[i].has(immediate) {
		return false
	}
	before := &a[i-1]
	if before.has(lack) && a[i].has(sequel) {
		return true
	}
	if before.stop == ':' || before.block == a[i].block {
		// In "No output? Let me attach a debugger" the agent asks itself.
		asks := before.stop == '?' && u.role != letMe
		return (asks || before.has(request|condition)) && !before.has(courtesy)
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
	case underway:
		// In a list "the job is running" may be one state of several.
		backed := s.any(followUp, func(m mark) bool { return m.start >= u.end || m.end == len(s.words) })
		return s.layout != item || backed || s.has(immediate|due|duration)
	case begun:
		return a.goesOn(i, u)
	case outlook:
		start, end := s.statement(u)
		return s.layout != heading && s.begins(due, start, end)
	case preface:
		return s.dangles
	case fragment:
		if s.layout == heading || s.layout == item {
			return s.layout == item && s.isAnnounced(u) && (s.has(immediate|pending) || s.stop == '…')
		}
		return s.isAnnounced(u) || last || s.stop != 0 && a[i+1].has(pending|deferred)
	default:
		return true
	}
}

// goesOn looks for a sign that what has begun is not over. The sign is about
// something else if it is a consequence ("it retries, so it will finish"), or
// stands deep in the next sentence.
func (a answer) goesOn(i int, u mark) bool {
	s := &a[i]
	own := s.begins(speaker, u.start, u.end)
	isSign := func(m mark) bool {
		return m.end <= u.start || m.start >= u.end && (own || !s.begins(contrast, u.end, m.start))
	}
	return s.any(duration, isSign) || i+1 < len(a) && a[i+1].passage == s.passage && a[i+1].begins(duration, 0, subjectLength+1)
}
