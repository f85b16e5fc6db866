package query

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/sessions"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// sessionChars is what a model is given for each session of a list, of usualSessions at least.
const sessionChars, usualSessions = 620, 20

// Sessions answers mindlog_sessions.
func (q *Query) Sessions(ctx context.Context, arguments api.SessionsArgs) (api.Sessions, error) {
	if arguments.SessionID != "" {
		return q.handoff(arguments.SessionID)
	}
	if arguments.Limit < 0 {
		return api.Sessions{}, api.WrongArgument("limit", "cannot be negative")
	}
	from, err := offsetOf(arguments.Cursor)
	if err != nil {
		return api.Sessions{}, err
	}
	listed, notice, err := q.listSessions(ctx, arguments)
	if err != nil {
		return api.Sessions{}, err
	}

	page := listed[min(from, len(listed)):]
	if arguments.Limit > 0 {
		page = page[:min(len(page), arguments.Limit)]
	}
	whole := make([]api.Session, len(page))
	for i, s := range page {
		whole[i] = q.sumUp(s.Session)
		whole[i].Match = s.match
	}
	build := func(n int, room sessionRoom) api.Sessions {
		answer := api.Sessions{Total: len(listed), Notice: notice}
		for _, s := range whole[:n] {
			answer.Sessions = append(answer.Sessions, room.fit(s))
		}
		if from+n < len(listed) {
			answer.NextCursor = strconv.Itoa(from + n)
		}
		return answer
	}
	if q.Caller.Budget == 0 {
		return api.Sessions{Sessions: whole, Total: len(listed), Notice: notice, NextCursor: build(len(whole), sessionRooms[0]).NextCursor}, nil
	}

	for _, room := range sessionRooms {
		if answer := build(len(whole), room); render.Fits(answer, q.within(sessionChars*max(len(whole), usualSessions))) {
			return answer, nil
		}
	}
	return render.Most(q.Caller.Budget, len(whole), func(n int) api.Sessions { return build(n, sessionRooms[len(sessionRooms)-1]) }), nil
}

// listedSession has, if words were asked for, the snippet that fits them best.
type listedSession struct {
	store.Session
	match string
}

// listSessions applies the filters. The last active come first, or the best matches.
func (q *Query) listSessions(ctx context.Context, arguments api.SessionsArgs) (listed []listedSession, notice string, err error) {
	selected, err := q.selection(api.Filter{Since: arguments.Since, Until: arguments.Until, Project: arguments.Project})
	if err != nil {
		return nil, "", err
	}
	belongs := func(s store.Session) bool {
		return selected.projects.All || shareAny(s.Projects, selected.projects.IDs)
	}
	if arguments.Path != "" {
		edits, err := q.editsUnder(arguments.Path, arguments.Project, selected)
		if err != nil {
			return nil, "", err
		}
		belongs = func(s store.Session) bool { return edits[s.ID] != nil }
	}
	byID := map[string]store.Session{}
	for _, s := range q.View.BareSessions() {
		inPeriod := !s.Last.Before(selected.since) && (selected.until.IsZero() || !s.First.After(selected.until))
		if s.Entries+s.Edits > 0 && belongs(s) && inPeriod {
			listed = append(listed, listedSession{Session: s})
			byID[s.ID] = s
		}
	}

	if strings.TrimSpace(arguments.Query) != "" {
		query := q.textQuery(arguments.Query, narrowed{selection: selection{projects: selected.projects}, above: q.projectsAbove(selected.projects)})
		query.BySession = true
		found, err := q.View.Search(ctx, query)
		if err != nil {
			return nil, "", err
		}

		listed = nil
		for _, hit := range found.Hits {
			if s, ok := byID[hit.Session]; ok {
				listed = append(listed, listedSession{s, q.fromRoot(hit.Snippet, &hit.Event)})
				delete(byID, s.ID)
			}
		}
		notice = strings.TrimSpace(searchNotice(found, query))
	}
	if len(listed) == 0 && arguments.Query+arguments.Path+arguments.Since+arguments.Until != "" {
		notice = cmp.Or(notice, "No session fits.")
	}
	return listed, notice, nil
}

// handoff gives one session with its brief, for another agent to go on from.
func (q *Query) handoff(argument string) (api.Sessions, error) {
	id, notice, err := q.session(argument)
	if err != nil {
		return api.Sessions{}, err
	}
	stored, ok := q.View.BareSession(id)
	if !ok {
		return api.Sessions{Notice: cmp.Or(notice, fmt.Sprintf("Nothing recorded: there is no session %.80q.", id))}, nil
	}

	session := q.sumUp(stored)
	if reply := q.lastSaid(id).Text; reply != "" {
		session.Outcome = opening(reply, 1200) // where it stopped matters most to whoever goes on
	}
	if q.Caller.Budget > 0 {
		session = sessionRoom{items: 20, words: 1200}.fit(session)
	}
	session.Handoff = q.briefOf(id, q.recordOfSession(id), compaction.BriefOptions{})
	return api.Sessions{Sessions: []api.Session{session}, Total: 1, Notice: notice}, nil
}

