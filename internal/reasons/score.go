package reasons

import (
	"math"
	"path"
	"strings"
)

// openingBytes is about how long a text takes to state its aim.
const openingBytes = 600

// concerns is more for a sentence that names one of the subject's files, and less for one
// that names only another of their kind.
func (s Subject) concerns(sentence string) float64 {
	factor := 1.0
	for word := range strings.FieldsFuncSeq(sentence, func(r rune) bool { return strings.ContainsRune(" \n\t`*\"'(),:/", r) }) {
		word = strings.TrimRight(word, ".")
		for _, p := range s.Paths {
			if word == path.Base(p) {
				return 1.15
			}
			if path.Ext(p) != "" && path.Ext(word) == path.Ext(p) {
				factor = 0.6
			}
		}
	}
	return factor
}

// isBroad reports whether the subject is a piece of work rather than a few lines.
func (s Subject) isBroad() bool { return len(s.Paths) > 2 }

// breadth is more for words that sum up a piece of work, and less for a step of it.
func (c *candidate) breadth() float64 {
	switch {
	case c.from.isAsked():
		return 1
	case c.cues&narration != 0 && c.cues&cause == 0:
		return 0.5
	case c.from.Source == Commit:
		return 1.3
	}
	return 1
}

// weights says how much each term tells of the subject.
func (s Subject) weights() map[term]float64 {
	weights := map[term]float64{}
	add := func(text string, weight float64) {
		eachTerm(text, func(t term, identifier bool) {
			if identifier {
				weights[t] = max(weights[t], 2*weight)
			} else {
				weights[t] = max(weights[t], weight)
			}
		})
	}
	for _, p := range s.Paths {
		add(path.Base(p), 0.5)
	}
	// The more lines, the less each one's words say.
	for _, line := range s.Lines {
		add(line, math.Pow(float64(len(s.Lines)), -0.25))
	}
	for _, line := range s.Around {
		add(line, 0.6*math.Pow(float64(len(s.Around)), -0.25))
	}
	return weights
}

// score lists the sentences of all texts, in order.
func score(texts []Text, subject Subject) (candidates []candidate) {
	for i := range texts {
		for j := range texts[i].list {
			candidates = append(candidates, candidate{sentence: &texts[i].list[j], from: &texts[i]})
		}
	}

	// The words that led straight to the edit tell its subject in the talk's own terms.
	weights := subject.weights()
	for _, c := range candidates {
		if c.from.leadsIn() {
			for _, t := range c.terms {
				weights[t] = max(weights[t], 0.4*math.Pow(float64(len(c.from.list)), -0.5))
			}
		}
	}
	frequency := map[term]int{}
	for _, c := range candidates {
		for _, t := range c.terms {
			if weights[t] > 0 {
				frequency[t]++
			}
		}
	}

	// A term that every sentence has tells none from another.
	for t, count := range frequency {
		weights[t] /= math.Sqrt(1 + float64(count)/4)
	}
	shared := make([]float64, len(candidates))
	for i, c := range candidates {
		for _, t := range c.terms {
			shared[i] += weights[t]
		}
	}

	for i := range candidates {
		c := &candidates[i]
		// A cause often stands beside the sentence that names the code.
		relevance := shared[i]
		if i > 0 && follows(&candidates[i-1], c) {
			relevance = max(relevance, shared[i-1]/2)
		}
		if i+1 < len(candidates) && follows(c, &candidates[i+1]) {
			relevance = max(relevance, shared[i+1]/2)
		}
		c.score = c.worth(relevance / (relevance + 1.5))
		if subject.isBroad() {
			c.score *= c.breadth()
		}
		if c.start > openingBytes || !c.from.isAsked() && !c.from.leadsIn() {
			c.score *= subject.concerns(c.quoted())
		}

		// What a colon announces, or the rest of a long sentence, belongs with it.
		if i > 0 && follows(&candidates[i-1], c) && !c.code && strings.ContainsAny(c.from.text[candidates[i-1].end-1:candidates[i-1].end], ":,;") {
			c.score = max(c.score, 0.7*candidates[i-1].score)
		}
	}
	return candidates
}

// worth weighs a sentence, given its relevance from 0 to 1.
func (c *candidate) worth(relevance float64) float64 {
	asked := c.from.isAsked()

	// A request or a plan states its aim first, and a diagnosis opens its message.
	opening := 0.35
	if asked {
		opening = 1
	}
	place := 0.25 + opening*math.Exp(-math.Pow(float64(c.start)/openingBytes, 2))
	tie := c.from.Nearness*place + (0.4+0.6*c.from.Nearness)*1.2*relevance

	return tie * c.explains(asked, max(c.from.Nearness, relevance))
}

// explains is how far a sentence gives a why rather than a what. A fault counts only
// as far as it bears on the lines: a long turn meets many others.
func (c *candidate) explains(asked bool, bearing float64) float64 {
	factor := 1.0
	if c.cues&cause != 0 {
		factor += 0.5
	}
	if c.cues&fault != 0 {
		factor += 0.7 * bearing
	}
	if c.cues&wish != 0 {
		factor += 0.15
	}

	switch {
	case c.code:
		factor *= 0.35
	case c.heading:
		factor *= 0.5
	case asked, c.from.leadsIn():
	case c.cues&lookup != 0:
		factor *= 0.35
	case c.cues&narration != 0 && c.cues&cause == 0, c.cues == cheer:
		factor *= 0.7
	}
	if c.from.Source == Thinking {
		factor *= 0.7 // it tries out what it may then drop
	}
	return factor * min(1, float64(len(c.terms)+1)/fewTerms)
}
