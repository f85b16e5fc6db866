package web

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
)

type sessionsView struct {
	api.Sessions
	Paging api.Paging
}

func (v *viewer) sessions(ctx context.Context, p *page) error {
	const size, mostPages = 30, 1 << 20
	list := func(page int) (api.Sessions, error) {
		return api.ListSessions.Call(ctx, v.client, api.SessionsArgs{Project: p.Project, Query: p.Query.Get("q"), Path: strings.TrimSpace(p.Query.Get("path")),
			Since: p.Query.Get("since"), Until: p.Query.Get("until"), Limit: size, Cursor: strconv.Itoa((page - 1) * size)})
	}
	number := min(max(p.number("page"), 1), mostPages)
	listed, err := list(number)
	paging := api.NewPaging(number, size, listed.Total)
	if err == nil && paging.Page != number {
		listed, err = list(paging.Page)
	}
	p.show("Sessions", "sessions", sessionsView{listed, paging})
	return err
}

type sessionView struct {
	api.SessionView
	// Plot and Compacted are nil for a long session, whose page must not wait for them.
	Plot      *plot
	Compacted *api.Compactions
}

func (v *viewer) session(ctx context.Context, p *page) error {
	const longSession = 100
	session, err := api.ViewSession.Call(ctx, v.client, api.SessionArgs{ID: p.Query.Get("id"), Project: p.Project, Page: p.number("page")})
	if err != nil {
		return err
	}

	view := sessionView{SessionView: session}
	if view.Entries < longSession {
		if view.Plot, err = v.plot(ctx, view.ID); err != nil {
			return err
		}
	}
	if view.Entries < longSession && view.Compactions > 0 {
		compacted, err := api.ViewCompactions.Call(ctx, v.client, view.ID)
		if err != nil {
			return err
		}
		view.Compacted = &compacted
	}
	p.show(cmp.Or(text.Head(view.Title, 60), "Session"), "session", view)
	return nil
}

func (v *viewer) compactions(ctx context.Context, p *page) error {
	compacted, err := api.ViewCompactions.Call(ctx, v.client, p.Query.Get("id"))
	p.show("Compactions", "compactions", compacted)
	return err
}

func (v *viewer) growth(ctx context.Context, p *page) error {
	plot, err := v.plot(ctx, p.Query.Get("id"))
	p.show("Context", "plot", plot)
	return err
}

func (v *viewer) plot(ctx context.Context, session string) (*plot, error) {
	growth, err := api.ViewGrowth.Call(ctx, v.client, session)
	return newPlot(session, growth.Points), err
}
