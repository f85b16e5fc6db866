package api

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

// ListSessions asks for the sessions of a project.
const ListSessions Method[SessionsArgs, Sessions] = "sessions"

// SessionsArgs select sessions.
type SessionsArgs struct {
	Project string `json:"project,omitzero"`
	Limit   int    `json:"limit,omitzero"`
}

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
func (r Sessions) Render(p *Page) {
	if len(r.Sessions) == 0 {
		p.Line(`No sessions recorded here. "mindlog init" starts recording; --project all shows other projects.`)
		return
	}
	const row = "%-13s  %-16s  %-11s  %7v  %5v  %-16s  "
	p.Line(Bold.On(fmt.Sprintf(row+"%s", "SESSION", "LAST ACTIVE", "HOST", "ENTRIES", "EDITS", "PROJECT", "FIRST REQUEST")))
	for _, s := range r.Sessions {
		project, _ := Shorten(filepath.Base(s.Project), 16)
		columns := fmt.Sprintf(row, ShortSession(s.ID), s.Last.Local().Format("2006-01-02 15:04"), s.Host, s.Entries, s.Edits, project)
		title := strings.Join(strings.Fields(s.Title), " ")
		if s.Author != "" {
			title = s.Author + ": " + title
		}
		title, _ = Shorten(title, max(p.Width-len(columns), 50))
		p.Line(columns, title)
	}
	if more := r.Total - len(r.Sessions); more > 0 {
		p.Line(Dim.On(fmt.Sprintf("%d more: --limit 0 lists all", more)))
	}
}
