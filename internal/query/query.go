// Package query answers each question from the store and the analysers, in a file
// that is named after it or, for the viewer, after its page.
//
// [Query.Enter] resolves a question's project and file.
package query

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mindlog/mindlog/capture"
	"github.com/mindlog/mindlog/capture/redact"
	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/blame"
	"github.com/mindlog/mindlog/internal/checks/checklog"
	"github.com/mindlog/mindlog/internal/config"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/internal/turns"
	"github.com/mindlog/mindlog/store"
)

// Service holds what outlasts a question. It is safe for concurrent use.
type Service struct {
	Catalog *project.Catalog
	// Machine is the id of this machine's own events.
	Machine string
	traces  *blame.Cache
	// paged holds the changes whose later pages may be asked for.
	paged *lru.Cache[changeKey, attribution]
	// fixes holds those that searches have described, which costs more than the search.
	fixes *lru.Cache[fixKey, *api.Fix]
}

// NewService returns a service with empty caches, which saves files' blames in a folder.
func NewService(catalog *project.Catalog, machine, blames string) *Service {
	paged, _ := lru.New[changeKey, attribution](2) // it fails only for a size below 1
	fixes, _ := lru.New[fixKey, *api.Fix](256)
	return &Service{Catalog: catalog, Machine: machine, traces: blame.NewCache(blames), paged: paged, fixes: fixes}
}

// Rest drops the caches.
func (s *Service) Rest() {
	s.traces.Purge()
	s.paged.Purge()
	s.fixes.Purge()
}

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
	File    func() (blame.Place, error)
	// Send passes a part of the answer to a caller that asked for a stream.
	Send func(part any) error
	// Written is what the daemon records once the view is closed.
	Written []capture.Observation

	roots       map[string]string
	reader      *turns.Reader
	checkReader *checklog.Reader
}

func (q *Query) turns() *turns.Reader {
	if q.reader == nil {
		q.reader = turns.NewReader(q.View)
	}
	return q.reader
}

func (q *Query) checks() *checklog.Reader {
	if q.checkReader == nil {
		q.checkReader = checklog.NewReader(q.View)
	}
	return q.checkReader
}

// Enter binds a query to the project and the file that its arguments name. Each is
// resolved once, and a wrong one fails only an answer that depends on it.
func (q *Query) Enter(arguments any) api.Answerer {
	q.Project = sync.OnceValues(func() (Projects, error) {
		name := ""
		if about, ok := arguments.(api.AboutProject); ok {
			name = about.ProjectArgument()
		}
		return q.projects(name)
	})
	switch about := arguments.(type) {
	case api.AboutFile:
		q.File = sync.OnceValues(func() (blame.Place, error) { return q.locateFile(about.FileArgument()) })
	case api.FileArgs:
		q.File = sync.OnceValues(func() (blame.Place, error) { return q.viewedFile(about) })
	}
	return q
}

// within lowers a budget to the caller's.
func (q *Query) within(budget int) int { return min(budget, cmp.Or(q.Caller.Budget, budget)) }

// offsetOf reads a cursor that counts the items before a page.
func offsetOf(cursor string) (int, error) {
	from, err := strconv.ParseUint(strings.TrimPrefix(cmp.Or(cursor, "0"), offsetCursor), 10, 31)
	if err != nil {
		return 0, api.WrongArgument("cursor", "pass a result's next_cursor unchanged, or leave it out")
	}
	return int(from), nil
}
