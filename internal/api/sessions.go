package api

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/text"
)

// ListSessions asks for the sessions of a project.
const ListSessions Method[SessionsArgs, Sessions] = "sessions"

// SessionsArgs are the arguments of mindlog_sessions.
type SessionsArgs struct {
	Query     string `json:"query,omitzero" jsonschema:"Words that they hold."`
	Path      string `json:"path,omitzero" jsonschema:"A file or folder they edited."`
	Since     string `json:"since,omitzero" jsonschema:"A date, or an age such as 1w."`
	Until     string `json:"until,omitzero" jsonschema:"As since."`
	Project   string `json:"project,omitzero" jsonschema:"A folder, or all."`
	Limit     int    `json:"limit,omitzero" jsonschema:"How many."`
	Cursor    string `json:"cursor,omitzero" jsonschema:"A next_cursor."`
	SessionID string `json:"session_id,omitzero" jsonschema:"One, with its handoff."`
}

// ProjectArgument implements AboutProject.
func (a SessionsArgs) ProjectArgument() string { return a.Project }

// FileArgument implements AboutFile.
func (a SessionsArgs) FileArgument() string { return a.Path }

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
	// Title is the host's own, a plan's heading, or the first request with substance.
	Title  string `json:"title,omitzero"`
	Branch string `json:"branch,omitzero"`
	// Files has the most edited first, and Commits are subjects, oldest first. The
	// counts are of those that were left out.
	Files       []string `json:"files,omitempty"`
	MoreFiles   int      `json:"more_files,omitzero"`
	Commits     []string `json:"commits,omitempty"`
	MoreCommits int      `json:"more_commits,omitzero"`
	Check       Check    `json:"check,omitzero"`
	// Outcome is the opening of the last reply.
	Outcome string `json:"outcome,omitzero"`
	// Match is a snippet of the entry that fits a query best.
	Match string `json:"match,omitzero"`
	// Handoff is the session's brief, for another agent to go on from.
	Handoff string `json:"handoff,omitzero"`
}

// Sessions lists sessions: the most recently active first, or the best match.
type Sessions struct {
	Sessions []Session `json:"sessions,omitempty"`
	// Total counts those beyond the limit too.
	Total      int    `json:"total"`
	NextCursor string `json:"next_cursor,omitzero"`
	// Notice says what was inferred or guessed, or why there is no session.
	Notice string `json:"notice,omitzero"`
}

// Render writes each session as a line that names it, and its work below.
func (r Sessions) Render(p *render.Page) {
	switch {
	case r.Notice != "":
		p.Hang(render.Dim.On(r.Notice))
	case len(r.Sessions) == 0 && p.ForAgent:
		p.Line(`No sessions recorded here. The project "all" has the others.`)
	case len(r.Sessions) == 0:
		p.Line(`No sessions recorded here. "mindlog init" starts recording; --project all shows other projects.`)
	}

	if len(r.Sessions) > 0 && !p.ForAgent {
		p.Line(render.Bold.On(sessionRow(p, "SESSION", "LAST ACTIVE", "HOST", "ENTRIES", "EDITS", "PROJECT", "TITLE")))
	}
	for i, s := range r.Sessions {
		if i > 0 && p.ForAgent {
			p.Line()
		}
		s.render(p)
	}

	switch {
	case r.NextCursor != "" && p.ForAgent:
		p.Line()
		p.Linef("%d in all. More: repeat the call with cursor=%q", r.Total, r.NextCursor)
	case r.NextCursor != "":
		p.Line(render.Dim.On(fmt.Sprintf("%d more: --limit 0 lists all", r.Total-len(r.Sessions))))
	}
}

// pipedWidth is that of a list that goes to no terminal.
const pipedWidth = 140

// sessionRow keeps, on a narrow terminal, the columns that tell sessions apart.
func sessionRow(p *render.Page, session, last, host string, entries, edits any, project, title string) string {
	const wide = 110
	project = text.Shorten(project, 16)
	line := fmt.Sprintf("%-13s  %-16s  %-11s  %7v  %5v  %-16s  %s", session, last, host, entries, edits, project, title)
	if p.Width > 0 && p.Width < wide {
		line = fmt.Sprintf("%-13s  %-16s  %-16s  %s", session, last, project, title)
	}
	return text.Shorten(strings.TrimRight(line, " "), cmp.Or(p.Width, pipedWidth))
}

func (s Session) render(p *render.Page) {
	// A person's list has a line for each part. One session alone is shown whole.
	fitted := func(words string) string {
		const label = 12
		if p.ForAgent || s.Handoff != "" {
			return words
		}
		return text.Shorten(text.OneLine(words), max(cmp.Or(p.Width, pipedWidth)-label, label))
	}

	last := s.Last.Local().Format("2006-01-02 15:04")
	title := text.OneLine(s.Title)
	if s.Author != "" {
		title = s.Author + ": " + title
	}
	if p.ForAgent {
		p.Linef("%s · last active %s · %s · %s", s.ID, last, s.Host, cmp.Or(s.Project, "no project"))
		field(p, "title", render.Cyan, title)
	} else {
		p.Line(render.Cyan.On(sessionRow(p, ShortSession(s.ID), last, s.Host, s.Entries, s.Edits, filepath.Base(cmp.Or(s.Project, "-")), title)))
	}

	field(p, "match", render.Magenta, fitted(s.Match))
	field(p, "branch", render.Dim, s.Branch)
	field(p, "files", render.Blue, fitted(listWithMore(s.Files, ", ", s.MoreFiles, "more")))
	field(p, "commits", render.Yellow, fitted(listWithMore(s.Commits, "; ", s.MoreCommits, "earlier")))
	if ink, ran := map[checks.State]render.Ink{checks.Failed: render.Red, checks.Passed: render.Green, checks.Stale: render.Yellow}[s.Check.State]; ran {
		field(p, "check", ink, fitted(s.Check.String()))
	}
	field(p, "outcome", render.Green, fitted(s.Outcome))
	verbatim(p, "Handoff", s.Handoff)
}

func listWithMore(items []string, separator string, more int, what string) string {
	list := strings.Join(items, separator)
	if more > 0 {
		list += fmt.Sprintf(" (and %d %s)", more, what)
	}
	return list
}
