package daemon

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/store/event"
)

func (d *daemon) compactionRoutes() {
	// Hooks of parallel tool calls must not each find the same brief owed.
	var briefing sync.Mutex
	given := recentBriefs{}
	handle(d, api.GetBrief, func(ctx context.Context, caller api.Caller, arguments api.BriefArgs) (brief string, err error) {
		briefing.Lock()
		defer briefing.Unlock()
		var receipt *event.Event
		err = d.ask(ctx, caller, func(q *query.Query) error {
			// Where the host announces no compaction, the receipt keeps the brief from being repeated.
			announced := capture.BriefNeed(arguments.Need) != capture.BriefIfCompacted
			if !announced || given.admits(briefMoment{caller.Session, arguments.Need, q.LastStep()}, arguments.Delivery, q.Now) {
				brief, receipt = q.Brief(arguments)
			}
			return nil
		})
		if err != nil || receipt == nil {
			return brief, err
		}

		err = d.ingest.Record(capture.Observation{Event: *receipt})
		if capture.BriefNeed(arguments.Need) == capture.BriefNow { // it is asked for once, so it needs no receipt to be safe
			return brief, nil
		}
		return brief, err
	})
}

// twinHooks is how far apart the hooks of one event may run, as when mindlog is wired
// both by a plug-in and in the settings.
const twinHooks = 10 * time.Second

// briefMoment is a point of a session at which a brief is asked for.
type briefMoment struct{ session, need, lastStep string }

// briefCall is the hook call that asked first.
type briefCall struct {
	delivery string
	at       time.Time
}

type recentBriefs map[briefMoment]briefCall

// admits reports whether a hook call is the first to ask at a moment. It may ask again.
func (r recentBriefs) admits(moment briefMoment, delivery string, now time.Time) bool {
	maps.DeleteFunc(r, func(_ briefMoment, call briefCall) bool { return now.Sub(call.at) > twinHooks })
	if first, asked := r[moment]; asked {
		return first.delivery == delivery
	}
	r[moment] = briefCall{delivery, now}
	return true
}
