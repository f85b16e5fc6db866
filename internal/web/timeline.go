package web

import (
	"context"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

type timelineView struct {
	api.Timeline
	Days []day
	// Live means that the page ends with the newest entry. Filtered means that it
	// may leave entries out.
	Live, Filtered bool
}

type day struct {
	Name      string
	Stretches []stretch
}

// stretch is adjacent entries of one session.
type stretch struct {
	First api.Entry
	Title string
	Rows  []row
}

// row is an entry as a list shows it.
type row struct {
	api.Entry
	// Tool is that of a run, whose Text is then its target alone.
	Tool  string
	Focus bool
	// Pieces are the snippet of a search hit.
	Pieces []api.Piece
}

func newRow(entry api.Entry) row {
	const mostLines = 7
	r := row{Entry: entry}
	if tool, target, isRun := strings.Cut(entry.Text, " ("+string(entry.Status)+")"); isRun && entry.Kind == event.Did {
		r.Tool, r.Text = tool, strings.TrimPrefix(target, ": ")
	} else if lines := strings.SplitN(strings.TrimSpace(entry.Text), "\n", mostLines+2); len(lines) > mostLines+1 {
		r.Text, r.Truncated = strings.TrimSpace(strings.Join(lines[:mostLines], "\n"))+" …", true
	}
	return r
}

// Failed reports whether a run failed, or the check that it ran did.
func (r row) Failed() bool { return r.Status == event.Failed || r.Verdict == event.Fail }

func (p page) filter() api.Filter {
	filter := api.Filter{Project: p.Project, SessionID: p.Query.Get("session"), Since: p.Query.Get("since"), Until: p.Query.Get("until")}
	for _, kind := range p.Query["kind"] {
		filter.Kinds = append(filter.Kinds, event.Kind(kind))
	}
	return filter
}

func (v *viewer) timeline(ctx context.Context, p *page) error {
	if words := strings.TrimSpace(p.Query.Get("q")); words != "" {
		return v.search(ctx, p, words)
	}
	arguments := api.TimelineArgs{Filter: p.filter(), Failed: p.Query.Has("failed"),
		Before: p.Query.Get("before"), After: p.Query.Get("after"), At: p.Query.Get("at")}
	timeline, err := api.ViewTimeline.Call(ctx, v.client, arguments)
	view := timelineView{Timeline: timeline, Live: err == nil && arguments.Before+arguments.After+arguments.At == "",
		Filtered: arguments.Failed || len(arguments.Kinds) > 0 || arguments.SessionID+arguments.Since+arguments.Until != ""}
	for _, entry := range timeline.Entries {
		if name := entry.At.Local().Format("Monday 2 January 2006"); len(view.Days) == 0 || last(view.Days).Name != name {
			view.Days = append(view.Days, day{Name: name})
		}
		d := last(view.Days)
		if len(d.Stretches) == 0 || last(d.Stretches).First.SessionID != entry.SessionID || last(d.Stretches).First.Project != entry.Project {
			d.Stretches = append(d.Stretches, stretch{First: entry, Title: timeline.Titles[entry.SessionID]})
		}
		r := newRow(entry)
		r.Focus = entry.ID == timeline.Focus
		last(d.Stretches).Rows = append(last(d.Stretches).Rows, r)
	}
	p.Title, p.view, p.Data = "Timeline", "timeline", view
	return err
}

func last[T any](items []T) *T { return &items[len(items)-1] }

type searchView struct {
	Rows   []row
	Notice string
	// Previous and Next are pages, or 0.
	Previous, Next int
}

func (v *viewer) search(ctx context.Context, p *page, words string) error {
	const size, mostPages = 30, 20
	number := min(max(p.number("page"), 1), mostPages)
	arguments := api.SearchArgs{Query: words, Filter: p.filter(), Limit: number*size + 1}
	onlyFailed := p.Query.Has("failed")
	if onlyFailed {
		arguments.Kinds, arguments.Limit = []event.Kind{event.Did}, mostPages*size
	}
	found, err := api.Search.Call(ctx, v.client, arguments)
	hits := slices.DeleteFunc(found.Entries, func(hit api.Hit) bool { return onlyFailed && !row{Entry: hit.Entry}.Failed() })
	view := searchView{Notice: found.Notice, Previous: number - 1}
	if len(hits) > number*size && number < mostPages {
		view.Next = number + 1
	}
	for _, hit := range hits[min((number-1)*size, len(hits)):min(number*size, len(hits))] {
		r := newRow(hit.Entry)
		r.Pieces = hit.Pieces(hit.Snippet, 0)
		r.Truncated = len(hit.Snippet) < len(text.OneLine(hit.Text))
		view.Rows = append(view.Rows, r)
	}
	p.Title, p.view, p.Data = words, "search", view
	return err
}

func (v *viewer) entry(ctx context.Context, p *page) (err error) {
	if p.Data, err = api.ViewEntry.Call(ctx, v.client, p.Query.Get("id")); err != nil {
		return err
	}
	if p.Title, p.view = "Entry", "entry"; p.part {
		p.view = "whole"
	}
	return nil
}
