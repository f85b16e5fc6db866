package daemon

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
)

const (
	gcPercent = 300
	heapLimit = 150 << 20
	// headroom is the least that the heap may grow between collections. Badger's
	// compactions of a large store hold nearly heapLimit by themselves, and a
	// fixed limit would then spend half the processor on collecting.
	headroom = 80 << 20
)

// limitHeap lets the heap grow freely up to a soft limit: imports then spend
// little time collecting, and their peak is still bounded.
func limitHeap() {
	debug.SetGCPercent(gcPercent)
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(heapLimit, int64(live[0].Value.Uint64())+headroom))
}
