package integration

import (
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/rpc"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

const (
	changeCart = "package shop\n\nfunc Total(items []Item) (sum int) {\n\tfor _, item := range items {\n\t\tsum += item.Price\n\t}\n\treturn sum\n}\n"
	testsPass  = `go() { printf 'ok  \tshop\t0.01s\n'; }; go test ./...`
	testsFail  = `go() { printf -- '--- FAIL: TestRefund (0.00s)\n    refund_test.go:31: balance is 1, want 0\nFAIL\nFAIL\tshop\t0.01s\n'; return 1; }; go test ./...`
)

// shop is a repository on a branch, with a tested turn and an untested one not yet committed.
type shop struct {
	*testbox.Box
	dir   string
	agent *testbox.Session
}

func newShop(t *testing.T) shop {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", map[string]string{"cart.go": changeCart})
	box.Sh(dir, "git branch -M main && git checkout -qb tax")
	s := shop{box, dir, box.Session(dir)}

	s.agent.Prompt("Add sales tax to the cart.").Say("Floats drift, so the rate stays in basis points.")
	s.agent.Edit("cart.go", "\treturn sum\n", "\tsum += sum * basisPoints / 10000\n\treturn sum\n")
	s.agent.Bash(testsPass)
	s.agent.Stop("Tax is in.")
	s.agent.Prompt("Ship to the islands too.").Write("ship ß\".go", "package shop\n\nconst islandSurcharge = 450\n")
	s.agent.Stop("Shipping is in.")
	box.Sh(dir, "{ echo '// Typed by a person.'; cat cart.go; } > new && mv new cart.go")
	return s
}

func (s shop) explain(arguments testbox.Object) api.Explained {
	s.T.Helper()
	return testbox.Call[api.Explained](s.MCP(s.dir), "why_change", arguments)
}

// wantBothTurns expects the shop's work, the untested turn first.
func (s shop) wantBothTurns(when string, got api.Explained) {
	s.T.Helper()
	var turns []string
	for _, turn := range got.Turns {
		turns = append(turns, fmt.Sprintf("%s %v %s", turn.Request, turn.Ranges, turn.Check.State))
	}
	want := []string{`Ship to the islands too. [{ship ß".go 1 3}] none`, "Add sales tax to the cart. [{cart.go 8 8}] passed"}
	if !reflect.DeepEqual(turns, want) || got.Lines != (api.LineCounts{Added: 5, Agent: 4, Outside: 1}) {
		s.T.Fatalf("%s: got %+v and %q", when, got.Lines, turns)
	}
	whyHolds(s.T.(*testing.T), fmt.Sprint(got.Turns[1].Reasons), "Floats drift")
}

func TestAChangeIsExplainedWhereverGitHasPutIt(t *testing.T) {
	s := newShop(t)
	index := s.ReadFile(filepath.Join(s.dir, ".git/index"))
	s.wantBothTurns("uncommitted", s.explain(nil))
	if s.ReadFile(filepath.Join(s.dir, ".git/index")) != index {
		t.Error("the index was written")
	}

	s.Sh(s.dir, `git commit -qam Tax && git add -A && git commit -qm Ship && git checkout -q main
		echo notes > notes.txt && git add -A && git commit -qm Notes`)
	s.wantBothTurns("on another branch", s.explain(testbox.Object{"revision": "main...tax"}))
	if clean := s.explain(nil); clean.Lines.Added != 0 || clean.Notice == "" {
		t.Errorf("a clean checkout gave %+v", clean)
	}

	s.Sh(s.dir, "git checkout -qb merged && git merge -q --no-ff -m Merge tax")
	s.wantBothTurns("merged", s.explain(testbox.Object{"revision": "HEAD"}))
	s.Sh(s.dir, "git checkout -q tax && git rebase -q main")
	s.wantBothTurns("rebased", s.explain(testbox.Object{"revision": "main.."}))
	s.Sh(s.dir, "git checkout -q main && git merge -q --squash tax && git commit -qm Squash && git branch -qD tax merged")
	s.wantBothTurns("squashed", s.explain(testbox.Object{"revision": "HEAD"}))

	s.agent.Prompt("Start the cart again under a new name.").Bash("git mv cart.go basket.go")
	s.agent.Write("basket.go", "package shop\n")
	s.Sh(s.dir, "git commit -qam Again")
	s.wantBothTurns("renamed and rewritten since", s.explain(testbox.Object{"revision": "HEAD~1"}))
	s.wantBothTurns("by the command", testbox.JSON[api.Explained](s.Box, s.dir, "review", "HEAD~1"))
	if narrowed := s.explain(testbox.Object{"revision": "HEAD~1", "path": "cart.go"}); narrowed.Lines.Added != 2 {
		t.Errorf("one file has %+v", narrowed.Lines)
	}
	whyHolds(t, s.Run(s.dir, "review", "HEAD~1", "--", "cart.go"), "2 lines added")
	s.Sh(s.dir, "echo '// One more.' >> basket.go && echo more >> notes.txt")
	whyHolds(t, s.Run(s.dir, "review", "basket.go"), "1 line added")
	whyEqual(t, "why with a revision", s.Run(s.dir, "why", "HEAD~1"), s.Run(s.dir, "review", "HEAD~1"))
}

func TestAChangeMadeInAWorktreeThatIsGone(t *testing.T) {
	s := newShop(t)
	s.Sh(s.dir, "git add -A && git commit -qm Tax && git worktree add -q -b gifts ../gifts")
	agent := s.Session(filepath.Join(filepath.Dir(s.dir), "gifts"))
	agent.Prompt("Wrap gifts.").Write("gift.go", "package shop\n\nconst wrappingFee = 250\n")
	agent.Bash("git add -A && git commit -qm Gifts")
	agent.Stop("Wrapped.")
	s.Sh(s.dir, "git worktree remove ../gifts")

	got := s.explain(testbox.Object{"revision": "gifts"})
	if len(got.Turns) != 1 || got.Turns[0].SessionID != agent.ID || got.Lines.Agent != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestAChangeListsWhatItRemovesTheProvenFirst(t *testing.T) {
	s := newShop(t)
	s.agent.Prompt("Get the checks green.").Bash(testsFail)
	s.agent.Say("Each item is truncated on its own, so a stray cent is left over.").Edit("cart.go", "sum += item.Price", "sum += bankersRounding(item.Price)")
	s.agent.Bash(testsPass)
	s.agent.Stop("Green.")
	s.Sh(s.dir, `git add -A && git commit -qm Round
		grep -v 'basisPoints\|bankers' cart.go > new && mv new cart.go && mv ship*.go shipping.go`)

	var got []string
	for _, removal := range s.explain(nil).Removes {
		got = append(got, fmt.Sprint(removal.LineRange, " ", removal.Proof, " ", strings.Contains(removal.Reasons[0].Text, "stray cent")))
	}
	if want := []string{"{cart.go 6 6} fixed_failure true", "{cart.go 8 8}  false"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q: lines that only moved are no removal", got, want)
	}
}

func TestAChangeNamesFilesThatItCannotShow(t *testing.T) {
	s := newShop(t)
	s.Sh(s.dir, `git add -A && git commit -qm Tax
		printf 'a\0b' > logo.png; echo TOKEN=hunter2 > .env; echo '{}' > package-lock.json; ln -s cart.go link.go
		echo '// Code generated by stringer. DO NOT EDIT.' > kind.go; echo x > table.txt
		echo 'table.txt linguist-generated' > .gitattributes
		printf '\377\376h\0i\0\r\0\n\0' > wide.txt`)

	got := s.explain(nil)
	want := "[{.env secret} {kind.go generated} {link.go link} {logo.png binary} {package-lock.json generated} {table.txt generated}]"
	if fmt.Sprint(got.Omitted) != want || got.Lines != (api.LineCounts{Added: 2, Outside: 2}) {
		t.Errorf("got %+v", got)
	}
}

func TestALargeChangeComesInPagesThatHoldEveryLine(t *testing.T) {
	s := newShop(t)
	s.agent.Prompt("Write a handler for each region.")
	s.agent.Bash(`mkdir regions && for n in $(seq 400); do echo "const handlerOfRegion$n = $n" > regions/handler_of_region_$n.go; done`)
	s.agent.Stop("Written.")

	lines, pages := 0, 0
	for cursor := ""; pages == 0 || cursor != ""; pages++ {
		page := s.explain(testbox.Object{"path": "regions", "cursor": cursor})
		for _, turn := range page.Turns {
			lines += len(turn.Ranges)
		}
		if page.Lines.Agent != 400 {
			t.Fatalf("page %d counts %+v", pages, page.Lines)
		}
		cursor = page.NextCursor
	}
	if lines != 400 || pages < 2 {
		t.Errorf("%d pages held %d lines", pages, lines)
	}
	if whole := testbox.JSON[api.Explained](s.Box, s.dir, "review", "--path", "regions"); len(whole.Turns[0].Ranges) != 400 {
		t.Errorf("the command gave %d ranges", len(whole.Turns[0].Ranges))
	}
}

func TestAReviewAsMarkdownHasNothingLive(t *testing.T) {
	s := newShop(t)
	s.agent.Prompt("Tell @octocat that this fixes #12 and GH-7, see ![x](https://example.com/x.png) <img src=x>").Write("a`@b.go", "package shop\n")
	s.agent.Stop("Told.")

	markdown := s.Run(s.dir, "review", "--format", "markdown")
	whyHolds(t, markdown, "prompts", "octocat", "### No checks ran", "Floats drift", "`` a`@b.go ``")
	for _, live := range []string{"@octocat", "#12", "GH-7", "://", "![", " <img"} {
		if strings.Contains(markdown, live) {
			t.Errorf("%q is live in\n%s", live, markdown)
		}
	}
}

func TestAChangeSaysWhatIsWrongWithItsQuestion(t *testing.T) {
	s := newShop(t)
	client := s.MCP(s.dir)
	for _, revision := range []string{"--output=written.txt", "main..--output=written.txt", "nowhere", "main...nowhere", "HEAD:cart.go", "a\nb"} {
		if result := client.Raw("why_change", testbox.Object{"revision": revision}); !result.IsError || !strings.HasPrefix(result.Text, "revision") {
			t.Errorf("%q gave %s", revision, result.Text)
		}
	}
	whyHolds(t, s.Try(s.Folder("plain", nil), "", "review").Stderr, "not in a git repository")
	whyHolds(t, s.Try(s.dir, "", "why", "nowhere").Stderr, "names no line")

	fresh := s.Folder("fresh", map[string]string{"a.txt": "one\n", "b.txt": "two\n"})
	s.Sh(fresh, "git init -q && git add a.txt")
	whyHolds(t, s.Run(fresh, "review"), "2 lines added")
	s.Sh(fresh, "git commit -qm First")
	whyHolds(t, s.Run(fresh, "review", "HEAD"), "1 line added")
}

func TestLinesThatATurnOnlyMovedStayOutside(t *testing.T) {
	s := newShop(t)
	s.Sh(s.dir, "git add -A && git commit -qm Tax")
	const loop = "\tfor _, item := range items {\n\t\tsum += item.Price\n\t}\n"
	s.agent.Prompt("Give the loop a file of its own.").Edit("cart.go", loop, "")
	s.agent.Write("loop.go", loop)
	s.agent.Stop("Moved.")

	got := s.explain(nil)
	if len(got.Turns) != 1 || fmt.Sprint(got.Turns[0].Ranges, got.Turns[0].Moved) != "[] [{loop.go 1 3}]" || got.Lines.Outside != 3 {
		t.Errorf("got %+v", got)
	}
}

func TestARemovalIsQuotedWholeWithoutItsSecretsAndLeadsWithTheCorrection(t *testing.T) {
	s := newShop(t)
	const token = "ghp_" + "k3J7q2Xw5mZt6aHd9Lp0Rs4Vb8Nc1Ye3Gu5F"
	s.agent.Prompt("No, an empty cart must not be charged.")
	s.agent.Edit("cart.go", "\tfor _,", "\tif len(items) == 0 { // "+token+"\n\t\treturn 0\n\t}\n\n\tfor _,")
	for n := range 5 {
		s.agent.Write(fmt.Sprintf("later%d.go", n), fmt.Sprintf("const laterStep%d = true\n", n))
	}
	s.agent.Stop("Guarded.")
	s.Sh(s.dir, "git add -A && git commit -qm Guard && rm later4.go && sed '/len(items)/,+3d' cart.go > new && mv new cart.go")

	got := s.explain(nil).Removes
	if len(got) != 2 || got[0].Proof != api.AnsweredCorrection || got[1].Proof != "" {
		t.Fatalf("got %+v: only the first edits answer a correction", got)
	}
	if !strings.HasSuffix(got[0].Text, "return 0\n\t}") || strings.Contains(got[0].Text, token) || !strings.Contains(got[0].Reasons[0].Text, "empty cart") {
		t.Errorf("got %+v", got[0])
	}
}

func TestALargeReviewReportsProgressAndCanBeCancelled(t *testing.T) {
	s := newShop(t)
	s.Sh(s.dir, `mkdir regions && for n in $(seq 1000); do echo "const region$n = $n" > regions/$n.go; done`)
	client := rpc.Client{Home: home.Home(s.Data), Caller: api.Caller{Dir: s.dir}}
	arguments := api.ChangeArgs{Path: "regions", Progress: true}

	var last api.Progress
	whole, err := api.WhyChangeStream.Call(t.Context(), client, arguments, func(progress api.Progress) error {
		last = progress
		return nil
	})
	if err != nil || whole.Lines.Outside != 1000 || last.Total != 1000 || last.Done < 900 {
		t.Fatalf("got %+v, %v after %+v", whole.Lines, err, last)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = api.WhyChangeStream.Call(ctx, client, arguments, func(api.Progress) error {
		cancel()
		return ctx.Err()
	})
	if err == nil || api.AsError(err).Code != api.Cancelled {
		t.Errorf("cancelling gave %v", err)
	}
	whyHolds(t, s.Run(s.dir, "review", "--", "cart.go"), "2 lines added")
}
