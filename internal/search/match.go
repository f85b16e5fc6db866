package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// windowSize is how close, in bytes, words must be to count as together.
const windowSize = 160

// A matcher finds a query's words in the text of a result.
type matcher struct {
	query
	// terms numbers the terms that were searched for, and worth weighs each.
	terms map[string]int
	worth []float32
	// wanted is the worth of the terms that an ideal passage has.
	wanted float32
	// beginnings are those of all tokens that can have one of the terms, and
	// openings marks their first two bytes. They spare most tokens the stemmer.
	beginnings []string
	openings   [1 << 10]bool
	// byInitial has the beginnings without their punctuation, by their first byte.
	byInitial [256][]string
	// prefixed means that a term is of a script whose stemmer takes prefixes off too.
	prefixed  bool
	spoken    []language
	tokens    map[string]int
	tokenizer tokenizer
}

func opening[T string | []byte](text T) int {
	if len(text) == 1 {
		return int(text[0])
	}
	return (int(text[0])*31 + int(text[1])) % (1 << 10)
}

func newMatcher(q query, sources []source, rarity []float32, spoken []language) *matcher {
	m := &matcher{query: q, spoken: spoken, terms: map[string]int{}, tokens: map[string]int{}}
	for i, s := range sources {
		for _, term := range s.terms {
			if _, known := m.terms[term]; known || len(s.postings) == 0 {
				continue
			}
			m.terms[term] = len(m.worth)
			m.worth = append(m.worth, rarity[i]/float32(len(s.terms)))
			m.wanted += rarity[i] / float32(len(s.terms))
			// The stemmer may add or change a last letter, and turns "dying" into "die".
			m.expect(term[:max(len(term)-1, min(len(term), 2))])
			if root, ok := strings.CutSuffix(term, "ie"); ok {
				m.expect(root + "y")
			}
			if root, ok := strings.CutSuffix(term, "ble"); ok { // -bility becomes -ble
				m.expect(root + "bil")
			}
			m.prefixed = m.prefixed || strings.ContainsFunc(term, func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Tamil) })
		}
		for _, form := range s.forms {
			m.terms[form] = m.terms[s.terms[0]]
			root := form[tagLength:]
			m.expect(root[:max(len(root)-2, min(len(root), 2))])
		}
	}
	for form, term := range irregularTerms() {
		if _, searched := m.terms[term]; searched {
			m.expect(form)
		}
	}
	return m
}

func (m *matcher) expect(beginning string) {
	m.beginnings = append(m.beginnings, beginning)
	m.openings[opening(beginning)] = true

	letters := cmp.Or(strings.Join(strings.FieldsFunc(beginning, isASCIISeparator), ""), beginning)
	m.byInitial[letters[0]] = append(m.byInitial[letters[0]], letters)
}

// An occurrence is a place in a text that has one of the terms.
type occurrence struct {
	span
	term int
}

// A passage is the place in a record's texts that matches best.
type passage struct {
	text string
	span
	// words are the matches within the span.
	words []occurrence
	// closeness is the share of the query's worth that the passage holds.
	closeness float32
	// literal means that the passage repeats the query as it was typed.
	literal bool
	// quoted means that it was looked for as such.
	quoted bool
}

// quotation finds the query as it was typed.
func (m *matcher) quotation(texts []string) (passage, bool) {
	for _, text := range texts {
		if found, ok := findPhrase(text, m.literal); ok {
			return passage{text: text, span: found, words: []occurrence{{span: found}}, closeness: 1, literal: true, quoted: true}, true
		}
	}
	return passage{}, false
}

// match finds the best passage, and reports whether the texts have every phrase.
func (m *matcher) match(texts []string) (passage, bool) {
	var best passage
	for _, phrase := range slices.Backward(m.phrases) {
		if !slices.ContainsFunc(texts, func(text string) bool {
			found, ok := findPhrase(text, phrase)
			best = passage{text: text, span: found, words: []occurrence{{span: found}}}
			return ok
		}) {
			return passage{}, false
		}
	}
	if len(m.phrases) > 0 {
		return best, true
	}
	for _, text := range texts {
		if p := m.bestIn(text); best.text == "" || p.closeness > best.closeness {
			best = p
		}
		if best.closeness > complete {
			break
		}
	}
	if len(best.words) > 0 {
		around := best.text[max(best.start-windowSize, 0):min(best.end+windowSize, len(best.text))]
		_, best.literal = findPhrase(around, m.literal)
	}
	return best, true
}

