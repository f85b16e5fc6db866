package search

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// maxGuesses is how many terms may stand in for one unknown word.
	maxGuesses = 3
	// maxCompletions is how many terms with a word's beginning are considered, in each segment.
	maxCompletions = 200
	// maxGuessed is how many words of one query are guessed at.
	maxGuessed = 4
	// guessWeight is the worth of a guess, against the word itself.
	guessWeight = 0.5
)

// A lookup reads posting lists for one query. It keeps the first error.
type lookup struct {
	table    *table
	segments []segmentReader
	tail     *tail
	// inScope marks the threads of the projects that are searched.
	inScope []bool
	// spoken are the languages that something in scope is said in.
	spoken  []language
	guessed int
	err     error
	// unpacked is room for one whole list, of which only a part may be in scope.
	unpacked []posting
}

// postings lists the live documents in scope that hold a term.
func (l *lookup) postings(term string) []posting {
	list := l.unpacked[:0]
	for _, s := range l.segments {
		if l.err == nil {
			list, l.err = s.appendPostings(list, term)
		}
	}
	list = l.tail.appendPostings(list, term)
	l.unpacked = list

	kept := list[:0]
	for _, p := range list {
		if d := &l.table.docs[p.doc()]; d.live && l.inScope[d.thread] {
			kept = append(kept, p)
		}
	}
	return slices.Clone(kept)
}

func (l *lookup) termsWith(prefix string) []string {
	terms := l.tail.termsWith(prefix)
	terms = terms[:min(len(terms), maxCompletions)]
	for _, s := range l.segments {
		more, err := s.termsWith(prefix, maxCompletions)
		terms, l.err = append(terms, more...), cmp.Or(l.err, err)
	}
	return terms
}

// A source is a clause with the documents that satisfy it.
type source struct {
	clause
	postings []posting
	// forms are the terms of its word in other languages.
	forms []string
	// guessed means that terms are not the query's own.
	guessed bool
}

// withEveryWord lists the documents that have all a query's words. The stop words,
// whose lists are long, count only while more than a few documents are left.
func (l *lookup) withEveryWord(sources []source, stopTerms []string, few int) (all []posting) {
	for _, s := range sources {
		switch {
		case s.written == "" && !s.required:
		case all == nil:
			all = slices.Clone(s.postings)
		default:
			all = intersect(all, s.postings)
		}
	}
	for _, term := range stopTerms {
		if len(all) > few {
			all = intersect(all, l.postings(term))
		}
	}
	return all
}

// findLanguages sets spoken.
func (l *lookup) findLanguages() {
	tags := make([]string, len(languages))
	for i, language := range languages {
		tags[i] = language.tag
	}
	for _, found := range l.known(slices.Clone(tags)) {
		l.spoken = append(l.spoken, languages[slices.Index(tags, found.terms[0])])
	}
}

// resolve finds a clause's documents. For a word that the project does not
// know, it tries other forms, one typing mistake, and then the word as a beginning.
func (l *lookup) resolve(c clause, italian bool) source {
	s := source{clause: c, postings: l.postings(c.terms[0])}
	for _, term := range c.terms[1:] {
		if len(s.postings) > 0 {
			s.postings = intersect(s.postings, l.postings(term))
		}
	}
	letters := []rune(c.typed)
	if len(letters) < 4 || c.stop {
		return s
	}
	for _, language := range l.spoken {
		form := language.term(c.written)
		if postings := l.postings(form); c.written != "" && len(postings) > 0 {
			s.forms = append(s.forms, form)
			s.postings = union(s.postings, slices.DeleteFunc(postings, func(p posting) bool { return countIn(s.postings, p.doc()) > 0 }))
		}
	}
	if italian {
		s.include(l.known(l.italianForms(c.typed)))
	}
	if len(s.postings) > 0 || l.guessed == maxGuessed {
		return s
	}
	l.guessed++
	var guesses []source
	if !slices.ContainsFunc(letters, unicode.IsDigit) { // 404 is no typo of 403
		guesses = l.known(append(oneEditAway(letters), l.italianForms(c.typed)...))
		if len(guesses) == 0 {
			guesses = l.known(l.termsWith(c.typed))
		}
	}
	slices.SortStableFunc(guesses, func(a, b source) int { return len(b.postings) - len(a.postings) })
	s.include(guesses[:min(len(guesses), maxGuesses)])
	s.guessed, s.weight = true, s.weight*guessWeight
	return s
}

func (s *source) include(others []source) {
	for _, other := range others {
		if !slices.Contains(s.terms, other.terms[0]) {
			s.terms, s.postings = append(s.terms, other.terms...), union(s.postings, other.postings)
		}
	}
}

// known returns a source for each of the terms that has documents.
func (l *lookup) known(terms []string) []source {
	slices.Sort(terms)
	terms = slices.Compact(terms)
	present := make([]bool, len(terms))
	for _, s := range l.segments {
		l.err = cmp.Or(l.err, s.markPresent(terms, present))
	}
	var sources []source
	for i, term := range terms {
		if !present[i] && !l.tail.has(term) {
			continue
		}
		if postings := l.postings(term); len(postings) > 0 {
			sources = append(sources, source{clause: clause{terms: []string{term}}, postings: postings})
		}
	}
	return sources
}

// italianForms lists the terms that are inflections of an Italian word. The
// index holds English stems, which for Italian mostly lack only a final e.
func (l *lookup) italianForms(folded string) []string {
	root := stemItalian(folded)
	if len(root) < 4 || !isPlainWord(folded) {
		return nil
	}
	return slices.DeleteFunc(l.termsWith(root), func(term string) bool {
		return stemItalian(term) != root && stemItalian(term+"e") != root
	})
}

// oneEditAway lists the terms of the words that differ from this one by a swap
// of neighbours or by one letter. In a word of four letters, a changed or an
// extra letter nearly always makes another word, so those are not tried.
func oneEditAway(letters []rune) []string {
	var terms []string
	add := func(pieces ...[]rune) { terms = append(terms, stem(string(slices.Concat(pieces...)))) }
	alphabet := alphabetOf(letters[0])
	for i := range len(letters) + 1 {
		before, after := letters[:i], letters[i:]
		changeable := len(after) > 0 && len(letters) > 4
		if len(after) > 1 {
			add(before, []rune{after[1], after[0]}, after[2:])
		}
		if changeable {
			add(before, after[1:])
		}
		for j := range alphabet {
			add(before, alphabet[j:j+1], after)
			if changeable {
				add(before, alphabet[j:j+1], after[1:])
			}
		}
	}
	return terms
}

func alphabetOf(letter rune) []rune {
	const latin = "abcdefghijklmnopqrstuvwxyz"
	for _, alphabet := range []string{"абвгдежзиклмнопрстуфхцчшщъыьэюяєі", "αβγδεζηθικλμνξοπρστυφχψω"} {
		if strings.ContainsRune(alphabet, letter) {
			return []rune(alphabet)
		}
	}
	return []rune(latin)
}
