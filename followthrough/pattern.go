package followthrough

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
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
	steps    atomic.Pointer[[]step]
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
	// words holds the alternatives as written.
	words   []string
	classes classSet
	// atEnd is the alternative "$": a pause or the end of the sentence.
	atEnd bool
}

// tail returns the steps after the first.
func (p *pattern) tail(g *grammar) []step {
	parsed := p.steps.Load()
	if parsed != nil {
		return *parsed
	}
	steps, err := g.parseSteps(p.source)
	if err != nil {
		panic("followthrough: " + err.Error())
	}
	p.steps.Store(&steps)
	return steps
}

func (g *grammar) parseSteps(source string) ([]step, error) {
	steps := make([]step, 0, strings.Count(source, " ")+1)
	for field := range strings.FieldsSeq(source) {
		kind, alternatives := cutStepKind(field)
		s := step{kind: kind, words: strings.Split(alternatives, "|")}
		for _, word := range s.words {
			class, err := g.parseAlternative(word, field)
			if err != nil {
				return nil, err
			}
			s.classes |= class
			s.atEnd = s.atEnd || word == "$"
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// cutStepKind takes off a step the sign that tells its kind.
func cutStepKind(source string) (kind stepKind, alternatives string) {
	last := len(source) - 1
	switch {
	case source == "..":
		return gap, source
	case source == "...":
		return longGap, source
	case source == "$":
		return ahead, source
	case last < 1:
	case source[0] == '=':
		return ahead, source[1:]
	case source[0] == '!':
		return notAhead, source[1:]
	case source[last] == '?':
		return optional, source[:last]
	case source[last] == '*':
		return repeated, source[:last]
	}
	return one, source
}

// parseAlternative returns the class that one alternative of a step names, or 0 for a word.
func (g *grammar) parseAlternative(word, step string) (classSet, error) {
	if word == "" {
		return 0, fmt.Errorf("%q has an empty alternative", step)
	}
	if word[0] != '<' {
		return 0, nil
	}
	class := g.class(word)
	if class == 0 {
		return 0, fmt.Errorf("no class is called %s", word)
	}
	return class, nil
}

func (s *step) accepts(tokens []token, at int) bool {
	return at < len(tokens) && (tokens[at].classes&s.classes != 0 || slices.Contains(s.words, tokens[at].word))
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
			found := s.accepts(tokens, at) || s.atEnd && endsClause(tokens, at)
			if found != (s.kind == ahead) {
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
