package store

import (
	"context"
	"fmt"
	"maps"

	"github.com/mindlog/mindlog/store/projection"
)

// Projected is a projection's keys at one moment.
type Projected struct {
	projection.Reader
	// View is the log at that moment, which may be later than that of the view that
	// awaited it. A position or an id from the keys is to be looked up here.
	View *View

	name    string
	earlier *Projected
}

// Await waits until a projection has had every record of the view, and returns
// its keys, which last as long as the view. Any number of views read them side by side.
func (v *View) Await(ctx context.Context, p projection.Projection) (*Projected, error) {
	for known := v.awaited; known != nil; known = known.earlier {
		if known.name == p.Name() {
			return known, nil
		}
	}
	f, err := v.db.follower(p)
	if err != nil {
		return nil, err
	}
	err = f.use(ctx, func(*View) error {
		if err := f.flush(); err != nil {
			return err
		}
		later := v.db.newView(v.ctx)
		keys := &keyspace{prefix: f.keys.prefix, view: later, unsaved: maps.Clone(f.keys.unsaved)}
		v.awaited = &Projected{keys, later, p.Name(), v.awaited}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return v.awaited, nil
}

// Projection is Await in the manner of the view's other reads: if it fails, it
// gives no keys, and the error is kept for Read to return.
func (v *View) Projection(p projection.Projection) projection.Reader {
	keys, err := v.Await(v.ctx, p)
	if err != nil {
		v.fail(err)
		return &keyspace{prefix: keyspacePrefix(""), view: v}
	}
	return keys
}

// Building reports, without waiting, that Await would take long: the projection is
// new, or is taking in an import.
func (v *View) Building(p projection.Projection) bool {
	f := v.db.followers[p.Name()]
	return f != nil && f.building.Load()
}

// Use is Await for a projection that answers from memory. It calls use with the
// open index, which meanwhile takes no record and no other question.
func (v *View) Use(ctx context.Context, p projection.Projection, use func(projection.Index, projection.Log) error) error {
	f, err := v.db.follower(p)
	if err != nil {
		return err
	}
	return f.use(ctx, func(later *View) error { return use(f.index, logReader{later}) })
}

func (db *database) follower(p projection.Projection) (*follower, error) {
	if f := db.followers[p.Name()]; f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("the store was opened without the projection %q", p.Name())
}

// ViewOf returns the view behind the Log that a store has given to a projection.
func ViewOf(log projection.Log) *View { return log.(logReader).View }

// RecordOf is the store's own form of a record that it has given to a projection.
func RecordOf(r *projection.Record) *Record { return &Record{Event: r.Event, Position: r.Position} }

// logReader is a view as a projection sees it.
type logReader struct{ *View }

func (l logReader) Record(position uint64) (projection.Record, bool) {
	record, ok := l.View.Record(position)
	return projection.Record{Event: record.Event, Position: record.Position}, ok
}

func (l logReader) Event(id string) (projection.Record, bool) {
	record, ok := l.View.Event(id)
	return projection.Record{Event: record.Event, Position: record.Position}, ok
}
