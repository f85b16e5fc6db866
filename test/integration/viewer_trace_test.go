package integration

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/mindlog/mindlog/internal/testbox"
)

func TestAgentTraceOfFilesAsTheyAreNow(t *testing.T) {
	t.Parallel()
	box := testbox.New(t)
	dir := box.Repo("shop", map[string]string{"src/cart.go": "package shop\n"})
	write := func(session, model, path, before, after string) {
		box.WriteFile(dir+"/"+path, after)
		payload, _ := json.Marshal(testbox.Object{"session_id": session, "model": model, "kind": "did", "tool": "write",
			"edits": []testbox.Object{{"path": path, "before": before, "after": after}}})
		box.Try(dir, string(payload), "hook", "generic")
	}
	const cart = "package shop\nvar first = compute(1)\nvar second = compute(2)\n"
	write("a", "claude-opus-4-5", "src/cart.go", "package shop\n", cart)
	write("b/1", "gpt-5", "src/cart.go", cart, cart+"var third = compute(3)\n")
	write("a", "", "old.txt", "", "a first line of some length\nanother one, quite unlike it\nand a third to end with\n")
	write("a", "", "gone.txt", "", "this will be deleted\n")
	write("a", "", ".env", "", "A=1\n")
	box.Sh(dir, `rm gone.txt && git add -A && git mv old.txt new.txt && git commit -qm work && { echo '// by hand'; cat src/cart.go; } > x && mv x src/cart.go`)

	got := box.Run(dir+"/src", "export", "--format", "agent-trace")
	want := regexp.QuoteMeta(fmt.Sprintf(`{"version":"0.1.0","id":"UUID","timestamp":"TIME","vcs":{"type":"git","revision":%q},`, strings.TrimSpace(box.Sh(dir, "git rev-parse HEAD"))) +
		`"tool":{"name":"mindlog","version":"ANY"},"files":[` +
		`{"path":"new.txt","conversations":[{"url":"mindlog://session/a","contributor":{"type":"ai"},"ranges":[{"start_line":1,"end_line":3}]}]},` +
		`{"path":"src/cart.go","conversations":[` +
		`{"url":"mindlog://session/a","contributor":{"type":"ai","model_id":"anthropic/claude-opus-4-5"},"ranges":[{"start_line":3,"end_line":4}]},` +
		`{"url":"mindlog://session/b%2F1","contributor":{"type":"ai","model_id":"openai/gpt-5"},"ranges":[{"start_line":5,"end_line":5}]}]}],` +
		`"metadata":{"mindlog.uncommitted":["src/cart.go"]}}` + "\n")
	want = strings.NewReplacer("UUID", `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`, "TIME", `[-\d]{10}T[:\d]{8}Z`, "ANY", `[^"]+`).Replace(want)
	if !regexp.MustCompile("^" + want + "$").MatchString(got) {
		t.Errorf("got  %swant %s", got, want)
	}
	if got := box.Run(box.Folder("plain", nil), "export", "--format", "agent-trace"); !strings.HasSuffix(got, `"files":[]}`+"\n") || strings.Contains(got, "vcs") {
		t.Errorf("a folder without git or edits gave %s", got)
	}
}
