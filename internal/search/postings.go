package search

import (
	"encoding/binary"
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

// bestOrder estimates the cheapest order: one bit less than the gaps' mean size.
func bestOrder(list []posting, base uint32) int {
	total := 0
	for _, p := range list {
		total += bits.Len32(p.doc() - base)
		base = p.doc() + 1
	}
	return min(max((total-len(list)/2)/max(len(list), 1), 0), 15)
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

	list = slices.Grow(list, int(n))
	packed = packed[size:]
	order, at, next := uint(bitsAt(packed, 0)&15), uint(4), uint64(base)
	for range n {
		gap, gapSize := golomb(bitsAt(packed, at), order)
		count, countSize := uint64(0), uint(1)
		if rest := bitsAt(packed, at+gapSize); rest&1 == 0 { // most words are used once
			count, countSize = golomb(rest, 0)
		}
		at, next = at+gapSize+countSize, next+gap+1
		if next > uint64(end) || count >= maxCount {
			return nil, ErrDamaged
		}
		list = append(list, posting((next-1)<<countBits|(count+1)))
	}
	return list, nil
}

// bitsAt reads at least 57 bits from the given bit on. Past the end they are 0.
func bitsAt(packed []byte, at uint) uint64 {
	if at/8+8 <= uint(len(packed)) {
		return binary.LittleEndian.Uint64(packed[at/8:]) >> (at % 8)
	}
	var last [8]byte
	copy(last[:], packed[min(at/8, uint(len(packed))):])
	return binary.LittleEndian.Uint64(last[:]) >> (at % 8)
}

// golomb decodes the lowest bits, and says how many they were.
func golomb(code uint64, order uint) (value uint64, size uint) {
	zeros := uint(bits.TrailingZeros64(code | 1<<32))
	top := uint64(1) << ((zeros + order) & 63)
	return code>>((zeros+1)&63)&(top-1) + top - 1<<(order&63), 2*zeros + order + 1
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

// countIn is how often a list has a document.
func countIn(list []posting, doc uint32) uint32 {
	at, _ := slices.BinarySearch(list, newPosting(doc, 0))
	if at == len(list) || list[at].doc() != doc {
		return 0
	}
	return list[at].count()
}
