package web

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"fmt"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/mindlog/mindlog/internal/api"
)

var (
	//go:embed static
	static embed.FS
	//go:embed templates
	templateFiles embed.FS

	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(functions()).ParseFS(templateFiles, "templates/*.html"))
	})
)

// page is the dot of every template.
type page struct {
	Title, Tab string
	// Project is a root, or "all".
	Project  string
	Projects api.Projects
	Token    string
	Query    url.Values
	// Data is what the template named by view shows.
	Data any
	// Problem is a mistake that the reader can mend on the page itself.
	Problem string

	view, path string
	// part means that the script wants the view without the frame around it.
	part bool
}

// page serves what fill puts on a page, or else its error.
func (v *viewer) page(tab string, fill func(context.Context, *page) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p := &page{Tab: tab, Token: v.token, Query: r.URL.Query(), path: r.URL.Path, part: r.Header.Get("Mindlog-Part") != ""}
		projects, err := api.ViewProjects.Call(r.Context(), v.client, api.ProjectName(cmp.Or(p.Query.Get("project"), v.project)))
		p.Project = cmp.Or(projects.Root, v.project)
		p.Projects = projects
		if err == nil {
			err = fill(r.Context(), p)
		}
		status := statusOf(err)
		if err != nil {
			p.Problem = err.Error()
			if p.view == "" || status != http.StatusBadRequest {
				p.show(http.StatusText(status), "problem", nil)
			}
		}
		var body bytes.Buffer
		names := []string{"top", p.view, "bottom"}
		if p.part {
			names = names[1:2]
		}
		for _, name := range names {
			if err := templates().ExecuteTemplate(&body, name, p); err != nil {
				http.Error(w, err.Error(), http.StatusInternalServerError)
				return
			}
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(status)
		_, _ = body.WriteTo(w) // a reader who has left needs no page
	})
}

func statusOf(err error) int {
	if err == nil {
		return http.StatusOK
	}
	switch api.AsError(err).Code {
	case api.NotFound:
		return http.StatusNotFound
	case api.Invalid:
		return http.StatusBadRequest
	}
	return http.StatusInternalServerError
}

// show says what the page is called, which template draws it, and from what.
func (p *page) show(title, view string, data any) {
	p.Title = title
	p.view = view
	p.Data = data
}

func (p page) number(name string) int {
	n, _ := strconv.ParseInt(p.Query.Get(name), 10, 32) // anything else counts as none
	return max(int(n), 0)
}

// With is the page as the dot of a template that shows a part of it.
func (p page) With(data any) page {
	p.Data = data
	return p
}

// Has reports whether a parameter has the value.
func (p page) Has(name, value string) bool { return slices.Contains(p.Query[name], value) }

// To links to a path, with parameters as names and values. Empty ones are left out.
func (p page) To(path string, pairs ...any) string { return p.link(path, url.Values{}, pairs) }

// Here links to this page with some parameters changed, and no entry open.
func (p page) Here(pairs ...any) string {
	query := maps.Clone(p.Query)
	query.Del("open")
	return p.link(p.path, query, pairs)
}

// Jump links to an element on one of this list's pages.
func (p page) Jump(number int, id string) string {
	if number == max(p.number("page"), 1) {
		return "#" + id
	}
	return p.Here("page", number) + "#" + id
}

// Any reports whether one of the parameters is set.
func (p page) Any(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.Query.Get(name) != "" })
}

// link always names the project, so that a bookmark does not depend on the
// folder in which the viewer is next started.
func (p page) link(path string, query url.Values, pairs []any) string {
	for pair := range slices.Chunk(pairs, 2) {
		query.Set(fmt.Sprint(pair[0]), fmt.Sprint(pair[1]))
	}
	query.Set("project", cmp.Or(query.Get("project"), p.Project))
	query.Set("token", p.Token)
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	return path + "?" + query.Encode()
}

// pager is the links between the pages of a list.
type pager struct {
	api.Paging
	Noun, First, Previous, Next, Last string
}

// Pager pages by the named parameter. A line that is open stays behind.
func (p page) Pager(paging api.Paging, name, noun string) pager {
	links := pager{Paging: paging, Noun: noun}
	to := func(page int) string { return p.Here(name, page, "line", "", "version", "") }
	if paging.Page > 1 {
		links.First = to(1)
		links.Previous = to(paging.Page - 1)
	}
	if paging.End() < paging.Total {
		links.Next = to(paging.Page + 1)
		links.Last = to((paging.Total-1)/paging.Size + 1)
	}
	return links
}
