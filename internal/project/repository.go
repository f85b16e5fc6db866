package project

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/paths"
)

// How long git may take to find a root commit, which means reading the whole
// history: the first time, and when an earlier answer can stand in.
const (
	firstLookLimit = 10 * time.Second
	laterLookLimit = 300 * time.Millisecond
)

type gitFolder struct{ path, stamp string }

// repository is what is known about one git folder.
type repository struct {
	id string
	// gitMark recognises the git folder itself.
	gitMark string
	// origin is the remote of that name, as a path or as host/path.
	origin string
	// mainRoot is the checkout that holds the git folder, if one does.
	mainRoot string

	changed   time.Time // the git folder's modification time when git was asked
	notBefore time.Time // when it may be asked again
}

// at is the repository as seen in one of its checkouts.
func (r *repository) at(root string) sighting {
	marks := []string{r.gitMark, folderMark(root), name(byOrigin, r.origin)}
	return sighting{Project{r.id, root}, slices.DeleteFunc(marks, func(m string) bool { return m == "" })}
}

// repository identifies the repository of a place, asking git only when the
// answer may have changed.
func (c *Catalog) repository(place worktree.Place) *repository {
	key := gitFolder{place.GitDir, place.Stamp}
	repo := c.repos[key]
	if repo == nil {
		repo = c.recall(key)
		c.repos[key] = repo
	}
	info, err := os.Stat(key.path)
	if err != nil || info.ModTime().Equal(repo.changed) || time.Now().Before(repo.notBefore) {
		return repo
	}
	if paths.Stamp(key.path) != key.stamp {
		return repo // another repository has taken the path since the hook fired
	}
	limit := firstLookLimit
	if repo.id != repo.gitMark && key.stamp != "" {
		limit = laterLookLimit
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	start := time.Now()
	repo.changed = info.ModTime()
	repo.examine(ctx, key.path)
	if repo.id != repo.gitMark && key.stamp != "" || ctx.Err() != nil {
		repo.notBefore = time.Now().Add(5*time.Second + 200*time.Since(start))
	}
	return repo
}

// recall starts from what the log says about a git folder.
func (c *Catalog) recall(key gitFolder) *repository {
	mark := localName(byGitDir, key.path, key.stamp)
	repo := &repository{id: mark}
	if key.stamp != "" {
		repo.gitMark = mark
		for _, s := range c.sightings {
			if s.mark(byGitDir) == mark {
				repo.id = s.ID
			}
		}
	}
	if filepath.Base(key.path) == ".git" {
		repo.mainRoot = filepath.Dir(key.path)
	} else if root, ok := strings.CutSuffix(key.path, filepath.FromSlash("/.jj/repo/store/git")); ok {
		repo.mainRoot = root
	}
	return repo
}

func (r *repository) examine(ctx context.Context, gitDir string) {
	url, _ := git.Output(ctx, gitDir, "", "--git-dir=.", "config", "--get", "remote.origin.url")
	r.origin = canonicalRemote(strings.TrimSpace(url), r.mainRoot)
	if isShallow(gitDir) {
		source := worktree.Place{}
		if filepath.IsAbs(r.origin) {
			source = worktree.Locate(r.origin)
		}
		if source.Root != r.origin || source.GitDir == "" || isShallow(source.GitDir) {
			if r.origin != "" {
				r.id = name(byOrigin, r.origin)
			}
			return
		}
		gitDir = source.GitDir
	}
	if commit := rootCommit(ctx, gitDir); commit != "" {
		r.id = name(byRootCommit, commit)
	}
}

func isShallow(gitDir string) bool {
	info, err := os.Stat(filepath.Join(gitDir, "shallow"))
	return err == nil && info.Size() > 0
}

// rootCommit is the start of the main line. It follows first parents, so that a
// project merged in does not count, and prefers the default branch to whatever
// is checked out, so that an orphan branch does not either.
func rootCommit(ctx context.Context, gitDir string) string {
	const tips = "refs/remotes/origin/HEAD\nrefs/heads/main\nrefs/heads/master\nHEAD\n"
	found, _ := git.Output(ctx, gitDir, tips, "--git-dir=.", "cat-file", "--batch-check")
	if !strings.Contains(found, " commit ") && filepath.Base(filepath.Dir(gitDir)) == "store" { // Jujutsu's own has no HEAD
		found, _ = git.Output(ctx, gitDir, "", "--git-dir=.", "for-each-ref", "--count=1",
			"--format=%(objectname) %(objecttype) 0", "refs/remotes/*/main", "refs/remotes/*/master", "refs/heads")
	}
	for line := range strings.Lines(found) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[1] == "commit" {
			root, _ := git.Output(ctx, gitDir, "", "--git-dir=.", "rev-list", "--first-parent", "--max-parents=0", fields[0], "--")
			return strings.TrimSpace(root)
		}
	}
	return ""
}

// canonicalRemote spells all addresses of one remote alike, without any password.
func canonicalRemote(url, checkout string) string {
	scheme, address, hasScheme := strings.Cut(url, "://")
	if !hasScheme {
		address = url
	}
	colon := strings.IndexByte(address, ':')
	scpLike := !hasScheme && colon > 1 && !strings.Contains(address[:colon], "/")
	switch {
	case address == "":
		return ""
	case scpLike:
		address = address[:colon] + "/" + strings.TrimPrefix(address[colon+1:], "/")
	case !hasScheme || scheme == "file":
		if !filepath.IsAbs(address) {
			address = filepath.Join(checkout, address)
		}
		return strings.TrimSuffix(paths.Real(address), string(filepath.Separator)+".git")
	}
	host, path, _ := strings.Cut(address, "/")
	host, _, _ = strings.Cut(host[strings.LastIndexByte(host, '@')+1:], ":")
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.TrimRight(path, "/"), ".git"))
}
