package daemon

import (
	"context"
	"errors"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/backup"
	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/internal/query"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/version"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

func (d *daemon) privacyRoutes() {
	handle(d, api.PreviewForget, d.previewForget)
	handle(d, api.Forget, d.forget)
	stream(d, api.Export, d.export)
}

func (d *daemon) previewForget(ctx context.Context, caller api.Caller, arguments api.ForgetArgs) (preview api.Forgotten, err error) {
	err = d.ask(ctx, caller, func(q *query.Query) error {
		what, exact, err := q.ForgetSelector(arguments)
		if err != nil {
			return err
		}
		preview = q.DescribePlan(ingest.PlanToForget(q.View, what), exact)
		if preview.Empty() && what.Session != "" && !d.ingest.WasForgotten(what.Session) {
			return api.Errorf(api.NotFound, `no session %.80q is recorded; "mindlog sessions --project all" lists them`, what.Session)
		}
		return nil
	})
	return preview, err
}

func (d *daemon) forget(ctx context.Context, caller api.Caller, arguments api.ForgetArgs) (result api.Forgotten, err error) {
	var what event.Forget
	err = d.ask(ctx, caller, func(q *query.Query) (err error) {
		what, arguments, err = q.ForgetSelector(arguments)
		return err
	})
	if err != nil {
		return result, err
	}
	plan, err := d.ingest.Forget(ctx, what)
	if err != nil {
		return result, err
	}
	d.queries.Rest()
	err = d.ask(ctx, caller, func(q *query.Query) error {
		result = q.DescribePlan(plan, arguments)
		result.Damage = q.View.Losses()
		return nil
	})
	result.Erased = true
	return result, err
}

// export reads the log a stretch at a time, so that a slow reader holds nothing
// up. An event that grows meanwhile comes twice, which a restore merges.
func (d *daemon) export(ctx context.Context, _ api.Caller, _ api.None, send func([]jsontext.Value) error) (api.None, error) {
	if err := d.ingest.CatchUp(ctx); errors.Is(err, store.ErrDiskFull) {
		d.log.Warn().Msg("exporting without what waits in the spool, since the disk is full")
	} else if err != nil {
		return api.None{}, err
	}
	sendOne := func(value any) error {
		line, err := render.JSON(value)
		if err != nil {
			return err
		}
		return send([]jsontext.Value{line})
	}
	err := sendOne(backup.Header{Format: backup.Format, Version: version.Version, At: time.Now().UTC().Truncate(time.Second)})
	var trailer backup.Trailer
	for position := uint64(0); err == nil; {
		var lines []jsontext.Value
		if lines, position, err = d.exportAfter(position); err != nil {
			break
		}
		if len(lines) == 0 {
			return api.None{}, sendOne(trailer)
		}
		trailer.Events += len(lines)
		err = send(lines)
	}
	return api.None{}, err
}

func (d *daemon) exportAfter(position uint64) (lines []jsontext.Value, last uint64, err error) {
	const stretch = 1 << 20
	err = d.store.Read(func(v *store.View) error {
		size := 0
		for record := range v.Log(position) {
			v.Load(&record.Event)
			line, err := render.JSON(&record.Event)
			if err != nil {
				return err
			}
			lines = append(lines, line)
			last = record.Position
			size += len(line)
			if size >= stretch {
				break
			}
		}
		return nil
	})
	return lines, last, err
}