// describeSession gives what a session is called, and when and where it was.
func (q *Query) describeSession(s store.Session) api.Session {
	return q.nameSession(s, sessions.DigestOf(q.View, s.ID))
}

func (q *Query) nameSession(s store.Session, digest sessions.Digest) api.Session {
	const titleChars = 200
	// The summary's times only ever widen, and may be those of a hook's record
	// that the transcript's has since replaced.
	for end, backward := range map[*time.Time]bool{&s.First: false, &s.Last: true} {
		for key := range q.View.Keys(store.Range{Lines: store.SessionLines(s.ID), Backward: backward}) {
			*end = key.At()
			break
		}
	}
	title := digest.Title
	if title == "" {
		title = q.turns().Title(s.ID)
	}
	return api.Session{ID: s.ID, Host: s.Host, Author: s.Author, Project: q.root(s.Project),
		Started: s.First, Last: s.Last, Entries: s.Entries, Edits: s.Edits, Title: opening(title, titleChars)}
}

// sumUp adds to describeSession what the session did, and where it stands.
func (q *Query) sumUp(s store.Session) api.Session {
	const outcomeChars = 300
	digest := sessions.DigestOf(q.View, s.ID)
	session := q.nameSession(s, digest)
	session.Commits = digest.Commits
	session.Check = q.checks().OfSession(s.ID)
	session.Outcome = opening(q.lastSaid(s.ID).Text, outcomeChars)

	// Plans and scratch files lie outside the project, and come last.
	var elsewhere []string
	for _, file := range digest.Files {
		name, inside := file.Path, file.Project == s.Project
		if root := q.root(file.Project); !inside && root != "" {
			name = path.Join(root, file.Path)
			if relative, ok := paths.Rel(session.Project, name); ok {
				name = relative
				inside = true
			}
		}
		if inside {
			session.Files = append(session.Files, name)
		} else {
			elsewhere = append(elsewhere, name)
		}
	}
	session.Files = append(session.Files, elsewhere...)
	session.Branch = q.branchOf(s, digest)
	return session
}

// branchOf is the last that a session's prompts, edits or commits name.
func (q *Query) branchOf(s store.Session, digest sessions.Digest) string {
	const searched = 10
	for e := range q.newest(searched, store.SessionLines(s.ID), event.Heard, event.Edited) {
		if e.Key().Compare(digest.BranchAt) < 0 {
			break
		}
		if e.Branch != "" && (e.Project == s.Project || e.Edit == nil) {
			return e.Branch
		}
	}
	return digest.Branch
}

// lastSaid is the last thing that a session's main agent said, if it said anything.
func (q *Query) lastSaid(session string) store.Record {
	for said := range q.View.Events(store.Range{Lines: store.SessionLines(session), Kinds: []event.Kind{event.Said}, Backward: true}) {
		if said.Agent == "" {
			return said
		}
	}
	return store.Record{}
}

// A sessionRoom is how many files, commits and failing tests a session may name, and
// how many characters a text may have.
type sessionRoom struct{ items, words int }

// sessionRooms are tried in turn until a list fits.
var sessionRooms = []sessionRoom{{8, 300}, {5, 240}, {4, 180}, {3, 150}, {2, 130}, {2, 100}, {1, 100}, {1, 80}, {1, 60}}

func (r sessionRoom) fit(s api.Session) api.Session {
	oneLine := func(words string) string { return opening(text.OneLine(words), r.words) }
	s.Started = s.Started.Truncate(time.Second)
	s.Last = s.Last.Truncate(time.Second)
	s.Title = oneLine(s.Title)
	s.Outcome = oneLine(s.Outcome)
	s.Match = text.Shorten(s.Match, 2*r.words) // the words stand a third of the way in

	s.MoreFiles = max(len(s.Files)-r.items, 0)
	s.Files = s.Files[:len(s.Files)-s.MoreFiles]
	s.MoreCommits = max(len(s.Commits)-r.items, 0)
	s.Commits = slices.Clone(s.Commits[s.MoreCommits:])
	for i, subject := range s.Commits {
		s.Commits[i] = oneLine(subject)
	}

	s.Check = api.BriefCheck(s.Check)
	s.Check.Command = text.Shorten(s.Check.Command, r.words/2)
	return s
}
