package checks_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/checks/checkstest"
	"github.com/mindlog/mindlog/store/event"
)

func eachLine(text, before, after string) string {
	return before + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", after+"\n"+before) + after + "\n"
}

func TestVerdictOfEachRunner(t *testing.T) {
	for _, s := range checkstest.Samples() {
		forms := map[string]string{
			"plain":       s.Output,
			"CRLF":        eachLine(s.Output, "", "\r"),
			"colour":      eachLine(s.Output, "\x1b[1m\x1b[31m", "\x1b[0m\x1b(B"),
			"progress":    "building 10%\rbuilding 90%\r" + s.Output,
			"no line end": strings.TrimSuffix(s.Output, "\n"),
			"BOM":         "\uFEFF" + s.Output,
		}
		if !strings.Contains(s.Command, "git diff") {
			forms["mise"] = eachLine(s.Output, "[test:ci] ", "")
			forms["turbo"] = eachLine(s.Output, "web:test: ", "")
			forms["compose"] = eachLine(s.Output, "app-1  | ", "")
		} else {
			delete(forms, "BOM")
		}
		for form, output := range forms {
			if got := checks.Verdict(s.Command, output); got != s.Verdict {
				t.Errorf("%s, %s: verdict %q, want %q\n%s", s.Command, form, got, s.Verdict, output)
			}
			if got := checks.FailingTests(output); !slices.Equal(got, s.Tests) {
				t.Errorf("%s, %s: failing tests %q, want %q", s.Command, form, got, s.Tests)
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
	for _, s := range checkstest.Samples() {
		for _, command := range commands {
			if got := checks.Verdict(command, s.Output); got != "" {
				t.Errorf("%q has verdict %q for\n%s", command, got, s.Output)
			}
		}
	}
}

func TestWhatAPassingGoTestPrintsIsNoVerdict(t *testing.T) {
	const output = "=== RUN   TestLinter\ncart.go:3:1: unused\n2 errors\n--- PASS: TestLinter (0.00s)\n"
	if got := checks.Verdict("go test -v", output); got != event.Pass {
		t.Errorf("got %q", got)
	}
	if got := checks.Verdict("go test -v; go vet", output+"cart.go:3:1: unused\n"); got != event.Fail {
		t.Errorf("a later complaint gave %q", got)
	}
}

func FuzzVerdict(f *testing.F) {
	for _, s := range checkstest.Samples() {
		f.Add(s.Command, s.Output)
	}
	f.Fuzz(func(t *testing.T, command, output string) {
		checks.Verdict(command, output)
		if got := checks.Verdict("go test", output+"\n--- FAIL: TestX (0.00s)\n"); got != event.Fail {
			t.Errorf("a failure after %q gave %q", output, got)
		}
		if slices.Contains(checks.FailingTests(output), "") {
			t.Error("a failing test has no name")
		}
	})
}

func BenchmarkVerdict(b *testing.B) {
	output := strings.Repeat("=== RUN   TestCart\n--- PASS: TestCart (0.00s)\n", 10_000)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		checks.Verdict("go test -v ./...", output)
	}
}
