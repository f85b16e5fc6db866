package bench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

// BenchmarkViewer holds each page against the timeline of an empty project.
func BenchmarkViewer(b *testing.B) {
	box := testbox.New(b)
	repo, transcripts := box.Repo("shop", nil), box.Folder("transcripts", nil)
	writeHistory(b, transcripts, repo, *smaller)
	var big strings.Builder
	for n := range 10_000 {
		fmt.Fprintf(&big, "var value%d = compute(%d)\n", n, n)
	}
	s := box.PastSession(repo).Prompt("Write it all.")
	s.Write("long.go", big.String())
	for n := range 20 {
		s.Prompt(fmt.Sprint("Change ", n)).Edit("long.go", fmt.Sprintf("compute(%d)", n*490), fmt.Sprintf("lookUp(%d)", n))
	}
	for n := range 500 {
		s.Write(fmt.Sprintf("file%d.go", n), strings.ReplaceAll(big.String()[:5000], "value", fmt.Sprint("v", n, "n")))
	}
	box.Run(repo, "import", transcripts, s.Transcript)
	box.Run(repo, "search", word(0))
	sessions := testbox.JSON[api.Sessions](box, repo, "sessions", "--limit", "0").Sessions

	v := box.Viewer(repo, "--no-open")
	get := func(link string) func() {
		return func() {
			if status, body := v.Get(link); status != http.StatusOK {
				b.Fatalf("%s: %d %s", link, status, body)
			}
		}
	}
	floor := medianOf(21, get("/?project="+box.Folder("empty", nil)))
	fmt.Printf("\nfloor: %.2g ms\n| Page | First | Again | Over the floor |\n|---|--:|--:|--:|\n", floor)
	for _, link := range []string{"/", "/?failed=1", "/?q=" + word(3), "/files", "/file?path=long.go", "/file?path=long.go&line=9000",
		"/sessions", "/review", "/session?id=" + sessions[len(sessions)/2].ID} {
		first, again := milliseconds(get(link)), medianOf(7, get(link))
		fmt.Printf("| `%s` | %.0f ms | %.0f ms | %.0f |\n", link, first, again, again/floor)
	}
}
