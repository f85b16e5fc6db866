package web

import (
	"cmp"
	"context"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

type sessionsView struct {
	Sessions []api.Session
	Paging   api.Paging
}

func (v *viewer) sessions(ctx context.Context, p *page) error {
	const size, mostPages = 50, 1 << 20
	number := min(max(p.number("page"), 1), mostPages)
	listed, err := api.ListSessions.Call(ctx, v.client, api.SessionsArgs{Project: p.Project, Limit: number * size})
	paging := api.NewPaging(number, size, listed.Total)
	p.Title, p.view, p.Data = "Sessions", "sessions", sessionsView{listed.Sessions[paging.Start():paging.End()], paging}
	return err
}

type sessionView struct {
	api.SessionView
	// Plot is nil for a long session, whose page must not wait for it.
	Plot *plot
}

func (v *viewer) session(ctx context.Context, p *page) (err error) {
	const longSession = 300
	var view sessionView
	view.SessionView, err = api.ViewSession.Call(ctx, v.client, api.SessionArgs{ID: p.Query.Get("id"), Project: p.Project, Page: p.number("page")})
	if err == nil && view.Entries < longSession {
		view.Plot, err = v.plot(ctx, view.ID)
	}
	if err == nil {
		p.Title, p.view, p.Data = cmp.Or(text.Head(view.Title, 60), "Session"), "session", view
	}
	return err
}

func (v *viewer) growth(ctx context.Context, p *page) (err error) {
	p.Title, p.view = "Context", "plot"
	p.Data, err = v.plot(ctx, p.Query.Get("id"))
	return err
}

func (v *viewer) plot(ctx context.Context, session string) (*plot, error) {
	growth, err := api.ViewGrowth.Call(ctx, v.client, session)
	return newPlot(growth.Points), err
}
