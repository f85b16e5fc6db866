// Package query answers each question from the store and the analysers.
package query

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/store"
)

// Service holds what outlasts a question. It is safe for concurrent use.
type Service struct {
	Catalog *project.Catalog
	// Machine is the id of this machine's own events.
	Machine string
	blame   blameCache
}

// NewService returns a service with empty caches.
func NewService(catalog *project.Catalog, machine string) *Service {
	return &Service{Catalog: catalog, Machine: machine}
}

// Rest drops the caches.
func (s *Service) Rest() { s.blame.rest() }

// Query is one question: who asks, and the log as it was at that moment.
type Query struct {
	*Service
	View     *store.View
	Caller   api.Caller
	Settings config.Settings
	Redactor *redact.Redactor
	Now      time.Time
	// Project and File are set by Enter.
	Project func() (Projects, error)
	File    func() (File, error)
	// Written is what the daemon records once the view is closed.
	Written []capture.Observation

	roots map[string]string
}

// allProjects is the value of a project argument that means every project.
const allProjects = "all"

// folder resolves a project argument. It is empty for all projects.
func (q *Query) folder(argument string) string {
	switch {
	case argument == allProjects, argument == "" && q.Caller.AllProjects:
		return ""
	case argument == "~" || strings.HasPrefix(argument, "~/"):
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, argument[1:])
		}
	case filepath.IsAbs(argument), strings.Contains(argument, ":"), strings.HasPrefix(argument, "/"):
		return argument
	}
	return filepath.Join(q.Caller.Dir, argument)
}

// projects lists the identities that a project argument stands for, and reports
// whether it stands for all.
func (q *Query) projects(argument string) (ids []string, all bool, err error) {
	dir := q.folder(argument)
	if dir == "" {
		return q.View.Projects(), true, nil
	}
	if _, err := os.Stat(dir); err != nil && argument != "" {
		if dir, err = q.recordedRoot(argument, dir); err != nil {
			return nil, false, err
		}
	}
	return q.Catalog.Scope(dir).IDs(), false, nil
}

// recordedRoot resolves a project argument that is no folder here: the path of a
// project that has gone, or the name of just one. It never falls back on the
// project around it, whose memory would then pass for the one that was meant.
func (q *Query) recordedRoot(argument, dir string) (string, error) {
	path := worktree.Locate(dir).Path
	if scope := q.Catalog.Scope(dir); scope.Root == path && q.anyEventIn(projectLines(scope.IDs())) {
		return dir, nil
	}
	var named []string
	for _, id := range q.View.Projects() {
		switch root := q.root(id); {
		case root == path:
			return dir, nil
		case root != "" && filepath.Base(root) == argument && !slices.Contains(named, root):
			named = append(named, root)
		}
	}
	switch len(named) {
	case 0:
		return "", api.Unknown("project", "%.200q is no folder and no recorded project; give a folder's path, or %q", argument, allProjects)
	case 1:
		return named[0], nil
	}
	return "", api.Unknown("project", "%d projects are called %q, such as %s and %s; give a path", len(named), argument, named[0], named[1])
}

func (q *Query) anyEventIn(lines []store.Line) bool {
	for range q.View.Keys(store.Range{Lines: lines}) {
		return true
	}
	return false
}

func projectLines(ids []string) []store.Line {
	lines := make([]store.Line, len(ids))
	for i, id := range ids {
		lines[i] = store.ProjectLine(id)
	}
	return lines
}

// root is where a project is, for display.
func (q *Query) root(id string) string {
	root, known := q.roots[id]
	if !known {
		if q.roots == nil {
			q.roots = map[string]string{}
		}
		root = q.Catalog.Root(id)
		q.roots[id] = root
	}
	return root
}

// ParseTime reads the value of the named argument: a time, a date or an age. A
// date stands for its first moment, or its last if endOfDay.
func ParseTime(name, value string, now time.Time, endOfDay bool) (time.Time, error) {
	if value = strings.TrimSpace(value); value == "" {
		return time.Time{}, nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateTime, "2006-01-02T15:04", "2006-01-02 15:04"} {
		if at, err := time.ParseInLocation(layout, value, now.Location()); err == nil {
			return at, nil
		}
	}
	if back, named := map[string]int{"today": 0, "yesterday": -1}[value]; named {
		value = now.AddDate(0, 0, back).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, value, now.Location()); err == nil {
		if endOfDay {
			return day.AddDate(0, 0, 1).Add(-time.Millisecond), nil
		}
		return day, nil
	}
	if age, err := time.ParseDuration(value); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	days := map[byte]int{'d': 1, 'w': 7}[value[len(value)-1]]
	if n, err := strconv.ParseUint(value[:len(value)-1], 10, 16); err == nil && days > 0 {
		return now.AddDate(0, 0, -days*int(n)), nil
	}
	return time.Time{}, api.WrongArgument(name, "%.60q is not a time; give RFC 3339 (2026-03-01T09:00:00Z), a date (2026-03-01) or an age (2h, 3d)", value)
}
