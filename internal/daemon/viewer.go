package daemon

import (
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/query"
)

func (d *daemon) viewerRoutes() {
	question(d, api.ViewHead, func(q *query.Query, _ api.None) (uint64, error) { return q.View.Head(), nil })
	question(d, api.ViewProjects, (*query.Query).ViewProjects)
	question(d, api.ViewTimeline, (*query.Query).ViewTimeline)
	question(d, api.ViewEntry, (*query.Query).ViewEntry)
	question(d, api.ViewFiles, (*query.Query).ViewFiles)
	question(d, api.ViewShare, (*query.Query).ViewShare)
	question(d, api.ViewFile, (*query.Query).ViewFile)
	question(d, api.ViewReason, (*query.Query).ViewReason)
	question(d, api.ViewSession, (*query.Query).ViewSession)
	question(d, api.ViewGrowth, (*query.Query).ViewGrowth)
	handle(d, api.ExportAgentTrace, func(ctx context.Context, caller api.Caller, _ api.None) (trace api.AgentTrace, err error) {
		err = d.ask(caller, func(q *query.Query) (err error) {
			trace, err = q.AgentTrace(ctx)
			return err
		})
		return trace, err
	})
}
