package blame

import (
	"maps"
	"slices"
	"sync"
)

// Queue is a set of absolute paths. It is safe for concurrent use.
type Queue struct {
	mu    sync.Mutex
	paths map[string]bool
}

// Add puts paths in.
func (q *Queue) Add(paths ...string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.paths == nil {
		q.paths = map[string]bool{}
	}
	for _, path := range paths {
		q.paths[path] = true
	}
}

// Take empties the queue, and returns its paths in order.
func (q *Queue) Take() []string {
	q.mu.Lock()
	defer q.mu.Unlock()
	paths := slices.Sorted(maps.Keys(q.paths))
	q.paths = nil
	return paths
}
