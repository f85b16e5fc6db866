package followthrough

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// classSet has a bit for each word class of a language.
type classSet uint64

const (
	maxClasses  = 64
	maxPatterns = 1 << 16
	// anyWord is the class <any>, which every language has: all but the pauses.
	anyWord classSet = 1
)

// grammar is a language's word classes and patterns, indexed by first word.
// docs/follow-through.md describes the file that it is read from.
type grammar struct {
	words    *lexicon
	endings  []ending
	classes  []string
	patterns []pattern
	// A clause begins after a joiner, and still begins after an opener.
	joiners, openers classSet
}

// ending puts every longer word that ends so into a class, or keeps it out.
type ending struct {
	suffix string
	kind   factKind
	class  int
}

func parseGrammar(source string) (*grammar, error) {
	g := &grammar{
		words:    newLexicon(len(source) / 10),
		classes:  []string{"<any>"},
		patterns: make([]pattern, 0, strings.Count(source, "\n")),
	}
	var section role
	number := 0
	for line := range strings.Lines(source) {
		number++
		var err error
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			section, err = roleNamed(strings.Trim(line, "[]"))
		case section == 0:
			err = g.addWords(line)
		default:
			err = g.addPattern(section, line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	g.joiners, g.openers = g.class("<joiner>"), g.class("<opener>")
	return g, nil
}

func roleNamed(name string) (role, error) {
	i := slices.Index(roleNames[:], name)
	if i < 0 {
		return 0, fmt.Errorf("no role is called %q", name)
	}
	return 1 << i, nil
}

// class returns the bit of a class such as "<verb>", or 0 if there is none.
func (g *grammar) class(name string) classSet {
	if i := slices.Index(g.classes, name); i >= 0 {
		return 1 << i
	}
	return 0
}

// addWords reads a line that begins a class or goes on with the last one.
func (g *grammar) addWords(line string) error {
	if line[0] == '<' {
		var name string
		name, line, _ = strings.Cut(line, " ")
		if len(g.classes) == maxClasses || g.class(name) != 0 {
			return fmt.Errorf("class %s is defined twice, or is one more than %d", name, maxClasses)
		}
		g.classes = append(g.classes, name)
	}
	if len(g.classes) == 1 {
		return errors.New("words come before any <class>")
	}
	class := len(g.classes) - 1
	for word := range strings.FieldsSeq(line) {
		kind := inClass
		if word[0] == '!' {
			word, kind = word[1:], notInClass
		}
		if suffix, ok := strings.CutPrefix(word, "*"); ok {
			g.endings = append(g.endings, ending{suffix, kind, class})
		} else {
			g.words.add(word, kind, class)
		}
	}
	return nil
}

// addPattern indexes a pattern by its first step. The other steps are parsed
// when a sentence first has that word, which for most patterns is never.
func (g *grammar) addPattern(r role, line string) error {
	source, anchored := strings.CutPrefix(line, "^ ")
	head, tail, _ := strings.Cut(source, " ")
	if kind, _ := cutStepKind(head); kind != one {
		return fmt.Errorf("a pattern must begin with a word or class, not %q", head)
	}
	if len(g.patterns) == maxPatterns {
		return fmt.Errorf("there are more than %d patterns", maxPatterns)
	}
	for word := range strings.SplitSeq(head, "|") {
		if _, err := g.parseAlternative(word, head); err != nil {
			return err
		}
		g.words.add(word, beginsPattern, len(g.patterns))
	}
	g.patterns = append(g.patterns, pattern{role: r, anchored: anchored, source: tail})
	return nil
}

// token is a word with what the grammar knows of it.
type token struct {
	word        string
	classes     classSet
	opensClause bool
}

func (g *grammar) tokens(words []string) []token {
	tokens := make([]token, len(words))
	opensClause := true
	for i, word := range words {
		classes := g.classesOf(word)
		tokens[i] = token{word, classes, opensClause}
		opensClause = isPause(word) || classes&g.joiners != 0 || opensClause && classes&g.openers != 0
	}
	return tokens
}

func (g *grammar) classesOf(word string) classSet {
	var in, notIn classSet
	if !isPause(word) {
		in = anyWord
	}
	note := func(kind factKind, class int) {
		switch kind {
		case inClass:
			in |= 1 << class
		case notInClass:
			notIn |= 1 << class
		case beginsPattern:
		}
	}
	g.words.each(word, note)
	for _, e := range g.endings {
		if len(word) > len(e.suffix)+1 && strings.HasSuffix(word, e.suffix) {
			note(e.kind, e.class)
		}
	}
	return in &^ notIn
}

// appendMarks appends a mark for every match of every pattern.
func (g *grammar) appendMarks(marks []mark, words []string) []mark {
	tokens := g.tokens(words)
	for at, t := range tokens {
		try := func(kind factKind, index int) {
			if kind != beginsPattern || g.patterns[index].anchored && !t.opensClause {
				return
			}
			p := &g.patterns[index]
			if end, ok := match(p.tail(g), tokens, at+1); ok {
				marks = append(marks, mark{p.role, at, end})
			}
		}
		g.words.each(t.word, try)
		for set := uint64(t.classes); set != 0; set &= set - 1 {
			g.words.each(g.classes[bits.TrailingZeros64(set)], try)
		}
	}
	return marks
}
