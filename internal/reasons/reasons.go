// Package reasons chooses the recorded passages that best explain some lines of code.
//
// It calls no model. A sentence counts by where it was said, by the names and words
// that it shares with the lines, and by whether it gives a cause. Start with [Choose].
package reasons

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

// Source says what kind of record holds a reason.
type Source string

// The sources.
const (
	Request  Source = "request"
	Plan     Source = "plan"
	Thinking Source = "thinking"
	Said     Source = "said"
	Failure  Source = "failure"
	// Reply was said after the edit.
	Reply  Source = "reply"
	Commit Source = "commit"
	Note   Source = "note"
)

// Text is a record in which a reason may stand.
type Text struct {
	*Sentences
	Source Source
	ID     string
	// Nearness, from 0 to 1, is how surely the text's place ties it to the lines,
	// whatever it says.
	Nearness float64
}

func (t *Text) isAsked() bool { return t.Source == Request || t.Source == Plan }

func (t *Text) leadsIn() bool { return t.Source == Said && t.Nearness == 1 }

// Subject is what is to be explained.
type Subject struct {
	Paths []string
	// Lines are those asked about, and Around the rest of what changed with them.
	Lines, Around []string
	// Told is what the answer says already, and need not say again.
	Told string
}

const (
	// overhead is what a reason takes of an answer besides its text.
	overhead = len(`{"source":"thinking","text":"","id":"0123456789abcdef"},`)
	// mostReasons keeps them few, however much room there is.
	mostReasons = 6
	// weakest is the least share of the best sentence's score that is worth quoting.
	weakest = 0.22
	// fewTerms is the least with which a sentence says something by itself.
	fewTerms = 4
	// widestGap is the most bytes between two sentences of one passage.
	widestGap = 24
)

// candidate is a sentence with its worth for one subject.
type candidate struct {
	*sentence
	from   *Text
	score  float64
	chosen bool
	// repeats is the share of its terms that one chosen sentence already has.
	repeats float64
}

// Choose gives the best passages first. As JSON they take about chars characters at most,
// but there is always room for one sentence. There are none if what was told leaves only scraps.
func Choose(texts []Text, subject Subject, chars int) []api.Reason {
	s := selection{room: chars, taken: map[*Text]int{}}
	for _, c := range score(texts, subject) {
		// A request is told cut short.
		if strings.Contains(subject.Told, text.HeadBytes(c.quoted(), (c.end-c.start)*2/3+1)) {
			s.best = max(s.best, c.score)
		} else {
			s.candidates = append(s.candidates, c)
		}
	}

	for next := s.next(); next >= 0; next = s.next() {
		s.take(next)
	}
	return passagesOf(s.candidates)
}

// selection takes sentences one at a time, each the best for its cost given those before.
type selection struct {
	candidates []candidate
	room       int
	passages   int
	// steps counts the chosen sentences that only narrate.
	steps int
	// taken counts the characters chosen from each text.
	taken map[*Text]int
	// best is the score by which others are judged, of the sentences chosen or told already.
	best float64
}

// cost is less beside a chosen sentence, with which it makes one passage.
func (s *selection) cost(i int) int {
	return s.candidates[i].length() + overhead*(1-chosenNeighbours(s.candidates, i))
}

// floor is the worth below which a sentence would be padding. What was said or thought just
// before the edit is about it, even with no word in common.
func (s *selection) floor(c *candidate) float64 {
	if c.from.Nearness > 0.75 && (c.from.Source == Thinking || c.from.Source == Said) && !c.code && len(c.terms) >= fewTerms && c.cues&(lookup|narration|cheer) == 0 {
		return weakest * s.best / 4
	}
	return weakest * s.best
}

// headsNothing reports whether a sentence is a heading, other than a title, of which
// nothing below is chosen.
func (s *selection) headsNothing(i int) bool {
	c := &s.candidates[i]
	below := i+1 < len(s.candidates) && s.candidates[i+1].chosen && follows(c, &s.candidates[i+1])
	return c.heading && c.start > 0 && !below && !c.from.leadsIn()
}

// next is the sentence to take, or -1.
func (s *selection) next() int {
	next := -1
	most := 0.0
	for i := range s.candidates {
		c := &s.candidates[i]
		if c.chosen || c.score <= s.floor(c) || s.headsNothing(i) {
			continue
		}
		joins := chosenNeighbours(s.candidates, i) > 0
		cost := s.cost(i)
		if s.passages > 0 && cost > s.room || s.passages == mostReasons && !joins {
			continue
		}

		worth := c.score * (1 - 0.8*c.repeats*c.repeats) / (1 + float64(s.taken[c.from])/900)
		if c.onlyNarrates() {
			worth /= 1 + float64(s.steps)/2
		}
		if joins {
			worth *= 1.3 // a passage reads better than scraps
		}
		value := worth / math.Pow(float64(max(cost, 0)+150), 0.25)
		if worth > s.floor(c) && value > most {
			next = i
			most = value
		}
	}
	return next
}

func (s *selection) take(i int) {
	choice := &s.candidates[i]
	choice.chosen = true
	s.room -= s.cost(i)
	s.passages += 1 - chosenNeighbours(s.candidates, i)
	if choice.onlyNarrates() {
		s.steps++
	}
	s.taken[choice.from] += choice.length()
	s.best = max(s.best, choice.score)

	for j := range s.candidates {
		c := &s.candidates[j]
		if c.score > s.floor(c) {
			c.repeats = max(c.repeats, overlap(c.terms, choice.terms))
		}
	}
}

// onlyNarrates reports whether the agent announces a step without saying why.
func (c *candidate) onlyNarrates() bool {
	return !c.from.isAsked() && c.cues&narration != 0 && c.cues&(cause|fault) == 0
}

func (c *candidate) quoted() string { return c.from.text[c.start:c.end] }

// length allows for the line break or the escapes that JSON adds.
func (c *candidate) length() int {
	quoted := c.quoted()
	length := utf8.RuneCountInString(quoted) + 3
	for _, r := range quoted {
		if r == '"' || r == '\\' || r < ' ' {
			length++
		}
	}
	return length
}

func chosenNeighbours(candidates []candidate, i int) (count int) {
	if i > 0 && candidates[i-1].chosen && follows(&candidates[i-1], &candidates[i]) {
		count++
	}
	if i+1 < len(candidates) && candidates[i+1].chosen && follows(&candidates[i], &candidates[i+1]) {
		count++
	}
	return count
}

func follows(a, b *candidate) bool { return a.from == b.from && b.start-a.end <= widestGap }

// passagesOf joins the chosen sentences that follow each other.
func passagesOf(candidates []candidate) (reasons []api.Reason) {
	var passages []candidate
	for _, c := range candidates {
		last := len(passages) - 1
		switch {
		case !c.chosen:
		case last >= 0 && follows(&passages[last], &c):
			passages[last].sentence = &sentence{start: passages[last].start, end: c.end}
			passages[last].score = max(passages[last].score, c.score)
		default:
			passages = append(passages, c)
		}
	}

	slices.SortStableFunc(passages, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, p := range passages {
		reasons = append(reasons, api.Reason{Source: string(p.from.Source), Text: p.quoted(), ID: p.from.ID})
	}
	return reasons
}
