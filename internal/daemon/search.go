package daemon

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
)

func (d *daemon) searchRoutes() {
	handle(d, api.Search, func(ctx context.Context, caller api.Caller, arguments api.SearchArgs) (found api.Found, err error) {
		err = d.ask(caller, func(q *query.Query) (err error) {
			found, err = q.Search(ctx, arguments)
			return err
		})
		return found, err
	})
}
