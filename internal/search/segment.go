package search

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"sort"
	"strings"
)

// A segment is the immutable index of consecutive documents, stored as one run
// of bytes:
//
//	postings    the lists too long to be kept with their terms
//	dictionary  blocks of sorted terms, each with its list or that list's size
//	directory   each block's first term and where the block and its lists begin
//	rows        one for each document
type segment struct {
	id   uint64
	base uint32
	docs uint32
	// Where each section begins, and where the last one ends.
	dictionary, directory, rows, size int

	blocks []block // the directory, once loaded
}

type block struct {
	first                string
	start, end, postings int
}

const (
	blockSize = 768
	// inlinePostings is the size of the longest list that is kept with its term.
	inlinePostings = 12
)

func (s *segment) end() uint32 { return s.base + s.docs }

// encodeSegment lays a tail out as a segment.
func encodeSegment(t *tail, id uint64) (*segment, []byte) {
	var data, dictionary, directory, packed []byte
	var previous string
	postingsOf := t.lists()
	blockStart := -blockSize
	for _, term := range t.termsWith("") {
		if len(dictionary)-blockStart >= blockSize {
			blockStart, previous = len(dictionary), ""
			directory = appendText(directory, term)
			directory = binary.AppendUvarint(directory, uint64(blockStart))
			directory = binary.AppendUvarint(directory, uint64(len(data)))
		}
		packed = appendPostings(packed[:0], postingsOf(term), t.base)
		dictionary = appendEntry(dictionary, previous, term, len(packed))
		if len(packed) <= inlinePostings {
			dictionary = append(dictionary, packed...)
		} else {
			data = append(data, packed...)
		}
		previous = term
	}
	s := &segment{id: id, base: t.base, docs: uint32(len(t.rows)), dictionary: len(data)}
	s.directory = s.dictionary + len(dictionary)
	s.rows = s.directory + len(directory)
	data = appendRows(append(append(data, dictionary...), directory...), t.rows)
	s.size = len(data)
	return s, data
}

// appendEntry writes what a term adds to the one before it, and its list's size.
// The two small lengths of a typical entry share one byte.
func appendEntry(dictionary []byte, previous, term string, packedSize int) []byte {
	shared := 0
	for shared < min(len(previous), len(term), 15) && previous[shared] == term[shared] {
		shared++
	}
	rest := len(term) - shared
	dictionary = append(dictionary, byte(shared<<4|min(rest, 15)))
	if rest >= 15 {
		dictionary = binary.AppendUvarint(dictionary, uint64(rest))
	}
	return binary.AppendUvarint(append(dictionary, term[shared:]...), uint64(packedSize))
}

// An entry locates a term's list: in inline, or else at [start, end) of the segment.
type entry struct {
	term       []byte
	inline     []byte
	start, end int
}

type segmentReader struct {
	*segment
	chunks *chunkCache
}

func (r segmentReader) loadDirectory() error {
	data, err := r.chunks.read(r.id, r.directory, r.rows)
	if err != nil {
		return err
	}
	var blocks []block
	d := decoder{data: data}
	for d.more() {
		b := block{first: d.text(), start: r.dictionary + d.below(r.directory-r.dictionary), end: r.directory, postings: d.below(r.dictionary + 1)}
		if len(blocks) > 0 {
			blocks[len(blocks)-1].end = b.start
		}
		blocks = append(blocks, b)
	}
	r.blocks = blocks
	return d.err
}

func (r segmentReader) eachRow(visit func(row)) error {
	data, err := r.chunks.read(r.id, r.rows, r.size)
	if err != nil {
		return err
	}
	var count uint32
	if err := readRows(data, func(r row) { count++; visit(r) }); err != nil {
		return err
	}
	if count != r.docs {
		return fmt.Errorf("%w: segment %d has %d rows for %d documents", ErrDamaged, r.id, count, r.docs)
	}
	return nil
}

// scan visits the entries from the given term on, until visit returns false.
func (r segmentReader) scan(from string, visit func(entry) bool) error {
	for _, b := range r.blocks[max(r.blockAfter(from)-1, 0):] {
		data, err := r.chunks.read(r.id, b.start, b.end)
		if err != nil {
			return err
		}
		e := entry{term: make([]byte, 0, 2*maxToken), end: b.postings}
		for d := (decoder{data: data}); d.more(); {
			if e.next(&d, r.dictionary); d.err != nil {
				return d.err
			}
			if string(e.term) >= from && !visit(e) {
				return nil
			}
		}
	}
	return nil
}

func (e *entry) next(d *decoder, postingsSize int) {
	lengths := d.bytes(1)[0]
	shared, rest := int(lengths>>4), uint64(lengths&15)
	if rest == 15 {
		rest = d.number()
	}
	if shared > len(e.term) {
		d.fail()
		return
	}
	e.term = append(e.term[:shared], d.bytes(rest)...)
	size := d.below(postingsSize + inlinePostings + 1)
	e.inline, e.start = nil, e.end
	if size <= inlinePostings {
		e.inline = d.bytes(uint64(size))
	} else {
		e.end += size
	}
}

func (r segmentReader) unpack(list []posting, e entry) ([]posting, error) {
	packed := e.inline
	if e.end > e.start {
		var err error
		if packed, err = r.chunks.read(r.id, e.start, e.end); err != nil {
			return nil, err
		}
	}
	return unpackPostings(list, packed, r.base, r.end())
}

func (r segmentReader) appendPostings(list []posting, term string) ([]posting, error) {
	var found entry
	err := r.scan(term, func(e entry) bool {
		found = e
		return false
	})
	if err != nil || string(found.term) != term {
		return list, err
	}
	return r.unpack(list, found)
}

// termsWith lists up to limit terms that begin with prefix.
func (r segmentReader) termsWith(prefix string, limit int) ([]string, error) {
	var terms []string
	err := r.scan(prefix, func(e entry) bool {
		term := string(e.term)
		if !strings.HasPrefix(term, prefix) {
			return false
		}
		terms = append(terms, term)
		return len(terms) < limit
	})
	return terms, err
}

// copyInto appends the segment's documents to a tail that ends where it begins.
func (r segmentReader) copyInto(t *tail) error {
	if err := r.eachRow(func(r row) { t.rows = append(t.rows, r) }); err != nil {
		return err
	}
	if err := r.loadDirectory(); err != nil {
		return err
	}
	var list []posting
	var failure error
	err := r.scan("", func(e entry) bool {
		list, failure = r.unpack(list[:0], e)
		term := t.termNumber(string(e.term))
		for _, p := range list {
			t.push(term, p)
		}
		return failure == nil
	})
	return cmp.Or(err, failure)
}

// markPresent sets present[i] for each of the sorted terms that the segment has,
// reading each block of the dictionary at most once.
func (r segmentReader) markPresent(terms []string, present []bool) error {
	for i := 0; i < len(terms); {
		block, more := r.blockAfter(terms[i]), false
		err := r.scan(terms[i], func(e entry) bool {
			for ; i < len(terms) && terms[i] <= string(e.term); i++ {
				present[i] = present[i] || terms[i] == string(e.term)
			}
			more = i < len(terms) && block < len(r.blocks) && terms[i] >= r.blocks[block].first
			return i < len(terms) && !more
		})
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// blockAfter is the number of the first block that begins after term.
func (r segmentReader) blockAfter(term string) int {
	return sort.Search(len(r.blocks), func(i int) bool { return r.blocks[i].first > term })
}
