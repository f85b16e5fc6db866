package integration

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/testbox"
)

const viewerMarkup = `<img src=x onerror="document.title='hacked'">`

// viewerShop records two turns, a failed run and a held promise.
func viewerShop(t *testing.T) (*testbox.Box, *testbox.Session) {
	box := testbox.New(t)
	s := box.Session(box.Repo("shop", map[string]string{"cart.go": "package shop\n\nvar total = sum\n", "private.txt": "never edited by an agent\n"}))
	s.Prompt("Add sales tax. " + viewerMarkup).Think("Floats drift, so use basis points.")
	s.Edit("cart.go", "var total = sum\n", "var total = sum + tax(sum)\n// "+viewerMarkup+"\n")
	s.Bash(`go() { printf '%s\n' '--- FAIL: TestTax (0.00s)' FAIL; return 1; }; go test ./...`)
	s.Stop("I've started on the failing test and will report back shortly.")
	s.Prompt("Add discount codes.").Write("codes.go", "package shop\n\nvar codes = map[string]int{}\n")
	s.Stop("Codes are in.")
	return box, s
}

func viewerShows(t *testing.T, v *testbox.Viewer, link string, status int, texts ...string) string {
	t.Helper()
	got, body := v.Get(link)
	if got != status {
		t.Errorf("%s: status %d, want %d", link, got, status)
	}
	for _, text := range texts {
		if !strings.Contains(html.UnescapeString(body), text) {
			t.Errorf("%s lacks %q", link, text)
		}
	}
	return body
}

func TestViewerPages(t *testing.T) {
	t.Parallel()
	box, s := viewerShop(t)
	v := box.Viewer(s.Dir, "--no-open")
	viewerShows(t, v, "/", 200, "Add sales tax. "+viewerMarkup, "Floats drift", "✗ failed", "Codes are in.")
	viewerShows(t, v, "/?q=basis", 200, "<mark>basis</mark>")
	viewerShows(t, v, "/share?path=cart.go", 200, "Agents wrote 2 of 4 lines")
	viewerShows(t, v, "/share?path=codes.go", 200, "Agents wrote 3 of 3 lines")
	viewerShows(t, v, "/file?path=cart.go&line=3", 200, "Why line 3", "Floats drift", "<i>+</i><code>var total = sum + tax(sum)", "✗ failed")
	viewerShows(t, v, "/file?path=cart.go&line=1", 200, "Line 1 came from outside")
	viewerShows(t, v, "/file?path=cart.go&line=99", 200, "cart.go has 4 lines", "package shop")
	viewerShows(t, v, "/session?id="+s.ID, 200, "2 turns", ">held<", "report back shortly", "codes.go", `class="curve salient"`)
	viewerShows(t, v, "/?since=whenever", 400, "is not a time", `name="since"`)
	viewerShows(t, v, "/?before=x", 400, "the link is damaged")
	for _, link := range []string{"/session?id=nobody", "/entry?id=x", "/?at=x", "/nowhere", "/?project=/nowhere"} {
		viewerShows(t, v, link, 404, "Go to the timeline")
	}
	for link, rows := range map[string]int{"/?failed=1": 1, "/?kind=heard": 2, "/?kind=heard&kind=thought": 3, "/?until=2001-01-01": 0, "/?q=TestTax&failed=1": 1} {
		if got := strings.Count(viewerShows(t, v, link, 200), `<li class="entry`); got != rows {
			t.Errorf("%s has %d rows, want %d", link, got, rows)
		}
	}

	// Every link works, stays on this server, and leads to no recorded markup.
	links, pattern := []string{"/"}, regexp.MustCompile(`(?:href|src)="([^"#]+)`)
	for i := 0; i < len(links); i++ {
		body := viewerShows(t, v, links[i], 200)
		if strings.Contains(body, "<img src=x") {
			t.Errorf("%s has recorded text as markup", links[i])
		}
		for _, match := range pattern.FindAllStringSubmatch(body, -1) {
			if link := html.UnescapeString(match[1]); !regexp.MustCompile(`^/[^/].*token=`).MatchString(link) {
				t.Fatalf("%s links to %s", links[i], link)
			} else if !slices.Contains(links, link) {
				links = append(links, link)
			}
		}
	}
	if len(links) < 40 {
		t.Errorf("found only %d links", len(links))
	}
}

