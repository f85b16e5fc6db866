package search

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// A posting says how often a term occurs in a document: the document's number
// in the high bits, the count in the low ones. Postings sort by document.
type posting uint32

const (
	countBits = 4
	maxCount  = 1<<countBits - 1 // BM25 has all but saturated by then
	maxDocs   = 1 << (32 - countBits)
)

func newPosting(doc, count uint32) posting { return posting(doc<<countBits | min(count, maxCount)) }

func (p posting) doc() uint32   { return uint32(p) >> countBits }
func (p posting) count() uint32 { return uint32(p) & maxCount }

// appendPostings packs a list whose first document is at least base. A list of
// one is a varint. A longer one is its length and then bits: the gaps between
// documents and the counts, in exponential Golomb codes, whose order is fitted
// to the list because a word's uses come in bursts.
func appendPostings(packed []byte, list []posting, base uint32) []byte {
	if len(list) == 1 && list[0].count() == 1 {
		return binary.AppendUvarint(packed, uint64(list[0].doc()-base)<<1|1)
	}
	packed = binary.AppendUvarint(packed, uint64(len(list))<<1)
	order := bestOrder(list, base)
	w := bitWriter{packed: packed}
	w.write(uint64(order), 4)
	for _, p := range list {
		w.golomb(p.doc()-base, order)
		w.golomb(p.count()-1, 0)
		base = p.doc() + 1
	}
	return w.finish()
}

// bestOrder estimates the cheapest order from the sizes of the gaps.
func bestOrder(list []posting, base uint32) int {
	var gaps [33]int
	longest := 0
	for _, p := range list {
		size := bits.Len32(p.doc() - base)
		gaps[size]++
		longest, base = max(longest, size), p.doc()+1
	}
	best, least := 0, math.MaxInt
	for order := range min(longest+1, 16) {
		cost := 0
		for size, n := range gaps[:longest+1] {
			cost += n * (order + 1 + 2*max(size-order, 0))
		}
		if cost < least {
			best, least = order, cost
		}
	}
	return best
}

// unpackPostings appends the postings in packed, which all lie in [base, end).
func unpackPostings(list []posting, packed []byte, base, end uint32) ([]posting, error) {
	head, size := binary.Uvarint(packed)
	n := head >> 1
	switch {
	case size <= 0 || n > uint64(end-base) || head&1 == 1 && n == uint64(end-base):
		return nil, ErrDamaged
	case head&1 == 1:
		return append(list, newPosting(base+uint32(n), 1)), nil
	}
	r := bitReader{packed: packed[size:]}
	r.fill()
	order := uint(r.take(4))
	list = slices.Grow(list, int(n))
	for next := uint64(base); n > 0; n-- {
		r.fill()
		doc := next + r.golomb(order)
		if r.held < 2*countBits {
			r.fill()
		}
		count := r.golomb(0) + 1
		if doc >= uint64(end) || count > maxCount || r.held < 0 {
			return nil, ErrDamaged
		}
		list, next = append(list, posting(doc<<countBits|count)), doc+1
	}
	return list, nil
}

type bitWriter struct {
	packed  []byte
	pending uint64
	held    int
}

// write takes at most 56 bits, lowest first.
func (w *bitWriter) write(value uint64, size int) {
	w.pending |= value << w.held
	for w.held += size; w.held >= 8; w.held -= 8 {
		w.packed = append(w.packed, byte(w.pending))
		w.pending >>= 8
	}
}

// golomb writes the value's size in unary, and then its bits.
func (w *bitWriter) golomb(value uint32, order int) {
	shifted := uint64(value) + 1<<order
	size := bits.Len64(shifted) - 1
	w.write(1<<(size-order), size-order+1)
	w.write(shifted&^(1<<size), size)
}

func (w *bitWriter) finish() []byte {
	w.write(0, 7)
	return w.packed
}

// A bitReader's held is negative once it has read past the end.
type bitReader struct {
	packed  []byte
	pending uint64
	held    int
}

// fill makes at least 56 bits ready, or all that are left.
func (r *bitReader) fill() {
	if len(r.packed) >= 8 && r.held >= 0 {
		r.pending |= binary.LittleEndian.Uint64(r.packed) << (r.held & 63)
		r.packed = r.packed[(63-r.held)>>3:]
		r.held |= 56
		return
	}
	for ; len(r.packed) > 0 && r.held >= 0 && r.held < 56; r.held += 8 {
		r.pending |= uint64(r.packed[0]) << r.held
		r.packed = r.packed[1:]
	}
}

func (r *bitReader) take(size uint) uint64 {
	value := r.pending & (1<<(size&63) - 1)
	r.pending >>= size & 63
	r.held -= int(size)
	return value
}

func (r *bitReader) golomb(order uint) uint64 {
	zeros := uint(bits.TrailingZeros64(r.pending | 1<<32))
	r.take(zeros + 1)
	size := zeros + order
	return r.take(size) + 1<<(size&63) - 1<<(order&63)
}

// intersect keeps the documents of a that are in b, with the smaller count.
func intersect(a, b []posting) []posting {
	both := a[:0]
	for _, p := range a {
		for len(b) > 0 && b[0].doc() < p.doc() {
			b = b[1:]
		}
		if len(b) > 0 && b[0].doc() == p.doc() {
			both = append(both, min(p, b[0]))
		}
	}
	return both
}

// union merges two lists, adding the counts of a document that is in both.
func union(a, b []posting) []posting {
	merged := make([]posting, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].doc() < b[0].doc():
			merged, a = append(merged, a[0]), a[1:]
		case a[0].doc() > b[0].doc():
			merged, b = append(merged, b[0]), b[1:]
		default:
			merged = append(merged, newPosting(a[0].doc(), a[0].count()+b[0].count()))
			a, b = a[1:], b[1:]
		}
	}
	return append(append(merged, a...), b...)
}
