package search

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/mindlog/mindlog/internal/text"
)

// These bound the work for a pasted page of text. The rest of it is ignored.
const (
	maxClauses = 256
	maxPhrases = 32
)

// A clause is one way for an entry to earn a score: it holds all of the terms.
type clause struct {
	terms  []string
	weight float32
	// bonus means that the clause ranks entries but makes none a match.
	bonus bool
	// required is set for the words of a phrase.
	required bool
	// typed is the folded word behind a clause that may be a typo or a beginning.
	typed string
	// written is the word as the query has it, in the one clause that stands for that word.
	written string
	stop    bool
}

// A query is the parsed form of any string.
type query struct {
	clauses []clause
	// phrases must each occur in a result. Like literal, they are flattened.
	phrases []string
	// literal is the whole query: an entry that repeats it ranks higher.
	literal string
	// quotes means that the query may well be a copy of some words, such as an error.
	quotes bool
	// stopTerms are those of the words that were left out.
	stopTerms []string
	italian   bool
	// foreign means that it is in one of languages.
	foreign bool
	// period is the date that the query names, if any.
	period period
	// cut means that the query passed the bounds.
	cut bool
}

func parseQuery(text string, now time.Time) query {
	loose, quoted := splitQuoted(text)
	q := query{period: periodIn(loose, now), cut: len(quoted) > maxPhrases}
	q.foreign = languagesOf(loose, 2) != nil // one function word may be a name or a command, such as "du"
	q.addWords(loose)
	for _, phrase := range quoted[:min(len(quoted), maxPhrases)] {
		q.addPhrase(phrase)
	}
	q.dropStopWords()
	q.mergeClauses()

	if len(q.clauses) == 0 && len(q.phrases) == 0 {
		q.addPhrase(text) // only punctuation, such as ":="
	} else if strings.TrimSpace(loose) != "" {
		q.literal = flatten(strings.TrimRight(text, "? "))
		q.quotes = !strings.HasSuffix(strings.TrimSpace(text), "?") && isQuotation(q.literal)
	}
	return q
}

// isQuotation takes three words that ask nothing, or two that sound like an error.
func isQuotation(flat string) bool {
	words := strings.Fields(flat)
	if len(words) < 2 || questionWords()[words[0]] {
		return false
	}
	return len(words) > 2 || text.ContainsAny(flat, ":", "error", "fail", "fault", "denied", "refused", "invalid", "unexpected", "not ", "exceeded")
}

// splitQuoted separates the quoted phrases from the rest. A quote opens a
// phrase only at the start of a word and only if it is closed.
func splitQuoted(text string) (loose string, quoted []string) {
	text = strings.NewReplacer("“", `"`, "”", `"`).Replace(text)
	var rest strings.Builder
	for {
		before, after, _ := strings.Cut(text, `"`)
		phrase, remainder, closed := strings.Cut(after, `"`)
		switch {
		case !closed:
			return rest.String() + text, quoted
		case classBefore(before, len(before)).inWord() || strings.TrimSpace(phrase) == "":
			rest.WriteString(before + `"`)
			text = after
		default:
			rest.WriteString(before + " ")
			quoted = append(quoted, phrase)
			text = remainder
		}
	}
}

// A queryWord is a word of the query with the tokens that belong to it.
type queryWord struct {
	text       string
	start, end int
	parts      []string
	link       string // to the word before
}

func (q *query) addWords(text string) {
	var words []queryWord
	new(tokenizer).scan(text, func(t token) bool {
		folded, last := string(t.text), len(words)-1
		switch {
		case t.role == word:
			words = append(words, queryWord{text: folded, start: t.start, end: t.end})
			q.italian = q.italian || italianMarkers()[folded]
		case t.role == part && last >= 0:
			words[last].parts = append(words[last].parts, stem(folded))
		case t.role == link && last >= 0 && words[last].end == t.end:
			words[last].link = stem(folded)
		case t.role == glyph:
			next, _ := classAt(text, t.end)
			if alone := next != unspaced && classBefore(text, t.start) != unspaced; alone {
				q.add(clause{terms: []string{folded}, weight: 1})
			} else if unicode.Is(unicode.Han, []rune(folded)[0]) {
				q.add(clause{terms: []string{folded}, weight: 0.3, bonus: true})
			}
		default:
			q.add(clause{terms: []string{stem(folded)}, weight: 1})
		}
		more := len(words)+len(q.clauses) < maxClauses
		q.cut = q.cut || !more
		return more
	})

	for i := 0; i < len(words); {
		end := i + 1
		for end < len(words) && text[words[end-1].end:words[end].start] == "_" {
			end++
		}
		if end-i > 1 {
			q.addSnakeCase(words[i:end], text[words[i].start:words[end-1].end])
		} else {
			q.addWord(words[i], text[words[i].start:words[i].end])
		}
		if i > 0 {
			q.addJoined(words[i-1], words[i], text[words[i-1].end:words[i].start])
		}
		i = end
	}
}

