package blame

import (
	"encoding/binary"
	"slices"
	"sort"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/mindlog/mindlog/provenance"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/projection"
)

const (
	postingSize = 8
	// bucketLoad is the mean number of postings at which the buckets double. It keeps
	// most of them small enough for Badger's tree, where a rewritten one leaves no waste.
	bucketLoad = 80
	// maxPaths is more than enough to know that a line is common.
	maxPaths = 33
	// maxLinesOfEdit bounds what a huge file costs. The lowest fingerprints are kept,
	// which are an even sample of it.
	maxLinesOfEdit = 8192
)

// A posting says that a path has shown a line: it is the line's fingerprint, the path's
// hash and, in the last bit, whether an edit removed the line.
type posting uint64

func newPosting(fingerprint, path uint32, removed bool) posting {
	p := posting(fingerprint)<<32 | posting(path)
	if removed {
		p |= 1
	}
	return p
}

func (p posting) line() uint32 { return uint32(p >> 32) }
func (p posting) path() uint32 { return uint32(p) &^ 1 }

// newLines is what a project's line index has yet to take in.
type newLines struct {
	postings []posting
	paths    map[string]bool
	lastEdit uint64
}

func hashPath(path string) uint32 { return posting(xxhash.Sum64String(path)).path() }

// lineIndex is a hash table, in the projection's keys, from a line to the paths of one
// project whose edits have shown it. A look-up reads one bucket, however large it grows.
type lineIndex struct {
	keys    projection.Reader
	project store.Line
	header
}

type header struct {
	// LastEdit is the position of the project's newest record of an edit.
	LastEdit uint64
	Postings uint64
	// Bits is how many of a fingerprint's first bits number its bucket.
	Bits uint8
}

func openLineIndex(keys projection.Reader, project string) *lineIndex {
	x := &lineIndex{keys: keys, project: store.ProjectLine(project)}
	_, _ = binary.Decode(keys.Get(keyOf(headerKey, x.project)), binary.BigEndian, &x.header) // a new project has none
	return x
}

func (x *lineIndex) key(kind byte, number uint32) []byte {
	return binary.BigEndian.AppendUint32(keyOf(kind, x.project), number)
}

func (x *lineIndex) bucketOf(fingerprint uint32) uint32 { return fingerprint >> (32 - x.Bits) }

func (x *lineIndex) bucket(number uint32) []posting {
	value := x.keys.Get(x.key(bucketKey, number))
	postings := make([]posting, len(value)/postingSize)
	for i := range postings {
		postings[i] = posting(binary.BigEndian.Uint64(value[i*postingSize:]))
	}
	return postings
}

func (x *lineIndex) pathsWith(hash uint32) []string {
	return strings.FieldsFunc(string(x.keys.Get(x.key(pathKey, hash))), func(r rune) bool { return r == 0 })
}

func (x *lineIndex) merge(keys projection.Keys, lines *newLines) {
	for path := range lines.paths {
		known := x.pathsWith(hashPath(path))
		if !slices.Contains(known, path) {
			keys.Set(x.key(pathKey, hashPath(path)), []byte(strings.Join(append(known, path), "\x00")))
		}
	}

	slices.Sort(lines.postings)
	postings := slices.Compact(lines.postings)
	if x.Postings+uint64(len(postings)) > bucketLoad<<x.Bits {
		postings = x.grow(keys, postings)
	}
	for len(postings) > 0 {
		number := x.bucketOf(postings[0].line())
		end := sort.Search(len(postings), func(i int) bool { return x.bucketOf(postings[i].line()) > number })
		x.addToBucket(keys, number, postings[:end])
		postings = postings[end:]
	}

	x.LastEdit = max(x.LastEdit, lines.lastEdit)
	value, _ := binary.Append(nil, binary.BigEndian, x.header) // it fails only for a type without a fixed size
	keys.Set(keyOf(headerKey, x.project), value)
}

// grow empties the table and gives it enough buckets for what it held and for some
// more postings. It returns them all, sorted.
func (x *lineIndex) grow(keys projection.Keys, postings []posting) []posting {
	for number := range uint32(1) << x.Bits {
		postings = append(postings, x.bucket(number)...)
		keys.Set(x.key(bucketKey, number), nil)
	}
	slices.Sort(postings)

	x.Postings = 0
	for len(postings) > bucketLoad<<x.Bits {
		x.Bits++
	}
	return postings
}

func (x *lineIndex) addToBucket(keys projection.Keys, number uint32, added []posting) {
	held := x.bucket(number)
	all := slices.Concat(held, added)
	slices.Sort(all)

	var value []byte
	paths := 0
	for i, p := range all {
		if i+1 < len(all) && all[i+1]|1 == p|1 {
			continue // the next says as much, or more
		}
		if paths < maxPaths {
			value = binary.BigEndian.AppendUint64(value, uint64(p))
		}
		paths++
		if i+1 < len(all) && all[i+1].line() != p.line() {
			paths = 0
		}
	}
	x.Postings += uint64(len(value)/postingSize - len(held))
	keys.Set(x.key(bucketKey, number), value)
}

// lineSearch looks lines up for one question, and reads no key twice.
type lineSearch struct {
	*lineIndex
	// rename turns a recorded path into one of the checkout's.
	rename  func(string) string
	buckets map[uint32][]posting
	paths   map[uint32][]string
}

// each yields the paths with an edit that shows a line, and whether one removed it. Now
// and then it yields a path wrongly.
func (s *lineSearch) each(fingerprint uint32, yield func(path string, removed bool)) {
	number := s.bucketOf(fingerprint)
	if s.buckets[number] == nil {
		s.buckets[number] = s.bucket(number)
	}

	bucket := s.buckets[number]
	at, _ := slices.BinarySearch(bucket, newPosting(fingerprint, 0, false))
	for _, p := range bucket[at:] {
		if p.line() != fingerprint {
			break
		}
		if s.paths[p.path()] == nil {
			for _, path := range s.pathsWith(p.path()) {
				s.paths[p.path()] = append(s.paths[p.path()], s.rename(path))
			}
		}
		for _, path := range s.paths[p.path()] {
			yield(path, p&1 != 0)
		}
	}
}

// lineSearches has one search for each member of a checkout.
type lineSearches []lineSearch

func (c Checkout) searchLines() (searches lineSearches) {
	for _, member := range c.Members {
		searches = append(searches, lineSearch{
			lineIndex: openLineIndex(c.View.Projection(Projection), member.ID),
			rename:    func(path string) string { return c.fromMember(member, path) },
			buckets:   map[uint32][]posting{},
			paths:     map[uint32][]string{},
		})
	}
	return searches
}

func (searches lineSearches) each(line string, yield func(path string, removed bool)) {
	if fingerprint, ok := provenance.Fingerprint(line); ok {
		for i := range searches {
			searches[i].each(fingerprint, yield)
		}
	}
}

func (searches lineSearches) pathsShowing(line string) (found []string) {
	searches.each(line, func(path string, _ bool) { found = append(found, path) })
	return found
}
