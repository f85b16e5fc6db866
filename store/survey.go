package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/mindlog/mindlog/store/event"
)

// A storedPage is a page that can be read, from a database or straight from a file.
type storedPage struct {
	prefix byte
	number uint64
	stored func() ([]byte, error)
}

func (p storedPage) read() (page []byte, err error) {
	stored, err := p.stored()
	if err == nil || errors.Is(err, errLostValue) {
		page, err = decompress(stored)
	}
	if err != nil {
		return nil, fmt.Errorf("page %c%d: %w", p.prefix, p.number, err)
	}
	return page, nil
}

// pagesAfter lists the pages that are newer than some counters. They can be read
// for as long as the database is open, since pages never change.
func (v *View) pagesAfter(c counters) (pages []storedPage) {
	for _, start := range [][]byte{numberKey(blobPagePrefix, c.BlobPages+1), numberKey(recordPagePrefix, c.Head+1)} {
		for item := range v.scan(start[:1], start) {
			key := item.KeyCopy(nil)
			pages = append(pages, storedPage{key[0], number(key[1:]), func() ([]byte, error) {
				later := v.db.newView(context.Background())
				defer later.close()
				stored := later.get(key)
				return stored, later.err
			}})
		}
	}
	return pages
}

// A survey is what the pages hold, learnt without any index.
type survey struct {
	blobPages map[uint64]storedPage
	cache     *pageCache
	// blobs is keyed by the hash that each text really has.
	blobs    map[string]blobPlace
	problems []string
}

func newSurvey() *survey {
	return &survey{blobPages: map[uint64]storedPage{}, cache: newPageCache(), blobs: map[string]blobPlace{}}
}

func (s *survey) note(problem error) {
	if problem != nil {
		s.problems = append(s.problems, problem.Error())
	}
}

// liveRecords takes in more pages, and yields their readable records that no later
// one among them replaces. It stops when ctx ends.
func (s *survey) liveRecords(ctx context.Context, pages []storedPage) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		superseded := map[uint64]bool{}
		var deltas []string
		for _, p := range pages {
			if ctx.Err() != nil {
				return
			}
			page, err := p.read()
			s.note(err)
			if p.prefix == blobPagePrefix {
				deltas = append(deltas, s.addBlobs(p, page)...)
				continue
			}
			for _, f := range frames(page) {
				superseded[f.replaces] = true
			}
		}
		for _, hash := range deltas {
			if ctx.Err() != nil {
				return
			}
			text, ok := readBlob(s, hash)
			if !ok || (event.Blob{Text: text}).Address() != hash {
				delete(s.blobs, hash)
			}
		}

		for _, p := range slices.DeleteFunc(slices.Clone(pages), func(p storedPage) bool { return p.prefix != recordPagePrefix }) {
			page, _ := p.read() // a damaged page is noted already
			for _, f := range frames(page) {
				if superseded[f.position] {
					continue
				}
				record, err := decodeRecord(f)
				s.note(err)
				if ctx.Err() != nil || err == nil && !yield(record) {
					return
				}
			}
		}
	}
}

// addBlobs notes where a page's texts are, and lists those that are deltas.
func (s *survey) addBlobs(p storedPage, page []byte) (deltas []string) {
	s.blobPages[p.number] = p
	for offset, f := range frames(page) {
		place := blobPlace{p.number, uint64(offset), uint64(len(f.body)), f.position}
		if place.generation == 0 {
			s.blobs[event.Blob{Text: string(f.body)}.Address()] = place
		} else if d, ok := parseDelta(f.body); ok {
			s.blobs[d.hash] = place
			deltas = append(deltas, d.hash)
		}
	}
	return deltas
}

func (s *survey) blobPlace(hash string) (blobPlace, bool) {
	place, ok := s.blobs[hash]
	return place, ok
}

func (s *survey) blobPage(number uint64) []byte {
	key := numberKey(blobPagePrefix, number)
	page, cached := s.cache.Get(string(key))
	if !cached {
		page, _ = s.blobPages[number].read() // the caller finds its blob gone
		s.cache.put(key, page)
	}
	return page
}

// checkBlobs notes each blob of a record that is gone, and takes it out.
func (s *survey) checkBlobs(r *Record) {
	for _, blob := range r.Blobs() {
		if _, stored := s.blobs[blob.Hash]; stored || blob.Hash == "" {
			continue
		}
		s.note(fmt.Errorf("event %s has lost its blob %s", r.ID, blob.Hash))
		*blob = event.Blob{}
		// Unknown content must not pass for an empty file.
		if r.Edit != nil && blob == r.Edit.Before {
			r.Edit.Before = nil
		}
		if r.Edit != nil && blob == r.Edit.After {
			r.Edit.After = nil
		}
	}
}

// load replaces a record's hashes with the texts that are not gone.
func (s *survey) load(r *Record) error {
	s.checkBlobs(r)
	for _, blob := range r.Blobs() {
		if blob.Hash == "" {
			continue
		}
		text, ok := readBlob(s, blob.Hash)
		if !ok {
			return fmt.Errorf("blob %s could be read once, and not again", blob.Hash)
		}
		*blob = event.Blob{Text: text}
	}
	return nil
}
