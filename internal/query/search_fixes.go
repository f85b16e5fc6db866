package query

import (
	"slices"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/fixes"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

const (
	// Fixes are looked for among the first mostFailures failures of a page, and each
	// of them among its first mostRepeats repeats.
	mostFailures = 3
	mostRepeats  = 50
)

// fixesOf gives the fixes of the best failures, by their hits' numbers. Each is given once.
func (q *Query) fixesOf(hits []store.Hit, chars int) map[int]*api.Fix {
	fixed := map[int]*api.Fix{}
	given := map[string]bool{}
	failures := 0
	for i := 0; i < len(hits) && failures < mostFailures; i++ {
		if !fixes.Failed(q.View, &hits[i].Event) || hits[i].Run.Class != event.Shell {
			continue
		}
		failures++
		for _, failure := range slices.Concat([]store.Record{hits[i].Record}, lastOfEachSession(hits[i].Like)) {
			if fix := q.fixOf(failure, hits[i].Snippet, chars); fix != nil {
				if !given[fix.ID] {
					fixed[i] = fix
				}
				given[fix.ID] = true
				break
			}
		}
	}
	return fixed
}

// lastOfEachSession picks, of some repeats of a failure, those nearest to a fix.
func lastOfEachSession(repeats []store.Record) (last []store.Record) {
	for _, group := range groupBy(repeats, func(r store.Record) string { return r.Session }) {
		last = append(last, slices.MaxFunc(group, func(a, b store.Record) int { return a.Key().Compare(b.Key()) }))
	}
	return last[:min(len(last), mostRepeats)]
}
