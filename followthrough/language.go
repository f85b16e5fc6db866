package followthrough

import (
	"embed"
	"fmt"
	"slices"
	"strings"
	"sync"
)

//go:embed lang/*.txt
var languageFiles embed.FS

// language is one file of the lang folder. Only its common words are read until
// a sentence turns out to be written in it.
type language struct {
	common  map[string]bool
	grammar func() *grammar
}

var languages = sync.OnceValue(func() []language {
	files, _ := languageFiles.ReadDir("lang") // embedded, so it cannot fail
	all := make([]language, len(files))
	for i, file := range files {
		source, _ := languageFiles.ReadFile("lang/" + file.Name())
		all[i] = newLanguage(file.Name(), string(source))
	}
	return all
})

func newLanguage(name, source string) language {
	_, common, _ := strings.Cut(source, "\n<common>")
	common, _, _ = strings.Cut(common, "\n\n")
	l := language{common: make(map[string]bool, len(common)/4)}
	for word := range strings.FieldsSeq(common) {
		l.common[word] = true
	}
	l.grammar = sync.OnceValue(func() *grammar {
		g, err := parseGrammar(source)
		if err != nil {
			panic(fmt.Sprintf("followthrough: lang/%s: %v", name, err))
		}
		return g
	})
	return l
}

// likelihood counts the words that are common in the language.
func (l *language) likelihood(words []string) (count int) {
	for _, word := range words {
		if l.common[word] {
			count++
		}
	}
	return count
}

// mark finds the phrases of each sentence, in the language that it is most likely
// to be written in. The answer as a whole breaks a tie; failing that, all that tie apply.
func (a answer) mark(all []language) {
	overall := make([]int, len(all))
	for i := range a {
		for l := range all {
			overall[l] += all[l].likelihood(a[i].words)
		}
	}

	likelihoods := make([]int, len(all))
	for i := range a {
		s := &a[i]
		for l := range all {
			likelihoods[l] = all[l].likelihood(s.words)*(slices.Max(overall)+1) + overall[l]
		}
		for l := range all {
			if likelihoods[l] == slices.Max(likelihoods) && len(s.words) > 0 {
				s.marks = all[l].grammar().appendMarks(s.marks, s.words)
			}
		}
		s.applyIdioms()
	}
}

// applyIdioms puts the marks in order and drops those that an idiom hides. It hides
// neither a commitment nor an acknowledgement: "Got it," is no result, but still acknowledges.
func (s *sentence) applyIdioms() {
	hiddenUntil := 0
	slices.SortStableFunc(s.marks, idiomsFirst)
	s.marks = slices.DeleteFunc(s.marks, func(m mark) bool {
		if m.role == idiom {
			hiddenUntil = max(hiddenUntil, m.end)
		}
		return m.start < hiddenUntil && m.role&(commitment|acknowledgement) == 0
	})
	s.collectRoles()
}

func (s *sentence) collectRoles() {
	s.roles = 0
	for _, m := range s.marks {
		s.roles |= m.role
	}
}

// idiomsFirst orders marks by their first word, an idiom before what it hides.
func idiomsFirst(a, b mark) int {
	if a.start != b.start {
		return a.start - b.start
	}
	return int(b.role/idiom) - int(a.role/idiom)
}
