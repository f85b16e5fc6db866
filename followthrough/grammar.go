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
	maxClasses = 64
	// anyWord is the class <any>, which every language has: all but the pauses.
	anyWord classSet = 1
)

// grammar is a language's word classes and patterns, indexed by first word.
// docs/follow-through.md describes the file that it is read from.
type grammar struct {
	words   map[string]entry
	endings []ending
	classes []string
	// byClass and entry.firstLink begin chains of links.
	byClass  [maxClasses]int32
	links    []link
	patterns []pattern
	// A clause begins after a joiner, and still begins after an opener.
	joiners, openers classSet
}

type entry struct {
	in, notIn classSet
	firstLink int32
}

// ending puts every longer word that ends so into a class, or keeps it out.
type ending struct {
	suffix    string
	in, notIn classSet
}

// link is one of the patterns that may begin with a word or class. The link at
// index 0 ends every chain.
type link struct{ pattern, next int32 }

func parseGrammar(source string) (*grammar, error) {
	g := &grammar{
		words:    make(map[string]entry, len(source)/20),
		classes:  []string{"<any>"},
		links:    make([]link, 1, 1+len(source)/16),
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
	class := classSet(1) << (len(g.classes) - 1)
	for word := range strings.FieldsSeq(line) {
		in, notIn := class, classSet(0)
		if word[0] == '!' {
			word, in, notIn = word[1:], 0, class
		}
		if suffix, ok := strings.CutPrefix(word, "*"); ok {
			g.endings = append(g.endings, ending{suffix, in, notIn})
			continue
		}
		e := g.words[word]
		g.words[word] = entry{e.in | in, e.notIn | notIn, e.firstLink}
	}
	return nil
}

// addPattern indexes a pattern by its first step. The other steps are parsed
// when a sentence first has that word, which for most patterns is never.
func (g *grammar) addPattern(r role, line string) error {
	source, anchored := strings.CutPrefix(line, "^ ")
	head, tail, _ := strings.Cut(source, " ")
	first, err := g.parseStep(head)
	if err != nil {
		return err
	}
	if first.kind != one {
		return fmt.Errorf("a pattern must begin with a word or class, not %q", head)
	}
	g.patterns = append(g.patterns, pattern{role: r, anchored: anchored, source: tail})
	chain := func(next int32) int32 {
		g.links = append(g.links, link{int32(len(g.patterns) - 1), next})
		return int32(len(g.links) - 1)
	}
	for word := range strings.SplitSeq(first.words, "|") {
		if word[0] != '<' {
			e := g.words[word]
			e.firstLink = chain(e.firstLink)
			g.words[word] = e
		}
	}
	for set := uint64(first.classes); set != 0; set &= set - 1 {
		i := bits.TrailingZeros64(set)
		g.byClass[i] = chain(g.byClass[i])
	}
	return nil
}

// token is a word with what the grammar knows of it.
type token struct {
	word        string
	classes     classSet
	firstLink   int32
	opensClause bool
}

func (g *grammar) tokens(words []string) []token {
	tokens := make([]token, len(words))
	opensClause := true
	for i, word := range words {
		e := g.words[word]
		for _, ending := range g.endings {
			if len(word) > len(ending.suffix)+1 && strings.HasSuffix(word, ending.suffix) {
				e.in, e.notIn = e.in|ending.in, e.notIn|ending.notIn
			}
		}
		classes := e.in &^ e.notIn
		if !isPause(word) {
			classes |= anyWord
		}
		tokens[i] = token{word, classes, e.firstLink, opensClause}
		opensClause = isPause(word) || classes&g.joiners != 0 || opensClause && classes&g.openers != 0
	}
	return tokens
}

// appendMarks appends a mark for every match of every pattern.
func (g *grammar) appendMarks(marks []mark, words []string) []mark {
	tokens := g.tokens(words)
	for at, t := range tokens {
		marks = g.appendChain(marks, t.firstLink, tokens, at)
		for set := uint64(t.classes); set != 0; set &= set - 1 {
			marks = g.appendChain(marks, g.byClass[bits.TrailingZeros64(set)], tokens, at)
		}
	}
	return marks
}

func (g *grammar) appendChain(marks []mark, first int32, tokens []token, at int) []mark {
	for i := first; i != 0; i = g.links[i].next {
		p := &g.patterns[g.links[i].pattern]
		if p.anchored && !tokens[at].opensClause {
			continue
		}
		if end, ok := match(p.tail(g), tokens, at+1); ok {
			marks = append(marks, mark{p.role, at, end})
		}
	}
	return marks
}
