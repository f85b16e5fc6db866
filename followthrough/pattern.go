package followthrough

import (
	"fmt"
	"strings"
	"sync"
)

// Repeats are bounded, so that a match takes constant time.
const (
	maxRepeats = 3
	maxGap     = 7
	maxLongGap = 16
)

// pattern is one line of a role's section, less its first step.
type pattern struct {
	role role
	// anchored means that the pattern matches only where a clause opens.
	anchored bool
	source   string
	parse    sync.Once
	steps    []step
}

type stepKind uint8

const (
	one      stepKind = iota // a|b|<class>
	optional                 // a|b?
	repeated                 // a|b*
	ahead                    // =a|b, which takes no word
	notAhead                 // !a|b, which takes no word
	gap                      // .. for a few words of the same clause
	longGap                  // ... for more words, and pauses too
)

// step is one part of a pattern.
type step struct {
	kind stepKind
	// words holds the alternatives as written, with "|" between them.
	words   string
	classes classSet
	// atEnd is the alternative "$": a pause or the end of the sentence.
	atEnd bool
}

// tail returns the steps after the first.
func (p *pattern) tail(g *grammar) []step {
	p.parse.Do(func() {
		var err error
		if p.steps, err = g.parseSteps(p.source); err != nil {
			panic("followthrough: " + err.Error())
		}
	})
	return p.steps
}

func (g *grammar) parseSteps(source string) ([]step, error) {
	steps := make([]step, 0, strings.Count(source, " ")+1)
	for field := range strings.FieldsSeq(source) {
		s, err := g.parseStep(field)
		if err != nil {
			return nil, err
		}
		steps = append(steps, s)
	}
	return steps, nil
}

func (g *grammar) parseStep(source string) (step, error) {
	s := step{words: source}
	switch last := len(source) - 1; {
	case source == "..":
		return step{kind: gap}, nil
	case source == "...":
		return step{kind: longGap}, nil
	case source == "$":
		s.kind = ahead
	case last < 1:
	case source[0] == '=':
		s = step{kind: ahead, words: source[1:]}
	case source[0] == '!':
		s = step{kind: notAhead, words: source[1:]}
	case source[last] == '?':
		s = step{kind: optional, words: source[:last]}
	case source[last] == '*':
		s = step{kind: repeated, words: source[:last]}
	}
	for word := range strings.SplitSeq(s.words, "|") {
		switch {
		case word == "":
			return s, fmt.Errorf("%q has an empty alternative", source)
		case word == "$":
			s.atEnd = true
		case word[0] == '<':
			class := g.class(word)
			if class == 0 {
				return s, fmt.Errorf("no class is called %s", word)
			}
			s.classes |= class
		}
	}
	return s, nil
}

func (s *step) accepts(tokens []token, at int) bool {
	if at == len(tokens) {
		return false
	}
	if tokens[at].classes&s.classes != 0 {
		return true
	}
	for word := range strings.SplitSeq(s.words, "|") {
		if word == tokens[at].word {
			return true
		}
	}
	return false
}

func endsClause(tokens []token, at int) bool {
	return at == len(tokens) || isPause(tokens[at].word)
}

// match returns the index after the words that the steps take. A repeat takes
// all that it can and gives nothing back, so an adverb is never read as the verb.
func match(steps []step, tokens []token, at int) (end int, ok bool) {
	for i := range steps {
		s := &steps[i]
		switch s.kind {
		case one:
			if s.accepts(tokens, at) {
				at++
			} else if !s.atEnd || !endsClause(tokens, at) {
				return 0, false
			}
		case optional:
			if s.accepts(tokens, at) {
				at++
			}
		case repeated:
			for n := 0; n < maxRepeats && s.accepts(tokens, at); n++ {
				at++
			}
		case ahead, notAhead:
			if found := s.accepts(tokens, at) || s.atEnd && endsClause(tokens, at); found != (s.kind == ahead) {
				return 0, false
			}
		case gap, longGap:
			return matchAfterGap(s.kind, steps[i+1:], tokens, at)
		}
	}
	return at, true
}

func matchAfterGap(kind stepKind, steps []step, tokens []token, at int) (end int, ok bool) {
	limit := min(at+maxGap, len(tokens))
	if kind == longGap {
		limit = min(at+maxLongGap, len(tokens))
	}
	for ; ; at++ {
		if end, ok = match(steps, tokens, at); ok || at == limit || kind == gap && endsClause(tokens, at) {
			return end, ok
		}
	}
}
