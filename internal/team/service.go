// Package team shares projects between machines through PostgreSQL.
//
// Each machine writes one feed per project, which it alone changes, and reads the
// feeds of all others. A feed numbers its rows in the order of its commits, so no
// clock is ever compared and a reader's cursor is one number per feed.
package team

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/ingest"
	"github.com/mindlog/mindlog/store"
)

// Service syncs the shared projects of one store. It is safe for concurrent use.
type Service struct {
	home   home.Home
	store  *store.Store
	ingest *ingest.Ingester
	log    zerolog.Logger

	// turn admits one sync, or change of the shares, at a time.
	turn *semaphore.Weighted
	// failures holds why the last sync of each project failed.
	failures sync.Map
}

// NewService returns the service of a store.
func NewService(h home.Home, s *store.Store, in *ingest.Ingester, log zerolog.Logger) *Service {
	return &Service{home: h, store: s, ingest: in, log: log, turn: semaphore.NewWeighted(1)}
}

// Prepare creates or upgrades the schema.
func Prepare(ctx context.Context, caller api.Caller, arguments api.SyncArgs) (api.Prepared, error) {
	db, err := connect(ctx, newAddress(arguments.URL, arguments.Env, caller.Dir))
	if err != nil {
		return api.Prepared{}, err
	}
	defer db.close()
	return api.Prepared{Database: db.name, Schema: schemaVersion}, db.explain(db.migrate(ctx))
}

// Sync syncs the project that holds dir, or all that are shared. Given a URL, it
// first shares that project. What goes wrong with a database is in the result.
func (s *Service) Sync(ctx context.Context, dir string, arguments api.SyncArgs, progress func(api.SyncProgress)) (result api.Synced, err error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return result, err
	}
	defer s.turn.Release(1)
	runs, err := s.plan(ctx, dir, arguments)
	if err != nil {
		return result, err
	}
	for _, r := range runs {
		r.progress, r.result = progress, api.ProjectSync{Project: r.scope.Root, Database: r.share.Database}
		if err := r.sync(ctx, arguments.OnlyForget); err != nil {
			r.result.Error = err.Error()
		}
		if ctx.Err() != nil {
			return result, ctx.Err()
		}
		s.noteOutcome(r)
		result.Projects = append(result.Projects, r.result)
	}
	return result, nil
}

// plan returns a run for each project that the arguments stand for.
func (s *Service) plan(ctx context.Context, dir string, arguments api.SyncArgs) (runs []*run, err error) {
	if err := s.ingest.CatchUp(ctx); err != nil {
		return nil, err
	}
	caller := newAddress(arguments.URL, arguments.Env, dir)
	if arguments.All {
		shares, err := s.shares()
		for _, sh := range shares {
			runs = append(runs, &run{Service: s, share: sh, scope: s.scopeOf(sh), address: sh.Address.calledFrom(caller)})
		}
		return runs, err
	}
	if dir == "" {
		return nil, errors.New("the current folder no longer exists")
	}
	r := &run{Service: s, scope: s.ingest.Catalog().Scope(dir)}
	r.share, err = s.shareOf(r.scope)
	if arguments.URL == "" {
		r.address = r.share.Address.calledFrom(caller)
		return []*run{r}, err
	}
	if err != nil && !errors.Is(err, errNotShared) {
		return nil, err
	}
	shared := s.ingest.Catalog().Shared(dir)
	switch {
	case shared.ID == "" && (!shared.Shallow || shared.Origin == ""):
		return nil, fmt.Errorf("%s cannot be shared: clones find each other by their first commit, so it must be a git repository that has one", r.scope.Root)
	case s.ingest.Policy().Settings.ExcludesProject(r.scope.Root):
		return nil, fmt.Errorf("%s cannot be shared: the setting exclude.projects keeps it out of the log", r.scope.Root)
	}
	r.address, r.joining = caller, true
	r.share.Local, r.share.Identity, r.share.Origin, r.share.Address = r.scope.ID, shared.ID, shared.Origin, caller.toRemember()
	return []*run{r}, nil
}

// noteOutcome keeps a lasting failure to one line of the log.
func (s *Service) noteOutcome(r *run) {
	for _, notice := range r.result.Notices {
		s.log.Warn().Str("database", r.result.Database).Msg(s.ingest.Policy().Redactor.Text(notice))
	}
	if r.joining {
		return
	}
	if r.result.Error == "" {
		s.failures.Delete(r.share.Identity)
	} else if last, _ := s.failures.Swap(r.share.Identity, r.result.Error); last != r.result.Error {
		s.log.Warn().Str("error", r.result.Error).Msg("cannot sync")
	}
}
