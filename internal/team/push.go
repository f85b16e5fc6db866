package team

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// push sends the events that are past the feed's cursors, a batch at a time.
func (r *run) push(ctx context.Context) error {
	out := r.newOutgoing()
	for more := true; more; {
		var events []event.Event
		var reached uint64
		var err error
		if events, reached, more, err = r.nextBatch(out); err != nil {
			return err
		}
		// After the batch is read, since a checkout is sighted before its events are logged.
		if err := r.checkOrigins(); err != nil {
			return err
		}
		next := cursors{Pushed: map[string]uint64{}, Withdrawn: r.feed.cursors.Withdrawn}
		maps.Copy(next.Pushed, r.feed.cursors.Pushed)
		for id := range out.roots {
			next.Pushed[id] = max(next.Pushed[id], reached)
		}
		if maps.Equal(next.Pushed, r.feed.cursors.Pushed) {
			return nil
		}
		if err := r.send(ctx, out, events, next); err != nil {
			return err
		}
	}
	return nil
}

// nextBatch loads the next events to leave, and says how far into the log it looked.
func (r *run) nextBatch(out *outgoing) (events []event.Event, reached uint64, more bool, err error) {
	pushed, from := r.feed.cursors.Pushed, uint64(math.MaxUint64)
	for id := range out.roots {
		from = min(from, pushed[id])
	}
	err = r.store.Read(func(v *store.View) error {
		reached = v.Head()
		size := 0
		for record := range v.Log(from) {
			if record.Position <= pushed[record.Project] || !out.selects(&record.Event) {
				continue
			}
			v.Load(&record.Event)
			events, size = append(events, record.Event), size+record.Size()
			if more = len(events) == batchRows || size >= batchBytes; more {
				reached = record.Position
				break
			}
		}
		return nil
	})
	return events, reached, more, err
}

func (r *run) send(ctx context.Context, out *outgoing, events []event.Event, next cursors) error {
	var rows []row
	var amount api.Amount
	texts := map[string]string{}
	for i := range events {
		e := &events[i]
		out.prepare(e)
		if encoded, err := encode(e, texts); err != nil {
			r.skip("this machine", e.ID, err)
		} else {
			rows = append(rows, encoded)
			count(&amount, e)
		}
	}
	err := r.commit(ctx, next, func(ctx context.Context) error {
		if err := r.insertBlobs(ctx, texts); err != nil {
			return err
		}
		return r.insert(ctx, rows)
	})
	if err == nil {
		r.result.Pushed.Entries += amount.Entries
		r.result.Pushed.Edits += amount.Edits
		r.progress(r.result.SyncProgress)
	}
	return err
}

// insertBlobs sends those texts that the feed does not have.
func (r *run) insertBlobs(ctx context.Context, texts map[string]string) error {
	if len(texts) == 0 {
		return nil
	}
	rows, _ := r.db.Query(ctx, `SELECT wanted FROM unnest($2::text[]) wanted
		WHERE NOT EXISTS (SELECT FROM mindlog.blobs WHERE feed = $1 AND hash = wanted OFFSET 0)`, r.feed.id, slices.Collect(maps.Keys(texts)))
	missing, err := pgx.CollectRows(rows, pgx.RowTo[string]) // it has the query's error too
	if err != nil || len(missing) == 0 {
		return err
	}
	bodies := make([][]byte, len(missing))
	for i, hash := range missing {
		bodies[i] = compressor().EncodeAll([]byte(texts[hash]), nil)
	}
	_, err = r.db.Exec(ctx, `INSERT INTO mindlog.blobs (feed, hash, body) SELECT $1, * FROM unnest($2::text[], $3::bytea[])`, r.feed.id, missing, bodies)
	return err
}