// complete is a closeness of 1, less rounding.
const complete = 0.999

// bestIn slides a window over a text, and stops early at one with all the terms.
func (m *matcher) bestIn(text string) passage {
	best := passage{text: text}
	counts := make([]int, len(m.worth))
	var found []occurrence
	var first int // of the occurrences in the window
	var worth float32
	m.scanLikelyLines(text, func(t token) bool {
		if best.closeness > complete && t.start > best.end+windowSize {
			return false
		}
		if !m.openings[opening(t.text)] && !m.prefixed {
			return true
		}
		term := m.termOf(t.text, text[t.start:t.end])
		if term < 0 {
			return true
		}
		found = append(found, occurrence{span{t.start, t.end}, term})
		if counts[term]++; counts[term] == 1 {
			worth += m.worth[term]
		}
		for ; first < len(found)-1 && (t.end-found[first].start > windowSize || counts[found[first].term] > 1); first++ {
			if counts[found[first].term]--; counts[found[first].term] == 0 {
				worth -= m.worth[found[first].term]
			}
		}
		if closeness := worth / m.wanted; closeness > best.closeness+1-complete {
			best.span, best.closeness = span{min(found[first].start, t.start), t.end}, closeness
		}
		return true
	})
	best.words = slices.DeleteFunc(found, func(o occurrence) bool {
		return o.end < best.start-windowSize || o.start > best.end+windowSize
	})
	return best
}

// termOf gives the number of a token's term, or -1.
func (m *matcher) termOf(folded []byte, written string) int {
	if !m.prefixed && !slices.ContainsFunc(m.beginnings, func(beginning string) bool {
		return len(folded) >= len(beginning) && string(folded[:len(beginning)]) == beginning
	}) {
		return -1
	}
	term, known := m.tokens[string(folded)]
	if !known {
		term, known = m.terms[stem(string(folded))]
		for i := 0; i < len(m.spoken) && !known; i++ {
			term, known = m.terms[m.spoken[i].term(written)]
		}
		if !known {
			term = -1
		}
		m.tokens[string(folded)] = term
	}
	return term
}

// scanLikelyLines passes over the lines in which no term can begin, at a fraction of
// the cost of their tokens.
func (m *matcher) scanLikelyLines(text string, emit func(token) bool) {
	offset := 0
	stopped := false
	shifted := func(t token) bool {
		t.start += offset
		t.end += offset
		stopped = !emit(t)
		return !stopped
	}

	for line := range strings.Lines(text) {
		if m.mayOpenIn(line) {
			m.tokenizer.scan(line, shifted)
		}
		if stopped {
			return
		}
		offset += len(line)
	}
}

// mayOpenIn reports whether a line is not plain ASCII, or spells the beginning of a term.
func (m *matcher) mayOpenIn(line string) bool {
	for i := range len(line) {
		if line[i] >= utf8.RuneSelf {
			return true
		}
		for _, beginning := range m.byInitial[lowerASCII(line[i])] {
			if spells(line[i+1:], beginning[1:]) {
				return true
			}
		}
	}
	return false
}

// spells ignores case and what separates words, since a token may join two.
func spells(line, letters string) bool {
	for i := 0; i < len(line) && letters != ""; i++ {
		switch {
		case line[i] >= utf8.RuneSelf:
			return true
		case lowerASCII(line[i]) == letters[0]:
			letters = letters[1:]
		case asciiClass[line[i]] != separator:
			return false
		}
	}
	return letters == ""
}

func lowerASCII(c byte) byte {
	if asciiClass[c] == upper {
		return c + 'a' - 'A'
	}
	return c
}

func isASCIISeparator(r rune) bool { return r < utf8.RuneSelf && asciiClass[r] == separator }