func TestViewerNamesColleagues(t *testing.T) {
	t.Parallel()
	theirs, s := viewerShop(t)
	box := testbox.New(t)
	backup := filepath.Join(box.Home, "theirs.jsonl")
	box.WriteFile(backup, regexp.MustCompile(`"kind":"(heard|thought|said|did|woke|edit|mark)"`).ReplaceAllString(theirs.Run(s.Dir, "export"), `"author":"a colleague",$0`))
	box.Run(s.Dir, "import", backup)
	v := box.Viewer(s.Dir, "--no-open")
	for _, link := range []string{"/", "/?q=basis", "/file?path=cart.go&line=3", "/sessions", "/session?id=" + s.ID, "/review"} {
		viewerShows(t, v, link, 200, "by a colleague")
	}
}

func TestViewerEmptyStates(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	v := box.Viewer(box.Folder("new", nil), "--no-open")
	for _, link := range []string{"/", "/files", "/sessions", "/?project=all", "/sessions?page=7", "/review"} {
		viewerShows(t, v, link, 200, "mindlog init")
	}
	viewerShows(t, v, "/?q=anything", 200, "Try fewer words")
}

func TestViewerGuards(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	v := box.Viewer(box.Home, "--no-open")
	origin := "http://" + v.URL.Host
	for _, c := range []struct {
		method, address, host string
		status                int
	}{
		{"GET", v.URL.String(), "", 200},
		{"GET", v.URL.String(), "localhost:9", 200},
		{"GET", v.URL.String(), "example.com:" + v.URL.Port(), 403},
		{"GET", v.URL.String(), "localhost.example.com", 403},
		{"GET", origin, "", 401},
		{"GET", origin + "/?token=&ticket=", "", 401},
		{"GET", origin + "/head?token=wrong", "", 401},
		{"POST", v.URL.String(), "", 405},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), c.method, c.address, nil)
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if policy := response.Header.Get("Content-Security-Policy"); response.StatusCode != c.status || !strings.HasPrefix(policy, "default-src 'none'") {
			t.Errorf("%+v: status %d, policy %q", c, response.StatusCode, policy)
		}
	}
	for args, message := range map[string]string{"--addr=" + v.URL.Host: "leave it out", "--addr=soon": "is no address", "--project=nowhere": "is no folder"} {
		if result := box.Try(box.Home, "", "ui", "--no-open", args); result.Code != 1 || !strings.Contains(result.Stderr, message) {
			t.Errorf("%s: %+v", args, result)
		}
	}
}

func TestViewerServesOnlyRecordedFiles(t *testing.T) {
	t.Parallel()
	box, s := viewerShop(t)
	const private = "never edited by an agent"
	box.WriteFile(filepath.Join(box.Home, "outside", "link.txt"), private)
	for _, path := range []string{"link.txt", "folder/link.txt", ".env", "later/excluded.txt"} {
		box.WriteFile(filepath.Join(s.Dir, path), "")
		s.Write(path, "A=1\n")
		box.WriteFile(filepath.Join(s.Dir, path), private)
	}
	v := box.Viewer(s.Dir, "--no-open")
	viewerShows(t, v, "/file?path=later/excluded.txt", 200, private)
	box.Sh(s.Dir, "ln -sf private.txt link.txt && rm -r folder && ln -s ../outside folder")
	box.WriteFile(filepath.Join(box.Data, "settings.toml"), "[exclude]\npaths = [\"later\"]\n")
	for query, status := range map[string]int{
		"path=private.txt": 404, "path=../outside/link.txt": 404, "path=cart.go/../private.txt": 404, "path=": 404,
		"path=" + url.QueryEscape(filepath.Join(s.Dir, "private.txt")): 404, "path=link.txt&project=../outside": 404,
		"path=link.txt": 404, "path=folder/link.txt": 404, "path=later/excluded.txt": 404, "path=.env": 200,
	} {
		if body := viewerShows(t, v, "/file?line=1&"+query, status); strings.Contains(body, private) {
			t.Errorf("%s was served", query)
		}
	}
}

