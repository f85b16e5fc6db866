package team

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/mindlog/mindlog/internal/forget"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// withdraw erases from the feed what the user has forgotten since the last time,
// and lists the erased ids there for colleagues. Deletion records name other
// projects and their sessions, so they are matched here, and never sent.
func (r *run) withdraw(ctx context.Context) error {
	records, reached, err := r.newDeletions()
	if err != nil || len(records) == 0 {
		return err
	}
	if err := r.ingest.FinishErasing(ctx); err != nil {
		return err
	}
	ids, remaining, err := r.forgottenIDs(ctx, forget.NewSet(records))
	if err != nil {
		return err
	}
	const idsPerRow = 2000
	var lists []row
	for part := range slices.Chunk(ids, idsPerRow) {
		body, err := json.Marshal(event.Forget{IDs: part})
		if err != nil {
			return err
		}
		lists = append(lists, row{ID: rand.Text(), Size: int32(len(body)), Body: body})
	}
	err = r.commit(ctx, cursors{r.feed.cursors.Pushed, reached}, func(ctx context.Context) error {
		if len(ids) == 0 {
			return nil
		}
		if _, err := r.db.Exec(ctx, `DELETE FROM mindlog.events WHERE feed = $1 AND id = ANY ($2)`, r.feed.id, ids); err != nil {
			return err
		}
		_, err := r.db.Exec(ctx, `DELETE FROM mindlog.blobs WHERE feed = $1 AND hash IN (
			SELECT hash FROM mindlog.blobs WHERE feed = $1 EXCEPT SELECT unnest(blobs) COLLATE "C" FROM mindlog.events WHERE feed = $1)`, r.feed.id)
		if err != nil {
			return err
		}
		return r.insert(ctx, lists)
	})
	if err == nil {
		r.result.Withdrawn, r.result.Remaining = len(ids), remaining
	}
	return err
}

// newDeletions lists the user's own deletion records that the feed has not seen.
func (r *run) newDeletions() (records []event.Event, reached uint64, err error) {
	err = r.store.Read(func(v *store.View) error {
		reached = v.Head()
		for key := range v.Keys(store.Range{Lines: []store.Line{store.KindLine(event.Forgot)}}) {
			if key.Position() <= r.feed.cursors.Withdrawn {
				continue
			}
			if record, ok := v.Record(key.Position()); ok && record.Author == "" {
				records = append(records, record.Event)
			}
		}
		return nil
	})
	return records, reached, err
}

// forgottenIDs finds the feed's events that are covered and gone from the log. It
// takes both: retention removes events that the team keeps, and a deletion record
// from a backup erases nothing. It also counts those in other feeds of the user's
// role or name, which this machine may have had from an export, and cannot erase.
func (r *run) forgottenIDs(ctx context.Context, deletions *forget.Set) (ids []string, remaining int, err error) {
	var elsewhere []string
	err = r.db.transact(ctx, snapshot, func(ctx context.Context) error {
		e := event.Event{Project: r.share.Local}
		rows, _ := r.db.Query(ctx, `SELECT e.feed, e.id, e.session, e.at FROM mindlog.feeds f JOIN mindlog.events e ON e.feed = f.id
			WHERE f.project = $1 AND (f.owner = current_user OR f.author = $2) AND isfinite(e.at)`, r.share.Identity, r.author)
		var feed int32
		_, err := pgx.ForEachRow(rows, []any{&feed, &e.ID, &e.Session, &e.At}, func() error { // it has the query's error too
			switch {
			case !deletions.Covers(&e):
			case feed == r.feed.id:
				ids = append(ids, e.ID)
			default:
				elsewhere = append(elsewhere, e.ID)
			}
			return nil
		})
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	err = r.store.Read(func(v *store.View) error {
		kept := func(id string) bool {
			_, found := v.Event(id)
			return found
		}
		ids, elsewhere = slices.DeleteFunc(ids, kept), slices.DeleteFunc(elsewhere, kept)
		return nil
	})
	return ids, len(elsewhere), err
}
