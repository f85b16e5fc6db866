package query

import (
	"context"
	"slices"
	"time"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// Activity looks into each host's latest sessions.
func (q *Query) Activity(context.Context, api.None) (api.Activity, error) {
	const sessionsSearched, sessionsJudged = 200, 3
	hosts, searched, judged := map[string]api.HostActivity{}, map[string]int{}, map[string]int{}
	for _, s := range q.View.BareSessions() {
		if s.Author != "" || searched[s.Host] == sessionsSearched || judged[s.Host] == sessionsJudged {
			continue
		}
		searched[s.Host]++
		activity := hosts[s.Host]
		if hooked := q.lastFromHook(s.ID); !hooked.IsZero() {
			judged[s.Host] += min(s.Entries, 1) // a session that was only opened proves nothing
			activity.LastHook = later(activity.LastHook, hooked)
			for thought := range q.newest(1, store.SessionLines(s.ID), event.Thought) {
				activity.LastThought = later(activity.LastThought, thought.At)
			}
		}
		hosts[s.Host] = activity
	}
	return api.Activity{Hosts: hosts}, nil
}

// lastFromHook is zero for a session that was only imported.
func (q *Query) lastFromHook(session string) time.Time {
	const searched = 100
	for e := range q.newest(searched, store.SessionLines(session)) {
		if e.View&event.FromHook != 0 && e.Machine == q.Machine {
			return e.At
		}
	}
	return time.Time{}
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
