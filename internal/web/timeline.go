package web

import (
	"context"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/capture"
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
	// Cause is that of an entry that woke the agent.
	Cause event.Cause
	// Pieces are the snippet of a search hit, and Marks the words of it that match.
	Pieces []api.Piece
	Marks  string
	Open   *whole
}

func newRow(entry api.Entry) row {
	const mostLines = 7
	r := row{Entry: entry}
	tool, target, isRun := strings.Cut(entry.Text, " ("+string(entry.Status)+")")
	lines := strings.SplitN(strings.TrimSpace(entry.Text), "\n", mostLines+2)
	switch {
	case isRun && entry.Kind == event.Did:
		r.Tool = tool
		r.Text = strings.TrimPrefix(target, ": ")
	case len(lines) > mostLines+1 && !strings.HasPrefix(entry.Text, capture.Marker): // mindlog's own words are short
		r.Text = strings.TrimSpace(strings.Join(lines[:mostLines], "\n")) + " …"
		r.Truncated = true
	}
	return r
}

// Label names what woke the agent, where its kind alone would mislead.
func (r row) Label() string {
	return map[event.Cause]string{event.Noticed: "notice", event.Nudged: "held", event.Compacted: "compacted"}[r.Cause]
}

func (p page) filter() api.Filter {
	filter := api.Filter{Project: p.Project, SessionID: p.Query.Get("session"), Since: p.Query.Get("since"), Until: p.Query.Get("until")}
	for _, kind := range p.Query["kind"] {
		filter.Kinds = append(filter.Kinds, event.Kind(kind))
	}
	return filter
}

func (v *viewer) timeline(ctx context.Context, p *page) error {
	if strings.TrimSpace(p.Query.Get("q")) != "" {
		return v.search(ctx, p)
	}
	arguments := api.TimelineArgs{Filter: p.filter(), Failed: p.Query.Has("failed"),
		Before: p.Query.Get("before"), After: p.Query.Get("after"), At: p.Query.Get("at")}
	newest := !p.Any("before", "after", "at")
	timeline, err := api.ViewTimeline.Call(ctx, v.client, arguments)

	// A bookmark of the newest page outlasts the time that its open entry is on it.
	isOpen := func(entry api.Entry) bool { return p.Has("open", entry.ID) }
	if err == nil && newest && p.Any("open") && !slices.ContainsFunc(timeline.Entries, isOpen) {
		newest = false
		arguments.At = p.Query.Get("open")
		timeline, err = api.ViewTimeline.Call(ctx, v.client, arguments)
	}

	rows := make([]row, len(timeline.Entries))
	for i, entry := range timeline.Entries {
		rows[i] = newRow(entry)
		rows[i].Focus = entry.ID == timeline.Focus
		rows[i].Cause = timeline.Causes[entry.ID]
	}
	if err == nil {
		err = v.open(ctx, p, rows)
	}
	p.show("Timeline", "timeline", timelineView{Timeline: timeline, Days: daysOf(rows, timeline.Titles), Live: err == nil && newest,
		Filtered: p.Any("kind", "failed", "session", "since", "until")})
	return err
}

func daysOf(rows []row, titles map[string]string) (days []day) {
	for _, r := range rows {
		name := r.At.Local().Format("Monday 2 January 2006")
		if len(days) == 0 || last(days).Name != name {
			days = append(days, day{Name: name})
		}
		d := last(days)
		if len(d.Stretches) == 0 || last(d.Stretches).First.SessionID != r.SessionID || last(d.Stretches).First.Project != r.Project {
			d.Stretches = append(d.Stretches, stretch{First: r.Entry, Title: titles[r.SessionID]})
		}
		last(d.Stretches).Rows = append(last(d.Stretches).Rows, r)
	}
	return days
}

func last[T any](items []T) *T { return &items[len(items)-1] }

type searchView struct {
	Rows   []row
	Notice string
	// Previous and Next are pages, or 0.
	Previous, Next int
}

func (v *viewer) search(ctx context.Context, p *page) error {
	const size, mostPages = 30, 20
	number := min(max(p.number("page"), 1), mostPages)
	arguments := api.SearchArgs{Query: strings.TrimSpace(p.Query.Get("q")), Filter: p.filter(), Limit: number*size + 1}
	if p.Query.Has("failed") {
		arguments.Kinds = nil
		arguments.Only = api.Failures
	}
	found, err := api.Search.Call(ctx, v.client, arguments)

	hits := found.Entries
	view := searchView{Notice: found.Notice, Previous: number - 1}
	if len(hits) > number*size && number < mostPages {
		view.Next = number + 1
	}
	for _, hit := range hits[min((number-1)*size, len(hits)):min(number*size, len(hits))] {
		view.Rows = append(view.Rows, hitRow(hit))
	}
	if err == nil {
		err = v.open(ctx, p, view.Rows)
	}
	p.show(arguments.Query, "search", view)
	return err
}

func hitRow(hit api.Hit) row {
	r := newRow(hit.Entry)
	r.Pieces = hit.Pieces(hit.Snippet, 0)
	r.Truncated = len(hit.Snippet) < len(text.OneLine(hit.Text))

	var marks text.Distinct
	for _, piece := range r.Pieces {
		if piece.Match {
			marks.Add(piece.Text)
		}
	}
	r.Marks = strings.Join(marks.Items, " ")
	return r
}
