package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/user"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/project"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store"
	"github.com/mindlog/mindlog/store/event"
)

// A run is one sync of one project.
type run struct {
	*Service
	share   share
	scope   project.Scope
	address address
	// joining is set from when the user gives a URL until the share is saved.
	joining bool

	db     *database
	author string
	feed   feed
	memory memory

	result   api.ProjectSync
	progress func(api.SyncProgress)
}

func (r *run) sync(ctx context.Context, onlyForget bool) error {
	if err := r.connect(ctx); err != nil {
		return err
	}
	defer r.db.close()
	r.result.Database = r.db.name
	return r.db.explain(r.exchange(ctx, onlyForget))
}

func (r *run) connect(ctx context.Context) (err error) {
	if r.db, err = connect(ctx, r.address); err != nil {
		return err
	}
	r.author = r.findAuthor(ctx)
	switch {
	case !r.joining && r.db.name != r.share.Database:
		err = fmt.Errorf("the project is shared through %s, and its address now leads here; to agree to that, give --url again", r.share.Database)
	case r.share.Identity == "":
		r.share.Identity, err = r.identityByOrigin(ctx)
	}
	if err != nil {
		defer r.db.close()
	}
	return r.db.explain(err)
}

func (r *run) exchange(ctx context.Context, onlyForget bool) error {
	if err := r.db.migrate(ctx); err != nil {
		return err
	}
	if err := r.openFeed(ctx); err != nil {
		return err
	}
	// Only now that the database has taken a write does anything change here.
	if r.share.Database == r.db.name && r.share.DatabaseID != r.db.id {
		r.notice("The database has been made anew. This machine's events go to it again.")
	}
	if r.joining || r.share.DatabaseID != r.db.id {
		if err := r.saveShare(); err != nil {
			return err
		}
	}
	if err := r.withdraw(ctx); err != nil || onlyForget {
		return err
	}
	if err := r.push(ctx); err != nil {
		return err
	}
	if err := r.pull(ctx); err != nil {
		return err
	}
	if r.result.Pulled != (api.Amount{}) { // so that the next sync need not walk past them
		if err := r.push(ctx); err != nil {
			return err
		}
	}
	r.share.Synced = time.Now().UTC().Truncate(time.Second)
	return r.saveShare()
}

func (r *run) saveShare() error {
	if r.joining {
		r.share.Origins = r.origins()
	}
	r.share.Root, r.share.Database, r.share.DatabaseID, r.joining = r.scope.Root, r.db.name, r.db.id, false
	return r.setShare(r.scope, r.share)
}

// identityByOrigin is for a shallow clone, which cannot see its root commit.
func (r *run) identityByOrigin(ctx context.Context) (string, error) {
	if r.db.version > 0 {
		found, err := rowsOf(ctx, r.db, pgx.RowTo[string], `SELECT project FROM mindlog.feeds WHERE origin = $1 ORDER BY id LIMIT 1`, r.share.Origin)
		if err != nil {
			return "", err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return "", errors.New(`this clone is shallow, and no full clone of the same remote has synced yet; run "git fetch --unshallow" first`)
}

func (r *run) findAuthor(ctx context.Context) string {
	name := r.ingest.Policy().Settings.Sync.Author
	if name == "" {
		name, _ = git.Output(ctx, r.scope.Root, "", "config", "user.name") // it may be unset
	}
	if account, err := user.Current(); strings.TrimSpace(name) == "" && err == nil {
		name = account.Username
	}
	return displayName(name, r.store.Machine())
}

// displayName makes one short, harmless line of an author's name, and never an empty one.
func displayName(author, machine string) string {
	const longest = 80
	return cmp.Or(text.Head(text.Visible(text.OneLine(event.ValidText(author))), longest), machine)
}

func (r *run) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.result.Notices, text) {
		r.result.Notices = append(r.result.Notices, text)
	}
}

// skip counts an event that cannot be synced, and gives the reasons for the first few.
func (r *run) skip(whose, id string, reason error) {
	const reasonsGiven = 5
	if r.result.Skipped++; r.result.Skipped <= reasonsGiven {
		r.notice("Event %.40q of %s was skipped: %.200s.", id, whose, reason)
	}
}

// stateName names what the store keeps about this project in this database.
func (r *run) stateName(parts ...string) string {
	return "team/" + event.NewID(append([]string{r.db.id, r.share.Identity}, parts...)...)
}

// Preview says what sharing the caller's project sends.
func (s *Service) Preview(ctx context.Context, caller api.Caller, arguments api.SyncArgs) (api.SyncPreview, error) {
	arguments.All = false
	runs, err := s.plan(ctx, caller.Dir, arguments)
	if err != nil {
		return api.SyncPreview{}, err
	}
	r := runs[0]
	if err := r.connect(ctx); err != nil {
		return api.SyncPreview{}, err
	}
	preview := api.SyncPreview{Project: r.scope.Root, Database: r.db.name, Encrypted: r.db.encrypted(), Author: r.author,
		Folders: r.otherFolders(), Agreed: r.share.Database == r.db.name && r.checkOrigins() == nil}
	r.db.close()
	out, sessions, files := r.newOutgoing(), map[string]bool{}, map[string]bool{}
	err = s.store.Read(func(v *store.View) error {
		for record := range v.Log(0) {
			e := &record.Event
			if !out.selects(e) {
				continue
			}
			if count(&preview.Amount, e); preview.First.IsZero() || e.At.Before(preview.First) {
				preview.First = e.At
			}
			if sessions[e.Session] = true; e.Edit != nil {
				files[e.Edit.Path] = true
			}
		}
		return nil
	})
	delete(sessions, "")
	preview.Sessions, preview.Files = len(sessions), len(files)
	return preview, err
}

func count(amount *api.Amount, e *event.Event) {
	if e.Kind == event.Edited {
		amount.Edits++
	} else if e.Kind.IsEntry() {
		amount.Entries++
	}
}
