package team

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/disk"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/internal/project"
)

// sharesFile is kept apart from the store, so that no export holds a password.
const sharesFile = "team.json"

// A share is the user's agreement that a project goes to a database.
type share struct {
	// Local is the project's identity here, and Identity the one in the database.
	// They differ for a shallow clone.
	Local    string `json:"local"`
	Identity string `json:"identity"`
	Origin   string `json:"origin,omitzero"`
	Root     string `json:"root"`
	// Origins are those of the checkouts that the user was shown.
	Origins []string `json:"origins"`

	Address address `json:"address"`
	// Database is the name of the one agreed to, and DatabaseID that of its schema.
	Database   string    `json:"database"`
	DatabaseID string    `json:"database_id"`
	Synced     time.Time `json:"synced,omitzero"`
}

func (sh share) isOf(scope project.Scope) bool {
	return slices.Contains(scope.IDs(), sh.Local) || slices.Contains(scope.IDs(), sh.Identity)
}

func (s *Service) shares() (shares []share, err error) {
	path := s.home.File(sharesFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && json.Unmarshal(content, &shares) != nil { // its error might quote a password
		return nil, fmt.Errorf("%s is damaged: delete it, and share each project again with \"mindlog sync --url URL\"", path)
	}
	return shares, err
}

// setShare replaces the share of a project, or with none removes it.
func (s *Service) setShare(scope project.Scope, replacement ...share) error {
	shares, err := s.shares()
	if err != nil {
		return err
	}
	shares = append(slices.DeleteFunc(shares, func(sh share) bool { return sh.isOf(scope) }), replacement...)
	content, err := json.Marshal(shares, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return disk.WriteFile(s.home.File(sharesFile), content, []byte("\n"))
}

var errNotShared = errors.New("this project is not shared; \"mindlog sync --url postgres://…\" says what that would send, and asks")

func (s *Service) shareOf(scope project.Scope) (share, error) {
	shares, err := s.shares()
	if err != nil {
		return share{}, err
	}
	if at := slices.IndexFunc(shares, func(sh share) bool { return sh.isOf(scope) }); at >= 0 {
		return shares[at], nil
	}
	return share{}, errNotShared
}

// scopeOf finds a shared project, which may have moved or given way to another.
func (s *Service) scopeOf(sh share) project.Scope {
	catalog := s.ingest.Catalog()
	for _, root := range []string{sh.Root, catalog.Root(sh.Local)} {
		if paths.IsFolder(root) {
			if scope := catalog.Scope(root); sh.isOf(scope) {
				return scope
			}
		}
	}
	gone := project.Project{ID: sh.Local, Root: sh.Root}
	return project.Scope{Project: gone, Members: []project.Project{gone}}
}

// List returns the shared projects.
func (s *Service) List() (list api.Shares, err error) {
	shares, err := s.shares()
	for _, sh := range shares {
		listed := api.SharedProject{Project: s.scopeOf(sh).Root, Database: sh.Database, Synced: sh.Synced}
		if failure, ok := s.failures.Load(sh.Identity); ok {
			listed.Error = fmt.Sprint(failure)
		}
		list.Shares = append(list.Shares, listed)
	}
	slices.SortFunc(list.Shares, func(a, b api.SharedProject) int { return strings.Compare(a.Project, b.Project) })
	if settings := s.ingest.Policy().Settings.Sync; settings.Background {
		list.Background = settings.Interval.String()
	}
	return list, err
}

// Stop ends the share of the project that holds a folder.
func (s *Service) Stop(ctx context.Context, dir string) (api.SharedProject, error) {
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return api.SharedProject{}, err
	}
	defer s.turn.Release(1)
	scope := s.ingest.Catalog().Scope(dir)
	sh, err := s.shareOf(scope)
	if err != nil {
		return api.SharedProject{}, err
	}
	s.failures.Delete(sh.Identity)
	return api.SharedProject{Project: scope.Root, Database: sh.Database, Synced: sh.Synced}, s.setShare(scope)
}

// Two repositories that began as one starter have the same first commit, and so
// are one project in the log. Only their remotes tell them apart, so the user
// agrees to each remote.

// origins lists the remotes of the project's checkouts, where "" stands for none.
func (r *run) origins() []string {
	origins := []string{r.share.Origin}
	for _, checkout := range r.ingest.Catalog().Checkouts(r.scope) {
		origins = append(origins, checkout.Origin)
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// otherFolders lists the project's checkouts but the one that is synced from.
func (r *run) otherFolders() (folders []string) {
	for _, checkout := range r.ingest.Catalog().Checkouts(r.scope) {
		if checkout.Root != r.scope.Root {
			folders = append(folders, checkout.Root)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// checkOrigins refuses a checkout whose remote the user has not agreed to.
func (r *run) checkOrigins() error {
	for _, checkout := range r.ingest.Catalog().Checkouts(r.scope) {
		if !slices.Contains(r.share.Origins, checkout.Origin) {
			return fmt.Errorf("%s has this project's first commit, but not a remote that you agreed to share, and its work would leave too; "+
				"to see what that is and agree, give --url again", checkout.Root)
		}
	}
	return nil
}
