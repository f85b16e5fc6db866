package compaction_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mindlog/mindlog/compaction"
	"github.com/mindlog/mindlog/internal/checks/checkstest"
	"github.com/mindlog/mindlog/store/event"
)

func passingLines(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "--- PASS: TestFine%d (0.00s)\n", i)
	}
	return text.String()
}

func checkCap(t *testing.T, text string, maxChars int) {
	t.Helper()
	for _, strategy := range compaction.Strategies() {
		kept := compaction.Cap(text, strategy, maxChars)
		fits := utf8.RuneCountInString(text) <= maxChars
		switch {
		case utf8.RuneCountInString(kept) > maxChars:
			t.Fatalf("%s: %d characters, limit %d", strategy, utf8.RuneCountInString(kept), maxChars)
		case fits && kept != text:
			t.Fatalf("%s changed a text that fits", strategy)
		case !fits && maxChars > 0 && !strings.Contains(kept, "…"):
			t.Fatalf("%s left no mark in %q", strategy, kept)
		case utf8.ValidString(text) && !utf8.ValidString(kept):
			t.Fatalf("%s split a character: %q", strategy, kept)
		}
		for _, later := range compaction.Strategies() {
			if compaction.Cap(kept, later, maxChars) != kept {
				t.Fatalf("%s changed what %s had capped", later, strategy)
			}
		}
	}
}

func TestCapsHoldTheirPromises(t *testing.T) {
	pieces := []string{"\n", "\r\n", "é", "日本語", "👩‍👩‍👧", " ", "src/cart.go:3:1: oops\n", strings.Repeat("x", 400)}
	for _, s := range checkstest.Samples() {
		pieces = append(pieces, s.Output)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN([]int{8, len(pieces)}[random.IntN(2)])])
		}
		checkCap(t, text.String(), random.IntN([]int{80, 2500}[random.IntN(2)]))
	}
}

func FuzzCap(f *testing.F) {
	for i, s := range checkstest.Samples() {
		f.Add(s.Output, uint16(3*i))
	}
	f.Fuzz(func(t *testing.T, text string, maxChars uint16) { checkCap(t, text, int(maxChars%500)) })
}

func TestWhatEachEndKeeps(t *testing.T) {
	text := strings.Repeat("à", 500) + strings.Repeat("ž", 500)
	const mark = "\n[… 927 characters cut …]\n"
	for strategy, want := range map[compaction.Strategy]string{
		compaction.Head:     strings.Repeat("à", 73) + mark,
		compaction.Tail:     mark + strings.Repeat("ž", 73),
		compaction.HeadTail: strings.Repeat("à", 43) + mark + strings.Repeat("ž", 30),
	} {
		if got := compaction.Cap(text, strategy, 100); got != want {
			t.Errorf("%s kept %q", strategy, got)
		}
	}
}

func TestSalientKeepsEveryRunnersFailureFromTheMiddle(t *testing.T) {
	noise := strings.Repeat("downloading something that takes a while\n", 200)
	for _, s := range checkstest.Samples() {
		if compaction.Verdict(s.Command, s.Output) != event.Fail || strings.Contains(s.Command, "$?") {
			continue
		}
		kept := compaction.Cap("first line\n"+noise+s.Output+noise+"last line", compaction.Salient, 1000)
		if compaction.Verdict(s.Command, kept) != event.Fail {
			t.Errorf("%s no longer looks failed:\n%s", s.Command, kept)
		}
		// Mocha and Catch2 print a name over several lines.
		unwrapped := strings.Join(strings.Fields(kept), " ")
		for _, want := range append(s.Tests, "first line", "last line") {
			if !strings.Contains(unwrapped, want) {
				t.Errorf("%s lost %q:\n%s", s.Command, want, kept)
			}
		}
	}
}

func TestSalientKeepsNamesWhenTheirLinesDoNotFit(t *testing.T) {
	var text strings.Builder
	for i := range 120 {
		fmt.Fprintf(&text, "--- FAIL: Test%03dx (0.00s)\n    a_test.go:1: %s\n", i, strings.Repeat("no ", 50))
	}
	kept := compaction.Cap(text.String()+"FAIL\tshop\t1s\n", compaction.Salient, 2000)
	for i := range 120 {
		if name := fmt.Sprintf("Test%03dx", i); !strings.Contains(kept, name) {
			t.Fatalf("lost %s:\n%s", name, kept)
		}
	}
	if compaction.Verdict("go test", kept) != event.Fail {
		t.Errorf("lost the verdict:\n%s", kept)
	}
}

func TestSalientKeepsDistinctPathsAndUsesItsBudget(t *testing.T) {
	var text strings.Builder
	for i := range 400 {
		fmt.Fprintf(&text, "internal/part%02d/load.go:%d:\treturn loadEverything(ctx, options)\n", i/20, i)
	}
	kept := compaction.Cap(text.String(), compaction.Salient, 2000)
	for i := range 20 {
		if path := fmt.Sprintf("internal/part%02d/load.go", i); !strings.Contains(kept, path) {
			t.Errorf("lost %s", path)
		}
	}
	for _, kept := range []string{kept, compaction.Cap(strings.Repeat("x", 9000), compaction.Salient, 2000)} {
		if n := utf8.RuneCountInString(kept); n < 1800 {
			t.Errorf("used %d of 2000 characters", n)
		}
	}
}

func BenchmarkCap(b *testing.B) {
	text := passingLines(100_000)
	for _, strategy := range compaction.Strategies() {
		b.Run(string(strategy), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				compaction.Cap(text, strategy, 64_000)
			}
		})
	}
}

func TestAnUnknownRunnersErrorSurvivesAndCountsAsHidden(t *testing.T) {
	var steps string
	for i := range 300 {
		steps += fmt.Sprintf("ok packing module %d of src/m%d.bin\n", i, i)
	}
	for _, line := range []string{
		"[ERROR] export.header: 3 columns", "12:00:01 [main] SEVERE export.header", "[FAIL] export.header", "  *** FAILED: export.header",
		"Failure in export.header", "export.header ........ FAILED", "export.header [FAIL] (0.2s)", "❌ export.header", "✗ export.header",
		"E0101 12:00:01.5 export.go export.header", `{"level":"error","msg":"export.header"}`, "Error - export.header has 3 columns",
		"export: a.c:9: header: Assertion `n == 4' failed.", "fail: export.header", "!! Fatal problem in export.header",
	} {
		output := steps + line + "\n" + steps
		if kept := compaction.Cap(output, compaction.Salient, 2000); !strings.Contains(kept, strings.TrimSpace(line)) {
			t.Errorf("salient loses %q", line)
		}
		if hidden := compaction.PreviewText(output, compaction.Options{}).Hidden; len(hidden) != 1 {
			t.Errorf("cutting %q hides %+v", line, hidden)
		}
	}
	for _, line := range []string{"Failover is set up", "0 errors so far", "failures=0", "ErrorBoundary.tsx built", "checked error handling"} {
		if hidden := compaction.PreviewText(steps+line+"\n"+steps, compaction.Options{}).Hidden; len(hidden) != 0 {
			t.Errorf("cutting %q hides %+v", line, hidden)
		}
	}
}
