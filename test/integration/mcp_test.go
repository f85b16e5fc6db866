package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/testbox"
)

const resultBudget = 24_000

func wantWithinBudget(t *testing.T, result testbox.ToolResult) {
	t.Helper()
	if text, structured := utf8.RuneCountInString(result.Text), utf8.RuneCount(result.Structured); result.IsError || max(text, structured) > resultBudget {
		t.Fatalf("error %v, %d characters of text and %d of JSON", result.IsError, text, structured)
	}
}

func TestBothGenerationsOfTheProtocolAreServed(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.Session(repo).Prompt("Add a greeting.").Think("One line will do.")
	s.Write("hello.txt", "hello, world\n")

	for _, version := range []string{"2024-11-05", testbox.Handshake, testbox.Stateless} {
		client := box.MCPSpeaking(version, repo)
		if hello := string(client.Hello); !strings.Contains(hello, version) || !strings.Contains(hello, "why_line before") {
			t.Errorf("%s: the server's greeting is %s", version, hello)
		}
		for tool, arguments := range map[string]testbox.Object{
			"mindlog_read": nil, "why_line": {"path": "hello.txt", "line": 1}, "file_history": {"path": "hello.txt"},
		} {
			result := client.Raw(tool, arguments)
			if !strings.Contains(result.Text, "Add a greeting.") || !strings.Contains(string(result.Structured), "One line will do.") {
				t.Errorf("%s: %s gave %+v", version, tool, result)
			}
		}
	}
}

func TestCallsInFlightAreAnsweredWhenInputEnds(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	server := box.Command(box.Home, "mcp-server")
	server.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"mindlog_read"}}
