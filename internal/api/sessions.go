package api

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// ListSessions asks for the sessions of a project.
const ListSessions Method[SessionsArgs, Sessions] = "sessions"

// SessionsArgs select sessions.
type SessionsArgs struct {
	Project string `json:"project,omitzero"`
	Limit   int    `json:"limit,omitzero"`
}

// ProjectArgument implements AboutProject.
func (a SessionsArgs) ProjectArgument() string { return a.Project }

// Session sums up one conversation.
type Session struct {
	ID      string    `json:"id"`
	Host    string    `json:"host,omitzero"`
	Author  string    `json:"author,omitzero"`
	Project string    `json:"project,omitzero"`
	Started time.Time `json:"started"`
	Last    time.Time `json:"last"`
	Entries int       `json:"entries"`
	Edits   int       `json:"edits"`
	// Title is the beginning of the first prompt.
	Title string `json:"title,omitzero"`
}

// Sessions lists sessions, the most recently active first.
type Sessions struct {
	Sessions []Session `json:"sessions,omitempty"`
	// Total counts those beyond the limit too.
	Total int `json:"total"`
}

// Render writes a table.
func (r Sessions) Render(p *render.Page) {
	if len(r.Sessions) == 0 {
		p.Line(`No sessions recorded here. "mindlog init" starts recording; --project all shows other projects.`)
		return
	}
	// A narrow terminal keeps the columns that tell sessions apart.
	const wide = 110
	row := func(session, last, host string, entries, edits any, project, title string) string {
		project = text.Shorten(project, 16)
		line := fmt.Sprintf("%-13s  %-16s  %-11s  %7v  %5v  %-16s  %s", session, last, host, entries, edits, project, title)
		if p.Width > 0 && p.Width < wide {
			line = fmt.Sprintf("%-13s  %-16s  %-16s  %s", session, last, project, title)
		}
		line = text.Shorten(strings.TrimRight(line, " "), cmp.Or(p.Width, 140))
		return line
	}
	p.Line(render.Bold.On(row("SESSION", "LAST ACTIVE", "HOST", "ENTRIES", "EDITS", "PROJECT", "FIRST REQUEST")))
	for _, s := range r.Sessions {
		project, title := "-", strings.Join(strings.Fields(s.Title), " ")
		if s.Project != "" {
			project = filepath.Base(s.Project)
		}
		if s.Author != "" {
			title = s.Author + ": " + title
		}
		p.Line(row(ShortSession(s.ID), s.Last.Local().Format("2006-01-02 15:04"), s.Host, s.Entries, s.Edits, project, title))
	}
	if more := r.Total - len(r.Sessions); more > 0 {
		p.Line(render.Dim.On(fmt.Sprintf("%d more: --limit 0 lists all", more)))
	}
}
