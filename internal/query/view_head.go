package query

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
)

// ViewHead is the log's last position, which tells a page that it has changed.
func (q *Query) ViewHead(context.Context, api.None) (uint64, error) { return q.View.Head(), nil }
