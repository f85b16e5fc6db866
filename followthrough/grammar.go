package followthrough

import (
	"errors"
	"fmt"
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
// docs/reference/follow-through.md describes the file that it is read from.
type grammar struct {
	words    *lexicon
	shapes   []shape
	classes  []string
	patterns []pattern
	// A clause begins after a joiner, and still begins after an opener.
	joiners, openers classSet
}

// shape puts every longer word that begins and ends so into a class, or keeps it out.
type shape struct {
	prefix, suffix string
	kind           factKind
	class          int
}

func (s *shape) fits(word string) bool {
	return len(word) > len(s.prefix)+len(s.suffix)+1 && strings.HasSuffix(word, s.suffix) && strings.HasPrefix(word, s.prefix)
}

func parseGrammar(source string) (*grammar, error) {
	g := &grammar{
		words:    &lexicon{facts: make([]fact, 1, len(source)/10+1)},
		classes:  []string{"<any>"},
		patterns: make([]pattern, 0, strings.Count(source, "\n")),
	}
	var section role
	number := 0
	for line := range strings.Lines(source) {
		number++
		var err error
		line = strings.TrimSpace(line)
		switch {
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

	g.joiners = g.class("<joiner>")
	g.openers = g.class("<opener>")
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
	i := slices.Index(g.classes, name)
	if i < 0 {
		return 0
	}
	return 1 << i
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
			word = word[1:]
			kind = notInClass
		}
		if prefix, suffix, ok := strings.Cut(word, "*"); ok {
			g.shapes = append(g.shapes, shape{prefix, suffix, kind, class})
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
	kind, _ := cutStepKind(head)
	if kind != one {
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
