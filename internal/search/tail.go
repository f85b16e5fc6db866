package search

import (
	"math"
	"slices"
	"strings"
)

// The estimated memory of a tail's parts, in bytes, with room for growth.
const (
	termCost    = 170
	postingCost = 6
	rowCost     = 96
)

// A tail indexes the newest documents in memory, until they become a segment.
type tail struct {
	base  uint32 // the number of its first document
	rows  []row
	terms map[string]*postingList
	// tokens finds a token's list without stemming it again.
	tokens    map[string]*postingList
	tokenizer tokenizer
	memory    int
}

type postingList struct{ postings []posting }

func newTail(base uint32) *tail {
	return &tail{base: base, terms: map[string]*postingList{}, tokens: map[string]*postingList{}}
}

func (t *tail) end() uint32 { return t.base + uint32(len(t.rows)) }

// add indexes the texts as the next document, and returns its row with the length set.
func (t *tail) add(r row, texts []string) row {
	number, length := t.end(), 0
	for _, text := range texts {
		t.tokenizer.scan(text, func(token token) bool {
			list := t.tokens[string(token.text)]
			if list == nil {
				folded := string(token.text)
				list = t.list(stem(folded))
				t.tokens[folded] = list
			}
			if last := len(list.postings) - 1; last < 0 || list.postings[last].doc() != number {
				list.postings = append(list.postings, newPosting(number, 1))
				t.memory += postingCost
			} else if list.postings[last].count() < maxCount {
				list.postings[last]++
			}
			if token.role == word || token.role == glyph || token.role == suffix {
				length++
			}
			return true
		})
		if strings.TrimSpace(text) != "" {
			length = max(length, 1)
		}
	}
	r.length = uint16(min(length, math.MaxUint16))
	t.rows = append(t.rows, r)
	t.memory += rowCost
	return r
}

func (t *tail) list(term string) *postingList {
	list := t.terms[term]
	if list == nil {
		list = new(postingList)
		t.terms[term] = list
		t.memory += termCost
	}
	return list
}

func (t *tail) appendPostings(list []posting, term string) []posting {
	if own := t.terms[term]; own != nil {
		list = append(list, own.postings...)
	}
	return list
}

// termsWith lists the terms that begin with prefix, in order.
func (t *tail) termsWith(prefix string) []string {
	var terms []string
	for term := range t.terms {
		if strings.HasPrefix(term, prefix) {
			terms = append(terms, term)
		}
	}
	slices.Sort(terms)
	return terms
}
