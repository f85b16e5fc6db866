package search

import (
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/store/event"
)

// A tail indexes the newest documents in memory, until they become a segment.
// Every token of an import passes through it, so it is laid out for the
// processor's cache and holds few pointers for the collector.
type tail struct {
	base uint32 // the number of its first document
	rows []row

	// terms numbers the terms, and newest holds the latest link of each.
	terms  map[string]uint32
	newest []uint32
	// links chains each term's postings backwards. Link 0 ends every chain.
	links linkPages

	tokens    tokenCache
	tokenizer tokenizer
}

type chainLink struct {
	posting        posting
	term, previous uint32
}

// linkPages is a list that grows by pages. One slice would be held twice each time that it grew.
type linkPages struct {
	pages []*[linksPerPage]chainLink
	count uint32
}

const linksPerPage = 1 << 13

func (l *linkPages) at(number uint32) *chainLink {
	return &l.pages[number/linksPerPage][number%linksPerPage]
}

func (l *linkPages) add(link chainLink) (number uint32) {
	if l.count%linksPerPage == 0 {
		l.pages = append(l.pages, new([linksPerPage]chainLink))
	}
	*l.at(l.count) = link
	l.count++
	return l.count - 1
}

func newTail(base uint32) *tail {
	t := &tail{base: base, terms: map[string]uint32{}}
	t.links.add(chainLink{})
	return t
}

func (t *tail) end() uint32 { return t.base + uint32(len(t.rows)) }

// memory estimates the tail's size in bytes.
func (t *tail) memory() int {
	return 72*len(t.rows) + 64*len(t.terms) + 12*int(t.links.count) + 16*len(t.tokens.slots)
}

// add indexes the texts as the next document, and returns its row with the length set.
func (t *tail) add(r row, texts []string) row {
	number, firstLink, length := t.end(), t.links.count, 0
	count := func(term uint32) {
		if newest := t.newest[term]; newest < firstLink {
			t.push(term, newPosting(number, 1))
		} else if link := t.links.at(newest); link.posting.count() < maxCount {
			link.posting++
		}
	}

	for _, text := range texts {
		var spoken []language
		if kind := categories[r.category].kind; kind != event.Did && kind != event.Edited {
			spoken = languagesOf(text, 1)
		}
		for _, l := range spoken {
			count(t.termNumber(l.tag))
		}

		t.tokenizer.scan(text, func(token token) bool {
			slot, known := t.tokens.find(token.text)
			if !known {
				slot.term = t.termNumber(stem(string(token.text)))
			}
			count(slot.term)
			for _, l := range spoken {
				if inflects(token) {
					count(t.termNumber(l.term(text[token.start:token.end])))
				}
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
	return r
}

func (t *tail) termNumber(term string) uint32 {
	number, known := t.terms[term]
	if !known {
		number = uint32(len(t.newest))
		t.terms[term], t.newest = number, append(t.newest, 0)
	}
	return number
}

func (t *tail) push(term uint32, p posting) {
	t.newest[term] = t.links.add(chainLink{p, term, t.newest[term]})
}

func (t *tail) has(term string) bool {
	_, known := t.terms[term]
	return known
}

func (t *tail) appendPostings(list []posting, term string) []posting {
	number, known := t.terms[term]
	if !known {
		return list
	}
	start := len(list)
	for link := t.newest[number]; link != 0; link = t.links.at(link).previous {
		list = append(list, t.links.at(link).posting)
	}
	slices.Reverse(list[start:])
	return list
}

// lists sorts all postings by term at once, which is far quicker than following each chain.
func (t *tail) lists() (postingsOf func(term string) []posting) {
	ends := make([]uint32, len(t.newest)+2)
	for number := uint32(1); number < t.links.count; number++ {
		ends[t.links.at(number).term+2]++
	}
	for i := 2; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	postings := make([]posting, t.links.count)
	for number := uint32(1); number < t.links.count; number++ {
		link := t.links.at(number)
		postings[ends[link.term+1]] = link.posting
		ends[link.term+1]++
	}
	return func(term string) []posting {
		number := t.terms[term]
		return postings[ends[number]:ends[number+1]]
	}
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

// A tokenCache finds a token's term without stemming it again. It knows a token
// by a 64-bit hash alone, which saves a map's reads of the key. That two of a
// tail's tokens share one is less likely than one in a hundred million.
type tokenCache struct {
	seed  maphash.Seed
	slots []tokenSlot
	used  int
}

type tokenSlot struct {
	hash uint64 // 0 if free
	term uint32
}

// find returns the token's slot, taking a free one if the token is new.
func (c *tokenCache) find(token []byte) (slot *tokenSlot, known bool) {
	if 3*c.used >= 2*len(c.slots) {
		c.grow()
	}
	hash := max(maphash.Bytes(c.seed, token), 1)
	if slot = c.probe(hash); slot.hash == hash {
		return slot, true
	}
	slot.hash = hash
	c.used++
	return slot, false
}

func (c *tokenCache) probe(hash uint64) *tokenSlot {
	for i := hash; ; i++ {
		if slot := &c.slots[i&uint64(len(c.slots)-1)]; slot.hash == hash || slot.hash == 0 {
			return slot
		}
	}
}

func (c *tokenCache) grow() {
	old := c.slots
	if old == nil {
		c.seed = maphash.MakeSeed()
	}
	c.slots = make([]tokenSlot, max(2*len(old), 256))
	for _, slot := range old {
		if slot.hash != 0 {
			*c.probe(slot.hash) = slot
		}
	}
}