`)
	if output, err := server.Output(); err != nil || !strings.Contains(string(output), "Nothing recorded.") {
		t.Errorf("%v: %s", err, output)
	}
}

func TestAWrongArgumentSaysHowToMendTheCall(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	client := box.MCP(box.Home)
	for _, c := range []struct {
		tool      string
		arguments testbox.Object
		want      string
	}{
		{"mindlog_read", testbox.Object{"limit": "many"}, "limit: expected an integer from 1 to 200"},
		{"mindlog_read", testbox.Object{"limit": 201}, "limit: expected an integer from 1 to 200"},
		{"mindlog_read", testbox.Object{"kinds": []string{"felt"}}, `kinds: expected a list, each item one of ["heard",`},
		{"mindlog_read", testbox.Object{"since": "soonish"}, `since: "soonish" is not a time; give RFC 3339`},
		{"mindlog_read", testbox.Object{"cursor": "page 2"}, "cursor: pass a result's next_cursor"},
		{"mindlog_read", testbox.Object{"id": "nothing"}, "id: no entry or edit has the id"},
		{"mindlog_read", testbox.Object{"project": "nowhere"}, `project: "nowhere" is no folder`},
		{"mindlog_read", testbox.Object{"count": 3}, "count: there is no such argument; the tool takes limit, kinds"},
		{"mindlog_append", nil, "text: this argument is required"},
		{"mindlog_append", testbox.Object{"text": " "}, "text: give the words"},
	} {
		if result := client.Raw(c.tool, c.arguments); !result.IsError || !strings.HasPrefix(result.Text, c.want) {
			t.Errorf("%s %v gave %+v", c.tool, c.arguments, result)
		}
	}
	if result := client.Raw("mindlog_read", testbox.Object{"limit": "5", "kinds": "said", "since": nil}); result.IsError {
		t.Errorf("a call that can mean only one thing was refused: %s", result.Text)
	}
}

func TestPagesAreCompleteAndWithinTheBudget(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.Session(repo).Prompt("Think a lot.")
	var want, got []string
	for n := range 120 {
		want = append(want, fmt.Sprintf("Thought %03d", n))
		s.Think(want[n] + strings.Repeat("\n\"思考\"\x01", 500))
	}
	client := box.MCP(repo)
	for arguments := (testbox.Object{"kinds": []string{"thought"}, "limit": 200}); arguments["cursor"] != ""; {
		wantWithinBudget(t, client.Raw("mindlog_read", arguments))
		page := testbox.Call[api.Entries](client, "mindlog_read", arguments)
		for _, entry := range slices.Backward(page.Entries) {
			got = slices.Insert(got, 0, entry.Text[:len(want[0])])
		}
		arguments["cursor"] = page.NextCursor
	}
	if !slices.Equal(got, want) {
		t.Errorf("the pages held %v", got)
	}
}

func TestAnEntryCanBeFetchedWholeByID(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	const command = `seq -f 'é "%g"' 6000`
	box.Session(repo).Prompt("Count.").Bash(command)
	client := box.MCP(repo)

	var input, output string
	for arguments := (testbox.Object{"id": box.Entries()[1].ID}); arguments["cursor"] != ""; {
		wantWithinBudget(t, client.Raw("mindlog_read", arguments))
		page := testbox.Call[api.Entries](client, "mindlog_read", arguments)
		input, output, arguments["cursor"] = input+page.Entries[0].Input, output+page.Entries[0].Output, page.NextCursor
	}
	if want := box.Sh(repo, command); input != command || strings.TrimSpace(output) != strings.TrimSpace(want) {
		t.Errorf("got the input %q and %d of %d bytes of output", input, len(output), len(want))
	}
}

func TestAroundOpensTheConversationAtAnEntry(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s, other := box.Session(repo), box.Session(repo).Prompt("Another conversation.")
	s.Prompt("0")
	for n := 1; n < 10; n++ {
		s.Think(fmt.Sprint(n))
		other.Think("Noise.")
	}
	client := box.MCP(repo)
	entries := testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"session_id": s.ID}).Entries
	for centre, want := range map[int]string{0: "01234", 5: "34567", 9: "56789"} {
		got := ""
		for _, entry := range testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"around": entries[centre].ID, "limit": 5}).Entries {
			got += entry.Text
		}
		if got != want {
			t.Errorf("around %d: got %s, want %s", centre, got, want)
		}
	}
}

func TestTheCurrentSessionIsTheCallers(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	mine := box.Session(repo).Prompt("Mine.")
	call := mine.Begin("mcp__mindlog__mindlog_read", testbox.Object{})
	latest := box.Session(repo).Prompt("Another window.")
	current := testbox.Object{"session_id": "current"}

	client := box.MCP(repo)
	if got := testbox.Call[api.Entries](client, "mindlog_read", current); got.Entries[0].SessionID != latest.ID || !strings.Contains(got.Notice, latest.ID) {
		t.Errorf("with nothing to go by, the latest session should be chosen and named: %+v", got)
	}
	client.Meta["claudecode/toolUseId"] = call
	if got := testbox.Call[api.Entries](client, "mindlog_read", current); got.Entries[0].SessionID != mine.ID || got.Notice != "" {
		t.Errorf("the call's id should settle it: %+v", got)
	}
}

func TestAClientWithoutAProjectReadsAllAndWritesNotes(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	shop, blog := box.Repo("shop", nil), box.Repo("blog", nil)
	box.Session(shop).Prompt("About the shop.")
	client := box.MCP(box.Home, "--project", "all")
	testbox.Call[api.Appended](client, "mindlog_append", testbox.Object{"text": "About the blog.", "project": blog})
	testbox.Call[api.Appended](client, "mindlog_append", testbox.Object{"text": "About nothing."})

	var got []string
	for _, entry := range testbox.Call[api.Entries](client, "mindlog_read", nil).Entries {
		got = append(got, entry.Project)
	}
	if want := []string{shop, blog, ""}; !slices.Equal(got, want) {
		t.Errorf("the entries' projects are %q, want %q", got, want)
	}
}

func TestResourcesAndPromptsCarryTheRecord(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	repo := box.Repo("shop", nil)
	s := box.Session(repo).Prompt("Add a greeting.")
	s.Write("my docs/hello.txt", "hello, world\n")
	client := box.MCP(repo)

	for _, request := range []struct {
		method string
		params testbox.Object
	}{
		{"resources/read", testbox.Object{"uri": "mindlog://recent"}},
		{"resources/read", testbox.Object{"uri": "mindlog://session/" + s.ID}},
		{"resources/read", testbox.Object{"uri": "mindlog://history/my%20docs/hello.txt"}},
		{"prompts/get", testbox.Object{"name": "why_is_this_line_here", "arguments": testbox.Object{"path": "my docs/hello.txt", "line": "1"}}},
		{"prompts/get", testbox.Object{"name": "review_this_change"}},
		{"prompts/get", testbox.Object{"name": "catch_me_up", "arguments": testbox.Object{"since": "1h"}}},
	} {
		if result := string(client.Request(request.method, request.params)); !strings.Contains(result, "Add a greeting.") {
			t.Errorf("%s %v gave %s", request.method, request.params, result)
		}
	}
}

func TestAnOverlongQueryIsCutVisibly(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	box.Run(box.Home, "note", "The walrus sleeps.")
	client := box.MCP(box.Home)
	for words, cut := range map[int]bool{100: false, 100_000: true} {
		found := testbox.Call[api.Found](client, "mindlog_search", testbox.Object{"query": strings.Repeat("walrus ", words)})
		if len(found.Entries) != 1 || strings.Contains(found.Notice, "too long") != cut {
			t.Errorf("%d words gave %+v", words, found)
		}
	}
}
