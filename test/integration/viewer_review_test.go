package integration

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestViewerReviewKeepsWhatTheLogWouldNotHold(t *testing.T) {
	t.Parallel()
	box, s := viewerShop(t)
	const private = "for no one's eyes"
	token := "ghp_" + strings.Repeat("a1B2c3D4e", 4)
	box.WriteFile(filepath.Join(box.Data, "settings.toml"), "[exclude]\npaths = [\"legal\"]\n")
	box.WriteFile(filepath.Join(box.Home, "elsewhere.txt"), private)
	box.WriteFile(filepath.Join(s.Dir, ".env"), private)
	box.WriteFile(filepath.Join(s.Dir, "legal", "deal.txt"), private)
	box.WriteFile(filepath.Join(s.Dir, "deploy.sh"), "export TOKEN="+token+"\necho deployed\n")
	box.Sh(s.Dir, "ln -s ../elsewhere.txt link.txt")
	unrecorded := box.Repo("diary", map[string]string{"monday.txt": private})
	v := box.Viewer(s.Dir, "--no-open")

	body := viewerShows(t, v, "/review", 200, "echo deployed", "3 not shown", ">secret<", ">excluded<", ">link<")
	body += viewerShows(t, v, "/review?revision=HEAD&project="+url.QueryEscape(unrecorded), 200, "Nothing is recorded")
	body += viewerShows(t, v, "/review?revision=HEAD:private.txt", 400, "git knows no commit")
	if strings.Contains(body, private) || strings.Contains(body, token) || strings.Contains(body, "never edited") {
		t.Errorf("the review shows what it must not:\n%s", body)
	}
	viewerShows(t, v, "/review?revision=--output%3Dx", 400, "is no revision")
	viewerShows(t, v, "/review?project=all", 200, "Choose a project", "Review shop")
}

func TestViewerReviewsEveryKindOfChange(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.Session(box.Folder("shop", map[string]string{"old.txt": "one\ntwo\n", "gone.txt": "soon gone\n"})).Prompt("Write the table.")
	v := box.Viewer(s.Dir, "--no-open")
	viewerShows(t, v, "/review", 200, "no git repository")
	box.Sh(s.Dir, "git init -q")
	viewerShows(t, v, "/review", 200, "3 lines added", "soon gone")
	box.Sh(s.Dir, "git add -A && git commit -qm Start")
	viewerShows(t, v, "/review", 200, "Nothing is uncommitted", "review the last commit")

	var table strings.Builder
	for n := range 2500 {
		fmt.Fprintf(&table, "row number %d.\n", n+1)
	}
	s.Write("a-table.txt", table.String())
	s.Prompt("Sum it up.").Write("sum.txt", "the sum of it all\n")
	box.Sh(s.Dir, "git mv old.txt new.txt && rm gone.txt")
	if body := viewerShows(t, v, "/review", 200, "1–2,000 of 2,502 lines", "row number 2000.", `id="turn-1"`, "page=2"); strings.Contains(body, `id="turn-2"`) {
		t.Error("the first page has a note for lines of the second")
	}
	viewerShows(t, v, "/review?page=9", 200, "row number 2001.", `id="turn-1"`, `id="turn-2"`, "renamed from old.txt", "deleted", "soon gone", "the sum of it all")
}
