package integration

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/testbox"
)

func searchTexts(client *testbox.Client, arguments testbox.Object) string {
	var texts []string
	for _, hit := range testbox.Call[api.Found](client, "mindlog_search", arguments).Entries {
		texts = append(texts, hit.Text)
	}
	return strings.Join(texts, "|")
}

func TestSearchFindsEveryKindAsSoonAsItsHookReturns(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", map[string]string{"gen.sh": "echo x > ibex.txt; echo quux$((6*7))"})
	session, client := box.Session(repo), box.MCP(repo)
	finds := func(query, want string) {
		t.Helper()
		if got := searchTexts(client, testbox.Object{"query": query}); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
	session.Prompt("Feed the walrus.")
	finds("walrus", "Feed the walrus.")
	session.Think("Perhaps a narwhal.").Bash("sh gen.sh")
	finds("narwhals", "Perhaps a narwhal.")
	for _, query := range []string{"gen.sh", "quux42", "ibex.txt"} {
		finds(query, "Bash (completed): sh gen.sh")
	}
	session.Stop("The zebra is fed.")
	finds("zebra", "The zebra is fed.")
	box.Run(repo, "note", "Mind the okapi.")
	finds("okapi", "Mind the okapi.")

	input := testbox.Object{"query": "walrus"}
	const own = "mcp__mindlog__mindlog_search"
	session.Finish(session.Begin(own, input), own, input, testbox.Object{}, client.Raw("mindlog_search", input).Text, false)
	session.Stop("Done.")
	box.Run(repo, "stop")
	finds("walrus", "Feed the walrus.")
}

func TestSearchFilters(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	shop, blog := box.Repo("shop", nil), box.Repo("blog", nil)
	box.Session(shop).Prompt("Walrus asked.").Stop("Walrus said.")
	other := box.Session(blog).Prompt("Walrus and narwhal elsewhere.")
	client := box.MCP(shop)
	for _, c := range []struct {
		arguments testbox.Object
		want      string
	}{
		{testbox.Object{"query": "narwhal"}, ""},
		{testbox.Object{"query": "narwhal", "project": "all"}, "Walrus and narwhal elsewhere."},
		{testbox.Object{"query": "walrus", "project": blog}, "Walrus and narwhal elsewhere."},
		{testbox.Object{"query": "walrus", "session_id": other.ID}, "Walrus and narwhal elsewhere."},
		{testbox.Object{"query": "walrus", "kinds": []string{"heard"}, "since": "1h"}, "Walrus asked."},
		{testbox.Object{"query": "walrus", "until": "1h"}, ""},
		{testbox.Object{"query": "walrus said", "limit": 1}, "Walrus said."},
		{testbox.Object{"query": ""}, ""},
	} {
		if got := searchTexts(client, c.arguments); got != c.want {
			t.Errorf("%v found %q, want %q", c.arguments, got, c.want)
		}
	}
	if got := searchTexts(box.MCP(box.Folder("unrecorded", nil)), testbox.Object{"query": "walrus"}); got != "" {
		t.Errorf("a folder with no log found %q", got)
	}
}

func TestSearchKeepsToTheBudgetAndTheCommandHasNone(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	session := box.PastSession(repo).Prompt("Think.")
	for n := range 120 {
		session.Think(strings.Repeat("Long reasoning follows. ", 100) + fmt.Sprint("The walrus, take ", n))
	}
	box.Run(repo, "import", session.Transcript)

	client, arguments := box.MCP(repo), testbox.Object{"query": "walrus", "limit": 100}
	raw, found := client.Raw("mindlog_search", arguments), testbox.Call[api.Found](client, "mindlog_search", arguments)
	if size := max(utf8.RuneCount(raw.Structured), utf8.RuneCountInString(raw.Text)); size > 24_000 {
		t.Errorf("the result has %d characters", size)
	}
	if hit := found.Entries[0]; !hit.Truncated || !strings.Contains(hit.Snippet, "The walrus") || !strings.Contains(found.Notice, "of 100") {
		t.Errorf("found %+v with the notice %q", hit, found.Notice)
	}
	all := testbox.JSON[api.Found](box, repo, "search", "walrus", "--limit", "0").Entries
	if len(all) != 120 || all[0].Truncated {
		t.Errorf("the command found %d", len(all))
	}
}

func TestSearchCommand(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	box.Session(repo).Prompt("Perché? Never use git push --force on checkout.")
	for _, args := range [][]string{{"--force"}, {"-n", "1", "--force", "--kinds=heard"}, {"--", "push", "--force"}, {"chekcout"}} {
		if out := box.Run(repo, append([]string{"search"}, args...)...); !strings.Contains(out, "\n  Perché? Never use git push --force on checkout.\n") {
			t.Errorf("search %q printed %q", args, out)
		}
	}
	if result := box.Try(repo, "", "search", "push", "--limt", "3"); result.Code == 0 || !strings.Contains(result.Stderr, "--limt") {
		t.Errorf("a mistyped flag gave %+v", result)
	}
	found := testbox.JSON[api.Found](box, repo, "search", "chekcout")
	if coloured := render.Text(found, render.Style{Colour: true, Width: 36}); !strings.Contains(coloured, "on \x1b[1;33mcheckout\x1b[0m.") || !strings.Contains(found.Notice, `"chekcout"`) {
		t.Errorf("printed %q", coloured)
	}
}
