package daemon

import (
	"context"
	"sync"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func (d *daemon) noticeRoutes() {
	handle(d, api.MayNotice, func(ctx context.Context, caller api.Caller, files []string) (may bool, err error) {
		err = d.glance(ctx, caller, func(q *query.Query) { may = q.MayNotice(files) })
		return may, err
	})

	// Hooks of parallel tool calls must not each give the same notice.
	var noticing sync.Mutex
	handle(d, api.GetNotice, func(ctx context.Context, caller api.Caller, arguments api.NoticeArgs) (string, error) {
		delivery, err := capture.Assemble(arguments.Head, arguments.Payload)
		if err != nil {
			return "", err
		}

		find := (*query.Query).StartNotice
		if delivery.Signal.Notice == capture.AfterCall {
			leads, err := d.leads(ctx, caller, delivery)
			if err != nil || leads.None() {
				return "", err
			}
			find = func(q *query.Query) *event.Event { return q.CallNotice(leads) }
		}

		noticing.Lock()
		defer noticing.Unlock()
		return d.give(ctx, caller, find)
	})
}

func (d *daemon) leads(ctx context.Context, caller api.Caller, delivery *capture.Delivery) (leads query.Leads, err error) {
	call, err := d.ingest.Preview(delivery)
	if err != nil {
		return leads, err
	}
	err = d.glance(ctx, caller, func(q *query.Query) { leads = q.Leads(call) })
	return leads, err
}

// glance is ask for the log as it stands. It waits for no commit.
func (d *daemon) glance(ctx context.Context, caller api.Caller, run func(*query.Query)) error {
	q := d.newQuery(caller)
	return d.store.ReadContext(ctx, func(v *store.View) error {
		q.View = v
		run(q)
		return nil
	})
}

func (d *daemon) give(ctx context.Context, caller api.Caller, find func(*query.Query) *event.Event) (string, error) {
	var notice *event.Event
	err := d.ask(ctx, caller, func(q *query.Query) error {
		notice = find(q)
		return nil
	})
	if err != nil || notice == nil {
		return "", err
	}
	return d.say(ctx, caller, notice)
}

// say logs mindlog's own words, and returns them if the log has kept them. Words that
// it dropped, as in an excluded project, would be said again without end.
func (d *daemon) say(ctx context.Context, caller api.Caller, words *event.Event) (kept string, err error) {
	if ctx.Err() != nil {
		return "", ctx.Err() // the hook has given up, so they would reach no one
	}
	if err := d.ingest.Record(capture.Observation{Event: *words, Dir: caller.Dir}); err != nil {
		return "", err
	}
	err = d.store.Read(func(v *store.View) error {
		record, _ := v.Event(words.ID)
		kept = record.Text
		return nil
	})
	return kept, err
}
