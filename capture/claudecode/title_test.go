package claudecode

import (
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/capture/internal/adapttest"
	"github.com/mindlog/mindlog/store/event"
)

func TestOnlyASessionsOwnTitlesAreKept(t *testing.T) {
	const records = `{"type":"summary","summary":"Another conversation","leafUuid":"elsewhere"}
{"type":"summary","summary":"Tax on carts","leafUuid":"u1"}
{"type":"user","uuid":"u1","sessionId":"s","cwd":"/shop","timestamp":"2026-01-01T10:00:00Z","message":{"content":"Add tax."}}
{"type":"ai-title","aiTitle":"Add sales tax","sessionId":"s"}
{"type":"custom-title","customTitle":"levy","sessionId":"s"}`
	var titles []string
	for _, o := range adapttest.Read(t, Host{}, "s.jsonl", records) {
		if o.Cause == event.Titled && o.Dir == "/shop" && !o.At.IsZero() {
			titles = append(titles, o.Text)
		}
	}
	if !slices.Equal(titles, []string{"Tax on carts", "Add sales tax", "levy"}) {
		t.Errorf("the titles are %q", titles)
	}
}

func TestABackgroundAgentsReportIsKept(t *testing.T) {
	const record = `{"type":"user","uuid":"u1","sessionId":"s","message":{"content":"<task-notification><task-id>a1</task-id>` +
		`<status>completed</status><summary>Agent done</summary><result>A <result>x</result> is never freed.</result></task-notification>"}}`
	woke := adapttest.Read(t, Host{}, "s.jsonl", record)[0]
	if !strings.HasSuffix(woke.Text, "Agent done\n\nA <result>x</result> is never freed.") {
		t.Errorf("the text is %q", woke.Text)
	}
}