func TestViewerPagesBothWays(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	s := box.PastSession(box.Repo("shop", nil))
	var file strings.Builder
	for n := range 2500 {
		fmt.Fprintf(&file, "line number %d.\n", n+1)
	}
	var want []string
	for n := range 250 {
		want = append(want, fmt.Sprintf("prompt-%d", n))
		s.Prompt(want[n])
	}
	s.Write("big.txt", file.String())
	box.Run(s.Dir, "import", s.Transcript)
	v := box.Viewer(s.Dir, "--no-open")

	link := "/?kind=heard"
	for _, direction := range []string{"prev", "next"} {
		var got []string
		for {
			var page []string
			body := viewerShows(t, v, link, 200)
			for _, match := range regexp.MustCompile(`preview">(prompt-\d+)`).FindAllStringSubmatch(body, -1) {
				page = append(page, match[1])
			}
			if len(page) > 100 {
				t.Errorf("a page of %d entries", len(page))
			}
			got = map[string][]string{"prev": slices.Concat(page, got), "next": slices.Concat(got, page)}[direction]
			onward := regexp.MustCompile(`href="([^"]+)" rel="` + direction).FindStringSubmatch(body)
			if onward == nil {
				break
			}
			link = html.UnescapeString(onward[1])
		}
		if !slices.Equal(got, want) {
			t.Errorf("paging by %s gave %v", direction, got)
		}
	}
	if body := viewerShows(t, v, "/file?path=big.txt&line=2000", 200, "1,001–2,000 of 2,500 lines", "Why line 2000"); strings.Count(body, `class="line"`) != 1000 {
		t.Error("a page of the file does not have 1,000 lines")
	}
	viewerShows(t, v, "/session?page=5&id="+s.ID, 200, "201–250 of 250 turns", "prompt-249")
}

func TestViewerBookmarksOutlastARestart(t *testing.T) {
	t.Parallel()
	box, s := viewerShop(t)
	first, second := box.Viewer(s.Dir, "--no-open"), box.Viewer(s.Dir, "--no-open")
	if first.URL.RawQuery == second.URL.RawQuery {
		t.Error("two ports share a token")
	}
	bookmark := regexp.MustCompile(`href="(/file\?path=cart[^"]+)"`).FindStringSubmatch(viewerShows(t, first, "/files", 200))[1]
	first.Stop()
	box.Run(s.Dir, "stop")
	if again := box.Viewer(box.Home, "--no-open"); again.URL.String() != first.URL.String() {
		t.Fatalf("was at %s, is at %s", first.URL, again.URL)
	}
	viewerShows(t, first, html.UnescapeString(bookmark), 200, "tax(sum)")
}

func TestViewerOpensTheBrowserWithATicket(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	bin, opened := box.Folder("bin", nil), filepath.Join(box.Home, "opened")
	box.Sh(bin, `printf '#!/bin/sh\nprintf %%s "$1" > ~/url && mv ~/url ~/opened\n' > open && chmod +x open && cp open xdg-open`)
	box.Env = append(box.Env, "PATH="+bin+":"+os.Getenv("PATH"))
	v := box.Viewer(box.Home)
	for began := time.Now(); time.Since(began) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(opened); err == nil {
			break
		}
	}
	for _, status := range []int{200, 401} {
		response, err := http.Get(box.ReadFile(opened))
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if response.StatusCode != status || status == 200 && response.Request.URL.String() != v.URL.String() {
			t.Errorf("status %d at %s, want %d", response.StatusCode, response.Request.URL, status)
		}
	}
}
