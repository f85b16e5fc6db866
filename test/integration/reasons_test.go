package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/render"
	"github.com/mindlog/mindlog/internal/testbox"
)

func (s shop) briefWhy(arguments testbox.Object) api.Why {
	s.T.Helper()
	return testbox.Call[api.Why](s.MCP(s.dir, "--brief"), "why_line", arguments)
}

func TestReasonsComeFromAroundTheEditAndLeadBackToTheirEntries(t *testing.T) {
	s := newShop(t)
	s.agent.Prompt("Refunds leave a balance behind. Please mend that.")
	for n := range 30 {
		s.agent.Say(fmt.Sprintf("Let me read module %d to see how it is laid out.", n))
	}
	s.agent.Bash(testsFail)
	s.agent.Say("The issue is that each price is truncated, so a refund leaves a cent.").Say("Now update the loop:")
	s.agent.Edit("cart.go", "sum * basisPoints / 10000", "refundable(sum*basisPoints, halfEven)")
	s.agent.Bash(`git commit -qam 'Round tax with halfEven, because the ledger does'`)
	s.agent.Stop("It is mended. I chose halfEven because half up overpays on every other refund.")

	answer := s.briefWhy(testbox.Object{"path": "cart.go", "line": 8})
	edit := answer.Edits[0]
	bySource := map[string]string{}
	client := s.MCP(s.dir)
	for _, reason := range edit.Reasons {
		bySource[reason.Source] += reason.Text
		entry := testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"id": reason.ID}).Entries[0]
		whyHolds(t, entry.Text+entry.Input+entry.Output, reason.Text)
	}
	for source, want := range map[string]string{"request": "Refunds leave", "said": "is truncated", "reply": "overpays", "commit": "the ledger does"} {
		whyHolds(t, bySource[source], want)
	}
	if strings.Contains(bySource["said"], "Let me read") || render.Size(answer) > 2200 || edit.AssistantText != "" || edit.Branch != "tax" {
		t.Errorf("got %+v", answer)
	}

	earlier := testbox.Call[api.Entries](client, "mindlog_read", testbox.Object{"id": edit.Replaces}).Entries[0]
	whyHolds(t, earlier.Input, "Floats drift")
	_, shown, _ := strings.Cut(s.Run(s.dir, "why", "cart.go:8"), " · tax")
	whyHolds(t, strings.SplitN(shown, "\n", 3)[1], edit.Reasons[0].Source, edit.Reasons[0].Text[:20])
}

func TestOutsideLinesNameTheirCommits(t *testing.T) {
	s := newShop(t)
	s.Sh(s.dir, `sed s/item.Price/item.Cents/ cart.go > new && mv new cart.go && git commit -qam 'Count in cents'
		{ echo '// Not committed.'; cat cart.go; } > new && mv new cart.go`)

	var got []string
	for _, span := range s.briefWhy(testbox.Object{"path": "cart.go", "line": 1, "end_line": 9}).Spans {
		subject := "none"
		if span.Commit != nil {
			subject = fmt.Sprint(span.Commit.Subject == "Count in cents")
		}
		got = append(got, fmt.Sprintf("%d-%d %s %s", span.StartLine, span.EndLine, span.Origin, subject))
	}
	whyEqual(t, "the spans", strings.Join(got, ", "),
		"1-1 outside none, 2-2 outside true, 3-6 outside false, 7-7 outside true, 8-8 outside false, 9-9 agent none")
	whyHolds(t, s.Run(s.dir, "why", "cart.go:7"), "Count in cents")
}

func TestABriefHistorySaysEachRequestOnceAndPagesThroughEveryEdit(t *testing.T) {
	s := newShop(t)
	agent := s.PastSession(s.dir)
	agent.Prompt("List the rates.").Write("rates.txt", "end\n")
	for n := range 40 {
		agent.Edit("rates.txt", "end\n", fmt.Sprintf("the rate of region %d\nend\n", n))
	}
	s.Run(s.dir, "import")

	client := s.MCP(s.dir, "--brief")
	ids := map[string]bool{}
	for cursor := ""; len(ids) == 0 || cursor != ""; {
		page := testbox.Call[api.History](client, "file_history", testbox.Object{"path": "rates.txt", "cursor": cursor})
		encoded, _ := render.JSON(page)
		if strings.Count(string(encoded), "List the rates.") != 1 || render.Size(page) > 5000 {
			t.Fatalf("got %s", encoded)
		}
		for _, edit := range page.Edits {
			ids[edit.ID] = true
		}
		cursor = page.NextCursor
	}
	if len(ids) != 41 {
		t.Errorf("the pages held %d edits", len(ids))
	}
}

func TestTheHistoryOfAFolder(t *testing.T) {
	s := newShop(t)
	s.agent.Prompt("Serve the cart.").Write("api/get.go", "package api\n")
	s.agent.Write("api/v2/put.go", "package v2\n")
	s.agent.Write("api.go", "package shop\n")

	first := testbox.JSON[api.History](s.Box, s.dir, "history", "api", "-n", "1")
	rest := testbox.JSON[api.History](s.Box, s.dir, "history", "api/", "--cursor", first.NextCursor)
	if len(rest.Edits) != 1 || first.Edits[0].Path != "api/v2/put.go" || rest.Edits[0].Path != "api/get.go" || rest.NextCursor != "" {
		t.Errorf("got %+v and %+v", first, rest)
	}
}
