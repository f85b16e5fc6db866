package integration

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mindlog/mindlog/internal/testbox"
)

// story is a project in which an agent and a person take turns. Each of the
// agent's steps has a label, by which expect names the authors of lines.
type story struct {
	*testbox.Box
	dir    string
	agent  *testbox.Session
	labels map[string]string // by tool call
}

const storyFile = "package shop\n\nconst currency = \"EUR\"\n\nconst decimals = 2\n"

// newStory starts in a repository whose cart.go holds storyFile.
func newStory(t *testing.T) *story {
	s := emptyStory(t)
	return s.workIn(s.Repo("shop", map[string]string{"cart.go": storyFile}))
}

func emptyStory(t *testing.T) *story {
	if runtime.GOOS != "linux" {
		t.Skip("the steps need GNU sed")
	}
	t.Parallel()
	return &story{Box: testbox.New(t), labels: map[string]string{}}
}

// workIn starts a new session. A relative dir is in the home folder.
func (s *story) workIn(dir string) *story {
	s.agent = s.Session(s.askIn(dir).dir).Prompt("Add sales tax.")
	return s
}

// askIn is where questions, and the person's commands, come from now on.
func (s *story) askIn(dir string) *story {
	if s.dir = dir; !filepath.IsAbs(dir) {
		s.dir = filepath.Join(s.Home, dir)
	}
	return s
}

func (s *story) person(command string) {
	s.T.Helper()
	s.Sh(s.dir, command)
	time.Sleep(30 * time.Millisecond) // file times tick more slowly than a test runs
}

func (s *story) runs(label, command string) { s.labels[s.agent.Bash(command)] = label }

func (s *story) editsCart(label, old, replacement string) {
	s.labels[s.agent.Edit("cart.go", old, replacement)] = label
}

// addsTax appends a line to cart.go with the edit tool, under the label "tax".
func (s *story) addsTax() {
	s.editsCart("tax", "const decimals = 2\n", "const decimals = 2\nconst taxRate = 19\n")
}

type storyAnswer struct {
	Spans []struct {
		Start  int    `json:"start_line"`
		End    int    `json:"end_line"`
		Origin string `json:"origin"`
		Edit   string `json:"edit"`
	} `json:"spans"`
	Edits []struct {
		ID   string `json:"id"`
		Call string `json:"tool_call_id"`
	} `json:"edits"`
}

// expect compares every line of a file that is not blank with a row of
// "AUTHOR | LINE". An author is a label, "-" for outside or "?" for uncertain.
func (s *story) expect(file, table string) {
	s.T.Helper()
	lines := strings.Split(strings.TrimSuffix(s.ReadFile(filepath.Join(s.dir, file)), "\n"), "\n")
	answer := testbox.Call[storyAnswer](s.MCP(s.dir), "why_line", testbox.Object{"path": filepath.Join(s.dir, file), "line": 1, "end_line": len(lines)})
	labels := map[string]string{}
	for _, edit := range answer.Edits {
		labels[edit.ID] = s.labels[edit.Call]
	}
	var got, want []string
	for i, line := range lines {
		author := "-"
		for _, span := range answer.Spans {
			if span.Start <= i+1 && i+1 <= span.End {
				author = map[string]string{"agent": labels[span.Edit], "outside": "-", "uncertain": "?"}[span.Origin]
			}
		}
		if line = strings.TrimSpace(line); line != "" {
			got = append(got, fmt.Sprintf("%s | %s", author, line))
		}
	}
	for row := range strings.Lines(strings.TrimSpace(table)) {
		author, line, _ := strings.Cut(row, "|")
		want = append(want, fmt.Sprintf("%s | %s", strings.TrimSpace(author), strings.TrimSpace(line)))
	}
	if got, want := strings.Join(got, "\n"), strings.Join(want, "\n"); got != want {
		s.T.Errorf("%s is\n%s\nwant\n%s", file, got, want)
	}
}

// expectTax is expect for a file that has had addsTax and nothing else.
func (s *story) expectTax(file string) {
	s.T.Helper()
	s.expect(file, `
		-   | package shop
		-   | const currency = "EUR"
		-   | const decimals = 2
		tax | const taxRate = 19`)
}

// expectHistory compares a file's history, newest first, with labels.
func (s *story) expectHistory(file, want string) {
	s.T.Helper()
	var got []string
	for _, edit := range testbox.Call[storyAnswer](s.MCP(s.dir), "file_history", testbox.Object{"path": filepath.Join(s.dir, file)}).Edits {
		got = append(got, s.labels[edit.Call])
	}
	if strings.Join(got, " ") != want {
		s.T.Errorf("the history of %s is %q, want %q", file, got, want)
	}
}
