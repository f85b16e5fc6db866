package snapshot

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mindlog/mindlog/internal/git"
	"github.com/mindlog/mindlog/internal/shelledit/ignore"
	"github.com/mindlog/mindlog/store/event"
)

// alwaysIgnored are dependencies, caches and editors' files, for projects that
// have no .gitignore yet. One can take them back with "!", as tracking them does.
const alwaysIgnored = `
node_modules/
.eve/
bower_components/
__pycache__/
*.pyc
.venv/
.tox/
.gradle/
.next/
.nuxt/
.terraform/
.cache/
.hg/
.jj/
.svn/
.DS_Store
.*.sw[a-p]
.#*
*~
`

// loadOuterRules reads the ignore rules that lie outside the tree's folders.
func (t *Tree) loadOuterRules(ctx context.Context) {
	var text string
	if gitDir := git.Dir(t.root); gitDir != "" {
		if t.userText == nil {
			if user := readSmall(userIgnoreFile(ctx, t.root)); ctx.Err() == nil {
				t.userText = &user
			}
		}
		if t.userText != nil {
			text = *t.userText + "\n"
		}
		text += readSmall(filepath.Join(git.CommonDir(gitDir), "info", "exclude"))
	}
	if t.outer == nil || text != t.outerText {
		t.outer, t.outerText = (*ignore.Rules)(nil).With("", alwaysIgnored+text), text
	}
}

func userIgnoreFile(ctx context.Context, root string) string {
	if file, err := git.Output(ctx, root, "", "config", "--path", "--get", "core.excludesFile"); err == nil {
		return strings.TrimSpace(file)
	}
	config := os.Getenv("XDG_CONFIG_HOME")
	if config == "" {
		home, _ := os.UserHomeDir()
		config = filepath.Join(home, ".config")
	}
	return filepath.Join(config, "git", "ignore")
}

// loadRules reads a folder's .gitignore. The rules keep their address while
// they stay the same, which is how the folders below tell.
func (t *Tree) loadRules(d *dir, outer *ignore.Rules) {
	text := readSmall(filepath.Join(t.Abs(d.path), ".gitignore"))
	if d.rules == nil || d.outer != outer || text != d.ignoreText {
		d.outer, d.ignoreText, d.rules = outer, text, outer.With(d.path, text)
	}
}

func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > event.MaxFileSize {
		return ""
	}
	data, _ := os.ReadFile(path)
	text, _ := event.FileText(data)
	return text
}

// isTracked reports whether git tracks an ignored path or something below it.
// Git is asked only about a name that is new, and only if its index is.
func (t *Tree) isTracked(ctx context.Context, path string, isNew bool) bool {
	if t.tracked[path] || !isNew {
		return t.tracked[path]
	}
	index := t.loadIndex(ctx)
	_, found := find(index, path)
	if i, _ := find(index, path+"/"); found || i < len(index) && strings.HasPrefix(index[i].Path, path+"/") {
		if t.tracked == nil {
			t.tracked = map[string]bool{}
		}
		t.tracked[path] = true
	}
	return t.tracked[path]
}

// loadIndex returns git's index for the rest of this Refresh, unless an earlier
// one has already made use of it as it is.
func (t *Tree) loadIndex(ctx context.Context) []git.IndexEntry {
	gitDir := ""
	if t.index == nil {
		gitDir = git.Dir(t.root)
	}
	if gitDir == "" {
		return t.index
	}
	info, err := os.Stat(filepath.Join(gitDir, "index"))
	if err != nil || info.ModTime().Equal(t.indexLoaded) {
		return nil
	}
	// Without git there are no entries, and every file is copied instead.
	if t.index, _ = git.Index(ctx, t.root); ctx.Err() == nil {
		t.indexLoaded = info.ModTime()
	}
	return t.index
}

func find(index []git.IndexEntry, path string) (int, bool) {
	return slices.BinarySearchFunc(index, path, func(e git.IndexEntry, path string) int { return strings.Compare(e.Path, path) })
}
