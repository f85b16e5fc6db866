package store

import (
	"encoding/binary"
	"fmt"

	"github.com/mindlog/mindlog/store/event"
)

// inlineLimit is the length up to which a text costs less inside its record
// than its hash and index key would.
const inlineLimit = 256

// blobPlace says where in the blob pages a text is. Its generation is 0 for one
// that is stored whole, and otherwise counts the versions since such a one.
type blobPlace struct{ page, offset, length, generation uint64 }

func (p blobPlace) encode() []byte {
	value := binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(nil, p.page), p.offset), p.length)
	if p.generation > 0 {
		value = binary.AppendUvarint(value, p.generation)
	}
	return value
}

// A blobSource finds stored blobs: a view by its index, a survey without.
type blobSource interface {
	blobPlace(hash string) (blobPlace, bool)
	blobPage(number uint64) []byte
}

func (v *View) blobPlace(hash string) (blobPlace, bool) {
	var p blobPlace
	value := v.get(blobKey(hash))
	for _, field := range []*uint64{&p.page, &p.offset, &p.length} {
		n, size := binary.Uvarint(value)
		if size <= 0 {
			return p, false
		}
		*field = n
		value = value[size:]
	}
	p.generation, _ = binary.Uvarint(value)
	return p, true
}

func (v *View) blobPage(number uint64) []byte {
	key := numberKey(blobPagePrefix, number)
	page, cached := v.db.pages.Get(string(key))
	if !cached {
		item, err := v.txn.Get(key)
		if err != nil {
			return nil
		}
		page = v.cachedPage(item)
	}
	return page
}

// storedBlob returns a blob's frame: its text, or past generation 0 its delta.
func storedBlob(from blobSource, hash string) (body []byte, generation uint64, ok bool) {
	p, ok := from.blobPlace(hash)
	if !ok {
		return nil, 0, false
	}
	page := from.blobPage(p.page)
	if p.offset > uint64(len(page)) || p.length > uint64(len(page))-p.offset {
		return nil, 0, false
	}
	return page[p.offset : p.offset+p.length], p.generation, true
}

// HasBlob reports whether the text with this hash is stored.
func (v *View) HasBlob(hash string) bool {
	_, ok := v.blobPlace(hash)
	return ok
}

// Text returns the text that a blob stands for.
func (v *View) Text(blob event.Blob) string {
	if blob.Text != "" || blob.Hash == "" {
		return blob.Text
	}
	text, ok := readBlob(v, blob.Hash)
	if !ok {
		v.fail(fmt.Errorf("blob %s is missing", blob.Hash))
	}
	return text
}

// Load replaces each of an event's hashes with its text.
func (v *View) Load(e *event.Event) {
	for _, blob := range e.Blobs() {
		*blob = event.Blob{Text: v.Text(*blob)}
	}
}

// putBlobs turns an event's loaded blobs into their stored form.
func (b *batch) putBlobs(e *event.Event) {
	for _, blob := range e.Blobs() {
		large := len(blob.Text) >= minDeltaText
		switch {
		case large && e.Edit != nil:
			b.putContent(e, blob)
		case large && e.Run != nil && e.Run.Class == event.Editing && blob == &e.Run.Input:
			b.putInput(e, blob)
		default:
			b.putBlob(blob, func() string { return "" })
		}
	}
}

// putBlob adds a blob's text to the batch's pages, unless the store has it. If
// previous gives the hash of its earlier version, it may be stored as a delta.
func (b *batch) putBlob(blob *event.Blob, previous func() string) {
	text := blob.Text
	if len(text) <= inlineLimit {
		return
	}
	*blob = event.Blob{Hash: blob.Address()}
	if _, added := b.newBlobs[blob.Hash]; added || b.before.HasBlob(blob.Hash) {
		return
	}

	body, stored := b.encode(blob.Hash, text, previous())
	b.newBlobs[blob.Hash] = stored
	if b.blobPage == nil {
		b.blobPage = make([]byte, 0, min(b.size, 5*blobPageSize/4))
	}
	b.blobPage = appendFrame(b.blobPage, stored.generation, 0, body)
	place := blobPlace{b.counters.BlobPages + 1, uint64(len(b.blobPage) - len(body)), uint64(len(body)), stored.generation}
	b.set(blobKey(blob.Hash), place.encode())
	if len(b.blobPage) >= blobPageSize {
		b.closeBlobPage()
	}
}

func (b *batch) closeBlobPage() {
	if len(b.blobPage) > 0 {
		b.counters.BlobPages++
		b.pages = append(b.pages, newPage{numberKey(blobPagePrefix, b.counters.BlobPages), b.blobPage})
		b.blobPage = nil
	}
}
