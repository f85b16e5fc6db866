package reasons

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// term stands for a word in any of its inflections, or for a whole identifier.
type term uint32

// stemLength is how many letters of a word count, which serves as a stemmer for
// most languages with an alphabet.
const stemLength = 6

// hash is FNV-1a of up to n letters, whatever their case and underscores.
func hash(word string, n int) term {
	sum := uint32(2166136261)
	for _, r := range word {
		if r == '_' {
			continue
		}
		if n == 0 {
			break
		}
		n--
		sum = (sum ^ uint32(unicode.ToLower(r))) * 16777619
	}
	return term(sum)
}

func stem(word string) term {
	const shortest = 3
	for _, ending := range [...]string{"ing", "ed", "es", "s", "e"} {
		if root, ok := strings.CutSuffix(word, ending); ok && len(root) >= shortest {
			return hash(root, stemLength)
		}
	}
	return hash(word, stemLength)
}

// words yields the runs of letters, digits and underscores. "doesn't" gives "doesn" and "t".
func words(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// parts yields the words of an identifier in camel case or snake case.
func parts(word string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		previous := '_'
		for at, r := range word {
			if r == '_' || unicode.IsUpper(r) && unicode.IsLower(previous) {
				if at > start && !yield(word[start:at]) {
					return
				}
				start = at
			}
			if r == '_' {
				start++
			}
			previous = r
		}
		if start < len(word) {
			yield(word[start:])
		}
	}
}

// eachTerm reports the terms of a text. An identifier of several words is one term,
// and each of its words another.
func eachTerm(text string, found func(t term, identifier bool)) {
	for word := range words(text) {
		count := 0
		for part := range parts(word) {
			count++
			t := stem(part)
			if utf8.RuneCountInString(part) > 1 && !stopWords[t] {
				found(t, false)
			}
		}
		if count > 1 {
			found(hash(word, len(word)), true)
		}
	}
}

// termsOf lists a text's distinct terms, in order.
func termsOf(text string) (terms []term) {
	eachTerm(text, func(t term, _ bool) { terms = append(terms, t) })
	slices.Sort(terms)
	return slices.Compact(terms)
}

// overlap is the share of a's terms that b has too.
func overlap(a, b []term) float64 {
	shared := 0
	for _, t := range a {
		if _, ok := slices.BinarySearch(b, t); ok {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), 1))
}

// stopWords say nothing of a subject, in English or as a programming language's keywords.
var stopWords = func() map[term]bool {
	set := map[term]bool{}
	for word := range words(`an and are as at be been but by can do does for from has have if in is it its let ll me my no not now of on or
		our so that the their them then there these they this to ve was we were what when which will with you your also all just need
		func function def fn var const return else nil null none true false err string int bool self new import package public private`) {
		set[stem(word)] = true
	}
	return set
}()
