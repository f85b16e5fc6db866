// Package delta describes a text by the stretches that it shares with another.
//
// A delta is a series of steps. Each is the length of some new bytes, those bytes,
// and then the offset and length of a stretch of the base. Numbers are varints.
package delta

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// block is the shortest stretch that is looked for. Matching bytes and not lines
// serves a minified file as well as any other.
const block = 32

// Append appends the delta that turns base into target. It gives up, and returns
// nil, once that takes more than limit bytes.
func Append(delta []byte, base, target string, limit int) []byte {
	limit += len(delta)
	done := 0
	step := func(at, from, length int) {
		delta = binary.AppendUvarint(delta, uint64(at-done))
		delta = append(delta, target[done:at]...)
		delta = binary.AppendUvarint(delta, uint64(from))
		delta = binary.AppendUvarint(delta, uint64(length))
		done = at + length
	}

	step(0, 0, commonPrefix(base, target))
	blocks := newIndex(base)
	for at := done; at+block <= len(target); {
		from, found := blocks.find(target[at : at+block])
		if !found {
			// The steps lengthen in new text. They stay odd, so as to meet an aligned block.
			at += 1 + (at-done)/512*2
			if len(delta)+at-done > limit {
				return nil
			}
			continue
		}
		for at > done && from > 0 && target[at-1] == base[from-1] {
			at--
			from--
		}
		step(at, from, commonPrefix(base[from:], target[at:]))
		at = done
	}
	step(len(target), 0, 0)

	if len(delta) > limit {
		return nil
	}
	return delta
}

func commonPrefix(a, b string) (n int) {
	const stride = 128
	end := min(len(a), len(b))
	for n+stride <= end && a[n:n+stride] == b[n:n+stride] {
		n += stride
	}
	for n < end && a[n] == b[n] {
		n++
	}
	return n
}

// An index finds the aligned blocks of a text by their hash.
type index struct {
	text    string
	offsets []uint32
}

func newIndex(text string) index {
	x := index{text, make([]uint32, 2<<bits.Len(uint(len(text)/block)))}
	for at := (len(text)/block - 1) * block; at >= 0; at -= block { // the first of like blocks has the longest run
		*x.slot(text[at : at+block]) = uint32(at)
	}
	return x
}

func (x index) slot(content string) *uint32 {
	return &x.offsets[xxhash.Sum64String(content)&uint64(len(x.offsets)-1)]
}

func (x index) find(content string) (at int, found bool) {
	at = int(*x.slot(content))
	return at, at+block <= len(x.text) && x.text[at:at+block] == content
}

// Apply returns the target of a delta, in room if that is large enough. It fails if
// the delta does not fit the base or gives more than limit bytes.
func Apply(room, base, delta []byte, limit int) (target []byte, ok bool) {
	ok = true
	number := func(most int) int {
		n, size := binary.Uvarint(delta)
		if size <= 0 || n > uint64(most) {
			ok = false
			return 0
		}
		delta = delta[size:]
		return int(n)
	}

	target = slices.Grow(room[:0], len(base)+len(delta))
	for ok && len(delta) > 0 {
		fresh := number(limit)
		if fresh > len(delta) {
			return nil, false
		}
		target = append(target, delta[:fresh]...)
		delta = delta[fresh:]

		from := number(len(base))
		target = append(target, base[from:from+number(len(base)-from)]...)
		ok = ok && len(target) <= limit
	}
	return target, ok
}
