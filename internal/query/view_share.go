package query

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/provenance"
)

// ViewShare counts a file's lines. A file that cannot be read is no failure of a list.
func (q *Query) ViewShare(ctx context.Context, arguments api.FileArgs) (share api.Share, _ error) {
	f, err := q.viewedFile(arguments)
	if err == nil {
		share, err = withTrace(ctx, q, f, func(trace *blame.File) (api.Share, error) {
			spans, err := trace.AllSpans()
			return shareOf(trace, spans), err
		})
	}
	if err != nil {
		share = api.Share{Unread: "not shown"}
	}
	return share, nil
}

func shareOf(trace *blame.File, spans []provenance.Span) (share api.Share) {
	for _, span := range spans {
		count := span.End - span.Start + 1
		share.Lines += count
		switch span.Kind {
		case provenance.Agent:
			share.Agent += count
		case provenance.Uncertain:
			share.Uncertain += count
		}
	}

	switch {
	case share.Lines > 0:
	case trace.Omitted != "":
		share.Unread = string(trace.Omitted)
	case trace.Exists():
		share.Unread = "empty"
	default:
		share.Unread = "lines unknown"
	}
	return share
}
