package followthrough

import "math/bits"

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
	var byKind [beginsPattern + 1]classSet
	if !isPause(word) {
		byKind[inClass] = anyWord
	}
	note := func(kind factKind, class int) { byKind[kind] |= 1 << class }
	g.words.each(word, note)
	for i := range g.shapes {
		s := &g.shapes[i]
		if s.fits(word) {
			note(s.kind, s.class)
		}
	}
	return byKind[inClass] &^ byKind[notInClass]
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
