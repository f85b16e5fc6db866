package store

import (
	"encoding/binary"
	"fmt"

	"github.com/mindlog/mindlog/store/event"
)

// inlineLimit is the length up to which a text costs less inside its record
// than its hash and index key would.
const inlineLimit = 256

// blobPlace says where in the blob pages a text is.
type blobPlace struct{ page, offset, length uint64 }

func (p blobPlace) encode() []byte {
	return binary.AppendUvarint(binary.AppendUvarint(binary.AppendUvarint(nil, p.page), p.offset), p.length)
}

func (v *View) blobPlace(hash string) (blobPlace, bool) {
	var p blobPlace
	value := v.get(blobKey(hash))
	for _, field := range []*uint64{&p.page, &p.offset, &p.length} {
		n, size := binary.Uvarint(value)
		if size <= 0 {
			return p, false
		}
		*field, value = n, value[size:]
	}
	return p, true
}

func (v *View) blobAt(p blobPlace) (string, bool) {
	key := numberKey(blobPagePrefix, p.page)
	page, cached := v.db.pages.Get(string(key))
	if !cached {
		item, err := v.txn.Get(key)
		if err != nil {
			return "", false
		}
		page = v.cachedPage(item)
	}
	if p.offset > uint64(len(page)) || p.length > uint64(len(page))-p.offset {
		return "", false
	}
	return string(page[p.offset : p.offset+p.length]), true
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
	if place, ok := v.blobPlace(blob.Hash); ok {
		if text, ok := v.blobAt(place); ok {
			return text
		}
	}
	v.fail(fmt.Errorf("blob %s is missing", blob.Hash))
	return ""
}

// Load replaces each of an event's hashes with its text.
func (v *View) Load(e *event.Event) {
	for _, blob := range e.Blobs() {
		*blob = event.Blob{Text: v.Text(*blob)}
	}
}

// putBlob turns a loaded blob into its stored form, adding its text to the
// batch's blob pages unless the store has it.
func (b *batch) putBlob(blob *event.Blob) {
	text := blob.Text
	if len(text) <= inlineLimit {
		return
	}
	*blob = event.Blob{Hash: blob.Address()}
	if b.newBlobs[blob.Hash] || b.before.HasBlob(blob.Hash) {
		return
	}
	b.newBlobs[blob.Hash] = true
	if b.blobPage == nil {
		b.blobPage = make([]byte, 0, min(b.size, 5*blobPageSize/4))
	}
	b.blobPage = appendFrame(b.blobPage, 0, 0, text)
	place := blobPlace{b.counters.BlobPages + 1, uint64(len(b.blobPage) - len(text)), uint64(len(text))}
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
