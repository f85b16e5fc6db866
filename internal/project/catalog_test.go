package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/worktree"
	"github.com/mindlog/mindlog/internal/paths"
	"github.com/mindlog/mindlog/store/event"
)

// machine is a home folder and the Located records of its log.
type machine struct {
	*testing.T
	home string
	log  []event.Event
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, home: paths.Real(t.TempDir())}
	if runtime.GOOS == "windows" || paths.Stamp(m.home) == "" {
		t.Skip("needs bash, and a file system that keeps times of birth")
	}
	t.Setenv("HOME", m.home)
	t.Setenv("XDG_CONFIG_HOME", "")
	m.sh("git config --global user.name Dev; git config --global user.email dev@example.com; git config --global init.defaultBranch main")
	return m
}

// sh runs commands in the home folder. "repo DIR" makes a repository with a commit.
func (m *machine) sh(commands string) {
	m.Helper()
	const repo = `repo() { git init -q "$1" && git -C "$1" commit -q --allow-empty -m "$RANDOM$RANDOM"; }; set -e; `
	cmd := exec.Command("bash", "-c", repo+commands)
	cmd.Dir = m.home
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") })
	if out, err := cmd.CombinedOutput(); err != nil {
		m.Fatalf("%s: %v\n%s", commands, err, out)
	}
}

func (m *machine) path(rel string) string {
	if paths.Foreign(rel) {
		return rel
	}
	return filepath.Join(m.home, rel)
}

// record resolves a place as a daemon that has just started would.
func (m *machine) record(place worktree.Place) Project {
	p, sightings := NewCatalog(m.log).Resolve(place, true, "")
	m.log = append(m.log, sightings...)
	return p
}

func (m *machine) work(dir string) Project { return m.record(worktree.Locate(m.path(dir))) }

// rootIn says where a scope has a project's paths start, or "apart".
func (m *machine) rootIn(scope Scope, p Project) string {
	for _, member := range scope.Members {
		if rel, ok := paths.Rel(m.home, member.Root); member.ID == p.ID {
			if !ok {
				return member.Root
			}
			return rel
		}
	}
	return "apart"
}

