package daemon

import (
	"context"
	"sync"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/store/event"
)

func (d *daemon) compactionRoutes() {
	// Hooks of parallel tool calls must not each find the same brief owed.
	var briefing sync.Mutex
	handle(d, api.GetBrief, func(ctx context.Context, caller api.Caller, arguments api.BriefArgs) (brief string, err error) {
		briefing.Lock()
		defer briefing.Unlock()
		var receipt *event.Event
		err = d.ask(ctx, caller, func(q *query.Query) error {
			brief, receipt = q.Brief(arguments)
			return nil
		})
		if err != nil || receipt == nil {
			return brief, err
		}
		return brief, d.ingest.Record(capture.Observation{Event: *receipt})
	})
}
