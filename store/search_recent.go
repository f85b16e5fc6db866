package store

import (
	"sync"

	"github.com/mindlog/mindlog/internal/search"
)

// maxRecentBytes bounds the text that waits in memory to be indexed.
const maxRecentBytes = 24 << 20

// recentBatches spares the text index the work of reading back what has just
// been written. Whatever is not here is read from the log.
type recentBatches struct {
	mu sync.Mutex
	// byHead is keyed by the log's head before the batch. So one that was never
	// committed is displaced by the one that takes its place in the log.
	byHead map[uint64]recentBatch
	size   int
}

type recentBatch struct {
	documents []search.Document
	size      int
}

func (r *recentBatches) put(b *batch) {
	head := b.before.Head()
	documents := make([]search.Document, len(b.written))
	for i := range b.written {
		w, replaces := &b.written[i], uint64(0)
		if w.replaced != nil {
			replaces = w.replaced.Position
		}
		documents[i] = b.before.document(&w.Record, replaces)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(head)
	if r.size+b.size > maxRecentBytes {
		return
	}
	if r.byHead == nil {
		r.byHead = map[uint64]recentBatch{}
	}
	r.byHead[head], r.size = recentBatch{documents, b.size}, r.size+b.size
}

// take returns the batch that followed the given head, if it is here.
func (r *recentBatches) take(head uint64) []search.Document {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.remove(head)
}

func (r *recentBatches) remove(head uint64) []search.Document {
	removed := r.byHead[head]
	delete(r.byHead, head)
	r.size -= removed.size
	return removed.documents
}

func (r *recentBatches) clear() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.byHead, r.size = nil, 0
}
