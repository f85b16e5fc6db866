package compaction_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/store/event"
)

type sample struct {
	command, output string
	verdict         event.Verdict
	tests           []string
}

func samples(t testing.TB) []sample {
	t.Helper()
	content, err := os.ReadFile("testdata/runs.txt")
	if err != nil {
		t.Fatal(err)
	}
	var all []sample
	for line := range strings.Lines(strings.ReplaceAll(string(content), "\r\n", "\n")) {
		header, isHeader := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "#### ")
		verdict, command, opens := strings.Cut(header, " $ ")
		switch {
		case isHeader && opens:
			all = append(all, sample{command: command, verdict: event.Verdict(strings.TrimPrefix(verdict, "none"))})
		case isHeader:
			all[len(all)-1].tests = append(all[len(all)-1].tests, header)
		case len(all) > 0:
			all[len(all)-1].output += line
		}
	}
	return all
}

func eachLine(text, before, after string) string {
	return before + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", after+"\n"+before) + after + "\n"
}

func TestVerdictOfEachRunner(t *testing.T) {
	for _, s := range samples(t) {
		forms := map[string]string{
			"plain":       s.output,
			"CRLF":        eachLine(s.output, "", "\r"),
			"colour":      eachLine(s.output, "\x1b[1m\x1b[31m", "\x1b[0m\x1b(B"),
			"progress":    "building 10%\rbuilding 90%\r" + s.output,
			"no line end": strings.TrimSuffix(s.output, "\n"),
			"BOM":         "\uFEFF" + s.output,
		}
		if !strings.Contains(s.command, "git diff") {
			forms["mise"] = eachLine(s.output, "[test:ci] ", "")
			forms["turbo"] = eachLine(s.output, "web:test: ", "")
			forms["compose"] = eachLine(s.output, "app-1  | ", "")
		} else {
			delete(forms, "BOM")
		}
		for form, output := range forms {
			if got := compaction.Verdict(s.command, output); got != s.verdict {
				t.Errorf("%s, %s: verdict %q, want %q\n%s", s.command, form, got, s.verdict, output)
			}
			if got := compaction.FailingTests(output); !slices.Equal(got, s.tests) {
				t.Errorf("%s, %s: failing tests %q, want %q", s.command, form, got, s.tests)
			}
		}
	}
}

func TestQuotedOutputHasNoVerdict(t *testing.T) {
	commands := []string{
		"cat test.log",
		"git log -3 --grep commit",
		"git -C shop show HEAD:testdata/out.txt | head -50",
		"cd shop && tail -n 40 build/test.log 2>/dev/null",
		`grep -rn "go test; make" . | sort`,
		"gh run view 12 --log-failed",
		"docker compose logs app",
		"bash -lc 'sed -n 1,80p ci.log'",
		"cat > run.sh <<'EOF'\ngo test ./...\nEOF\ncat old.log # then go test",
		"find . -name '*.log' | xargs cat",
	}
	for _, s := range samples(t) {
		for _, command := range commands {
			if got := compaction.Verdict(command, s.output); got != "" {
				t.Errorf("%q has verdict %q for\n%s", command, got, s.output)
			}
		}
	}
}

func TestWhatAPassingGoTestPrintsIsNoVerdict(t *testing.T) {
	const output = "=== RUN   TestLinter\ncart.go:3:1: unused\n2 errors\n--- PASS: TestLinter (0.00s)\n"
	if got := compaction.Verdict("go test -v", output); got != event.Pass {
		t.Errorf("got %q", got)
	}
	if got := compaction.Verdict("go test -v; go vet", output+"cart.go:3:1: unused\n"); got != event.Fail {
		t.Errorf("a later complaint gave %q", got)
	}
}

func FuzzVerdict(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.command, s.output)
	}
	f.Fuzz(func(t *testing.T, command, output string) {
		compaction.Verdict(command, output)
		if got := compaction.Verdict("go test", output+"\n--- FAIL: TestX (0.00s)\n"); got != event.Fail {
			t.Errorf("a failure after %q gave %q", output, got)
		}
		if slices.Contains(compaction.FailingTests(output), "") {
			t.Error("a failing test has no name")
		}
		for _, d := range compaction.Details(output) {
			if d.Text == "" || !strings.Contains(output, d.Text) {
				t.Errorf("detail %q is not verbatim", d.Text)
			}
		}
	})
}

func BenchmarkVerdict(b *testing.B) {
	output := passingLines(20_000)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		compaction.Verdict("go test -v ./...", output)
	}
}
