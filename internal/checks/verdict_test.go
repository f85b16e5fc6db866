package checks_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/mindlog/mindlog/internal/checks"
	"github.com/mindlog/mindlog/internal/checks/checkstest"
	"github.com/mindlog/mindlog/internal/text"
	"github.com/mindlog/mindlog/store/event"
)

func eachLine(text, before, after string) string {
	return before + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", after+"\n"+before) + after + "\n"
}

// ran is a shell run as Claude Code reports it. An empty exit code is not known.
func ran(command, output, exitCode string) *event.Event {
	run := &event.Run{Class: event.Shell, Input: event.Blob{Text: command}, Output: event.Blob{Text: output}}
	if exitCode == "0" {
		run.Status = event.Completed
	} else if exitCode != "" {
		run.Status = event.Failed
		run.Output.Text = "Exit code " + exitCode + "\n" + output
	}
	return &event.Event{Kind: event.Did, Text: command, Run: run}
}

func read(e *event.Event) checks.Run {
	run, _ := checks.Read(e, func(blob event.Blob) string { return blob.Text })
	return run
}

func TestVerdictOfEachRunner(t *testing.T) {
	for _, s := range checkstest.Samples() {
		forms := map[string]string{
			"plain":       s.Output,
			"CRLF":        eachLine(s.Output, "", "\r"),
			"colour":      eachLine(s.Output, "\x1b[1m\x1b[31m", "\x1b[0m\x1b(B"),
			"progress":    "building 10%\rbuilding 90%\r" + s.Output,
			"no line end": strings.TrimSuffix(s.Output, "\n"),
		}
		// Only the runner's own lines get a label, and pytest-xdist's have one already.
		if !text.ContainsAny(s.Command, "git diff", "echo", "pytest -n") {
			forms["BOM"] = "\uFEFF" + s.Output
			forms["mise"] = eachLine(s.Output, "[test:ci] ", "")
			forms["turbo"] = eachLine(s.Output, "web:test: ", "")
			forms["compose"] = eachLine(s.Output, "app-1  | ", "")
		}
		for _, form := range slices.Sorted(maps.Keys(forms)) {
			verdict, tests := read(ran(s.Command, forms[form], s.ExitCode)).Verdict, checks.FailingTests(forms[form])
			if verdict != s.Verdict || !slices.Equal(tests, s.Tests) {
				t.Errorf("%s: %s, %s: %q with %q, want %q with %q", s.File, s.Command, form, verdict, tests, s.Verdict, s.Tests)
				break
			}
		}
	}
}

func TestBehindAPipeNoFailureReadsAsAPass(t *testing.T) {
	unread := 0
	for _, s := range checkstest.Samples() {
		if s.ExitCode == "" || strings.Contains(s.Command, "echo") {
			continue
		}
		switch got := read(ran("("+s.Command+") 2>&1 | tail -200", s.Output, "0")).Verdict; {
		case got == s.Verdict:
		case got == "" && s.Verdict == event.Fail:
			unread++
			t.Logf("%s: only the exit code of %s tells", s.File, s.Command)
		case s.ExitCode != "124": // timeout ends a run without a word
			t.Errorf("%s: %s: %q, want %q", s.File, s.Command, got, s.Verdict)
		}
	}
	if unread > 3 {
		t.Errorf("%d failures are not read", unread)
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

func TestTestsThatHeadCutsBeforeATotalHaveNotPassed(t *testing.T) {
	const first = "=== RUN   TestFee\n--- PASS: TestFee (0.00s)\n"
	for _, c := range []struct {
		command, output string
		want            event.Verdict
	}{
		{"go test -v ./... | head -2", first, ""},
		{"go test -v ./... 2>&1 | tee log | head -n 2", first, ""},
		{"go test -v ./... | head", first + "PASS\nok  \tshop\t0.1s\n", event.Pass},
		{"go test -v ./... | head -4", first + "=== RUN   TestTax\n--- FAIL: TestTax (0.00s)\n", event.Fail},
		{"go test -v ./... | grep -e '--- ' | head", "--- PASS: TestFee (0.00s)\n", event.Pass},
	} {
		if got := checks.Verdict(c.command, c.output); got != c.want {
			t.Errorf("%s: got %q, want %q", c.command, got, c.want)
		}
	}
}
