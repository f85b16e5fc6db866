package team

import (
	"context"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/store/event"
)

// source is a colleague's feed.
type source struct {
	ID                     int32
	Machine, Author, Epoch string
	Head                   int64
	Role                   string
	// OwnRole means that it is the role of this connection.
	OwnRole bool
}

// copiesOf lists the machines of a source's role that began as the same data folder.
func copiesOf(of source, sources []source) (machines []string) {
	original, _, _ := strings.Cut(of.Machine, "-")
	for _, other := range sources {
		if base, _, _ := strings.Cut(other.Machine, "-"); base == original && other.Role == of.Role {
			machines = append(machines, other.Machine)
		}
	}
	return machines
}

// bookmark is how far a source has been read.
type bookmark struct {
	Epoch  string `json:"epoch"`
	Number int64  `json:"number"`
}

// pull reads what is new in every other feed of the project.
func (r *run) pull(ctx context.Context) error {
	sources, err := rowsOf(ctx, r.db, pgx.RowToStructByPos[source], `SELECT id, machine, left(author, 200), epoch::text, head, owner::text, owner = current_user
		FROM mindlog.feeds WHERE project = $1 AND id <> $2 AND machine ~ '^[a-z0-9-]{1,64}$' ORDER BY id`, r.share.Identity, r.feed.id)
	for _, from := range sources {
		from.Author = displayName(from.Author, from.Machine)
		if err = r.pullFrom(ctx, from, sources); err != nil {
			break
		}
	}
	if r.result.Erased > 0 { // once, since it rewrites the store
		err = errors.Join(err, r.ingest.FinishErasing(ctx))
	}
	return err
}

func (r *run) pullFrom(ctx context.Context, from source, sources []source) error {
	name := r.stateName(from.Machine)
	var read bookmark
	if err := r.recall(name, &read); err != nil {
		return err
	}
	if read.Epoch != from.Epoch {
		read = bookmark{Epoch: from.Epoch}
	}
	for read.Number < from.Head {
		parcel := ingest.Parcel{Machine: from.Machine, Author: from.Author, Scope: r.scope,
			Identity: r.share.Identity, Copies: copiesOf(from, sources), Mine: from.OwnRole && from.Author == r.author}
		err := r.db.transact(ctx, snapshot, func(ctx context.Context) (err error) {
			read.Number, err = r.fetch(ctx, from, read.Number, &parcel)
			return err
		})
		if err != nil {
			return err
		}
		state, err := json.Marshal(read)
		if err != nil {
			return err
		}
		parcel.State = map[string][]byte{name: state}
		received, err := r.ingest.Receive(parcel)
		if err != nil {
			return err
		}
		r.report(from.Author, received)
	}
	return nil
}

// report adds what a parcel changed to the result.
func (r *run) report(author string, received ingest.Received) {
	r.result.Pulled.Entries += received.Entries
	r.result.Pulled.Edits += received.Edits
	r.result.Erased += received.Doomed
	if received.Entries+received.Edits > 0 && !slices.Contains(r.result.From, author) {
		r.result.From = append(r.result.From, author)
	}
	for _, refusal := range received.Refused {
		r.skip(author, refusal.ID, refusal.Reason)
	}
	if len(received.Apart) > 0 {
		r.notice("Events of %s name a session that another machine holds, such as %.40q. They are kept apart, in a session of their own.", author, received.Apart[0])
	}
	if received.Redated > 0 {
		r.notice("Events of %s are dated more than a day ahead of this machine's clock. They have the time of this sync instead.", author)
	}
	r.progress(r.result.SyncProgress)
}

// fetch fills a parcel with the batch that follows a number, and returns the last
// number that it covers. The sizes that rows claim bound the batch, and are then
// held against them.
func (r *run) fetch(ctx context.Context, from source, after int64, parcel *ingest.Parcel) (last int64, err error) {
	found, _ := r.db.Query(ctx, `
		SELECT number, CASE WHEN isfinite(at) THEN at WHEN at IS NOT NULL THEN '1900-01-01' END, size, left(id, 257), left(session, 4097),
			CASE WHEN size BETWEEN octet_length(body) AND $5 THEN body END
		FROM (SELECT *, sum(greatest(size, 0)) OVER (ORDER BY number) - size AS before
			FROM (SELECT * FROM mindlog.events WHERE feed = $1 AND number > $2 ORDER BY number LIMIT $3) page) summed
		WHERE before < $4 ORDER BY number`, from.ID, after, batchRows, batchBytes, maxEventSize)
	rows, err := pgx.CollectRows(found, pgx.RowToStructByPos[row]) // it has the query's error too
	if err != nil || len(rows) == 0 {
		return from.Head, err
	}
	events, problems := make([]event.Event, len(rows)), make([]error, len(rows))
	var hashes []string
	budget := 0
	for i, row := range rows {
		if row.At == nil {
			var erased event.Forget
			problems[i] = json.Unmarshal(row.Body, &erased)
			parcel.Forgotten = append(parcel.Forgotten, erased.IDs...)
		} else if events[i], problems[i] = row.parse(); problems[i] == nil {
			hashes, budget = append(hashes, hashesOf(&events[i])...), budget+int(row.Size)
		}
	}
	texts, err := r.fetchTexts(ctx, from, hashes, budget)
	if err != nil {
		return after, err
	}
	for i, row := range rows {
		if problems[i] == nil && row.At != nil {
			if problems[i] = row.load(&events[i], texts); problems[i] == nil {
				parcel.Events = append(parcel.Events, events[i])
			}
		}
		if problems[i] != nil {
			r.skip(from.Author, row.ID, problems[i])
		}
	}
	return rows[len(rows)-1].Number, nil
}

// hashesOf lists those of an event's hashes that have the form of one.
func hashesOf(e *event.Event) (hashes []string) {
	for _, blob := range e.Blobs() {
		if raw, err := hex.DecodeString(blob.Hash); err == nil && len(raw) == 16 {
			hashes = append(hashes, blob.Hash)
		}
	}
	return hashes
}

// fetchTexts returns the texts that match their hashes, up to budget bytes of them.
func (r *run) fetchTexts(ctx context.Context, from source, hashes []string, budget int) (map[string]string, error) {
	texts := map[string]string{}
	if len(hashes) == 0 {
		return texts, nil
	}
	slices.Sort(hashes)
	var hash string
	var body []byte
	// OFFSET 0 keeps it to a look-up per hash, even before the table has statistics.
	rows, _ := r.db.Query(ctx, `SELECT wanted, body FROM unnest($2::text[]) wanted,
		LATERAL (SELECT body FROM mindlog.blobs WHERE feed = $1 AND hash = wanted AND octet_length(body) <= $3 OFFSET 0) found`,
		from.ID, slices.Compact(hashes), maxEventSize)
	_, err := pgx.ForEachRow(rows, []any{&hash, &body}, func() error { // it has the query's error too
		if budget <= 0 {
			return nil
		}
		content, err := decompressor().DecodeAll(body, nil)
		budget -= len(content)
		if blob := (event.Blob{Text: string(content)}); err == nil && blob.Address() == hash {
			texts[hash] = blob.Text
		}
		return nil
	})
	return texts, err
}
