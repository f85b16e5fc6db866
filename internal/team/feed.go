package team

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/mindlog/mindlog/store"
)

// feed is this machine's row of mindlog.feeds.
type feed struct {
	id           int32
	head, pushes int64
	stamp        string
	cursors      cursors
}

// cursors are sequence numbers of this machine's log. They are committed with the
// rows that they stand for, so the database alone says what it still lacks.
type cursors struct {
	// Pushed has one for each identity of the project here, since an import may
	// reveal that older events belong to it.
	Pushed map[string]uint64 `json:"pushed"`
	// Withdrawn is how far deletion records have been applied.
	Withdrawn uint64 `json:"withdrawn"`
}

// memory is what this machine knows of its feed, to check the database against.
type memory struct {
	Machine string `json:"machine"`
	Pushes  int64  `json:"pushes"`
	// Stamps are those of the last push known to be committed, and of a later one
	// whose outcome is unknown.
	Stamps []string `json:"stamps"`
	// Pushed repeats the feed's cursors, for a copy of the data folder to go on from.
	Pushed map[string]uint64 `json:"pushed"`
}

func (r *run) remember() error {
	encoded, err := json.Marshal(r.memory)
	if err != nil {
		return err
	}
	return r.store.Append(nil, map[string][]byte{r.stateName(): encoded})
}

// recall reads a state of the store into a value, if there is one.
func (r *run) recall(name string, into any) error {
	return r.store.Read(func(v *store.View) error {
		if state := v.State(name); state != nil {
			return json.Unmarshal(state, into)
		}
		return nil
	})
}

// openFeed finds or makes this machine's feed, and checks that it is as this
// machine left it.
func (r *run) openFeed(ctx context.Context) error {
	r.memory = memory{Machine: r.store.Machine()}
	if err := r.recall(r.stateName(), &r.memory); err != nil {
		return err
	}
	if err := r.readFeed(ctx); err != nil {
		return err
	}
	switch {
	case r.feed.pushes > 0 && r.feed.pushes >= r.memory.Pushes && !slices.Contains(r.memory.Stamps, r.feed.stamp):
		// Both copies give out the same sequence numbers, so they cannot share a feed.
		r.notice("This data folder is a copy or a restored backup: another has synced under the same id. It goes on as a new machine, " +
			"and cannot erase what the other has pushed.")
		r.memory = memory{Machine: r.store.Machine() + "-" + strings.ToLower(rand.Text()[:8]), Pushed: r.memory.Pushed}
		if err := r.remember(); err != nil {
			return err
		}
		return r.readFeed(ctx)
	case r.feed.pushes < r.memory.Pushes:
		r.notice("The database has lost what this machine last pushed, as after a restore. It goes there again.")
		// Colleagues' cursors may be past numbers that are now given out anew.
		return r.commit(ctx, r.feed.cursors, func(ctx context.Context) error {
			_, err := r.db.Exec(ctx, `UPDATE mindlog.feeds SET epoch = DEFAULT WHERE id = $1`, r.feed.id)
			return err
		})
	}
	return nil
}

func (r *run) readFeed(ctx context.Context) error {
	return r.db.transact(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(ctx context.Context) error {
		_, err := r.db.Exec(ctx, `INSERT INTO mindlog.feeds (project, machine, origin, author) SELECT $1, $2, $3, $4
			WHERE NOT EXISTS (SELECT FROM mindlog.feeds WHERE project = $1 AND machine = $2) ON CONFLICT DO NOTHING`,
			r.share.Identity, r.memory.Machine, r.share.Origin, r.author)
		if err != nil {
			return err
		}
		var f feed
		var owner, role string
		err = r.db.QueryRow(ctx, `SELECT id, head, pushes, stamp, cursors, owner, current_user FROM mindlog.feeds WHERE project = $1 AND machine = $2`,
			r.share.Identity, r.memory.Machine).Scan(&f.id, &f.head, &f.pushes, &f.stamp, &f.cursors, &owner, &role)
		if f.pushes == 0 && r.memory.Pushes == 0 {
			f.cursors.Pushed = r.memory.Pushed
		}
		if r.feed = f; err == nil && owner != role {
			return fmt.Errorf("this machine's events belong to the role %q; connect as that role, or have the schema's owner set "+
				"the owner of row %d of mindlog.feeds to %q", owner, f.id, role)
		}
		return err
	})
}

var errOvertaken = errors.New("another push under this machine's id came first; sync again")

// commit runs a change of the feed, which may add rows, in the transaction that
// moves its cursors. After an error the run must end.
func (r *run) commit(ctx context.Context, next cursors, change func(context.Context) error) error {
	stamp := rand.Text()
	err := r.db.transact(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(ctx context.Context) error {
		// A machine that vanishes must not keep its row locked.
		if _, err := r.db.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '5min'`); err != nil {
			return err
		}
		updated, err := r.db.Exec(ctx, `UPDATE mindlog.feeds SET pushes = pushes + 1, stamp = $3, cursors = $4, author = $5 WHERE id = $1 AND stamp = $2`,
			r.feed.id, r.feed.stamp, stamp, next, r.author)
		if err != nil {
			return err
		}
		if updated.RowsAffected() == 0 {
			return errOvertaken
		}
		if err := change(ctx); err != nil {
			return err
		}
		// The row's lock shows that every earlier push has ended, as feed.stamp says.
		r.memory.Stamps = []string{r.feed.stamp, stamp}
		return r.remember()
	})
	if err != nil {
		return err
	}
	r.feed.pushes, r.feed.stamp, r.feed.cursors = r.feed.pushes+1, stamp, next
	r.memory.Pushes, r.memory.Stamps, r.memory.Pushed = r.feed.pushes, []string{stamp}, next.Pushed
	return r.remember()
}

// insert gives rows the feed's next numbers. It is part of a commit.
func (r *run) insert(ctx context.Context, rows []row) error {
	if len(rows) == 0 {
		return nil
	}
	var (
		times                []*time.Time
		sizes                []int32
		ids, sessions, blobs []string
		bodies               [][]byte
	)
	for _, row := range rows {
		times, sizes, ids, sessions = append(times, row.At), append(sizes, row.Size), append(ids, row.ID), append(sessions, row.Session)
		blobs, bodies = append(blobs, strings.Join(row.blobs, ",")), append(bodies, row.Body)
	}
	_, err := r.db.Exec(ctx, `
		WITH moved AS (UPDATE mindlog.feeds SET head = $2::bigint + cardinality($5::text[]) WHERE id = $1)
		INSERT INTO mindlog.events (feed, number, at, size, id, session, blobs, body)
		SELECT $1, $2 + n, at, size, id, session, string_to_array(blobs, ','), body
		FROM unnest($3::timestamptz[], $4::int[], $5, $6::text[], $7::text[], $8::bytea[]) WITH ORDINALITY AS new (at, size, id, session, blobs, body, n)
		ON CONFLICT (feed, id) DO UPDATE SET (number, at, size, session, blobs, body) =
			(excluded.number, excluded.at, excluded.size, excluded.session, excluded.blobs, excluded.body)`,
		r.feed.id, r.feed.head, times, sizes, ids, sessions, blobs, bodies)
	r.feed.head += int64(len(rows))
	return err
}
