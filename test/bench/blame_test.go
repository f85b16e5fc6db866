package bench

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/api"
	"github.com/mindlog/mindlog/internal/home"
	"github.com/mindlog/mindlog/internal/testbox"
)

// BenchmarkBlame asks about a history shaped like a real team's, and one ten times as large.
func BenchmarkBlame(b *testing.B) {
	printTable("sessions", *sessions, measureBlame(b, 1), measureBlame(b, 10))
}

func measureBlame(b *testing.B, size int) []figure {
	box := testbox.New(b)
	t := playTeam(box, size)
	box.Run(t.repo, "import")
	figures := slices.Concat(t.measureFirstQuestions("First `why_line` of a file"), t.measureRepository(), t.measureAccuracy())

	box.Run(t.repo, "stop")
	if err := os.RemoveAll(home.Home(testbox.JSON[api.Status](box, t.repo, "status").Home).Blames()); err != nil {
		b.Fatal(err)
	}
	figures = append(figures, t.measureFirstQuestions("The same where no blame is saved")...)
	box.Run(t.repo, "stop")
	return figures
}

// sampled is about as many files as the smaller history has.
const sampled = 120

func (t *team) sample() []*sourceFile {
	files := slices.Clone(t.files)
	t.random.Shuffle(len(files), func(i, j int) { files[i], files[j] = files[j], files[i] })
	return files[:min(len(files), sampled)]
}

// measureFirstQuestions asks a new daemon about one agent's line in each of some files.
func (t *team) measureFirstQuestions(name string) []figure {
	t.box.Run(t.repo, "stop")
	client := t.box.MCP(t.repo)
	client.Raw("mindlog_read", nil)

	var took, floor []float64
	for _, file := range t.sample() {
		var lines []int
		for i, l := range file.truth() {
			if l.call != "" {
				lines = append(lines, i+1)
			}
		}
		if len(lines) == 0 {
			continue
		}

		line := lines[t.random.IntN(len(lines))]
		took = append(took, milliseconds(func() {
			if result := client.Raw("why_line", testbox.Object{"path": file.path, "line": line}); result.IsError {
				t.box.T.Fatalf("%s:%d gave %s", file.path, line, result.Text)
			}
		}))
		floor = append(floor, milliseconds(program(t.box, t.repo, "git", "blame", fmt.Sprintf("-L%d,%[1]d", line), file.path)))
	}

	slowestTenth := func(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)*9/10] }
	return []figure{
		{name + ", over `git blame`", "ms", median(took), median(floor)},
		{"Its slowest tenth, over that of `git blame`", "ms", slowestTenth(took), slowestTenth(floor)},
	}
}

func (t *team) measureRepository() []figure {
	t.box.Run(t.repo, "stop")
	took := milliseconds(func() { t.box.Run(t.repo, "export", "--format", "agent-trace") })
	floor := 0.0
	for _, file := range t.files {
		floor += milliseconds(program(t.box, t.repo, "git", "blame", file.path))
	}
	return []figure{{"Every line of the repository, over `git blame` of each file", "s", took / 1000, floor / 1000}}
}

func (t *team) measureAccuracy() []figure {
	var lines, written, missed, wrong float64
	for _, file := range t.sample() {
		answer := testbox.JSON[api.Blame](t.box, t.repo, "blame", file.path)
		calls := map[string]string{}
		for _, edit := range answer.Edits {
			calls[edit.ID] = edit.ToolCallID
		}

		truth := file.truth()
		for _, span := range answer.Spans {
			for _, l := range truth[span.StartLine-1 : span.EndLine] {
				if l.ambiguous || len(strings.TrimSpace(l.text)) <= 3 {
					continue
				}
				lines++
				if l.call != "" {
					written++
				}
				if l.call != "" && calls[span.Edit] != l.call {
					missed++
				}
				if span.Edit != "" && calls[span.Edit] != l.call {
					wrong++
				}
			}
		}
	}
	return []figure{
		{"Wrong authors", "in 1,000 lines", 1000 * wrong / lines, 0},
		{"Lines of agents that are missed", "in 100", 100 * missed / written, 0},
	}
}