func (q *query) add(c clause) { q.clauses = append(q.clauses, c) }

func (q *query) isStop(folded string) bool {
	if englishStopWords()[folded] || russianStopWords()[folded] || q.italian && (italianMarkers()[folded] || italianStopWords()[folded]) {
		return true
	}
	return q.foreign && functionWords()[folded] != nil
}

func (q *query) addWord(w queryWord, written string) {
	q.add(clause{terms: []string{stem(w.text)}, weight: 1, typed: w.text, written: written, stop: q.isStop(w.text)})
	// A name and a number, such as sha256, mean nothing apart.
	if len(w.parts) > 2 || len(w.parts) == 2 && !strings.ContainsFunc(w.text, unicode.IsDigit) {
		q.add(clause{terms: w.parts, weight: 0.5})
	}
}

// addSnakeCase asks for all the words of an identifier, and best for them joined.
func (q *query) addSnakeCase(words []queryWord, written string) {
	var terms, links []string
	var camel string
	for i, w := range words {
		terms, camel = append(terms, stem(w.text)), camel+w.text
		if i > 0 && w.link != "" {
			links = append(links, w.link)
		}
	}
	q.add(clause{terms: terms, weight: 0.5, written: written})
	if len(links) > 0 {
		q.add(clause{terms: links, weight: 1})
	}
	camel = camel[:min(len(camel), maxToken)]
	q.add(clause{terms: []string{stem(camel)}, weight: 0.5, typed: camel})
}

// addJoined lets "spool.go" find that name, and "retry policy" retryPolicy.
func (q *query) addJoined(first, second queryWord, between string) {
	switch {
	case second.link != "":
		q.add(clause{terms: []string{second.link}, weight: 1})
	case between == " " && !q.isStop(first.text) && !q.isStop(second.text) && isPlainWord(first.text+second.text):
		q.add(clause{terms: []string{stem(first.text + second.text)}, weight: 0.25})
	}
}

// addPhrase requires the tokens that any text with the phrase in it must have.
// The rest is decided on the text itself.
func (q *query) addPhrase(phrase string) {
	flat := flatten(phrase)
	if flat == "" {
		return
	}
	q.phrases = append(q.phrases, flat)
	new(tokenizer).scan(phrase, func(t token) bool {
		if t.role != part && t.role != prefix {
			q.add(clause{terms: []string{stem(string(t.text))}, weight: 1, required: true})
		}
		return len(q.clauses) < 2*maxClauses
	})
}

func (q *query) dropStopWords() {
	if slices.ContainsFunc(q.clauses, func(c clause) bool { return !c.stop && !c.bonus }) {
		q.clauses = slices.DeleteFunc(q.clauses, func(c clause) bool {
			if c.stop {
				q.stopTerms = append(q.stopTerms, c.terms[0])
			}
			return c.stop
		})
	}
}

// mergeClauses counts a repeated word once.
func (q *query) mergeClauses() {
	var merged []clause
	for _, c := range q.clauses {
		i := slices.IndexFunc(merged, func(m clause) bool { return slices.Equal(m.terms, c.terms) })
		if i < 0 {
			merged = append(merged, c)
			continue
		}
		m := &merged[i]
		m.weight, m.bonus, m.required = max(m.weight, c.weight), m.bonus && c.bonus, m.required || c.required
		if m.typed == "" {
			m.typed = c.typed
		}
		m.written = cmp.Or(m.written, c.written)
		if m.required {
			m.typed = ""
		}
	}
	q.clauses = merged
}