func TestWhereTheProjectIs(t *testing.T) {
	const commit = "git -C a commit -q --allow-empty -m next; "
	for _, c := range []struct{ name, first, workIn, then, askIn, want string }{
		{"subfolder", "repo a; mkdir a/s a/t", "a/s", "", "a/t", "a"},
		{"link", "repo a; ln -s a l", "l", "", "a", "a"},
		{"worktree", "repo a; git -C a worktree add ../w", "w", "git -C a worktree remove ../w", "a", "a"},
		{"clone", "repo a", "a", "git clone a b; rm -rf a", "b", "b"},
		{"moved checkout", "repo a", "a", "mv a b", "b", "b"},
		{"the old path of a moved checkout", "repo a", "a", "mv a b", "a", "a"},
		{"first commit amended", "repo a", "a", "git -C a commit --amend --allow-empty -m new; mv a b", "b", "b"},
		{"first commit amended, then cloned", "repo a", "a", "git -C a commit --amend --allow-empty -m new; git clone a b", "b", "b"},
		{"first commit made later", "git init a", "a", commit + "mv a b", "b", "b"},
		{"orphan branch", "repo a; git clone a b; git -C a checkout --orphan pages; " + commit, "a", "rm -rf a", "b", "b"},
		{"shallow clone", "repo a; " + commit + "git clone --depth 1 file://$PWD/a b", "b", "rm -rf b", "a", "a"},
		{"shallow and full clone of a remote", "repo a; " + commit + "git clone --depth 1 file://$PWD/a b; " +
			"git -C a remote add origin git@example.com:x/shop.git; git -C b remote set-url origin https://u:p@example.com/x/shop", "b", "", "a", "a"},
		{"git init later", "mkdir a", "a", "repo a; mv a b", "b", "b"},
		{"git init later, then a worktree", "mkdir a", "a", "repo a; git -C a worktree add ../w", "w", "w"},
		{"git init later, above", "mkdir -p a/s", "a/s", "repo a", "a", "a/s"},
		{"git removed", "repo a", "a", "rm -rf a/.git", "a", "a"},
		{"plain subfolder", "mkdir -p a/s", "a", "", "a/s", "a"},
		{"plain folder moved", "mkdir a", "a", "mv a b", "b", "b"},
		{"plain folder restored", "mkdir a", "a", "rmdir a; sleep 0.02; mkdir a", "a", "a"},
		{"missing, then a folder", "", "a", "mkdir a", "a", "a"},
		{"missing, then a repository", "", "a", "repo a", "a", "a"},
		{"missing, then a subfolder", "", "a/s", "repo a", "a", "a/s"},
		{"missing worktree", "repo a", "a/.worktrees/x", "", "a", "a"},
		{"missing worktree of a missing repository", "", "a/.tool/worktrees/x", "repo a", "a", "a"},
		{"Windows", "", `c:\src\shop`, "", `C:/src/shop/sub`, "C:/src/shop"},

		{"same name", "repo x/a; repo y/a", "x/a", "", "y/a", "apart"},
		{"same remote", "repo a; repo b; for r in a b; do git -C $r remote add origin https://example.com/x; done", "a", "", "b", "apart"},
		{"path reused by a repository", "repo a", "a", "rm -rf a; repo a", "a", "apart"},
		{"folder reused by a repository", "repo a", "a", "rm -rf a/.git; repo a", "a", "apart"},
		{"plain path reused by a repository", "mkdir a", "a", "rmdir a; sleep 0.02; repo a", "a", "apart"},
		{"plain path reused after a move", "mkdir a", "a", "mv a old; mkdir a", "a", "apart"},
		{"inode reused", "mkdir a", "a", "rmdir a; sleep 0.02; mkdir b", "b", "apart"},
		{"another history merged in", "repo a; repo b", "b", "git -C a pull --no-rebase --no-edit --allow-unrelated-histories ../b", "a", "apart"},
		{"submodule", "repo a; repo b; git -C a -c protocol.file.allow=always submodule add ../b s", "a/s", "", "a", "apart"},
		{"missing, then a nested repository", "", "a/s", "repo a; repo a/s", "a", "apart"},
		{"home", "mkdir a", ".", "", "a", "apart"},
		{"home under git", "repo .; mkdir a b", "a", "", "b", "apart"},
		{"a shelf of repositories", "mkdir x; repo x/a", "x", "", "x/a", "apart"},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			m.sh(c.first)
			p := m.work(c.workIn)
			m.sh(c.then)
			if got := m.rootIn(NewCatalog(m.log).Scope(m.path(c.askIn)), p); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestADeliveryOutlivesItsFolder(t *testing.T) {
	m := newMachine(t)
	m.sh("repo a; git -C a worktree add ../w")
	inWorktree, inCheckout := worktree.Locate(m.path("w")), worktree.Locate(m.path("a"))
	m.sh("git -C a worktree remove ../w")
	removed := m.record(inWorktree)
	m.log = nil
	m.sh("mv a b; repo a")
	moved := m.record(inCheckout)

	catalog := NewCatalog(m.log)
	for _, p := range []Project{removed, moved} {
		if here, there := m.rootIn(catalog.Scope(m.path("a")), p), m.rootIn(catalog.Scope(m.path("b")), p); here != "apart" || there != "b" {
			t.Errorf("%+v is at %s for the new repository and at %s for its own", p, here, there)
		}
	}
}

func TestAPlainFolderMovesBeforeItsEditIsResolved(t *testing.T) {
	m := newMachine(t)
	m.sh("mkdir a")
	dir, file := worktree.Locate(m.path("a")), worktree.Locate(m.path("a/f"))
	m.sh("mv a b")
	session := m.record(dir)
	if p, _ := NewCatalog(m.log).Resolve(file, false, session.Root); p != session {
		t.Errorf("got %+v, want %+v", p, session)
	}
}

func TestATranscriptFromAFolderThatIsGone(t *testing.T) {
	m := newMachine(t)
	m.sh("repo a; git -C a worktree add ../w")
	live := m.work("w")
	m.sh("git -C a worktree remove ../w")
	if imported := m.work("w/sub"); imported != live {
		t.Errorf("got %+v, want %+v", imported, live)
	}
}

func TestAFileIsLookedForInTheFoldersAboveItsRepository(t *testing.T) {
	m := newMachine(t)
	home := m.work(".")
	m.sh("repo a")
	if got := m.rootIn(NewCatalog(m.log).ScopeOfFile(m.path("a/f")), home); got != "." {
		t.Errorf("got %s", got)
	}
}

func TestPlainFoldersWithinOneAnother(t *testing.T) {
	m := newMachine(t)
	m.sh("mkdir -p shelf/a shop/src; touch shop/go.mod")
	shelf, shop := m.work("shelf"), m.work("shop")
	if p, _ := NewCatalog(m.log).Resolve(worktree.Locate(m.path("shelf/a")), true, shelf.Root); p != shelf {
		t.Errorf("cd leads to %+v", p)
	}
	if p := m.work("shelf/a"); p.ID == shelf.ID {
		t.Error("a new session on the shelf is the shelf's")
	}
	if p := m.work("shop/src"); p != shop {
		t.Errorf("a new session below go.mod is in %+v", p)
	}
}

func TestSightingsAreRecordedOnce(t *testing.T) {
	m := newMachine(t)
	m.sh("repo a; mkdir a/s")
	p := m.work("a")
	if m.work("a/s"); len(m.log) != 1 {
		t.Fatalf("%d records", len(m.log))
	}
	m.sh("git -C a worktree add ../w")
	m.work("w")
	if root := NewCatalog(m.log).Root(p.ID); root != m.path("a") {
		t.Errorf("the project is shown at %s", root)
	}
	m.work("elsewhere")
	if root := NewCatalog(m.log).Root(""); root != "" {
		t.Errorf("no project is shown at %s", root)
	}
}

func TestAColleaguesPathsMeanNothingHere(t *testing.T) {
	m := newMachine(t)
	theirs := m.work("a")
	m.log[0].Author = "colleague"
	m.sh("repo a")
	catalog := NewCatalog(m.log)
	if got := m.rootIn(catalog.Scope(m.path("a")), theirs); got != "apart" || catalog.Root(theirs.ID) != "" {
		t.Errorf("their project is at %s, and shown at %q", got, catalog.Root(theirs.ID))
	}
}

func TestWithoutGitInstalled(t *testing.T) {
	m := newMachine(t)
	m.sh("repo a; git -C a worktree add ../w")
	path := os.Getenv("PATH")
	t.Setenv("PATH", "")
	p := m.work("w")
	t.Setenv("PATH", path)
	if got := m.rootIn(NewCatalog(m.log).Scope(m.path("a")), p); got != "a" {
		t.Errorf("got %s", got)
	}
}

func FuzzCanonicalRemote(f *testing.F) {
	f.Add("example.com/x.git")
	f.Fuzz(func(t *testing.T, address string) {
		if strings.Contains(address, "@") {
			t.Skip()
		}
		if with, without := canonicalRemote("https://user:secret@"+address, ""), canonicalRemote("https://"+address, ""); address != "" && with != without {
			t.Errorf("%q differs from %q", with, without)
		}
	})
}
