package daemon

import (
	"context"
	"hash/crc32"
	"sync"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/store/event"
)

func (d *daemon) followThroughRoutes() {
	// Each stop must see the nudge of its session's stop before, or two could share a
	// count. Other sessions seldom share its lock, and so need not wait.
	var locks [256]sync.Mutex
	handle(d, api.JudgeStop, func(ctx context.Context, caller api.Caller, stop api.StopArgs) (api.Held, error) {
		judging := &locks[byte(crc32.ChecksumIEEE([]byte(caller.Session)))]
		judging.Lock()
		defer judging.Unlock()
		return d.judgeStop(ctx, caller, stop)
	})
}

func (d *daemon) judgeStop(ctx context.Context, caller api.Caller, stop api.StopArgs) (held api.Held, err error) {
	var outcome *event.Event
	err = d.ask(ctx, caller, func(q *query.Query) error {
		outcome = q.JudgeStop(stop)
		return nil
	})
	if err != nil || outcome == nil {
		return held, err
	}
	if outcome.Cause != event.Nudged {
		return held, d.ingest.Record(capture.Observation{Event: *outcome, Dir: caller.Dir})
	}
	held.Nudge, err = d.say(ctx, caller, outcome)
	return held, err
}
